#include "core/report/gc_memory.h"

#include "core/model/text.h"

#include <array>
#include <cmath>

namespace stallview::report {
namespace {

std::int64_t wholeBytes(double bytes)
{
    return std::llround(std::clamp(bytes, -1e18, 1e18));
}

QString trendName(analysis::LiveSet::Trend trend)
{
    static constexpr std::array names{"", "unclear", "growing", "levelled off", "shrinking"};
    return names.at(indexOf(trend));
}

QString basisNoun(analysis::LiveSet::Basis basis)
{
    static constexpr std::array nouns{"", "full collection", "concurrent cycle", "mixed phase"};
    return nouns.at(indexOf(basis));
}

/// "2.0 MiB ± 310 KiB a minute", in a unit of time that the points cover.
QString slopeText(const analysis::LiveSet::Line& line, Duration covered)
{
    const auto [unit, name] = covered >= 1h     ? std::pair(3600.0, " an hour")
                              : covered >= 1min ? std::pair(60.0, " a minute")
                                                : std::pair(1.0, " a second");
    return formatBytes(wholeBytes(std::abs(line.bytesPerSecond) * unit)) + " ± " +
           formatBytes(wholeBytes(line.margin * unit)) + name;
}

} // namespace

std::vector<Figure> memoryFigures(const analysis::MemorySummary& memory)
{
    const analysis::LiveSet& live = memory.liveSet;
    const bool hasPoints = !live.points.empty();
    std::vector<Figure> figures{
        {{"young_peak_bytes", "Young generation's peak"}, cellAs<Bytes>(memory.young.peak)},
        {{"young_bytes", "Young after last GC"}, cellAs<Bytes>(memory.young.afterLast)},
        {{"old_peak_bytes", "Old generation's peak"}, cellAs<Bytes>(memory.old.peak)},
        {{"old_bytes", "Old after last GC"}, cellAs<Bytes>(memory.old.afterLast)},
        {{"metaspace_peak_bytes", "Metaspace's peak"}, cellAs<Bytes>(memory.metaspace.peak)},
        {{"metaspace_bytes", "Metaspace after last GC"}, cellAs<Bytes>(memory.metaspace.afterLast)},
        {{"promoted_bytes", "Promoted"}, cellAs<Bytes>(memory.promoted)},
        {{"promoted_bytes_per_s", "Promoted/s"},
         memory.promotionRate ? Cell(Bytes{wholeBytes(*memory.promotionRate)}) : Cell()},
        {{"live_set_bytes", "Live set"}, hasPoints ? cellAs<Bytes>(live.points.back()->usedAfter) : Cell()},
        {{"live_set_trend", "Live set's trend"}, textCell(trendName(live.trend))},
        {{"live_set_bytes_per_s", ""}, live.line ? Cell(live.line->bytesPerSecond) : Cell()},
        {{"live_set_margin_bytes_per_s", ""}, live.line ? Cell(live.line->margin) : Cell()},
        {{"live_set_basis", ""}, textCell(basisNoun(live.basis))},
        {{"live_set_points", ""}, hasPoints ? Cell(Count{std::ssize(live.points)}) : Cell()},
    };
    for (Figure& figure : figures) {
        if (std::holds_alternative<std::monostate>(figure.value))
            figure.name.title.clear();
    }
    return figures;
}

std::vector<Figure> memoryHeadline(const analysis::MemorySummary& memory)
{
    std::vector<Figure> figures = memoryFigures(memory);
    std::erase_if(figures, [](const Figure& figure) {
        return figure.name.key != u"promoted_bytes_per_s" && figure.name.key != u"live_set_trend";
    });
    return figures;
}

Table spacesTable(const analysis::MemorySummary& memory)
{
    Table table{{{"space", "Space"},
                 {"peak_bytes", "Peak"},
                 {"after_first_bytes", "After first GC"},
                 {"after_last_bytes", "After last"}}};
    const auto add = [&](const QString& name, const analysis::SpaceSummary& space) {
        if (space.peak)
            table.rows.push_back(
                {{name, cellAs<Bytes>(space.peak), cellAs<Bytes>(space.afterFirst), cellAs<Bytes>(space.afterLast)}});
    };
    add("Heap", memory.heap);
    add("Young", memory.young);
    add("Old", memory.old);
    add("Metaspace", memory.metaspace);
    return table;
}

QString liveSetSentence(const analysis::LiveSet& live)
{
    if (live.points.empty())
        return "The live set is unknown: no collection here cleared the old generation and gave the heap's size.";
    const QString evidence = counted(live.points.size(), basisNoun(live.basis));
    const QString bound = live.basis == analysis::LiveSet::Basis::FullCollections ? "" : "at most ";
    const QString size = "The live set was last " + bound + formatBytes(*live.points.back()->usedAfter) + ". ";
    if (!live.line) {
        return size + (live.points.size() < analysis::LiveSet::fewestPoints
                           ? QString("A trend takes %1, and this has %2.")
                                 .arg(counted(analysis::LiveSet::fewestPoints, basisNoun(live.basis)))
                                 .arg(live.points.size())
                           : "A trend takes timestamps.");
    }
    const Duration covered = live.points.back()->range.end - live.points.front()->range.end;
    const QString over = size + "Over " + evidence + " in " + formatDuration(covered) + " it ";
    const QString slope = slopeText(*live.line, covered) + " (95 % confidence)";
    if (live.trend == analysis::LiveSet::Trend::Unclear)
        return over + "shows no clear trend: " + (live.line->bytesPerSecond < 0 ? "−" : "+") + slope + '.';
    if (live.trend == analysis::LiveSet::Trend::Shrinking)
        return over + "shrank by " + slope + '.';
    return over + "grew by " + slope +
           (live.trend == analysis::LiveSet::Trend::Growing ? ", and it kept growing."
                                                            : ", but not clearly in the later half.");
}

} // namespace stallview::report
