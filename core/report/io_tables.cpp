#include "core/report/io_tables.h"

#include "core/analysis/disk_queue.h"
#include "core/analysis/io_totals.h"
#include "core/analysis/processes.h"
#include "core/model/recordable.h"
#include "core/model/text.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
namespace {

/// "packer 93.1 %, jbd2/vdg-8 4.2 %".
Cell askersCell(const Trace& trace, DiskId disk, TimeRange range)
{
    constexpr qsizetype mostNamed = 3;
    constexpr double leastNamedShare = 0.02;
    const analysis::Processes processes(trace);
    QJsonArray objects;
    QStringList texts;
    for (const analysis::QueueShare& part : analysis::queueShares(trace, disk, range)) {
        if (texts.size() == mostNamed || part.share < leastNamedShare)
            break;
        const Thread* process = isThread(part.thread) ? &trace.thread(processes.leaderOf(part.thread)) : nullptr;
        objects.append(QJsonObject{{"name", process ? process->name : QJsonValue()},
                                   {"pid", cellJson(process ? cellOf(process->pid) : Cell())},
                                   {"share", part.share}});
        texts << (process ? process->name : "unknown") + ' ' + formatShare(part.share);
    }
    return onlyIf(!texts.isEmpty(), Nested{objects, texts.join(", ")});
}

TableRow diskRow(const Trace& trace, DiskId id, TimeRange range, const analysis::DiskTotals& totals, bool isKnown)
{
    const Disk& disk = trace.io.disk(id);
    const analysis::Traffic& traffic = totals.traffic;
    const CounterTotals depth =
        disk.depthLane == LaneId::None ? CounterTotals() : trace.lane(disk.depthLane).counter()->totals(range);
    const std::optional<DiskRequest>& slowest = totals.slowest;
    return {{Nested{disk.name, analysis::diskName(trace, id)}, trace.hosts.value(valueOf(disk.host)),
             onlyIf(isKnown, Bytes{traffic.readBytes}), onlyIf(isKnown, Bytes{traffic.writeBytes}),
             onlyIf(isKnown, Count{traffic.reads}), onlyIf(isKnown, Count{traffic.writes}),
             onlyIf(isKnown, Count{traffic.syncs}), slowest ? Cell(totals.latencies / totals.timed) : Cell(),
             slowest ? Cell(slowest->range().length()) : Cell(), onlyIf(depth.known > 0ns, depth.mean()),
             depth.hasValue() ? Cell(Count{std::llround(depth.most)}) : Cell(),
             trace.io.recordedOn(disk.host).askers ? askersCell(trace, id, range) : Cell()},
            slowest ? Place{.range = slowest->range(), .thread = slowest->asker} : Place()};
}

Table diskTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads, const std::stop_token& stop)
{
    Table table{{{"name", "Disk"},
                 {"host", ""},
                 {"read_bytes", "Read"},
                 {"write_bytes", "Written"},
                 {"reads", "Reads"},
                 {"writes", "Writes"},
                 {"flushes", "Flushes"},
                 {"latency_mean_ns", "Mean latency"},
                 {"latency_max_ns", "Max latency"},
                 {"queue_mean", "Mean queue"},
                 {"queue_max", "Max queue"},
                 {"filled_by", "Queue filled by"}}};
    std::vector<std::pair<DiskId, analysis::DiskTotals>> disks;
    for (std::size_t i = 0; i < trace.io.disks.size() && !stop.stop_requested(); ++i)
        disks.emplace_back(static_cast<DiskId>(i), analysis::diskTotals(trace, static_cast<DiskId>(i), range, threads));
    std::ranges::stable_sort(disks, std::greater(), [](const auto& disk) { return disk.second.traffic.bytes(); });
    for (const auto& [id, totals] : disks) {
        const bool isKnown = threads.isEveryThread() || trace.io.recordedOn(trace.io.disk(id).host).askers;
        table.rows.push_back(diskRow(trace, id, range, totals, isKnown));
    }
    return table;
}

/// The columns that processes and files share, behind their own.
Table useTable(const Trace& trace, std::vector<TableColumn> columns)
{
    columns.insert(columns.end(), {{"host", trace.hosts.size() > 1 ? "Host" : ""},
                                   {"read_bytes", "Read"},
                                   {"write_bytes", "Written"},
                                   {"reads", "Reads"},
                                   {"writes", "Writes"},
                                   {"syncs", "Syncs"},
                                   {"waited_ns", "Waited"},
                                   {"disk_read_bytes", "From disk"},
                                   {"disk_write_bytes", "To disk"}});
    return {std::move(columns)};
}

