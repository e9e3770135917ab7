<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.stallview</id>
  <name>Stallview</name>
  <summary>See what stalled and who caused it</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Stallview opens LTTng, perf and ftrace traces, JFR recordings and GC logs, and says what stalled and who caused
      it. One click puts the proof on a timeline of every CPU, thread, request and GC pause.
    </p>
    <ul>
      <li>Follows a slow request or a JVM's pause to its cause: a lock, a disk, a busy CPU or another host</li>
      <li>Shows flame graphs, latencies, and the use of disks, memory and the network</li>
      <li>Records the kernel and JVMs, for a while or until a stall</li>
      <li>Compares two runs, and fails a build that got worse</li>
      <li>Saves HTML reports, pictures and small cuts of a trace, and figures as CSV or JSON</li>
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
