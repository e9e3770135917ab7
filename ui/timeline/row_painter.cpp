#include "ui/timeline/row_painter.h"

#include "ui/timeline/bar_labels.h"
#include "ui/timeline/row_caption.h"

#include <algorithm>

namespace stallview {
namespace {

constexpr double nameMargin = 24;
constexpr double nameIndent = 14;
constexpr std::size_t labelLookBack = 64;

std::vector<Tint> stopTints(const Jvm& jvm, const Buckets& buckets, const Theme& colors)
{
    std::vector<Tint> tints;
    for (const Stack& stack : coverageStacks(jvm.covered.stops, buckets, colors.pause)) {
        const QColor color = withAlpha(colors.pause, stack.layers[0].height * (colors.isDark ? 0.2 : 0.14));
        if (color.alpha() > 0)
            tints.push_back({stack.firstColumn, stack.endColumn, color.rgba()});
    }
    return tints;
}

std::pair<QString, QColor> roleTag(JvmRole role, const Theme& colors)
{
    switch (role) {
    case JvmRole::GcWorker:
        return {"GC", colors.pause};
    case JvmRole::ConcurrentGc:
        return {"GC", colors.concurrent};
    case JvmRole::Compiler:
        return {"JIT", colors.compilation};
    case JvmRole::VmThread:
    case JvmRole::VmService:
        return {"VM", colors.mutedText};
    case JvmRole::Application:
        break;
    }
    return {};
}

template <class Record>
std::size_t recordsIn(const Column<Record>& column, TimeRange range)
{
    return column.firstFrom(range.end) - column.firstFrom(range.begin);
}

} // namespace

RowPainter::RowPainter(const Frame& frame, const Ticks& ticks)
    : m_frame(frame), m_devicePixels(frame.scale.buckets()),
      m_logicalPixels(frame.scale.buckets(std::max(1, qRound(frame.scale.pixelRatio())))),
      m_samples(frame.scale.buckets(std::max(1, qRound(3 * frame.scale.pixelRatio())))),
      m_sparseSamples(frame.scale.buckets(std::max(1, qRound(6 * frame.scale.pixelRatio()))))
{
    const TimeScale& scale = frame.scale;
    for (const Time time : ticks.times) {
        const int column = qRound(scale.clampedX(time) * scale.pixelRatio()) - scale.firstPixel();
        m_grid.push_back({column, column + 1, withAlpha(frame.colors.text, 0.07).rgba()});
    }
    for (const auto& jvm : frame.trace().jvms) {
        const bool hasThreadRows = jvm->clock.isPlaced() && !jvm->threads.empty();
        m_stops.push_back(hasThreadRows ? stopTints(*jvm, m_logicalPixels, frame.colors) : std::vector<Tint>());
    }
}

const Buckets& RowPainter::bucketsFor(std::size_t items) const
{
    return items > m_logicalPixels.size() / 2 ? m_logicalPixels : m_devicePixels;
}

QColor RowPainter::groundOf(RowId row, const QColor& usual) const
{
    const std::optional<SelectedState>& selected = m_frame.view.selectedState();
    return selected && selected->row == row ? mixed(usual, m_frame.colors.accent, 0.13) : usual;
}

void RowPainter::paintBlank(Canvas& canvas, int top, int bottom) const
{
    if (top < bottom)
        canvas.backdrop(QRectF(0, top, m_frame.width, bottom - top), m_frame.colors.base, m_frame.scale, {m_grid});
}

void RowPainter::paint(Canvas& canvas, const Row& row, int top) const
{
    const QRectF area(0, top, m_frame.width, row.height);
    if (row.id.folds()) {
        paintHeading(canvas, row, area);
        return;
    }
    const JvmMember* member = m_frame.model.jvmMember(row.id.thread());
    std::span<const Tint> stops;
    if (member || row.id.kind == RowId::Kind::JvmThread)
        stops = m_stops[member ? member->jvm : row.id.jvm()];
    canvas.backdrop(area, groundOf(row.id, m_frame.colors.base), m_frame.scale, {m_grid, stops});

    const TimeScale& scale = m_frame.scale;
    QRectF bar(scale.left(), top + row.barTop(), scale.right() - scale.left(), row.barHeight());
    if (row.id.kind == RowId::Kind::Cpu) {
        paintCpu(canvas, row.id.cpu(), bar, std::min(area.bottom(), bar.bottom() + 1 + metrics().queueLane()));
    } else if (row.id.kind == RowId::Kind::Thread) {
        paintThread(canvas, row.id.thread(), bar);
        if (member && member->hasWork) {
            paintWork(canvas, *m_frame.trace().jvms[member->jvm], *member->thread,
                      QRectF(bar.left(), bar.bottom() + 1, bar.width(), metrics().workLane() - 1));
        }
    } else {
        bar.setBottom(area.bottom() - row.barTop());
        paintJvmLane(canvas, row.id, bar);
    }
    paintName(canvas, row, QRectF(0, top, scale.left(), std::min(row.height, metrics().row())));
}

void RowPainter::paintHeading(Canvas& canvas, const Row& row, const QRectF& area) const
{
    const Theme& colors = m_frame.colors;
    const bool isSection = row.id.kind != RowId::Kind::Process && row.id.kind != RowId::Kind::NeverRanHeading;
    canvas.backdrop(area, groundOf(row.id, isSection ? colors.window : colors.base), m_frame.scale,
                    {isSection ? std::span<const Tint>() : m_grid});
    if (isSection && row.top > 0)
        canvas.fill({0, area.top(), area.width(), canvas.hairline()}, colors.border);

    const double left = nameMargin + (isSection ? 0 : nameIndent / 2);
    if (row.count > 0) {
        const QPolygonF arrow = m_frame.model.isFolded(row.id) ? QPolygonF({{-2, -3.5}, {2.5, 0}, {-2, 3.5}})
                                                               : QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 2.5}});
        canvas.fillPolygon(arrow.translated(left - 10, area.center().y()), colors.mutedText);
    }
    const RowCaption caption = captionOf(row, m_frame.model, m_frame.view);
    QRectF names(QPointF(left, area.top()), QPointF(m_frame.scale.left() - 10, area.bottom()));
    if (caption.aside.isEmpty())
        names.setRight(area.right() - 8);
    else
        names.setRight(names.right() -
                       canvas.text(names, caption.aside, {Face::Small, colors.mutedText}, Qt::AlignRight) - 6);
    const double nameEnd = left + canvas.text(names, caption.name, {Face::Bold, colors.text});
    const double noteLeft = std::max(m_frame.scale.left() + 4, nameEnd + 12);
    canvas.text(QRectF(QPointF(noteLeft, area.top()), area.bottomRight() - QPointF(8, 0)), caption.note,
                {Face::Small, caption.warns ? colors.warning : colors.mutedText});
}

