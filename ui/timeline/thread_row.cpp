#include "core/analysis/cpu_waits.h"
#include "core/model/java_events.h"
#include "core/model/text.h"
#include "core/report/latency_tables.h"
#include "core/report/span_label.h"
#include "ui/cause_color.h"
#include "ui/row_items.h"
#include "ui/timeline/bar_labels.h"
#include "ui/timeline/row_shape.h"
#include "ui/timeline/state_pixels.h"

namespace stallview::ui {
namespace {

struct ExplainedWait {
    const Lane* lane = nullptr;
    const Span* span = nullptr;
};

/// What the program says that it waited for: the innermost wait in the thread's lanes that covers most of the state.
ExplainedWait waitBehind(const Trace& trace, const Thread& thread, const Interval& interval)
{
    ExplainedWait found;
    if (interval.state() != State::Blocked)
        return found;
    const Duration half = interval.range.length() / 2;
    for (const LaneId id : thread.lanes) {
        const Lane& lane = trace.lane(id);
        if (!lane.spans() || lane.info.content != LaneInfo::Content::Application)
            continue;
        for (const SpanLevel& level : lane.spans()->levels) {
            const Span* span = level.at(interval.range.begin + half);
            if (span && isWait(span->category) && span->range.clippedTo(interval.range).length() > half &&
                (!found.span || span->range.length() <= found.span->range.length()))
                found = {&lane, span};
        }
    }
    return found;
}

/// The scheduler calls it preemption when a quota runs out, too.
bool isLikelyThrottled(const Trace& trace, ThreadId id, TimeRange wait)
{
    const Time middle = wait.begin + wait.length() / 2;
    const SchedMark* placement = latestPlacement(trace.thread(id), middle);
    // Sharing out a wait for a busy CPU would cost too much for every frame.
    if (!placement || placement->cpu == CpuId::Unknown || trace.cpu(placement->cpu).threadAt(middle) != ThreadId::Idle)
        return false;
    const std::vector<analysis::CpuHolder> holders = analysis::cpuHolders(trace, id, wait);
    return !holders.empty() && holders.front().example.isThrottled;
}

const RaisedWait* raisedWaitAt(const ViewState& view, ThreadId id, const Interval& interval)
{
    const std::vector<RaisedWait>& waits = view.raisedRows().waits;
    const auto found = std::ranges::find_if(
        waits, [&](const RaisedWait& wait) { return wait.thread == id && wait.range.overlaps(interval.range); });
    return found == waits.end() || interval.state() != State::Blocked ? nullptr : &*found;
}

void labelThreadStates(Canvas& canvas, const Scene& scene, ThreadId id, const PixelRuns& runs, const QRectF& bar)
{
    const Thread& thread = scene.trace().thread(id);
    const TimeScale& scale = scene.scale;
    const bool isRaised = std::ranges::count(scene.view.raisedRows().threads, id) > 0;
    const SchedMark* labelledRun = nullptr;
    const auto showCause = [&](analysis::Cause cause, TimeRange range, const QRectF& band, const QString& text) {
        const QColor color = causeColor(cause, scene.colors);
        canvas.fill(
            {QPointF(scale.clampedX(range.begin), band.top()), QPointF(scale.clampedX(range.end), band.bottom())},
            color);
        writeOn(canvas, scale, range, band, text, textColorOn(color));
    };
    const auto label = [&](const Interval& interval) {
        const State state = interval.state();
        const double height = bar.height() * heightOf(state);
        QString text = scene.trace().detail(interval.label);
        if (const ExplainedWait wait = waitBehind(scene.trace(), thread, interval); wait.span)
            text = report::spanLabel(*wait.span, *wait.lane, scene.trace());
        if (state == State::Running) {
            // Once a turn, not again after each interrupt.
            const SchedMark* run = latestRun(thread, interval.range.begin);
            const bool isNews = run && run->cpu != CpuId::Unknown && std::exchange(labelledRun, run) != run;
            text = isNews ? "CPU " + QString::number(scene.trace().cpu(run->cpu).number) : "";
        }
        if (isOnCpu(state)) {
            writeOn(canvas, scale, interval.range, bar, text, barTextColor(scene.colors));
        } else if (state == State::WaitCpu) {
            const QRectF band = bar.adjusted(0, bar.height() - height, 0, 0);
            if (isLikelyThrottled(scene.trace(), id, interval.range))
                showCause(analysis::Cause::Throttled, interval.range, band, "likely throttled");
            else
                writeOn(canvas, scale, interval.range, band, reasonName(scene.trace().activity(interval.label).reason),
                        QColor(0x4a, 0x2a, 0x00));
        } else if (const RaisedWait* wait = raisedWaitAt(scene.view, id, interval)) {
            showCause(wait->cause, interval.range.clippedTo(wait->range), bar, text);
        } else if (scale.clampedX(interval.range.end) - scale.clampedX(interval.range.begin) >
                   metrics().line * 0.5 * static_cast<double>(text.size() + 8)) {
            writeOn(canvas, scale, interval.range, bar.adjusted(0, 0, 0, -height), text,
                    isRaised ? scene.colors.text : mixed(scene.colors.base, scene.colors.mutedText, 0.72));
        }
    };
    for (const PixelRun& run : runs) {
        if (run.endColumn - run.firstColumn < narrowestLabelled * scale.pixelRatio())
            continue;
        const TimeRange range{scale.timeAt(scale.xOfColumn(run.firstColumn)),
                              scale.timeAt(scale.xOfColumn(run.endColumn))};
        forEachWide(
            scale, range, narrowestLabelled, [&](Time time) { return thread.states.at(time); }, label);
    }
}

/// A thread's states.
class ThreadRow final : public RowShape {
public:
    RowSize size(const Trace&, const Row&) const override { return plainRowSize(); }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        const Thread& thread = model.trace().thread(row.thread);
        RowCaption caption{thread.name.isEmpty() ? "(unnamed)" : printable(thread.name),
                           thread.tid == Tid::Unknown ? QString() : QString::number(valueOf(thread.tid))};
        // Above the hosts' sections, no heading says whose it is.
        const std::vector<ThreadId>& raised = model.view().raisedRows().threads;
        if (model.trace().hosts.size() > 1 &&
            (model.view().isPinned(row.id) || std::ranges::count(raised, row.thread) > 0))
            caption.aside.prepend(printable(model.trace().hosts.value(valueOf(thread.host))) + " · ");
        if (const Membership* membership = model.membership(row.thread)) {
            caption.tag = membership->member->tag;
            caption.tagCategory = membership->member->category;
        }
        return caption;
    }

    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const Thread& thread = scene.trace().thread(row.thread);
        const PixelRuns runs = stateRuns(
            thread.states, painter.bucketsFor(thread.states.intervalsAtMost(scene.scale.range())), scene.colors);
        canvas.runs(runs, scene.scale, bar.top(), bar.bottom());
        labelThreadStates(canvas, scene, row.thread, runs, bar);
    }

