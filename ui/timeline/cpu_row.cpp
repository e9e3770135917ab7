#include "core/model/text.h"
#include "ui/row_items.h"
#include "ui/timeline/bar_labels.h"
#include "ui/timeline/row_shape.h"
#include "ui/timeline/state_pixels.h"

namespace stallview::ui {
namespace {

template <class Record>
std::size_t recordsIn(const Column<Record>& column, TimeRange range)
{
    return column.firstFrom(range.end) - column.firstFrom(range.begin);
}

/// Also parts the turns of different threads by a fine line.
void labelCpuTurns(Canvas& canvas, const Scene& scene, const Cpu& cpu, const QRectF& bar)
{
    constexpr double narrowestParted = 12;
    const TimeScale& scale = scene.scale;
    const Trace& trace = scene.trace();
    const QColor color = barTextColor(scene.colors);
    const auto label = [&](const Turn& turn) {
        const QString name = isThread(turn.thread) ? trace.thread(turn.thread).name : QString();
        const TimeRange shown = turn.range.clippedTo(scale.range());
        Time unlabelled = shown.begin;
        const auto labelDetail = [&](const Interval& interval) {
            if (!isOnCpu(interval.state()) || interval.state() == State::Running)
                return;
            const TimeRange range = interval.range.clippedTo(shown);
            const QString detail = trace.detail(interval.label);
            writeOn(canvas, scale, {unlabelled, range.begin}, bar, name, color);
            writeOn(canvas, scale, range, bar,
                    interval.state() == State::Syscall && !name.isEmpty() ? name + " · " + detail : detail, color);
            unlabelled = range.end;
        };
        forEachWide(
            scale, shown, narrowestLabelled * 1.5, [&](Time time) { return cpu.states.at(time); }, labelDetail);
        writeOn(canvas, scale, {unlabelled, shown.end}, bar, name, color);
        if (isThread(turn.thread)) {
            partAt(canvas, scene, turn.range.begin, bar);
            partAt(canvas, scene, turn.range.end, bar);
        }
    };
    forEachWide(
        scale, scale.range(), narrowestParted, [&](Time time) { return turnAt(cpu, time); }, label);
}

/// A CPU's states, with the threads that wait for it hanging underneath.
class CpuRow final : public RowShape {
public:
    RowSize size(const Trace& trace, const Row&) const override
    {
        const Metrics& sizes = metrics();
        return trace.cpus.size() > 16 ? RowSize{sizes.denseRow(), 1, sizes.denseRow() - 4}
                                      : plainRowSize(sizes.queueLane());
    }

    RowCaption caption(const RowModel& model, const Row& row) const override
    {
        return {printable(model.trace().cpuName(row.id.cpu()))};
    }

    void paint(Canvas& canvas, const RowPainter& painter, const Row& row, const QRectF& bar) const override
    {
        const Scene& scene = painter.scene();
        const double queueBottom =
            std::min(bar.top() - row.barTop + row.height, bar.bottom() + 1 + metrics().queueLane());
        const TimeScale& scale = scene.scale;
        const Cpu& cpu = scene.trace().cpu(row.id.cpu());
        const Buckets& buckets = painter.bucketsFor(cpu.states.intervalsAtMost(scale.range()));
        // Turns and queue lengths have no running totals, so in a crowd they are sampled, and more sparsely.
        const auto sampled = [&](const auto& column) -> const Buckets& {
            const std::size_t perBucket = recordsIn(column, scale.range()) / buckets.size();
            return perBucket > 128 ? painter.buckets(Grain::Coarsest)
                   : perBucket > 4 ? painter.buckets(Grain::Coarse)
                                   : buckets;
        };
        canvas.runs(scene.view.colorsCpusByThread() ? turnRuns(cpu, sampled(cpu.turns), scene.colors)
                                                    : stateRuns(cpu.states, buckets, scene.colors),
                    scale, bar.top(), bar.bottom());
        canvas.runs(queueRuns(cpu, sampled(cpu.queue), scene.colors, painter.groundOf(row.id, scene.colors.base)),
                    scale, bar.bottom() + 1, queueBottom);
        labelCpuTurns(canvas, scene, cpu, bar);
        // While loading, what a CPU did since its last event is not settled yet.
        if (scene.trace().loadedUntil)
            canvas.hatch({QPointF(scale.clampedX(cpu.states.extent().end), bar.top()),
                          QPointF(scale.clampedX(*scene.trace().loadedUntil), bar.bottom())},
                         scene.colors);

        for (Time time = scale.range().begin;;) {
            const auto gap =
                std::ranges::partition_point(cpu.gaps, [time](TimeRange each) { return each.end <= time; });
            if (gap == cpu.gaps.end() || gap->begin >= scale.range().end || time >= scale.range().end)
                break;
            const double left = scale.clampedX(std::max(time, gap->begin));
            canvas.hatch(QRectF(left, bar.top(), scale.clampedX(gap->end) - left, bar.height()), scene.colors);
            time = std::max(gap->end, time + scale.durationOf(1));
        }
    }

    void describeAt(Facts& facts, RowId row, Time time) const override
    {
        const Trace& trace = facts.trace();
        const CpuId id = row.cpu();
        const Cpu& cpu = trace.cpu(id);
        facts.add("CPU", trace.cpuName(id));
        const std::optional<Interval> interval = cpu.states.at(time);
        if (!interval)
            return;
        facts.addActivity(interval->label, cpu.host);
        if (std::ranges::any_of(cpu.gaps, [time](TimeRange gap) { return gap.contains(time); }))
            facts.add("Reason", QString("events lost or not recorded"));
        facts.addRange(itemAt(trace, RowId::of(id), time).value_or(interval->range));
        if (interval->state() == State::Unknown)
            return;
        if (const ThreadId running = cpu.threadAt(time); isThread(running)) {
            facts.add("Thread", trace.threadName(running));
            if (const SchedMark* run = latestRun(trace.thread(running), time))
                facts.add("Priority", std::int64_t{run->priority()});
            if (const SchedMark* wake = wakeAround(trace.thread(running), time))
                facts.add("Woken by", trace.wakerName(*wake));
        }
        if (const CpuQueue* queue = cpu.queue.latestAt(time)) {
            facts.add("Threads waiting", report::Count{queue->waitingThreads});
            QStringList raised;
            for (unsigned vector = 0; vector < 32; ++vector) {
                if (queue->raisedSoftirqs >> vector & 1U)
                    raised << softirqName(vector);
            }
            facts.add("Softirqs raised", raised.join(", "));
        }
    }
};

} // namespace

const RowShape& cpuRowShape()
{
    static const CpuRow shape;
    return shape;
}

} // namespace stallview::ui
