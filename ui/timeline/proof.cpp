#include "ui/timeline/proof.h"

#include "core/analysis/why.h"
#include "core/model/jvm.h"
#include "core/model/text.h"
#include "core/report/pause_text.h"

#include <algorithm>

namespace stallview::ui {
namespace {

/// Goes from the victim down to each culprit while that holds it up, and back. A piece may be empty: it still anchors
/// the line between two rows.
std::vector<OverlaySegment> pathOfChain(const analysis::Explanation& explanation)
{
    std::vector<OverlaySegment> down;
    std::vector<OverlaySegment> back;
    OverlaySegment inner{explanation.thread, explanation.range};
    for (const analysis::ChainLink& link : explanation.chain) {
        const TimeRange held{std::max(link.range.begin, inner.range.begin), std::min(link.range.end, inner.range.end)};
        if (held.end <= held.begin)
            break;
        for (const ThreadId next : {link.via, link.culprit.thread}) {
            if (!isThread(next) || next == inner.thread)
                continue;
            down.push_back({inner.thread, {inner.range.begin, held.begin}});
            back.push_back({inner.thread, {held.end, inner.range.end}});
            inner = {next, held};
        }
    }
    down.push_back(inner);
    down.insert(down.end(), back.rbegin(), back.rend());
    return down;
}

template <class Item>
bool isAmong(const std::vector<Item>& items, Item item)
{
    return std::ranges::find(items, item) != items.end();
}

template <class Item>
void appendIfNew(std::vector<Item>& items, Item item)
{
    if (!isAmong(items, item))
        items.push_back(item);
}

/// The disks and CPUs that the chain waited for.
std::vector<RowId> resourcesOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    std::vector<RowId> rows;
    for (const analysis::ChainLink& link : explanation.chain) {
        if (link.cause == analysis::Cause::Disk && link.disk) {
            for (const LaneId lane : trace.io.disk(*link.disk).lanes)
                appendIfNew(rows, RowId::ofCounter(lane));
        }
        if (link.cpu != CpuId::Unknown)
            appendIfNew(rows, RowId::of(link.cpu));
    }
    return rows;
}

bool isSeenOnCpus(const analysis::ChainLink& link)
{
    using enum analysis::Cause;
    return link.cause == OwnWork || link.cause == CpuContention || link.cause == Throttled ||
           link.cause == Interrupts || link.cause == PriorityInversion;
}

std::vector<RaisedWait> waitsOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    std::vector<RaisedWait> waits;
    for (const analysis::ChainLink& link : explanation.chain) {
        const bool isBlocked = link.cause == analysis::Cause::PriorityInversion ||
                               (!isSeenOnCpus(link) && link.cause != analysis::Cause::Unknown);
        if (isBlocked && isThread(link.thread) && trace.thread(link.thread).hasStates())
            waits.push_back({link.thread, link.range, link.cause});
    }
    return waits;
}

/// The JVM that the threads are of or that has the name, and the CPUs where they tell something.
std::vector<RowId> contextOf(const Trace& trace, const RaisedRows& rows, const analysis::Explanation& explanation,
                             const QString& jvmName)
{
    std::vector<RowId> headings;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const auto group = std::ranges::find(trace.laneGroups, jvm->laneGroupKey(), &LaneGroup::key);
        const auto isRaised = [&](const GroupMember& member) { return isAmong(rows.threads, member.thread); };
        if (group != trace.laneGroups.end() && (jvm->name == jvmName || std::ranges::any_of(group->members, isRaised)))
            headings.push_back(RowId::of(Heading::Group, static_cast<std::uint32_t>(group - trace.laneGroups.begin())));
    }
    const bool hasNoRows = rows.threads.empty() && rows.resources.empty() && headings.empty();
    if (!hasNoRows && std::ranges::none_of(explanation.chain, isSeenOnCpus))
        return headings;
    for (const Cpu& cpu : trace.cpus) {
        const auto isOnHost = [&](ThreadId thread) { return trace.thread(thread).host == cpu.host; };
        if (rows.threads.empty() || std::ranges::any_of(rows.threads, isOnHost))
            appendIfNew(headings, RowId::of(Heading::Cpus, valueOf(cpu.host)));
    }
    return headings;
}

