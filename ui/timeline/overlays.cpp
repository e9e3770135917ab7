#include "ui/timeline/overlays.h"

#include "core/model/text.h"
#include "ui/row_items.h"
#include "ui/timeline/bar_labels.h"
#include "ui/timeline/highlight_pixels.h"
#include "ui/timeline/packet_arrows.h"

#include <algorithm>

namespace stallview::ui {
namespace {

class OverlayPainter {
public:
    OverlayPainter(Canvas& canvas, const Scene& scene)
        : m_canvas(canvas), m_scene(scene), m_view(scene.view), m_scale(scene.scale), m_colors(scene.colors)
    {
    }

    void paintUnloaded();
    void paintBandEdges();
    void paintRanges();
    void paintHighlights();
    void paintPath();
    void paintSelectedState();
    void paintWakeUp();
    void paintMigrations();
    void paintPackets();
    void paintBookmarks();

private:
    /// Where a row's bar is. One that is out of sight has no height, and lies on the edge that it is beyond.
    struct BarPlace {
        double top = 0;
        double height = 0;

        double middle() const { return top + height / 2; }
        double bottom() const { return top + height; }
    };

    std::optional<BarPlace> barOf(RowId id) const;
    QRectF across(TimeRange range) const;
    std::vector<QRectF> betweenHeadings(QRectF area) const;
    void line(Time time, const QColor& color);
    void arrow(double x, const BarPlace& from, const BarPlace& to, const QColor& color);
    void join(double x, BarPlace upper, BarPlace lower, std::span<const QRectF> sections, const QColor& color);
    double tagWidth(const QString& text) const;
    void tag(const QRectF& box, const QString& text, const QColor& color);

