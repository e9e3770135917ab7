#include "core/analysis/io_totals.h"

#include "core/analysis/processes.h"

#include <map>
#include <unordered_map>

namespace stallview::analysis {
namespace {

template <class Record, class Visit>
void forEachEndingIn(const Column<Record>& records, TimeRange range, const std::stop_token& stop, Visit visit)
{
    const std::size_t end = records.firstFrom(range.end);
    for (std::size_t i = records.firstFrom(range.begin); i < end && !stop.stop_requested(); ++i)
        visit(records[i]);
}

Duration uninterruptibleSleep(const Trace& trace, ThreadId thread, TimeRange range)
{
    Duration slept{};
    trace.thread(thread).states.forEach(range, [&](const Interval& interval) {
        if (trace.activity(interval.label).reason == Reason::Uninterruptible)
            slept += interval.range.clippedTo(range).length();
        return true;
    });
    return slept;
}

void addCalls(Traffic& traffic, FileCall::Kind kind, std::int64_t count, std::int64_t bytes)
{
    traffic += kind == FileCall::Kind::Read    ? Traffic{.readBytes = bytes, .reads = count}
               : kind == FileCall::Kind::Write ? Traffic{.writeBytes = bytes, .writes = count}
                                               : Traffic{.syncs = count};
}

void offerExample(FileUse& use, TimeRange range, ThreadId thread, bool hasSlept)
{
    if (use.example == TimeRange() || (hasSlept && (!use.hasExampleSlept || range.length() > use.example.length()))) {
        use.example = range;
        use.exampleThread = thread;
        use.hasExampleSlept = hasSlept;
    }
}

void sortByBytes(std::vector<FileUse>& uses)
{
    std::ranges::stable_sort(uses, std::greater(),
                             [](const FileUse& use) { return std::max(use.calls.bytes(), use.disk.bytes()); });
}

template <class KeyOf>
std::vector<FileUse> summedBy(const std::vector<FileUse>& uses, KeyOf keyOf)
{
    std::map<decltype(keyOf(uses.front())), std::size_t> positions;
    std::vector<FileUse> sums;
    for (const FileUse& use : uses) {
        const auto [position, isNew] = positions.try_emplace(keyOf(use), sums.size());
        FileUse& sum = isNew ? sums.emplace_back(FileUse{use.thread, use.file}) : sums[position->second];
        sum.calls += use.calls;
        sum.disk += use.disk;
        sum.waited += use.waited;
        offerExample(sum, use.example, use.exampleThread, use.hasExampleSlept);
    }
    sortByBytes(sums);
    return sums;
}

} // namespace

void Traffic::add(const DiskRequest& request)
{
    using enum DiskRequest::Kind;
    if (request.kind != Discard) {
        const auto kind = request.kind == Read    ? FileCall::Kind::Read
                          : request.kind == Write ? FileCall::Kind::Write
                                                  : FileCall::Kind::Sync;
        addCalls(*this, kind, 1, request.bytes);
    }
}

Traffic& Traffic::operator+=(const Traffic& other)
{
    readBytes += other.readBytes;
    writeBytes += other.writeBytes;
    reads += other.reads;
    writes += other.writes;
    syncs += other.syncs;
    return *this;
}

std::vector<FileUse> fileUse(const Trace& trace, TimeRange range, const ThreadChoice& threads,
                             const std::stop_token& stop)
{
    const ChosenThreads chosen(trace, threads);
    std::vector<FileUse> uses;
    std::unordered_map<std::uint64_t, std::size_t> positions;
    const auto useOf = [&](ThreadId thread, NameId file, TimeRange example, bool hasSlept = false) -> FileUse& {
        const auto [position, isNew] =
            positions.try_emplace(std::uint64_t{valueOf(thread)} << 32U | valueOf(file), uses.size());
        FileUse& use = isNew ? uses.emplace_back(FileUse{thread, file}) : uses[position->second];
        offerExample(use, example, thread, hasSlept);
        return use;
    };
    // A call that ends after the range may have waited in it.
    const TimeRange fromBegin{range.begin, std::min(range.end, trace.extent.end) + trace.io.longestSleepingCall + 1ns};
    forEachEndingIn(trace.io.fileCalls, fromBegin, stop, [&](const FileCall& call) {
        const bool hasSlept = call.wait == FileCall::Wait::Slept && call.entered < range.end;
        if (!chosen.has(call.thread) || (call.time >= range.end && !hasSlept))
            return;
        const TimeRange whole{call.entered, call.time};
        FileUse& use = useOf(call.thread, call.file, whole, hasSlept);
        if (call.time < range.end)
            addCalls(use.calls, call.kind, 1, call.bytes);
        if (hasSlept)
            use.waited += uninterruptibleSleep(trace, call.thread, whole.clippedTo(range));
    });
    forEachEndingIn(trace.io.otherCalls, range, stop, [&](const SummedCalls& sum) {
        if (chosen.has(sum.thread))
            addCalls(useOf(sum.thread, NameId::None, {sum.time, sum.time}).calls,
                     sum.areWrites ? FileCall::Kind::Write : FileCall::Kind::Read, sum.count, std::int64_t(sum.bytes));
    });
    for (const Disk& disk : trace.io.disks) {
        forEachEndingIn(disk.requests, range, stop, [&](const DiskRequest& request) {
            if (request.bytes > 0 && request.kind != DiskRequest::Kind::Discard && chosen.has(request.asker))
                useOf(request.asker, request.file, request.range()).disk.add(request);
        });
    }
    sortByBytes(uses);
    return uses;
}

std::vector<FileUse> useByProcess(const Trace& trace, const std::vector<FileUse>& uses)
{
    const Processes processes(trace);
    return summedBy(uses, [&](const FileUse& use) { return processes.leaderOf(use.thread); });
}

std::vector<FileUse> useByFile(const Trace& trace, const std::vector<FileUse>& uses)
{
    // By process first, so that many threads of one outweigh a single thread of another.
    const Processes processes(trace);
    const auto processAndFile = [&](const FileUse& use) { return std::pair(processes.leaderOf(use.thread), use.file); };
    return summedBy(summedBy(uses, processAndFile), [&](const FileUse& use) {
        return std::pair(use.file == NameId::None ? HostId{} : trace.thread(use.thread).host, use.file);
    });
}

DiskTotals diskTotals(const Trace& trace, DiskId disk, TimeRange range, const ThreadChoice& threads)
{
    const ChosenThreads chosen(trace, threads);
    DiskTotals totals;
    forEachEndingIn(trace.io.disk(disk).requests, range, {}, [&](const DiskRequest& request) {
        if (!chosen.has(request.asker))
            return;
        totals.traffic.add(request);
        if (!request.isTimed())
            return;
        ++totals.timed;
        totals.latencies += request.range().length();
        if (!totals.slowest || request.range().length() > totals.slowest->range().length())
            totals.slowest = request;
    });
    return totals;
}

} // namespace stallview::analysis
