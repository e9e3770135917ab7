#include "core/report/gc_headline.h"

#include "core/model/text.h"

#include <cmath>

namespace stallview::report {
namespace {

/// The figures that can only be too low where events are missing.
bool isLowerBound(const QString& key)
{
    return !key.contains(u"_p50") && !key.contains(u"_p99") && key != u"allocation_bytes_per_s";
}

QString figureText(const Figure& figure, bool isIncomplete)
{
    if (std::holds_alternative<std::monostate>(figure.value))
        return {};
    const QString text = cellText(figure.value, {});
    if (const auto* share = std::get_if<Share>(&figure.value)) {
        if (isIncomplete)
            return "≈ " + text;
        return share->value < 1 && text == formatShare(1) ? "> " + formatShare(0.999) : text;
    }
    return isIncomplete && isLowerBound(figure.name.key) ? "≥ " + text : text;
}

} // namespace

std::vector<Figure> gcFigures(const analysis::GcSummary& summary)
{
    const auto shareCell = [](std::optional<double> share) { return share ? Cell(Share{*share}) : Cell(); };
    const bool hasSafepoints = summary.safepoints > 0;
    const bool hasStalls = summary.allocationStalls.has_value();
    const analysis::StallTotals stalls = summary.allocationStalls.value_or(analysis::StallTotals());
    const analysis::StallTotals& relocations = summary.relocationStalls;
    const bool relocates = relocations.count > 0;
    const auto rate =
        summary.allocationRate ? Cell(Bytes{std::llround(std::min(*summary.allocationRate, 1e18))}) : Cell();
    return {
        {{"application_throughput", "App throughput"}, shareCell(summary.applicationThroughput)},
        {{"stop_max_ns", "Longest stop"}, cellOf(summary.longestStop)},
        {{"stop_p99_ns", "Stop p99"}, cellOf(summary.stopP99)},
        {{"stop_total_ns", "Stopped"}, cellOf(summary.stopTotal)},
        {{"allocation_stalls", summary.hasPacing ? "Pacing reports" : "Allocation stalls"},
         onlyIf(hasStalls, Count{stalls.count})},
        {{"allocation_stall_total_ns", summary.hasPacing ? "Threads paced" : "Threads stalled"},
         onlyIf(hasStalls, stalls.total)},
        {{"allocation_stall_max_ns", summary.hasPacing ? "Most in a cycle" : "Longest stall"},
         onlyIf(hasStalls, stalls.longest)},
        {{"relocation_stalls", relocates ? "Relocation stalls" : ""}, onlyIf(relocates, Count{relocations.count})},
        {{"relocation_stall_total_ns", relocates ? "In relocation stalls" : ""}, onlyIf(relocates, relocations.total)},
        {{"collections", "Collections"}, onlyIf(summary.collectionsRecorded, Count{summary.collections})},
        {{"global_collections", "Global cycles"},
         onlyIf(summary.collectionsRecorded, Count{summary.globalCollections})},
        {{"evacuation_failures", "Failed evacuations"}, cellAs<Count>(summary.evacuationFailures)},
        {{"pauses", "GC pauses"},
         onlyIf(summary.pausesRecorded || !summary.pauseLengths.empty(), Count{std::ssize(summary.pauseLengths)})},
        {{"pauses_recorded", ""}, summary.pausesRecorded},
        {{"pause_total_ns", "Pause total"}, cellOf(summary.pauseTotal)},
        {{"pause_p50_ns", "Pause p50"}, cellOf(summary.pausePercentile(0.5))},
        {{"pause_p99_ns", "Pause p99"}, cellOf(summary.pausePercentile(0.99))},
        {{"pause_max_ns", "Longest pause"}, cellOf(summary.longestPause)},
        {{"throughput", "Outside GC pauses"}, shareCell(summary.throughput)},
        {{"allocation_bytes_per_s", "Allocated/s"}, rate},
        {{"observed_ns", ""}, summary.observed},
        {{"safepoints", "Safepoints"}, onlyIf(hasSafepoints, Count{summary.safepoints})},
        {{"safepoint_total_ns", "Time in safepoints"}, onlyIf(hasSafepoints, summary.safepointTotal)},
        {{"time_to_safepoint_max_ns", "Longest time to safepoint"}, cellOf(summary.longestTimeToSafepoint)},
        {{"incomplete", ""}, summary.isIncomplete},
    };
}

std::vector<Figure> gcFiguresForPeople(const analysis::GcSummary& summary)
{
    static const QStringList neverZero{"allocation_stalls", "collections", "pauses", "safepoints"};
    std::vector<Figure> figures = gcFigures(summary);
    std::erase_if(figures, [](const Figure& figure) { return figure.name.title.isEmpty(); });
    for (Figure& figure : figures) {
        const QString text = figureText(figure, summary.isIncomplete);
        figure.value = text.isEmpty() && neverZero.contains(figure.name.key) ? QString("not recorded") : textCell(text);
    }
    return figures;
}

std::vector<Figure> gcHeadline(const analysis::GcSummary& summary)
{
    const bool stalls = summary.allocationStalls && summary.allocationStalls->count > 0;
    QStringList keys;
    if (summary.applicationThroughput || !stalls)
        keys << (summary.applicationThroughput || !summary.throughput ? "application_throughput" : "throughput");
    if (stalls)
        keys << "allocation_stalls"
             << "allocation_stall_total_ns"
             << "allocation_stall_max_ns";
    keys << "stop_max_ns"
         << "stop_p99_ns"
         << "stop_total_ns"
         << "collections";
    if (!stalls)
        keys << "pause_max_ns"
             << "pause_total_ns";
    keys << "allocation_bytes_per_s";
    if (summary.evacuationFailures > 0)
        keys << "evacuation_failures";

    std::vector<Figure> figures = gcFiguresForPeople(summary);
    std::erase_if(figures, [&](const Figure& figure) { return !keys.contains(figure.name.key); });
    std::ranges::sort(figures, {}, [&](const Figure& figure) { return keys.indexOf(figure.name.key); });
    return figures;
}

QStringList gcWarnings(const analysis::GcSummary& summary)
{
    if (summary.observed == 0ns && !summary.collectionsRecorded && !summary.longestStop)
        return {"The JVM's files do not cover this time."};
    QStringList warnings;
    if (summary.lostEvents)
        warnings << "The figures are incomplete: part of the recording is lost, cut off or unreadable.";
    else if (summary.isIncomplete)
        warnings << "The figures are incomplete: one JVM lacks what another recorded.";
    if (!summary.collectionsRecorded && !summary.pauseTotal)
        warnings << "Collections and their pauses were not recorded. -Xlog:gc* does that.";
    else if (!summary.pausesRecorded && !summary.isIncomplete)
        warnings << "Single pauses were not recorded; any totals are the collections' own.";
    if (summary.lacksStalls)
        warnings << "The collector may have held threads up between its pauses. -Xlog:gc* records that.";
    return warnings;
}

QStringList gcWarningsWithClock(const Jvm& jvm, const analysis::GcSummary& summary)
{
    QStringList warnings;
    if (!jvm.clock.isPlaced())
        warnings << jvm.clock.explanation + " The figures are of all that it recorded.";
    warnings << gcWarnings(summary);
    return warnings;
}

QStringList gcScopeNotes(const analysis::GcSummary& summary, bool isRange)
{
    QStringList notes;
    if (isRange)
        notes << "In the selected range. A collection counts whole.";
    if (summary.hasPacing)
        notes << "Pacing comes as one sum for each thread and cycle.";
    if (summary.safepoints == 0 && !summary.pauseLengths.empty())
        notes << "Without safepoints, a stop is only its GC pause.";
    return notes;
}

} // namespace stallview::report