    Canvas& m_canvas;
    const Scene& m_scene;
    const ViewState& m_view;
    const TimeScale& m_scale;
    const Theme& m_colors;
};

std::optional<OverlayPainter::BarPlace> OverlayPainter::barOf(RowId id) const
{
    const Row* row = m_scene.model.find(id);
    if (!row)
        return std::nullopt;
    const RowBand& band = *std::find_if(m_scene.bands.begin(), m_scene.bands.end() - 1, [row](const RowBand& each) {
        return !each.rows.empty() && row->top <= each.rows.back().top;
    });
    const int top = row->top + band.shift + row->barTop;
    const int shownTop = std::clamp(top, band.top, band.bottom);
    return BarPlace{static_cast<double>(shownTop),
                    static_cast<double>(std::clamp(top + row->barHeight, band.top, band.bottom) - shownTop)};
}

QRectF OverlayPainter::across(TimeRange range) const
{
    return {QPointF(m_scale.clampedX(range.begin), m_scene.rowsTop()),
            QPointF(m_scale.clampedX(range.end), m_scene.rowsBottom())};
}

/// The stretches of the rectangle that lie on no heading, whose words must stay legible.
std::vector<QRectF> OverlayPainter::betweenHeadings(QRectF area) const
{
    std::vector<QRectF> parts;
    for (const RowBand& band : m_scene.bands) {
        for (const Row& row : band.rows) {
            if (!row.id.isHeading() || row.id.is(Heading::Bookmarks))
                continue;
            parts.emplace_back(area).setBottom(std::max(row.top + band.shift, band.top));
            area.setTop(std::min(row.bottom() + band.shift, band.bottom));
        }
    }
    parts.push_back(area);
    std::erase_if(parts, std::mem_fn(&QRectF::isEmpty));
    return parts;
}

void OverlayPainter::line(Time time, const QColor& color)
{
    if (!m_scale.range().contains(time))
        return;
    for (const QRectF& part : betweenHeadings(across({time, time}).adjusted(0, 0, 1, 0)))
        m_canvas.fill(part, color);
}

void OverlayPainter::arrow(double x, const BarPlace& from, const BarPlace& to, const QColor& color)
{
    if (from.middle() == to.middle())
        return;
    const double down = to.middle() > from.middle() ? 1 : -1;
    const double tip = to.middle() - down * to.height / 4;
    m_canvas.fill(QRectF(QPointF(x - 1.5, from.middle()), QPointF(x + 1.5, tip - down * 6)).normalized(),
                  withAlpha(m_colors.base, 0.7));
    m_canvas.fill(QRectF(QPointF(x - 0.5, from.middle()), QPointF(x + 0.5, tip - down * 6)).normalized(), color);
    m_canvas.fillPolygon(QPolygonF({{x, tip}, {x - 4, tip - down * 8}, {x + 4, tip - down * 8}}), color);
    if (from.height > 0)
        m_canvas.fillRounded({x - 2.5, from.middle() - 2.5, 5, 5}, color);
}

double OverlayPainter::tagWidth(const QString& text) const
{
    return std::min(m_canvas.textWidth(text, Face::SmallBold) + 10, metrics().line * 20.0);
}

void OverlayPainter::tag(const QRectF& box, const QString& text, const QColor& color)
{
    m_canvas.fillRounded(box, color);
    m_canvas.text(box.adjusted(5, 0, -3, 0), text, {Face::SmallBold, textColorOn(color)});
}

void OverlayPainter::paintUnloaded()
{
    const Trace& trace = m_scene.trace();
    const TimeRange shown = m_scale.range();
    // Beside another recording, the view reaches beyond this one.
    for (const TimeRange unknown : {TimeRange{shown.begin, trace.extent.begin},
                                    TimeRange{trace.loadedUntil.value_or(trace.extent.end + 1ns), shown.end}}) {
        if (unknown.empty())
            continue;
        for (const QRectF& part : betweenHeadings(across(unknown)))
            m_canvas.hatch(part, m_colors);
    }
}

void OverlayPainter::paintBandEdges()
{
    for (const RowBand& band : std::span(m_scene.bands).first(m_scene.bands.size() - 1))
        m_canvas.fill(QRectF(0, band.bottom - 1, m_scene.width, 1), mixed(m_colors.base, m_colors.text, 0.3));
}

void OverlayPainter::paintRanges()
{
    if (const std::optional<TimeRange>& marked = m_view.markedRange())
        line(marked->end, m_colors.mutedText);
    if (const std::optional<Time>& cursor = m_view.timeCursor())
        line(*cursor, m_colors.mutedText);
    if (const std::optional<TimeRange>& selected = m_view.selectedRange()) {
        m_canvas.fill(across(*selected), withAlpha(m_colors.accent, 0.1));
        line(selected->begin, m_colors.accent);
        line(selected->end, m_colors.accent);
    }
}

void OverlayPainter::paintHighlights()
{
    constexpr double thickness = 3;
    const analysis::Highlights& highlights = m_view.highlights();
    if (highlights.isEmpty())
        return;
    const QColor color = highlightColor(m_colors);
    ThreadId thread = ThreadId::Unknown;
    std::vector<PixelStretch> stretches;
    for (const RowBand& band : m_scene.bands) {
        for (const Row& row : band.rows) {
            const ThreadId own = threadOf(m_scene.trace(), row.id);
            const bool isFirstOfThread = std::exchange(thread, own) != own;
            if (isFirstOfThread)
                stretches = highlightStretches(highlights.on(thread), m_scale);
            const double top = std::max(row.top + band.shift, band.top);
            const double height = std::min(row.bottom() + band.shift, band.bottom) - top;
            for (const PixelStretch& stretch : height > 0 ? std::span(stretches) : std::span<PixelStretch>()) {
                m_canvas.fill({stretch.left, top, stretch.width(), height}, withAlpha(color, 0.2));
                if (isFirstOfThread)
                    m_canvas.fill({stretch.left, top, stretch.width(), std::min(thickness, height)}, color);
            }
        }
    }
    // The ruler has them all, with those of rows that are folded or out of sight.
    for (const PixelStretch& stretch : highlightStretches(highlights.all(), m_scale))
        m_canvas.fill({stretch.left, m_scene.rowsTop() - thickness - 1, stretch.width(), thickness + 1}, color);
    const QString label = printable(highlights.label());
    const QRectF box(8, m_scene.rulerTop + 4,
                     std::min(m_canvas.textWidth(label, Face::SmallBold) + 12, m_scale.left() - 16),
                     metrics().ruler() - 8);
    m_canvas.fill(QRectF(0, box.top(), m_scale.left() - 1, box.height()), m_colors.base);
    m_canvas.fillRounded(box, color);
    m_canvas.text(box.adjusted(6, 0, -4, 0), label, {Face::SmallBold, textColorOn(color), Qt::ElideMiddle});
}

/// A line between the floors of two bars. Where it would cross a heading or leave the view, each gets a stub that
/// points to the other.
void OverlayPainter::join(double x, BarPlace upper, BarPlace lower, std::span<const QRectF> sections,
                          const QColor& color)
{
    constexpr double stub = 6;
    if (upper.bottom() > lower.bottom())
        std::swap(upper, lower);
    if (upper.height > 0 && lower.height > 0 && areInOneSection(sections, upper.middle(), lower.middle()))
        return m_canvas.fill({x, upper.bottom(), 1, lower.bottom() - upper.bottom() + 2}, color);
    if (upper.height > 0)
        m_canvas.fill({x, upper.bottom(), 1, stub}, color);
    if (lower.height > 0)
        m_canvas.fill({x, lower.bottom() - stub, 1, stub}, color);
}

void OverlayPainter::paintPath()
{
    constexpr double thickness = 2;
    const std::vector<OverlaySegment>& path = m_view.overlay();
    const auto firstPast = [&](Time time) {
        return std::ranges::partition_point(path,
                                            [time](const OverlaySegment& each) { return each.range.end <= time; });
    };
    const QColor color = m_colors.text;
    const std::vector<QRectF> sections = betweenHeadings(across(m_scale.range()));
    std::optional<BarPlace> previous;
    double previousWidth = 0;
    for (auto segment = firstPast(m_scale.range().begin);
         segment != path.end() && segment->range.begin < m_scale.range().end;
         segment = std::max(segment + 1, firstPast(segment->range.begin + m_scale.durationOf(1)))) {
        const std::optional<BarPlace> bar =
            isThread(segment->thread) ? barOf(RowId::of(segment->thread)) : std::nullopt;
        const QRectF span = across(segment->range);
        // Under the bar, where it hides no state.
        if (bar && bar->height > thickness)
            m_canvas.fill({span.left(), bar->bottom(), std::max(span.width(), 1.0), thickness}, color);
        // Lines between segments that are all a pixel wide would black out the rows.
        if (bar && previous && std::max(span.width(), previousWidth) >= 4)
            join(span.left(), *previous, *bar, sections, withAlpha(color, 0.75));
        previous = bar;
        previousWidth = span.width();
    }
}

void OverlayPainter::paintSelectedState()
{
    const std::optional<SelectedState>& selected = m_view.selectedState();
    if (!selected || !selected->range || !selected->range->overlaps(m_scale.range()))
        return;
    const QRectF span = across(*selected->range);
    if (const std::optional<BarPlace> bar = barOf(selected->row); bar && bar->height > 2)
        m_canvas.outline({span.left() - 1, bar->top - 1, span.width() + 2, bar->height + 2}, m_colors.text, 1);
}

void OverlayPainter::paintWakeUp()
{
    const std::optional<SelectedState>& selected = m_view.selectedState();
    const ThreadId thread = m_view.selectedThread();
    if (!selected || !selected->range || !isThread(thread) || !trackOf(m_scene.trace(), selected->row))
        return;
    const SchedMark* wake = wakeAround(m_scene.trace().thread(thread), selected->range->begin);
    const std::optional<BarPlace> woken = barOf(RowId::of(thread));
    if (!wake || wake->waker == Waker::Unknown || !woken || woken->height == 0 || !m_scale.range().contains(wake->time))
        return;
    const double x = m_scale.clampedX(wake->time) + 0.5;
    const bool byThread = wake->waker == Waker::Thread && isThread(wake->wakerThread());
    const std::optional<BarPlace> waker = byThread ? barOf(RowId::of(wake->wakerThread())) : std::nullopt;
    if (waker)
        arrow(x, *waker, *woken, m_colors.text);
    if (!waker || waker->height == 0) {
        const double above = woken->top - metrics().line - 6;
        const bool fitsAbove = std::ranges::any_of(betweenHeadings(across(m_scale.range())), [&](const QRectF& part) {
            return part.top() <= above && above + metrics().line <= part.bottom();
        });
        const double top = fitsAbove ? above : woken->top + woken->height + 5;
        if (!waker)
            arrow(x, {top + metrics().line / 2.0, 0}, *woken, m_colors.text);
        const QString text = "woken by " + printable(m_scene.trace().wakerName(*wake));
        const double width = tagWidth(text);
        tag({x - 0.5 - (x + width > m_scale.right() ? width : 0), top, width, metrics().line + 1.0}, text,
            m_colors.text);
    }
}

void OverlayPainter::paintMigrations()
{
    constexpr std::size_t mostMarksRead = 4000;
    constexpr double roomForEach = 24;
    const ThreadId id = m_view.selectedThread();
    if (!isThread(id) || m_scene.isProof())
        return;
    const Thread& thread = m_scene.trace().thread(id);
    const std::size_t first = thread.marks.firstFrom(m_scale.range().begin);
    const std::size_t end = thread.marks.firstFrom(m_scale.range().end);
    if (end - first > mostMarksRead)
        return;
    const SchedMark* before = latestPlacement(thread, m_scale.range().begin - 1ns);
    std::vector<std::pair<const SchedMark*, const SchedMark*>> moves;
    for (std::size_t i = first; i < end; ++i) {
        if (thread.marks[i].cpu == CpuId::Unknown)
            continue;
        if (before && before->cpu != thread.marks[i].cpu)
            moves.emplace_back(before, &thread.marks[i]);
        before = &thread.marks[i];
    }
    if (static_cast<double>(moves.size()) * roomForEach > m_scale.right() - m_scale.left())
        return;
    for (const auto& [from, to] : moves) {
        const std::optional<BarPlace> fromBar = barOf(RowId::of(from->cpu));
        const std::optional<BarPlace> toBar = barOf(RowId::of(to->cpu));
        if (fromBar && toBar)
            arrow(m_scale.clampedX(to->time) + 0.5, *fromBar, *toBar, m_colors.text);
    }
}

void OverlayPainter::paintPackets()
{
    paintPacketArrows(m_canvas, m_scene, betweenHeadings(across(m_scale.range())), [this](RowId row) {
        const std::optional<BarPlace> bar = barOf(row);
        const bool isDrawn = bar && (bar->height > 0 || !m_scene.isProof());
        return isDrawn ? std::optional(ArrowEnd{bar->middle(), bar->height}) : std::nullopt;
    });
}

void OverlayPainter::paintBookmarks()
{

    const QColor color = m_colors.warning;
    QStringList notes;
    std::vector<PixelStretch> labels;
    for (const load::Bookmark& bookmark : m_view.bookmarks()) {
        if (bookmark.range.end < m_scale.range().begin || bookmark.range.begin >= m_scale.range().end)
            continue;
        const QRectF span = across(bookmark.range);
        line(bookmark.range.begin, color);
        line(bookmark.range.end, color);
        m_canvas.fill({span.left(), span.top(), span.width(), 2}, color);
        notes << (bookmark.note.isEmpty() ? "Bookmark" : printable(bookmark.note));
        labels.push_back({span.left(), span.left() + tagWidth(notes.back())});
    }
    spreadLabels(labels, {m_scale.left(), m_scale.right()});
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (labels[i].width() > 0)
            tag({labels[i].left, m_scene.rowsTop() + 4.0, labels[i].width(), metrics().line + 1.0}, notes[qsizetype(i)],
                color);
    }
}

} // namespace

void paintOverlays(Canvas& canvas, const Scene& scene)
{
    OverlayPainter painter(canvas, scene);
    painter.paintUnloaded();
    painter.paintBandEdges();
    painter.paintRanges();
    painter.paintHighlights();
    painter.paintPath();
    painter.paintSelectedState();
    painter.paintPackets();
    painter.paintMigrations();
    painter.paintWakeUp();
    painter.paintBookmarks();
}

} // namespace stallview::ui