void RowPainter::paintName(Canvas& canvas, const Row& row, const QRectF& area) const
{
    const Theme& colors = m_frame.colors;
    const RowCaption caption = captionOf(row, m_frame.model, m_frame.view);
    QRectF box = area.adjusted(nameMargin + (row.isIndented ? nameIndent : 0), 0, -10, 0);
    box.setRight(box.right() - canvas.text(box, caption.aside, {Face::Small, colors.mutedText}, Qt::AlignRight) - 5);
    if (const JvmMember* member = m_frame.model.jvmMember(row.id.thread())) {
        if (const auto [tag, color] = roleTag(member->thread->role, colors); !tag.isEmpty())
            box.setRight(box.right() - canvas.text(box, tag, {Face::SmallBold, color}, Qt::AlignRight) - 5);
    }
    // A pool's threads differ only in how their names end.
    canvas.text(box, caption.name, {Face::Plain, colors.text, Qt::ElideMiddle});
}

void RowPainter::paintCpu(Canvas& canvas, CpuId id, const QRectF& bar, double queueBottom) const
{
    const TimeScale& scale = m_frame.scale;
    const Cpu& cpu = m_frame.trace().cpu(id);
    const Buckets& buckets = bucketsFor(cpu.states.intervalsAtMost(scale.range()));
    // Turns and queue lengths have no running totals, so in a crowd they are sampled, and more sparsely.
    const auto sampled = [&](const auto& column) -> const Buckets& {
        const std::size_t perBucket = recordsIn(column, scale.range()) / buckets.size();
        return perBucket > 128 ? m_sparseSamples : perBucket > 4 ? m_samples : buckets;
    };
    canvas.stacks(m_frame.view.colorsCpusByThread() ? turnStacks(cpu, sampled(cpu.turns), m_frame.colors)
                                                    : stateStacks(cpu.states, buckets, m_frame.colors),
                  scale, bar.top(), bar.bottom());
    canvas.stacks(queueStacks(cpu, sampled(cpu.queue), m_frame.colors, groundOf(RowId::of(id), m_frame.colors.base)),
                  scale, bar.bottom() + 1, queueBottom);
    labelCpuTurns(canvas, m_frame, cpu, bar);
    // While loading, what a CPU did since its last event is not settled yet.
    if (m_frame.trace().loadedUntil)
        canvas.hatch({QPointF(scale.clampedX(cpu.states.span().end), bar.top()),
                      QPointF(scale.clampedX(*m_frame.trace().loadedUntil), bar.bottom())},
                     m_frame.colors);

    for (Time time = scale.range().begin;;) {
        const auto gap = std::ranges::partition_point(cpu.gaps, [time](TimeRange each) { return each.end <= time; });
        if (gap == cpu.gaps.end() || gap->begin >= scale.range().end || time >= scale.range().end)
            break;
        const double left = scale.clampedX(std::max(time, gap->begin));
        canvas.hatch(QRectF(left, bar.top(), scale.clampedX(gap->end) - left, bar.height()), m_frame.colors);
        time = std::max(gap->end, time + scale.durationOf(1));
    }
}

