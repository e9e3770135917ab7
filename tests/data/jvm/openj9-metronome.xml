<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="x">
<initialized id="1" timestamp="2026-01-05T10:00:00.000">
  <attribute name="gcPolicy" value="-Xgcpolicy:metronome" />
  <attribute name="maxHeapSize" value="0x1000" />
</initialized>
<trigger-start id="2" timestamp="2026-01-05T10:00:01.000" />
<cycle-start id="3" type="global" contextid="0" timestamp="2026-01-05T10:00:01.000" />
<gc-op id="4" type="heartbeat" contextid="3" timestamp="2026-01-05T10:00:02.000">
  <quanta quantumCount="20" quantumType="mark" minTimeMs="2.000" meanTimeMs="3.000" maxTimeMs="3.500" />
  <exclusiveaccess-info minTimeMs="0.010" meanTimeMs="0.020" maxTimeMs="0.300" />
  <work-packet-overflow packetCount="4" directObjectCount="7" />
  <free-mem type="heap" minBytes="900" meanBytes="1096" maxBytes="1200" />
</gc-op>
<gc-op id="5" type="heartbeat" contextid="3" timestamp="2026-01-05T10:00:03.000">
  <quanta quantumCount="5" quantumType="sweep" minTimeMs="1.000" meanTimeMs="2.000" maxTimeMs="3.100" />
  <exclusiveaccess-info minTimeMs="0.010" meanTimeMs="0.020" maxTimeMs="0.100" />
  <nondeterministic-sweep maxTimeMs="0.600" totalRegions="12" maxRegions="8" />
</gc-op>
