#include "core/report/gc_tables.h"

#include "core/model/pause_details.h"

#include <array>

namespace stallview::report {
namespace {

struct GcStatisticName {
    GcStatistic statistic;
    /// Its ending gives the unit.
    const char* key;
    const char* title;
};

constexpr std::array<GcStatisticName, gcStatisticCount> gcStatisticNames{{
    {GcStatistic::CollectorTime, "collector_ns", "Collector's work"},
    {GcStatistic::MarkTime, "mark_ns", "Mark"},
    {GcStatistic::ObjectsMarked, "objects_marked", "Objects marked"},
    {GcStatistic::ObjectsScanned, "objects_scanned", "Objects scanned"},
    {GcStatistic::BytesScanned, "scanned_bytes", "Bytes scanned"},
    {GcStatistic::SweepTime, "sweep_ns", "Sweep"},
    {GcStatistic::CompactTime, "compact_ns", "Compact"},
    {GcStatistic::ObjectsMoved, "objects_moved", "Objects moved"},
    {GcStatistic::BytesMoved, "moved_bytes", "Bytes moved"},
    {GcStatistic::CopyTime, "copy_ns", "Copy"},
    {GcStatistic::BytesReclaimed, "reclaimed_bytes", "Reclaimed"},
    {GcStatistic::ClassUnloadTime, "class_unload_ns", "Class unloading"},
    {GcStatistic::ClassLoaderCandidates, "class_loader_candidates", "Class loader candidates"},
    {GcStatistic::ClassLoadersUnloaded, "class_loaders_unloaded", "Class loaders unloaded"},
    {GcStatistic::ClassesUnloaded, "classes_unloaded", "Classes unloaded"},
    {GcStatistic::AnonymousClassesUnloaded, "anonymous_classes_unloaded", "Anonymous classes unloaded"},
    {GcStatistic::UnloadQuiesceTime, "unload_quiesce_ns", "Unloading: quiesce"},
    {GcStatistic::UnloadSetupTime, "unload_setup_ns", "Unloading: setup"},
    {GcStatistic::UnloadScanTime, "unload_scan_ns", "Unloading: scan"},
    {GcStatistic::UnloadPostTime, "unload_post_ns", "Unloading: post"},
    {GcStatistic::WorkPacketOverflows, "work_packet_overflows", "Work-packet overflows"},
    {GcStatistic::PacketsAtOverflow, "packets_at_overflow", "Packets at overflow"},
    {GcStatistic::DirectObjectOverflows, "direct_object_overflows", "Direct object overflows"},
    {GcStatistic::Fixups, "fixups", "Heap fix-ups"},
    {GcStatistic::FixupTime, "fixup_ns", "Heap fix-up time"},
    {GcStatistic::Quanta, "quanta", "Metronome quanta"},
    {GcStatistic::QuantaTime, "quanta_ns", "Time in quanta"},
    {GcStatistic::LongestQuantum, "quantum_max_ns", "Longest quantum"},
    {GcStatistic::LongestExclusiveAccess, "exclusive_access_max_ns", "Longest wait for a quantum"},
    {GcStatistic::NondeterministicSweepRegions, "nondeterministic_sweep_regions", "Regions swept out of turn"},
    {GcStatistic::LongestNondeterministicSweep, "nondeterministic_sweep_max_ns", "Longest sweep out of turn"},
    {GcStatistic::FinalizersEnqueued, "finalizers_enqueued", "Finalizers enqueued"},
    {GcStatistic::StallTime, "stall_ns", "Stall time"},
    {GcStatistic::DerivedIdleTime, "derived_idle_ns", "Worker idle time (derived)"},
}};

Cell gcStatisticCell(const GcStatistics& statistics, const GcStatisticName& name)
{
    const std::optional<std::int64_t> value = statistics.value(name.statistic);
    const std::string_view key = name.key;
    return key.ends_with("_ns")      ? cellAs<Duration>(value)
           : key.ends_with("_bytes") ? cellAs<Bytes>(value)
                                     : cellAs<Count>(value);
}

/// The first columns of every table of GC events, and their cells.
std::vector<TableColumn> gcEventColumns(const std::vector<TableColumn>& others)
{
    std::vector<TableColumn> columns{{"begin_ns", "Begin"}, {"end_ns", ""}};
    columns.insert(columns.end(), others.begin(), others.end());
    return columns;
}

TableRow gcEventRow(const analysis::JvmScope& scope, TimeRange range, std::initializer_list<Cell> others,
                    JvmThreadId thread = JvmThreadId::Unknown)
{
    const TimeRange clipped = range.clippedTo(scope.range);
    TableRow row{{timeCell(*scope.jvm, clipped.begin), timeCell(*scope.jvm, clipped.end)},
                 placeOf(*scope.jvm, range, thread)};
    row.cells.insert(row.cells.end(), others);
    return row;
}

} // namespace

std::vector<Figure> gcStatisticFigures(const analysis::GcSummary& summary)
{
    std::vector<Figure> figures;
    for (const GcStatisticName& name : gcStatisticNames) {
        figures.push_back({{name.key, name.title}, gcStatisticCell(summary.statistics, name)});
        if (name.statistic == GcStatistic::BytesMoved)
            figures.push_back({{"compact_reason", "Compaction reason"}, textCell(summary.compactReasons.join("; "))});
        if (name.statistic == GcStatistic::FixupTime)
            figures.push_back({{"fixup_reason", "Heap fix-up reason"}, textCell(summary.fixupReasons.join("; "))});
    }
    return figures;
}

Table collectionGroupsTable(const analysis::GcSummary& summary)
{
    Table table{{{"kind", "Kind"},
                 {"cause", "Cause"},
                 {"count", "Count"},
                 {"pause_total_ns", "Paused"},
                 {"pause_max_ns", "Longest"}}};
    for (const analysis::CollectionGroup& group : summary.groups)
        table.rows.push_back({{group.kind, textCell(group.cause), Count{group.count}, cellOf(group.pauseTotal),
                               cellOf(group.longestPause)}});
    return table;
}

JvmRows collectionRows(const analysis::GcSummary& summary, const analysis::MemorySummary& memory)
{
    JvmRows rows{gcEventColumns({{"gc_id", "GC"},
                                 {"kind", "Kind"},
                                 {"pause_total_ns", "Paused"},
                                 {"pause_max_ns", ""},
                                 {"used_before_bytes", "Before"},
                                 {"used_after_bytes", "After"},
                                 {"committed_bytes", ""},
                                 {"cause", "Cause"},
                                 {"global", ""},
                                 {"evacuation_failed", summary.evacuationFailures > 0 ? "Evacuation failed" : ""}})};
    for (const GcStatisticName& name : gcStatisticNames)
        rows.columns.push_back({name.key, summary.statistics.value(name.statistic) ? name.title : ""});
    rows.columns.push_back({"compact_reason", summary.compactReasons.isEmpty() ? "" : "Compaction reason"});
    rows.columns.push_back({"fixup_reason", summary.fixupReasons.isEmpty() ? "" : "Heap fix-up reason"});
    rows.columns.insert(rows.columns.end(), {{"young_before_bytes", ""},
                                             {"young_after_bytes", memory.young.afterLast ? "Young after" : ""},
                                             {"old_before_bytes", ""},
                                             {"old_after_bytes", memory.old.afterLast ? "Old after" : ""},
                                             {"metaspace_bytes", memory.metaspace.afterLast ? "Metaspace" : ""},
                                             {"promoted_bytes", memory.promoted ? "Promoted" : ""}});
    rows.rowsOf = [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
        scope.forEach(scope.jvm->collections, [&](const Collection& cycle) {
            TableRow row = gcEventRow(scope, cycle.range,
                                      {cellOf(cycle.gcId.get()), cycle.kind, cellOf(cycle.pauseTotal.get()),
                                       cellOf(cycle.longestPause.get()), cellAs<Bytes>(cycle.usedBefore),
                                       cellAs<Bytes>(cycle.usedAfter), cellAs<Bytes>(cycle.committed),
                                       textCell(cycle.cause), cycle.isGlobal,
                                       scope.jvm->recorded.evacuationFailures ? Cell(cycle.evacuationFailed) : Cell()});
            row.cells.reserve(row.cells.size() + gcStatisticCount + 9);
            for (const GcStatisticName& name : gcStatisticNames)
                row.cells.push_back(gcStatisticCell(cycle.statistics, name));
            row.cells.push_back(textCell(scope.jvm->text(cycle.compactReason)));
            row.cells.push_back(textCell(scope.jvm->text(cycle.fixupReason)));
            const CollectionSpaces& spaces = cycle.spaces;
            for (const PackedBytes bytes : {spaces.young.before, spaces.young.after, spaces.old.before,
                                            spaces.old.after, spaces.metaspace, spaces.promoted})
                row.cells.push_back(cellAs<Bytes>(bytes));
            sink(std::move(row));
        });
    };
    return rows;
}

JvmRows gcPauseRows()
{
    return {
        gcEventColumns({{"duration_ns", "Length"},
                        {"gc_id", "GC"},
                        {"name", "Pause"},
                        {"user_ns", "User"},
                        {"system_ns", "Sys"},
                        {"real_ns", ""},
                        {"gc_cause", "Cause"},
                        {"used_before_bytes", "Before"},
                        {"used_after_bytes", "After"},
                        {"part_of_cycle", ""}}),
        [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
            for (const GcPause& pause : eventsOverlapping(scope.jvm->pauses, scope.range)) {
                const auto cpu = [&](Duration GcCpuTimes::*time) {
                    return pause.cpuTimes ? Cell(*pause.cpuTimes.*time) : Cell();
                };
                const PauseCollection cycle = collectionAround(*scope.jvm, pause);
                sink(gcEventRow(scope, pause.range,
                                {pause.range.clippedTo(scope.range).length(), cellOf(pause.gcId.get()), pause.name,
                                 cpu(&GcCpuTimes::user), cpu(&GcCpuTimes::system), cpu(&GcCpuTimes::real),
                                 textCell(cycle.cause), cellAs<Bytes>(cycle.usedBefore), cellAs<Bytes>(cycle.usedAfter),
                                 scope.jvm->collectionOf(pause) ? Cell(cycle.isPartOfCycle) : Cell()}));
            }
        }};
}

JvmRows allocationStallRows()
{
    return {gcEventColumns({{"duration_ns", "Length"}, {"thread", "Thread"}, {"tid", ""}, {"kind", "Kind"}}),
            [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                scope.forEach(scope.jvm->allocationStalls, [&](const AllocationStall& stall) {
                    const JvmThread* thread = scope.jvm->thread(stall.thread);
                    sink(gcEventRow(scope, stall.range,
                                    {analysis::stalledIn(stall, scope.range), thread ? textCell(thread->name) : Cell(),
                                     thread ? cellOf(thread->osTid) : Cell(), stallKindName(stall.kind)},
                                    stall.thread));
                });
            }};
}

JvmRows safepointRows()
{
    return {gcEventColumns({{"duration_ns", "Length"},
                            {"time_to_safepoint_ns", "To stop"},
                            {"operation", "Operation"},
                            {"pauses", "GC pauses"}}),
            [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                for (const JvmStop& stop : eventsOverlapping(scope.jvm->stops, scope.range)) {
                    if (stop.isSafepoint) {
                        sink(gcEventRow(scope, stop.range,
                                        {stop.range.clippedTo(scope.range).length(), cellOf(stop.timeToSafepoint),
                                         textCell(stop.operation), Count{stop.pauseCount}}));
                    }
                }
            }};
}

JvmRows concurrentPhaseRows()
{
    return {gcEventColumns({{"duration_ns", "Length"}, {"gc_id", "GC"}, {"name", "Phase"}}),
            [](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                scope.forEach(scope.jvm->concurrentPhases, [&](const ConcurrentPhase& phase) {
                    sink(gcEventRow(scope, phase.range,
                                    {phase.range.clippedTo(scope.range).length(), cellOf(phase.gcId), phase.name},
                                    phase.thread));
                });
            }};
}

} // namespace stallview::report