void RowPainter::paintThread(Canvas& canvas, ThreadId id, const QRectF& bar) const
{
    const Thread& thread = m_frame.trace().thread(id);
    const Stacks stacks =
        stateStacks(thread.states, bucketsFor(thread.states.intervalsAtMost(m_frame.scale.range())), m_frame.colors);
    canvas.stacks(stacks, m_frame.scale, bar.top(), bar.bottom());
    labelThreadStates(canvas, m_frame, thread, stacks, bar);
    paintUserMarks(canvas, id, bar);
}

void RowPainter::paintUserMarks(Canvas& canvas, ThreadId id, const QRectF& bar) const
{
    const QPolygonF triangle = markShape();
    const TimeScale& scale = m_frame.scale;
    const std::span<const std::uint32_t> marks = m_frame.model.userMarks(id);
    const auto timeOf = [this](std::uint32_t mark) { return m_frame.trace().userMarks[mark].time; };
    for (auto mark = std::ranges::lower_bound(marks, scale.range().begin, {}, timeOf);
         mark != marks.end() && timeOf(*mark) < scale.range().end;
         mark = std::ranges::lower_bound(
             mark, marks.end(), timeOf(*mark) + scale.durationOf(triangle.boundingRect().width()), {}, timeOf)) {

        canvas.fillPolygon(triangle.translated(scale.xOf(timeOf(*mark)), bar.top()), m_frame.colors.text);
    }
}

void RowPainter::paintWork(Canvas& canvas, const Jvm& jvm, const JvmThread& thread, const QRectF& bar) const
{
    const Theme& colors = m_frame.colors;
    const QColor color = thread.compilations.empty() ? colors.gcPhase() : mixed(colors.base, colors.compilation, 0.5);
    canvas.stacks(coverageStacks(thread.working, bucketsFor(thread.working.ranges().size()), color), m_frame.scale,
                  bar.top(), bar.bottom());
    labelJvmItems(canvas, m_frame, bar, colors.text,
                  [&](Time time) { return workAt(jvm, thread, time, labelLookBack); });
}

void RowPainter::paintJvmLane(Canvas& canvas, RowId id, const QRectF& bar) const
{
    const Theme& colors = m_frame.colors;
    const Jvm& jvm = *m_frame.trace().jvms[id.jvm()];
    const auto draw = [&](const Stacks& stacks) { canvas.stacks(stacks, m_frame.scale, bar.top(), bar.bottom()); };
    if (id.kind == RowId::Kind::JvmThread) {
        paintWork(canvas, jvm, jvm.threads[id.jvmThread()], bar);
        return;
    }
    if (id.kind == RowId::Kind::Heap) {
        draw(heapStacks(jvm, m_frame.model.heapPeak(id.jvm()), m_devicePixels, colors,
                        static_cast<float>(1.2 / bar.height())));
        return;
    }
    // Logical pixels keep the briefest event visible on a dense screen.
    if (id.kind == RowId::Kind::Pauses)
        draw(stopStacks(jvm, m_logicalPixels, colors));
    else if (id.kind == RowId::Kind::Compilations)
        draw(coverageStacks(jvm.covered.compilations, m_logicalPixels, colors.compilation));
    else
        draw(coverageStacks(jvm.covered.concurrentPhases, m_logicalPixels, colors.concurrent));
    labelJvmItems(canvas, m_frame, bar, barTextColor(colors),
                  [&](Time time) { return jvmItemAt(m_frame.trace(), id, time, labelLookBack); });
}

} // namespace stallview
