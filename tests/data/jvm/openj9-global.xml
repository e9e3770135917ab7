<?xml version="1.0" ?>
<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="x">
<exclusive-start id="1" timestamp="2026-10-25T02:59:59.000" intervalms="5.000">
  <response-info timems="1.500" idlems="0.000" threads="0" lastname="main" />
</exclusive-start>
<sys-start reason="explicit" id="2" timestamp="2026-10-25T02:59:59.000" />
<cycle-start id="3" type="global" contextid="0" timestamp="2026-10-25T02:59:59.000" />
<gc-start id="4" type="global" contextid="3" timestamp="2026-10-25T02:59:59.000">
  <mem-info id="5" free="100" total="1000" percent="10"></mem-info>
</gc-start>
<gc-op id="6" type="mark" timems="12.500" contextid="3" timestamp="2026-10-25T02:59:59.013">
  <trace-info objectcount="70" scancount="60" scanbytes="5000" />
  <warning details="work packet overflow" count="2" packetcount="33" />
</gc-op>
<gc-op id="7" type="compact" timems="6.250" contextid="3" timestamp="2026-10-25T02:59:59.019">
  <compact-info movecount="9" movebytes="640" reason="heap fragmented" />
</gc-op>
<gc-end id="8" type="global" contextid="3" durationms="19.000" stalltimems="0.750" timestamp="2026-10-25T02:59:59.019">
  <mem-info id="9" free="700" total="1000" percent="70"></mem-info>
</gc-end>
<heap-fixup timems="0.400" reason="class unloading"  timestamp="2026-10-25T02:59:59.020" />
<exclusive-end id="10" timestamp="2026-10-25T02:59:59.020" durationms="20.000" />
<exclusive-start id="11" timestamp="2026-10-25T02:00:01.000" intervalms="2000.000"></exclusive-start>
<exclusive-end id="12" timestamp="2026-10-25T02:00:01.001" durationms="1.000" />