    void describe(Facts& facts, const RowModel& model, const Row& row) const override
    {
        const Thread& thread = model.trace().thread(row.thread);
        facts.add("TID", report::cellOf(thread.tid));
        facts.add("PID", report::cellOf(thread.pid));
        facts.add("TID in its namespace", report::cellOf(thread.namespaceTid));
        const analysis::ProcessTree& tree = model.groups().tree(model.trace());
        if (const std::uint32_t parent = tree.parentOf(tree.processOf(row.thread));
            parent != analysis::ProcessTree::none)
            facts.add("Parent process", model.trace().threadName(tree.processes()[parent].leader));
        if (const Membership* membership = model.membership(row.thread))
            facts.add("Role", membership->member->role);
    }

    void describeAt(Facts& facts, RowId row, Time time) const override
    {
        const Trace& trace = facts.trace();
        const ThreadId id = row.thread();
        const Thread& thread = trace.thread(id);
        facts.add("Thread", trace.threadName(id));
        const std::optional<Interval> interval = thread.states.at(time);
        if (!interval)
            return;
        const State state = interval->state();
        facts.addActivity(interval->label, thread.host);
        if (const ExplainedWait wait = waitBehind(trace, thread, *interval); wait.span)
            facts.add("Waiting in", report::spanLabel(*wait.span, *wait.lane, trace));
        if (const SchedMark* block = thread.markAt(SchedMark::Kind::Block, interval->range.begin))
            facts.add("File", trace.name(block->name()));
        facts.addRange(interval->range);
        if (state == State::Unknown)
            return;
        const SchedMark* run = latestRun(thread, time);
        const SchedMark* placement = state == State::WaitCpu ? latestPlacement(thread, time) : run;
        if (placement && placement->cpu != CpuId::Unknown) {
            facts.add(state == State::Blocked ? "Last CPU" : "CPU", std::int64_t{trace.cpu(placement->cpu).number});
            if (state == State::WaitCpu)
                facts.add("Held by", report::cpuHoldersText(trace, id, interval->range));
        }
        if (run)
            facts.add("Priority", std::int64_t{run->priority()});
        if (const SchedMark* wake = wakeAround(thread, time))
            facts.add("Woken by", trace.wakerName(*wake));
    }
};

} // namespace

const RowShape& threadRowShape()
{
    static const ThreadRow shape;
    return shape;
}

} // namespace stallview::ui
