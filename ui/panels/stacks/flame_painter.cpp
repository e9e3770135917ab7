#include "ui/panels/stacks/flame_painter.h"

#include "core/report/stack_tables.h"

#include <QFontMetricsF>

#include <cmath>

namespace stallview::ui {
namespace {

/// Bars narrower than this have no gap and no colour of their own.
constexpr double narrowestBar = 3;

/// The hues of a kind's frames, in degrees.
struct HueRange {
    int first;
    int width;
    /// Greens glare sooner than reds and blues.
    float saturation;
};

HueRange huesOf(analysis::StackKind kind)
{
    constexpr std::array<HueRange, analysis::stackKinds.size()> hues{
        {{8, 36, 0.8F}, {190, 40, 0.75F}, {175, 110, 0.6F}, {90, 65, 0.48F}, {310, 45, 0.65F}, {45, 45, 0.55F}}};
    return hues.at(indexOf(kind));
}

bool isJdkFrame(const QString& name)
{
    return name.startsWith(u"java.") || name.startsWith(u"jdk.") || name.startsWith(u"sun.");
}

/// The same in every picture. The JDK's frames are paler, so that the program's own stand out.
QColor frameColor(const QString& name, analysis::StackKind kind, const Theme& colors)
{
    const quint16 hash = qChecksum(name.toUtf8());
    const HueRange hues = huesOf(kind);
    const float shade = static_cast<float>(hash >> 8U) / 255 * 0.07F;
    const float hue = static_cast<float>((hues.first + (hash & 0xffU) * hues.width / 255) % 360) / 360;
    const QColor color =
        QColor::fromHslF(hue, hues.saturation * (colors.isDark ? 0.65F : 1), (colors.isDark ? 0.29F : 0.72F) + shade);
    return isJdkFrame(name) ? mixed(color, colors.isDark ? colors.border : colors.grid, 0.6) : color;
}

QColor growthColor(double growth, const Theme& colors)
{
    return mixed(mixed(colors.base, colors.text, 0.1), growth > 0 ? colors.pause : colors.accent,
                 0.6 * std::abs(growth));
}

class FlamePainter {
public:
    FlamePainter(Canvas& canvas, const FlameScene& scene)
        : m_canvas(canvas), m_scene(scene), m_graph(scene.graph), m_colors(scene.colors),
          m_characterWidth(QFontMetricsF(metrics().font(Face::Small)).averageCharWidth())
    {
    }

    void paintRow(std::span<const FlameBar> row, bool areMatches);

private:
    QColor look(const QColor& color, bool isMatch) const;
    void paintBar(analysis::CallTree::Index index, const QRectF& bar, bool isMatch);

