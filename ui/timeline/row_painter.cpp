#include "ui/timeline/row_painter.h"

#include "ui/row_items.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/row_shape.h"

#include <algorithm>

namespace stallview::ui {
namespace {

void addShades(std::vector<Tint>& tints, const SpanLane& lane, const Buckets& buckets, const Theme& colors)
{
    const std::vector<SpanTotals> totals = spanTotals(lane.outermostFrom(0), buckets);
    for (std::size_t i = 0; i < totals.size(); ++i) {
        const bool continues = !tints.empty() && tints.back().endColumn == buckets.columns[i];
        QRgb color = continues && buckets.range(i).empty() ? tints.back().color : 0;
        if (totals[i].longest) {
            const float share = shareOf(totals[i].covered, buckets.range(i).length());
            color = withAlpha(spanColor(*totals[i].longest, colors), share * (colors.isDark ? 0.2 : 0.14)).rgba();
        }
        if (continues && tints.back().color == color)
            tints.back().endColumn = buckets.columns[i + 1];
        else if (qAlpha(color) > 0)
            tints.push_back({buckets.columns[i], buckets.columns[i + 1], color});
    }
}

Buckets logicalBuckets(const TimeScale& scale, int width)
{
    return scale.buckets(std::max(1, qRound(width * scale.pixelRatio())));
}

} // namespace

RowPainter::RowPainter(const Scene& scene, const Ticks& ticks)
    : m_scene(scene), m_buckets{scene.scale.buckets(), logicalBuckets(scene.scale, 1), logicalBuckets(scene.scale, 3),
                                logicalBuckets(scene.scale, 6)}
{
    const TimeScale& scale = scene.scale;
    for (const Time time : ticks.times) {
        const int column = qRound(scale.clampedX(time) * scale.pixelRatio()) - scale.firstPixel();
        m_grid.push_back({column, column + 1, withAlpha(scene.colors.text, 0.07).rgba()});
    }
    for (const LaneGroup& group : scene.trace().laneGroups) {
        std::vector<Tint>& tints = m_shades.emplace_back();
        for (const LaneId id : group.lanes) {
            if (const Lane& lane = scene.trace().lane(id); lane.info.shadesGroup && !group.members.empty())
                addShades(tints, *lane.spans(), buckets(Grain::Logical), scene.colors);
        }
    }
}

const Buckets& RowPainter::bucketsFor(std::size_t items) const
{
    return buckets(items > buckets(Grain::Logical).size() / 2 ? Grain::Logical : Grain::Device);
}

QColor RowPainter::groundOf(RowId row, const QColor& usual) const
{
    const std::optional<SelectedState>& selected = m_scene.view.selectedState();
    const bool isSelected = selected && selected->row.whole() == row.whole() && selected->row.level == row.level;
    return isSelected ? mixed(usual, m_scene.colors.accent, 0.13) : usual;
}

void RowPainter::paintBlank(Canvas& canvas, int top, int bottom) const
{
    if (top < bottom)
        canvas.backdrop(QRectF(0, top, m_scene.width, bottom - top), m_scene.colors.base, m_scene.scale, {m_grid});
}

void RowPainter::paint(Canvas& canvas, const Row& row, int top) const
{
    const TimeScale& scale = m_scene.scale;
    paintGround(canvas, row, QRectF(0, top, m_scene.width, row.height));
    shapeOf(row.id).paint(canvas, *this, row,
                          QRectF(scale.left(), top + row.barTop, scale.right() - scale.left(), row.barHeight));
    const QRectF names(0, top, scale.left(),
                       !row.id.isHeading()            ? std::min(row.height, metrics().row())
                       : row.barTop >= metrics().line ? row.barTop
                                                      : row.height);
    if (row.canFold) {
        const QPolygonF arrow = m_scene.model.isFolded(row.id) ? QPolygonF({{-2, -3.5}, {2.5, 0}, {-2, 3.5}})
                                                               : QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 2.5}});
        canvas.fillPolygon(arrow.translated(row.nameLeft() - 10, names.center().y()), m_scene.colors.mutedText);
    }
    if (!row.id.isHeading())
        paintName(canvas, row, names);
}

void RowPainter::paintGround(Canvas& canvas, const Row& row, const QRectF& area) const
{
    if (row.id.isHeading() && row.indent == 0)
        return canvas.backdrop(area, groundOf(row.id, m_scene.colors.window), m_scene.scale, {});
    const Membership* membership = m_scene.model.membership(threadOf(m_scene.trace(), row.id));
    canvas.backdrop(area, groundOf(row.id, m_scene.colors.base), m_scene.scale,
                    {m_grid, membership ? m_shades[indexOf(membership->group)] : std::span<const Tint>()});
}

void RowPainter::paintName(Canvas& canvas, const Row& row, const QRectF& area) const
{
    const Theme& colors = m_scene.colors;
    const RowCaption caption = captionOf(row, m_scene.model);
    QRectF box = area.adjusted(row.nameLeft(), 0, -10, 0);
    box.setRight(box.right() - canvas.text(box, caption.aside, {Face::Small, colors.mutedText}, Qt::AlignRight) - 5);
    if (!caption.tag.isEmpty()) {
        const TextStyle style{Face::SmallBold, colors.color(caption.tagCategory)};
        box.setRight(box.right() - canvas.text(box, caption.tag, style, Qt::AlignRight) - 5);
    }
    // A pool's threads differ only in how their names end.
    canvas.text(box, caption.name,
                {caption.isMinor ? Face::Small : Face::Plain, caption.isMinor ? colors.mutedText : colors.text,
                 Qt::ElideMiddle});
}

} // namespace stallview::ui
