#include "core/report/pause_tables.h"

#include "core/analysis/prefetch.h"
#include "core/model/pause_details.h"
#include "core/report/jvm_rows.h"
#include "core/report/pause_text.h"
#include "core/report/totals_tables.h"

#include <QMap>

#include <future>

namespace stallview::report {
namespace {

NamedShares sharesCell(const analysis::StopCause& stop)
{
    static const QMap<QByteArray, analysis::Spent> byName = [] {
        QMap<QByteArray, analysis::Spent> all;
        for (std::size_t i = 0; i < analysis::spentCount; ++i)
            all.insert(causeName(static_cast<analysis::Spent>(i)).toUtf8(), static_cast<analysis::Spent>(i));
        return all;
    }();
    static const QByteArrayList names = byName.keys();
    const bool isAllUnknown = stop.share(analysis::Spent::Unknown) >= 1;
    NamedShares shares{&names, std::vector<double>(analysis::spentCount)};
    std::ranges::transform(byName, shares.values.begin(), [&](analysis::Spent spent) {
        return isAllUnknown ? double(spent == analysis::Spent::Unknown) : stop.share(spent);
    });
    return shares;
}

Cell culpritId(const Trace& trace, const analysis::StopCause& stop, Tid Thread::*id)
{
    return isThread(stop.culpritThread()) ? cellOf(trace.thread(stop.culpritThread()).*id) : Cell();
}

/// In the order of pauseColumns().
enum class PauseColumn : std::uint8_t {
    Begin,
    End,
    Length,
    ToSafepoint,
    Jvm,
    Gc,
    Name,
    Cause,
    Culprit,
    CulpritTid,
    CulpritPid,
    Shares,
    GcCause,
    UsedBefore,
    UsedAfter,
    PartOfCycle,
    LongestPhase,
    LongestPhaseLength,
    Explanation
};

/// For the columns about the stop's longest pause.
Cell gcPauseCell(const Jvm& jvm, const GcPause& pause, PauseColumn column)
{
    if (column == PauseColumn::LongestPhase || column == PauseColumn::LongestPhaseLength) {
        const std::vector<PausePhase> phases = longestPhases(phasesOf(jvm, pause));
        if (phases.empty())
            return {};
        return column == PauseColumn::LongestPhase ? Cell(phaseTitle(jvm, phases[0])) : Cell(phases[0].length);
    }
    const PauseCollection collection = collectionAround(jvm, pause);
    if (column == PauseColumn::GcCause)
        return textCell(collection.cause);
    if (column == PauseColumn::PartOfCycle)
        return jvm.collectionOf(pause) ? Cell(collection.isPartOfCycle) : Cell();
    return cellAs<Bytes>(column == PauseColumn::UsedBefore ? collection.usedBefore : collection.usedAfter);
}

Cell pauseCell(const Trace& trace, const analysis::StopCause& each, std::size_t column)
{
    const JvmStop& stop = *each.stop;
    switch (static_cast<PauseColumn>(column)) {
    case PauseColumn::Begin:
        return stop.range.begin;
    case PauseColumn::End:
        return stop.range.end;
    case PauseColumn::Length:
        return stop.range.length();
    case PauseColumn::ToSafepoint:
        return cellOf(stop.timeToSafepoint);
    case PauseColumn::Jvm:
        return each.jvm->name;
    case PauseColumn::Gc:
        return cellOf(each.jvm->gcIdOf(stop));
    case PauseColumn::Name:
        return each.jvm->stopName(stop);
    case PauseColumn::Cause:
        return causeName(each.cause);
    case PauseColumn::Culprit:
        return textCell(culpritName(trace, each));
    case PauseColumn::CulpritTid:
        return culpritId(trace, each, &Thread::tid);
    case PauseColumn::CulpritPid:
        return culpritId(trace, each, &Thread::pid);
    case PauseColumn::Shares:
        return sharesCell(each);
    case PauseColumn::GcCause:
    case PauseColumn::UsedBefore:
    case PauseColumn::UsedAfter:
    case PauseColumn::PartOfCycle:
    case PauseColumn::LongestPhase:
    case PauseColumn::LongestPhaseLength: {
        const GcPause* pause = each.jvm->longestPauseIn(stop);
        return pause ? gcPauseCell(*each.jvm, *pause, static_cast<PauseColumn>(column)) : Cell();
    }
    case PauseColumn::Explanation:
        break;
    }
    return explanationOf(trace, each);
}

/// In order of length, a million stops lie at random in memory. Each leads to its pause, and that to its collection.
[[gnu::always_inline]] inline void prefetchAfter(std::span<const analysis::StopCause> stops, std::size_t row)
{
    const auto ahead = [&](std::size_t rows) -> auto&
    {
        return stops[std::min(row + rows, stops.size() - 1)];
    };
    const auto pauseOf = [](const analysis::StopCause& each) {
        return each.stop->pauseCount > 0 ? &each.jvm->pausesIn(*each.stop).front() : nullptr;
    };
    analysis::prefetch(ahead(3).stop);
    analysis::prefetch(pauseOf(ahead(2)));
    if (const GcPause* pause = pauseOf(ahead(1)))
        analysis::prefetch(ahead(1).jvm->collectionOf(*pause));
}

/// Adds the rows that `makeRows(stop, sink)` gives for each of the RankedStops, with only some in memory at a time.
template <class MakeRows>
void addRowsOfStops(TableWriter& writer, const Trace& trace, TimeRange range, MakeRows makeRows)
{
    constexpr std::size_t batch = 100'000;
    const analysis::RankedStops ranked(trace, range);
    const auto explain = [&](std::size_t first) {
        return std::async(std::launch::async | std::launch::deferred,
                          [&ranked, first] { return ranked.causes(std::min(first, ranked.size()), batch); });
    };
    // Explaining and writing each have stretches that keep only one core busy.
    auto next = explain(0);
    for (std::size_t first = 0; first < ranked.size(); first += batch) {
        const std::vector<analysis::StopCause> stops = next.get();
        next = explain(first + batch);
        writer.addInParallel(stops.size(), [&](std::size_t row, const TableWriter::CellSink& add) {
            prefetchAfter(stops, row);
            makeRows(stops[row], add);
        });
    }
}

} // namespace

std::vector<TableColumn> pauseColumns(const Trace& trace)
{
    const bool hasPhases = std::ranges::any_of(trace.jvms, [](const auto& jvm) { return !jvm->pausePhases.empty(); });
    const bool hasSizes = std::ranges::any_of(trace.jvms, [](const auto& jvm) { return !jvm->heap.empty(); });
    return {{"begin_ns", "Begin"},
            {"end_ns", ""},
            {"duration_ns", "Length"},
            {"time_to_safepoint_ns", ""},
            {"jvm", trace.jvms.size() > 1 ? "JVM" : ""},
            {"gc_id", "GC"},
            {"name", "Name"},
            {"cause", "Cause"},
            {"culprit", "Culprit"},
            {"culprit_tid", ""},
            {"culprit_pid", ""},
            {"shares", ""},
            {"gc_cause", "GC cause"},
            {"used_before_bytes", hasSizes ? "Heap before" : ""},
            {"used_after_bytes", hasSizes ? "After" : ""},
            {"part_of_cycle", ""},
            {"longest_phase", hasPhases ? "Longest phase" : ""},
            {"longest_phase_ns", ""},
            {"explanation", "Explanation"}};
}

std::vector<Cell> pauseCells(const Trace& trace, const analysis::StopCause& stop,
                             const std::vector<TableColumn>& columns, bool isForPeople)
{
    std::vector<Cell> cells;
    cells.reserve(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i)
        cells.push_back(isForPeople && columns[i].title.isEmpty() ? Cell() : pauseCell(trace, stop, i));
    return cells;
}

void writePauses(QIODevice& out, Format format, const Trace& trace, TimeRange range)
{
    const std::vector<TableColumn> columns = pauseColumns(trace);
    TableWriter writer(out, format, columns, trace.extent.begin);
    addRowsOfStops(writer, trace, range, [&](const analysis::StopCause& stop, const TableWriter::CellSink& add) {
        add(pauseCells(trace, stop, columns, format == Format::Text));
    });
}

void writeStopThreads(QIODevice& out, Format format, const Trace& trace, TimeRange range)
{
    TableWriter writer(out, format, stopThreadsTable(trace, {}, {}).columns, trace.extent.begin);
    addRowsOfStops(writer, trace, range, [&](const analysis::StopCause& stop, const TableWriter::CellSink& add) {
        if (const std::vector<analysis::StopThread> threads = analysis::stopThreads(trace, stop); !threads.empty()) {
            for (const TableRow& row : stopThreadsTable(trace, *stop.stop, threads).rows)
                add(row.cells);
        }
    });
}

LazyTable pausesTable(const Trace& trace, const std::shared_ptr<const std::vector<analysis::StopCause>>& stops)
{
    return {pauseColumns(trace), stops->size(),
            [&trace, stops](std::size_t row, std::size_t column) { return pauseCell(trace, (*stops)[row], column); },
            [stops](std::size_t row) { return placeOf(*(*stops)[row].jvm, (*stops)[row].stop->range); }};
}

Table stopThreadsTable(const Trace& trace, const JvmStop& stop, const std::vector<analysis::StopThread>& threads)
{
    static constexpr std::array parts{"leader", "late for the safepoint", "GC worker", "waited for"};
    Table table{{{"stop_begin_ns", "Stop"},
                 {"tid", "TID"},
                 {"name", "Thread"},
                 {"part", "Part"},
                 {"running_ns", "Running"},
                 {"wait_cpu_ns", "Wait CPU"},
                 {"blocked_ns", stateTitle(State::Blocked, trace.recordedEverywhere())},
                 {"interrupts_ns", "Interrupts"},
                 {"unknown_ns", "Unknown"},
                 {"held_up_by", "Held up by"},
                 {"cause_share", ""}}};
    for (const analysis::StopThread& each : threads) {
        const Thread& thread = trace.thread(each.thread);
        const StateTotals& time = each.time;
        const Recorded recorded = trace.recordedFor(each.thread);
        const bool showsInterrupts = recorded.shows(State::Irq) || recorded.shows(State::Softirq);
        table.rows.push_back(
            {{stop.range.begin, cellOf(thread.tid), thread.name, QString(parts.at(indexOf(each.part))),
              time[State::Running] + time[State::Syscall], time[State::WaitCpu], time[State::Blocked],
              showsInterrupts ? Cell(time[State::Irq] + time[State::Softirq]) : Cell(), time[State::Unknown],
              holdUpsOf(trace, stop, each).join("; "), each.causeShare ? Cell(Share{*each.causeShare}) : Cell()},
             {stop.range, each.thread}});
    }
    return table;
}

} // namespace stallview::report