/// Adds the rows of the chain to those that are there.
void raiseWithChain(ViewState& view, RaisedRows rows, const analysis::Explanation& explanation, const QString& jvmName)
{
    appendIfNew(rows.threads, explanation.thread);
    for (const analysis::ChainLink& link : explanation.chain) {
        for (const ThreadId thread : {link.thread, link.via, link.culprit.thread})
            appendIfNew(rows.threads, thread);
    }
    std::erase_if(rows.threads, [](ThreadId thread) { return !isThread(thread); });
    rows.range = explanation.range;
    rows.resources = resourcesOfChain(*view.trace(), explanation);
    rows.waits = waitsOfChain(*view.trace(), explanation);
    rows.context = contextOf(*view.trace(), rows, explanation, jvmName);
    std::vector<OverlaySegment> path = pathOfChain(explanation);
    if (std::ranges::none_of(path, [](const OverlaySegment& segment) { return isThread(segment.thread); }))
        path.clear();
    rows.outlastsJumps = rows.outlastsJumps && !path.empty();
    view.setOverlay(std::move(path), OverlayKind::Chain);
    view.setRaisedRows(std::move(rows));
}

QString titleWithLength(const QString& name, TimeRange range)
{
    return name + ", " + formatDuration(range.length());
}

} // namespace

void raiseExplanation(ViewState& view, const analysis::Explanation& explanation, const QString& title,
                      const QString& sentence)
{
    raiseWithChain(view, {.title = title, .finding = sentence}, explanation, {});
}

void raiseFinding(ViewState& view, const analysis::Finding& finding)
{
    raiseWithChain(view,
                   {.title = titleWithLength(finding.victim, finding.trend.value_or(finding.worst.range)),
                    .finding = finding.sentence},
                   finding.worst, finding.victim);
}

bool liesOnTimeline(const Trace& trace, const analysis::Finding& finding)
{
    return std::ranges::none_of(trace.jvms, [&](const std::shared_ptr<const Jvm>& jvm) {
        return jvm->name == finding.victim && !jvm->clock.isPlaced();
    });
}

void showFinding(ViewState& view, const analysis::Finding& finding, TimeRange which)
{
    const bool isWorst = which == finding.worst.range;
    if (isWorst)
        raiseFinding(view, finding);
    else
        raiseWithChain(view, {.title = finding.victim, .finding = finding.sentence}, finding.worst, finding.victim);
    view.jumpTo({finding.trend.value_or(which)});
    // Only the row is selected: a state would bring the label of its wake-up into the picture. Another case may be
    // another thread's.
    const bool hasRow = isWorst && isThread(finding.worst.thread);
    view.setSelectedState(hasRow ? std::optional(SelectedState{RowId::of(finding.worst.thread)}) : std::nullopt);
}

ExplainedPause explainPause(const Trace& trace, const analysis::StopCause& stop)
{
    analysis::Explanation why =
        stop.unknownReason == analysis::UnknownReason::NoKernelTrace
            ? analysis::Explanation{.range = stop.stop->range, .subject = stop.jvm->stopName(*stop.stop)}
            : analysis::explain(trace, stop);
    why.sentence = report::explanationOf(trace, stop);
    return {stop.jvm, stop.outsiders, analysis::stopThreads(trace, stop), std::move(why)};
}

void raisePause(ViewState& view, const ExplainedPause& pause)
{
    constexpr std::size_t mostOutsiders = 4;
    RaisedRows rows{titleWithLength(pause.why.subject, pause.why.range), pause.outsiders, pause.why.sentence};
    rows.outlastsJumps = false;
    rows.threads.resize(std::min(rows.threads.size(), mostOutsiders));
    for (const analysis::StopThread& each : pause.threads)
        appendIfNew(rows.threads, each.thread);
    raiseWithChain(view, std::move(rows), pause.why, pause.jvm->name);
}

void showPause(ViewState& view, const ExplainedPause& pause)
{
    view.jumpTo({pause.why.range});
    raisePause(view, pause);
}

std::vector<std::span<const Row>> sectionsOf(const RowModel& model, const std::function<bool(RowId)>& isWanted)
{
    const ViewState& view = model.view();
    const bool seesBookmark = std::ranges::any_of(view.bookmarks(), [&](const load::Bookmark& bookmark) {
        return bookmark.range.end >= view.visibleRange().begin && bookmark.range.begin < view.visibleRange().end;
    });
    std::vector<std::span<const Row>> sections;
    bool isInside = false;
    for (const Row& row : model.rows()) {
        const bool wasInside = isInside;
        if (row.id.isHeading() && row.indent == 0)
            isInside = row.id.is(Heading::Bookmarks) ? seesBookmark : isWanted(row.id);
        if (isInside && wasInside)
            sections.back() = {sections.back().data(), &row + 1};
        else if (isInside)
            sections.emplace_back(&row, 1);
    }
    return sections;
}

std::vector<std::span<const Row>> proofRows(const RowModel& model)
{
    return sectionsOf(model, [&](RowId heading) {
        return heading.is(Heading::Pinned) || heading.is(Heading::Raised) ||
               isAmong(model.view().raisedRows().context, heading);
    });
}

} // namespace stallview::ui