TableRow useRow(const Trace& trace, const analysis::FileUse& use, std::vector<Cell> cells)
{
    const bool hasThread = isThread(use.thread);
    const HostId host = hasThread ? trace.thread(use.thread).host : HostId{};
    const RecordedIo recorded = hasThread ? trace.io.recordedOn(host) : RecordedIo{.completions = true, .askers = true};
    const bool hasRequests = recorded.completions && recorded.askers;
    cells.insert(cells.end(),
                 {onlyIf(hasThread, trace.hosts.value(valueOf(host))),
                  onlyIf(recorded.reads, Bytes{use.calls.readBytes}),
                  onlyIf(recorded.writes, Bytes{use.calls.writeBytes}), onlyIf(recorded.reads, Count{use.calls.reads}),
                  onlyIf(recorded.writes, Count{use.calls.writes}), onlyIf(recorded.syncs, Count{use.calls.syncs}),
                  onlyIf(recorded.hasCalls(), use.waited), onlyIf(hasRequests, Bytes{use.disk.readBytes}),
                  onlyIf(hasRequests, Bytes{use.disk.writeBytes})});
    return {std::move(cells), {.range = use.example, .thread = use.exampleThread}};
}

Table processTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads,
                   const std::stop_token& stop)
{
    Table table = useTable(trace, {{"name", "Process"}, {"pid", "PID"}});
    const analysis::Processes processes(trace);
    for (const analysis::FileUse& use : analysis::useByProcess(trace, analysis::fileUse(trace, range, threads, stop))) {
        if (isThread(use.thread)) {
            const Thread& process = trace.thread(processes.leaderOf(use.thread));
            table.rows.push_back(useRow(trace, use, {process.name, cellOf(process.pid)}));
        } else if (trace.io.isRecordedAnywhere(&RecordedIo::askers)) {
            table.rows.push_back(useRow(trace, use, {QStringLiteral("(asker unknown)"), Cell()}));
        }
    }
    return table;
}

Table fileTable(const Trace& trace, TimeRange range, const analysis::ThreadChoice& threads, const std::stop_token& stop)
{
    Table table = useTable(trace, {{"name", "File"}, {"process", "Mostly by"}});
    const analysis::Processes processes(trace);
    for (const analysis::FileUse& use : analysis::useByFile(trace, analysis::fileUse(trace, range, threads, stop))) {
        if (use.file != NameId::None)
            table.rows.push_back(
                useRow(trace, use, {trace.name(use.file), trace.thread(processes.leaderOf(use.thread)).name}));
    }
    return table;
}

std::vector<NotRecorded> notRecordedOfDisks(const Trace& trace)
{
    const Io& io = trace.io;
    if (!io.isRecordedAnywhere(&RecordedIo::completions))
        return {{"Disk requests were not recorded", Recordable::DiskRequests}};
    if (!io.isRecordedAnywhere(&RecordedIo::issues) || !io.isRecordedAnywhere(&RecordedIo::askers))
        return {{io.isRecordedAnywhere(&RecordedIo::issues) ? "Who asked for each disk request was not recorded"
                                                            : "The start of each disk request was not recorded",
                 Recordable::DiskRequests}};
    return {};
}

std::vector<NotRecorded> notRecordedOfCalls(const Trace& trace)
{
    std::vector<NotRecorded> lacks = notRecordedOfDisks(trace);
    const bool hasReads = trace.io.isRecordedAnywhere(&RecordedIo::reads);
    const bool hasWrites = trace.io.isRecordedAnywhere(&RecordedIo::writes);
    if (!trace.recordedAnywhere().switches)
        lacks.insert(lacks.begin(),
                     {"Context switches, which tell who makes a call, were not recorded", Recordable::Switches});
    else if (!hasReads || !hasWrites)
        lacks.insert(lacks.begin(), {QString(hasReads    ? "Write"
                                             : hasWrites ? "Read"
                                                         : "Read and write") +
                                         " calls were not recorded",
                                     Recordable::Syscalls});
    return lacks;
}

bool hasFileCalls(const Trace& trace)
{
    return !trace.io.fileCalls.empty();
}

bool hasIoOfProcesses(const Trace& trace)
{
    return hasFileCalls(trace) || !trace.io.otherCalls.empty() ||
           (!trace.io.disks.empty() && trace.io.isRecordedAnywhere(&RecordedIo::askers));
}

} // namespace

const ResourceTable ioByDisk{"Disks", "The requests that each disk completed", diskTable,
                             [](const Trace& trace) { return !trace.io.disks.empty(); }, notRecordedOfDisks};
const ResourceTable ioByProcess{"Processes",
                                "Each process's read and write calls, on files, sockets and pipes, and the disk "
                                "requests that it asked for",
                                processTable, hasIoOfProcesses, notRecordedOfCalls};
const ResourceTable ioByFile{"Files", "The calls on each file that the trace names, and the disk requests made in them",
                             fileTable, hasFileCalls, notRecordedOfCalls};

} // namespace stallview::report
