<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.stallview</id>
  <name>Stallview</name>
  <summary>See why a thread or a JVM stalled</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Stallview opens LTTng kernel traces and shows what every CPU and thread was doing, from the whole trace down
      to a single context switch.
    </p>
    <ul>
      <li>Puts a JVM's garbage collections and compilations on the kernel's clock</li>
      <li>Names the cause of each pause, and follows a wait back to its source</li>
      <li>Exports pictures as PNG, SVG or PDF, and figures as CSV or JSON</li>
    </ul>
  </description>
  <launchable type="desktop-id">stallview.desktop</launchable>
  <url type="homepage">https://stallview.example/</url>
  <provides>
    <binary>stallview</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2027-01-02"/>
  </releases>
</component>