    Canvas& m_canvas;
    const FlameScene& m_scene;
    const FlameGraph& m_graph;
    const Theme& m_colors;
    double m_characterWidth;
};

QColor FlamePainter::look(const QColor& color, bool isMatch) const
{
    if (m_scene.search.text.isEmpty())
        return color;
    return isMatch ? m_colors.accent : mixed(m_colors.base, color, 0.4);
}

void FlamePainter::paintRow(std::span<const FlameBar> row, bool areMatches)
{
    const QColor crowdColor =
        look(mixed(m_graph.isDifference() ? growthColor(0, m_colors) : frameColor({}, m_graph.measure.kind, m_colors),
                   m_colors.mutedText, 0.25),
             areMatches);
    // Narrow bars that touch are drawn as one.
    QRectF crowd;
    const auto paintCrowd = [&] {
        if (!crowd.isNull())
            m_canvas.fill(std::exchange(crowd, {}).adjusted(0, 0, 0, -1), crowdColor);
    };
    for (row = barsPast(row, m_scene.zoom.from); !row.empty();) {
        const QRectF bar = m_scene.barOf(row.front().node);
        if (bar.isNull())
            break;
        if (bar.width() >= narrowestBar || bar.left() > crowd.right())
            paintCrowd();
        if (bar.width() >= narrowestBar)
            paintBar(row.front().node, bar, areMatches);
        else
            crowd |= bar;
        row = barsPast(row.subspan(1), m_scene.offsetAt(bar.right()));
    }
    paintCrowd();
}

void FlamePainter::paintBar(analysis::CallTree::Index index, const QRectF& bar, bool isMatch)
{
    const QString name = m_graph.nameOf(index);
    const bool isAll = index == analysis::CallTree::root && m_graph.node(index).frame == NameId::None;
    const QColor color = look(m_graph.isDifference() ? growthColor(m_graph.growth(index), m_colors)
                              : isAll                ? mixed(m_colors.base, m_colors.text, 0.12)
                                                     : frameColor(name, m_graph.measure.kind, m_colors),
                              isMatch);
    const QRectF body = bar.adjusted(0, 0, -1, -1);
    if (body.width() > 3 * narrowestBar)
        m_canvas.fillRounded(body, color);
    else
        m_canvas.fill(body, color);

    const QRectF box = body.adjusted(5, 0, -4, 0);
    const auto fits = [&](const QString& text, double room) {
        return static_cast<double>(text.size()) * m_characterWidth <= room;
    };
    if (box.width() < 4 * m_characterWidth)
        return;
    const QColor ink = isMatch                         ? textColorOn(color)
                       : m_scene.search.text.isEmpty() ? m_colors.text
                                                       : m_colors.mutedText;
    const double used =
        m_canvas.text(box, fits(name, box.width()) ? name : report::withoutPackage(name), {Face::Small, ink});
    if (const QString value = m_graph.totalText(index); fits(value, box.width() - used - 5 * m_characterWidth))
        m_canvas.text(box, value, {Face::Small, mixed(color, ink, 0.72)}, Qt::AlignRight);
}

} // namespace

QRectF FlameScene::barOf(analysis::CallTree::Index index) const
{
    const analysis::CallTree::Node& node = graph.node(index);
    const double left = xOf(static_cast<double>(node.offset));
    const double right = xOf(static_cast<double>(node.offset) + static_cast<double>(node.total));
    const double top = area.top() + (node.depth - static_cast<double>(firstRow)) * rowHeight();
    if (left >= area.right() || right <= area.left() || top < area.top() || top >= area.bottom())
        return {};
    const double shownLeft = std::min(std::round(std::max(left, area.left())), area.right() - 1);
    return {shownLeft, top, std::max(1.0, std::round(std::min(right, area.right())) - shownLeft),
            static_cast<double>(rowHeight())};
}

std::optional<analysis::CallTree::Index> FlameScene::nodeAt(QPointF point) const
{
    if (!area.contains(point))
        return std::nullopt;
    const std::size_t depth = firstRow + static_cast<std::size_t>((point.y() - area.top()) / rowHeight());
    if (depth >= graph.rows.size())
        return std::nullopt;
    const std::span<const FlameBar> row = graph.rows[depth];
    const double pixel = std::floor(point.x());
    // The one under the pixel's middle, or else one so narrow that it was widened to the pixel.
    for (const double x : {pixel + 0.5, pixel - 0.5}) {
        const std::span<const FlameBar> rest = barsPast(row, offsetAt(x));
        const QRectF bar = rest.empty() ? QRectF() : barOf(rest.front().node);
        if (bar.left() <= pixel && pixel < bar.right())
            return rest.front().node;
    }
    return std::nullopt;
}

void paintFlames(Canvas& canvas, const FlameScene& scene)
{
    FlamePainter painter(canvas, scene);
    const std::size_t end =
        scene.firstRow +
        static_cast<std::size_t>(std::ceil(std::max(0.0, scene.area.height()) / FlameScene::rowHeight()));
    for (std::size_t depth = scene.firstRow; depth < std::min(end, scene.graph.rows.size()); ++depth) {
        painter.paintRow(scene.graph.rows[depth], false);
        if (depth < scene.search.rows.size())
            painter.paintRow(scene.search.rows[depth], true);
    }
}

} // namespace stallview::ui
