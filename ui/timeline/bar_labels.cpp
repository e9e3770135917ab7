#include "ui/timeline/bar_labels.h"

#include "core/model/text.h"
#include "core/report/jit_tables.h"

namespace stallview {
namespace {

constexpr double narrowestLabelled = 38;
constexpr double labelInset = 4;

/// Calls `visit(item)` for each item of `find(time)` in the range that is at least `width` wide on the scale.
template <class Find, class Visit>
void forEachWide(const TimeScale& scale, TimeRange range, double width, Find find, Visit visit)
{
    const Duration stride = scale.durationOf(width);
    for (Time probe = range.begin + stride - 1ns; probe < range.end;) {
        const auto item = find(probe);
        const bool isWide = item && item->range.clippedTo(range).length() >= stride;
        if (isWide)
            visit(*item);
        probe = isWide ? item->range.end + stride - 1ns : probe + stride;
    }
}

void writeOn(Canvas& canvas, const TimeScale& scale, TimeRange range, const QRectF& bar, const QString& text,
             const QColor& color)
{
    const double left = scale.clampedX(range.begin) + labelInset;
    const double room = scale.clampedX(range.end) - labelInset / 2 - left;
    // Two letters and an ellipsis say nothing.
    if (room >= narrowestLabelled + labelInset ||
        (room > narrowestLabelled / 2 && canvas.textWidth(printable(text), Face::Small) <= room))
        canvas.text({left, bar.top(), room, bar.height()}, printable(text), {Face::Small, color});
}

void partAt(Canvas& canvas, const Frame& frame, Time time, const QRectF& bar)
{
    if (frame.scale.range().contains(time))
        canvas.fill({frame.scale.clampedX(time), bar.top(), canvas.hairline(), bar.height()}, frame.colors.base);
}

} // namespace

QColor barTextColor(const Theme& colors)
{
    return colors.isDark ? QColor(0x0c, 0x0f, 0x14) : QColor(Qt::white);
}

void labelThreadStates(Canvas& canvas, const Frame& frame, const Thread& thread, const Stacks& stacks,
                       const QRectF& bar)
{
    const TimeScale& scale = frame.scale;
    const SchedMark* labelledRun = nullptr;
    const auto label = [&](const Interval& interval) {
        const State state = interval.state();
        const double height = bar.height() * heightOf(state);
        QString text = frame.trace().detail(interval.label);
        if (state == State::Running) {
            // Once a turn, not again after each interrupt.
            const SchedMark* run = latestRun(thread, interval.range.begin);
            const bool isNews = run && run->cpu != CpuId::Unknown && std::exchange(labelledRun, run) != run;
            text = isNews ? "CPU " + QString::number(frame.trace().cpu(run->cpu).number) : "";
        }
        if (isOnCpu(state)) {
            writeOn(canvas, scale, interval.range, bar, text, barTextColor(frame.colors));
        } else if (state == State::WaitCpu) {
            writeOn(canvas, scale, interval.range, bar.adjusted(0, bar.height() - height, 0, 0),
                    reasonName(frame.trace().activity(interval.label).reason), QColor(0x4a, 0x2a, 0x00));
        } else if (scale.clampedX(interval.range.end) - scale.clampedX(interval.range.begin) >
                   metrics().line * 0.5 * static_cast<double>(text.size() + 8)) {
            writeOn(canvas, scale, interval.range, bar.adjusted(0, 0, 0, -height), text,
                    mixed(frame.colors.base, frame.colors.mutedText, 0.72));
        }
    };
    for (const Stack& stack : stacks) {
        if (stack.endColumn - stack.firstColumn < narrowestLabelled * scale.pixelRatio())
            continue;
        const TimeRange range{scale.timeAt(scale.xOfColumn(stack.firstColumn)),
                              scale.timeAt(scale.xOfColumn(stack.endColumn))};
        forEachWide(
            scale, range, narrowestLabelled, [&](Time time) { return thread.states.at(time); }, label);
    }
}

void labelCpuTurns(Canvas& canvas, const Frame& frame, const Cpu& cpu, const QRectF& bar)
{
    constexpr double narrowestParted = 12;
    const TimeScale& scale = frame.scale;
    const Trace& trace = frame.trace();
    const QColor color = barTextColor(frame.colors);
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
            partAt(canvas, frame, turn.range.begin, bar);
            partAt(canvas, frame, turn.range.end, bar);
        }
    };
    forEachWide(
        scale, scale.range(), narrowestParted, [&](Time time) { return turnAt(cpu, time); }, label);
}

void labelJvmItems(Canvas& canvas, const Frame& frame, const QRectF& bar, const QColor& textColor,
                   const std::function<std::optional<JvmItem>(Time)>& itemAt)
{
    Time unlabelled = frame.scale.range().begin;
    forEachWide(frame.scale, frame.scale.range(), narrowestLabelled, itemAt, [&](const JvmItem& item) {
        QString text = item.name;
        if (item.stop)
            text = formatDuration(item.range.length()) + "  " + text;
        // Where there is little room, a method's class and name say more than its package.
        if (item.compilation)
            text = shortMethodName(text);
        const TimeRange range{std::max(unlabelled, item.range.begin), item.range.end};
        writeOn(canvas, frame.scale, range, bar, text, textColor);
        partAt(canvas, frame, range.begin, bar);
        partAt(canvas, frame, range.end, bar);
        unlabelled = range.end;
    });
}

} // namespace stallview
