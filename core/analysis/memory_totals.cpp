#include "core/analysis/memory_totals.h"

#include "core/analysis/memory_waits.h"
#include "core/analysis/processes.h"

#include <map>

namespace stallview::analysis {
namespace {

void addEvent(ProcessMemory& process, const MemoryEvent& event)
{
    using enum MemoryEvent::Kind;
    process.faults += event.kind == Fault ? 1 : 0;
    process.majorFaults += event.kind == MajorFault ? 1 : 0;
    process.hasDoubtfulFaults |= event.kind == MaybeMajorFault;
    process.pages += event.pages;
    if (process.pages > process.peakPages || !isThread(process.exampleThread)) {
        process.peakPages = std::max(process.peakPages, process.pages);
        process.example = {event.time, event.time};
        process.exampleThread = event.thread;
    }
}

void addStall(ProcessMemory& process, ThreadId thread, const MemoryWait& stall, TimeRange range)
{
    process.stalled[indexOf(stall.kind)] += stall.range.clippedTo(range).length();
    if (stall.range.length() >= process.example.length()) {
        process.example = stall.range;
        process.exampleThread = thread;
    }
}

} // namespace

std::vector<ProcessMemory> memoryByProcess(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                                           const std::stop_token& stop)
{
    // The trace's last event lies at the end of its span.
    const Time end = range.end == trace.extent.end ? Time::max() : range.end;
    const Processes grouping(trace);
    std::map<ThreadId, ProcessMemory> byLeader;
    std::vector<ProcessMemory*> byThread(trace.threads.size());
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        const ThreadId leader = grouping.leaderOf(static_cast<ThreadId>(i));
        if (threads.passes(trace, static_cast<ThreadId>(i)))
            byThread[i] = &byLeader.try_emplace(leader, ProcessMemory{leader}).first->second;
    }
    const Column<MemoryEvent>& events = trace.memory.events;
    for (std::size_t i = events.firstFrom(range.begin); i < events.size() && !stop.stop_requested(); ++i) {
        const MemoryEvent& event = events[i];
        if (event.time >= end)
            break;
        if (indexOf(event.thread) < byThread.size() && byThread[indexOf(event.thread)])
            addEvent(*byThread[indexOf(event.thread)], event);
    }
    for (std::size_t i = 0; i < byThread.size() && !stop.stop_requested(); ++i) {
        if (!byThread[i])
            continue;
        for (const MemoryWait& stall : memoryStalls(trace, static_cast<ThreadId>(i), range))
            addStall(*byThread[i], static_cast<ThreadId>(i), stall, range);
    }
    std::vector<ProcessMemory> processes;
    for (const auto& [leader, process] : byLeader) {
        if (isThread(process.exampleThread))
            processes.push_back(process);
    }
    std::ranges::stable_sort(processes, std::greater(), [](const ProcessMemory& process) {
        return std::tuple(process.allStalled(), process.peakPages, process.faults);
    });
    return processes;
}

bool arePagesKnown(const Trace& trace, ThreadId leader, TimeRange range)
{
    const Thread& thread = trace.thread(leader);
    const RecordedMemory& recorded = trace.memory.recordedOn(thread.host);
    // Its pages can be freed after its death, but none are allocated before its birth.
    if (thread.hasStates() && thread.tid == thread.pid)
        range.begin = std::max(range.begin, thread.states.extent().begin);
    return recorded.pages && std::ranges::none_of(recorded.gaps, [&](TimeRange gap) { return gap.overlaps(range); });
}

} // namespace stallview::analysis
