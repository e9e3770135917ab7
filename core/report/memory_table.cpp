#include "core/report/memory_table.h"

#include "core/analysis/memory_totals.h"
#include "core/model/recordable.h"

namespace stallview::report {
namespace {

TableRow memoryRow(const Trace& trace, const analysis::ProcessMemory& process, TimeRange range)
{
    const Thread& leader = trace.thread(process.leader);
    const RecordedMemory& recorded = trace.memory.recordedOn(leader.host);
    const bool hasPages = analysis::arePagesKnown(trace, process.leader, range);
    const bool hasMajorFaults = recorded.faults && trace.recordedOn(leader.host).switches && !process.hasDoubtfulFaults;
    const auto stalled = [&](MemoryStall kind) { return process.stalled[indexOf(kind)]; };
    return {{leader.name, cellOf(leader.pid), trace.hosts.value(valueOf(leader.host)),
             onlyIf(recorded.faults, Count{process.faults}), onlyIf(hasMajorFaults, Count{process.majorFaults}),
             onlyIf(hasPages, Bytes{process.peakPages * pageBytes}), onlyIf(hasPages, Bytes{process.pages * pageBytes}),
             onlyIf(hasMajorFaults, stalled(MemoryStall::MajorFault)),
             onlyIf(recorded.reclaim, stalled(MemoryStall::Reclaim) + stalled(MemoryStall::CgroupReclaim)),
             onlyIf(recorded.compaction, stalled(MemoryStall::Compaction))},
            {.range = process.example, .thread = process.exampleThread}};
}

Table memoryTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads,
                  const std::stop_token& stop)
{
    Table table{{{"name", "Process"},
                 {"pid", "PID"},
                 {"host", ""},
                 {"faults", "Faults"},
                 {"major_faults", "Major faults"},
                 {"peak_bytes", "Peak growth"},
                 {"growth_bytes", "Net growth"},
                 {"major_fault_ns", "In major faults"},
                 {"reclaim_ns", "In reclaim"},
                 {"compaction_ns", "In compaction"}}};
    for (const analysis::ProcessMemory& process : analysis::memoryByProcess(trace, range, threads, stop))
        table.rows.push_back(memoryRow(trace, process, range));
    return table;
}

std::vector<NotRecorded> notRecordedOfMemory(const Trace& trace)
{
    const auto has = [&](bool RecordedMemory::*what) { return std::ranges::any_of(trace.memory.recordedByHost, what); };
    std::vector<NotRecorded> lacks;
    if (!has(&RecordedMemory::faults))
        lacks.push_back({"Page faults were not recorded", Recordable::Faults});
    else if (!trace.recordedAnywhere().switches)
        lacks.push_back({"Context switches, which tell who faults and waits, were not recorded", Recordable::Switches});
    else if (!has(&RecordedMemory::allCalls))
        lacks.push_back({"Not all system calls were recorded, so major faults may be unknown", Recordable::Syscalls});
    if (!has(&RecordedMemory::pages))
        lacks.push_back({"Allocated and freed pages were not recorded", Recordable::Pages});
    if (!has(&RecordedMemory::reclaim))
        lacks.push_back({"Reclaim was not recorded", Recordable::Reclaim});
    if (!has(&RecordedMemory::compaction))
        lacks.push_back({"Compaction was not recorded", Recordable::Compaction});
    return lacks;
}

} // namespace

const ResourceTable memoryOfProcesses{
    "Memory", "Each process's page faults, the growth of its pages, and its threads' stalls for memory", memoryTable,
    [](const Trace& trace) { return !trace.memory.events.empty() || trace.memory.hasStalls; }, notRecordedOfMemory};

} // namespace stallview::report
