#include "ui/timeline/canvas.h"

#include <QFontMetricsF>
#include <QPainterPath>
#include <QVarLengthArray>
#include <QtMath>

#include <algorithm>
#include <cmath>
#include <map>

namespace stallview::ui {
namespace {

constexpr int wholePixel = 256;

/// Adds up colours, each weighted with the 256ths of a pixel that it covers.
class PixelMix {
public:
    void add(QRgb color, int weight)
    {
        m_redBlue += (color & 0xff00ffU) * static_cast<unsigned>(weight);
        m_green += (color & 0x00ff00U) * static_cast<unsigned>(weight);
    }
    QRgb take()
    {
        return 0xff000000U |
               ((std::exchange(m_redBlue, 0) & 0xff00ff00U) | (std::exchange(m_green, 0) & 0xff0000U)) >> 8U;
    }

private:
    unsigned m_redBlue = 0;
    unsigned m_green = 0;
};

QRgb laidOver(QRgb ground, QRgb translucent)
{
    PixelMix mix;
    mix.add(translucent, qAlpha(translucent));
    mix.add(ground, wholePixel - qAlpha(translucent));
    return mix.take();
}

/// Writes a run's pixels, `step` apart from the floor up, and returns how many. A pixel that layers share is their
/// exact mix.
int writeColumn(const PixelRun& run, QRgb ground, int height, QRgb* out, std::ptrdiff_t step)
{
    const int limit = height * wholePixel;
    float sum = 0;
    int reached = 0;
    PixelMix mix;
    const auto rise = [&](int until, QRgb color) {
        const int inFirst = std::min(until - reached, -reached & (wholePixel - 1));
        if (inFirst > 0) {
            mix.add(color, inFirst);
            if ((reached += inFirst) % wholePixel == 0) {
                *out = mix.take();
                out += step;
            }
        }
        for (; reached + wholePixel <= until; reached += wholePixel, out += step)
            *out = color;
        mix.add(color, until - reached);
        reached = until;
    };
    for (std::uint32_t i = 0; i < run.layerCount; ++i) {
        sum += run.layers[i].height;
        rise(std::min(limit, static_cast<int>(std::lrint(sum * static_cast<float>(limit)))), run.layers[i].color);
    }
    if (run.hint != 0)
        rise(limit, laidOver(ground, run.hint));
    else
        rise((reached + wholePixel - 1) / wholePixel * wholePixel, ground);
    return reached / wholePixel;
}

/// Many periods wide, since Qt copies a tile a line at a time.
QImage hatchTile(int period, const QColor& ground, const QColor& stroke)
{
    QImage tile(period * 32, period, QImage::Format_RGB32);
    tile.fill(ground);
    for (int x = 0; x < tile.width(); ++x)
        tile.setPixelColor(x, period - 1 - x % period, stroke);
    return tile;
}

/// One outline for each run of touching rectangles, which is smaller than they are and shows no seams.
QPainterPath joinedOutlines(const std::vector<QRectF>& rects)
{
    QPainterPath path;
    for (std::size_t first = 0, end = 1; first < rects.size(); first = end++) {
        while (end < rects.size() && std::abs(rects[end].left() - rects[end - 1].right()) < 1e-6)
            ++end;
        const auto stepTo = [&path](double x, double y) {
            if (const double from = path.currentPosition().y(); from != y) {
                path.lineTo(x, from);
                path.lineTo(x, y);
            }
        };
        path.moveTo(rects[first].topLeft());
        for (std::size_t i = first; i < end; ++i)
            stepTo(rects[i].left(), rects[i].top());
        for (std::size_t i = end; i-- > first;)
            stepTo(rects[i].right(), rects[i].bottom());
        path.lineTo(rects[first].bottomLeft());
        path.closeSubpath();
    }
    return path;
}

} // namespace

Canvas::Canvas(QPaintDevice& device, TextCache& texts, int firstLine)
    : m_texts(texts), m_image(dynamic_cast<QImage*>(&device)), m_pixels(m_image ? m_image->bits() : nullptr),
      m_pixelRatio(m_image ? m_image->devicePixelRatio() : 1), m_firstLine(firstLine), m_painter(&device)
{
    m_painter.translate(0, -firstLine / m_pixelRatio);
    m_painter.setPen(Qt::NoPen);
}

QRgb* Canvas::scanLine(int line) const
{
    return reinterpret_cast<QRgb*>(m_pixels + line * m_image->bytesPerLine());
}

void Canvas::fill(const QRectF& rect, const QColor& color)
{
    m_painter.fillRect(rect, color);
}

void Canvas::fillRounded(const QRectF& rect, const QColor& color)
{
    m_painter.setRenderHint(QPainter::Antialiasing);
    m_painter.setBrush(color);
    m_painter.drawRoundedRect(rect, 3, 3);
    m_painter.setRenderHint(QPainter::Antialiasing, false);
}

void Canvas::fillPolygon(const QPolygonF& polygon, const QColor& color)
{
    m_painter.setRenderHint(QPainter::Antialiasing);
    m_painter.setBrush(color);
    m_painter.drawPolygon(polygon);
    m_painter.setRenderHint(QPainter::Antialiasing, false);
}

void Canvas::outline(const QRectF& rect, const QColor& color, double thickness)
{
    fill({rect.left(), rect.top(), rect.width(), thickness}, color);
    fill({rect.left(), rect.bottom() - thickness, rect.width(), thickness}, color);
    fill({rect.left(), rect.top(), thickness, rect.height()}, color);
    fill({rect.right() - thickness, rect.top(), thickness, rect.height()}, color);
}

void Canvas::hatch(const QRectF& rect, const Theme& colors)
{
    constexpr double spacing = 7;
    if (rect.isEmpty())
        return;
    const QColor ground = mixed(colors.base, colors.text, 0.05);
    const QColor stroke = mixed(colors.base, colors.text, 0.22);
    if (m_image) {
        // Stroking a screenful of lines takes longer than all the rest of a frame.
        if (m_hatchTile.isNull())
            m_hatchTile = hatchTile(qRound(spacing * m_pixelRatio), ground, stroke);
        m_hatchTile.setDevicePixelRatio(m_pixelRatio);
        m_painter.fillRect(rect, QBrush(m_hatchTile));
        return;
    }
    fill(rect, ground);
    QList<QLineF> lines;
    // Along each line x + y is constant.
    for (int i = qCeil((rect.left() + rect.top()) / spacing); i * spacing < rect.right() + rect.bottom(); ++i) {
        const double sum = i * spacing;
        const double from = std::max(rect.left(), sum - rect.bottom());
        const double to = std::min(rect.right(), sum - rect.top());
        lines.append({from, sum - from, to, sum - to});
    }
    m_painter.setPen(QPen(stroke, hairline()));
    m_painter.drawLines(lines);
    m_painter.setPen(Qt::NoPen);
}

double Canvas::text(const QRectF& box, const QString& text, const TextStyle& style, Qt::Alignment side)
{
    if (text.isEmpty() || box.width() < metrics().line / 2.0)
        return 0;
    const auto leftFor = [&](double width) {
        const double spare = box.width() - width;
        return box.left() + (side == Qt::AlignRight ? spare : side == Qt::AlignHCenter ? spare / 2 : 0);
    };
    if (m_image) {
        const QImage picture = m_texts.picture(text, style, box.width(), m_pixelRatio);
        const QSizeF size = picture.deviceIndependentSize();
        const QPointF corner(leftFor(size.width()), box.center().y() - size.height() / 2);
        m_painter.drawImage(QPointF((corner * m_pixelRatio).toPoint()) / m_pixelRatio, picture);
        return size.width();
    }
    const QFontMetricsF measure(metrics().font(style.face));
    const QString shown = measure.elidedText(text, style.elision, box.width());
    const double width = measure.horizontalAdvance(shown);
    m_painter.setFont(metrics().font(style.face));
    m_painter.setPen(style.color);
    m_painter.drawText(QPointF(leftFor(width), box.center().y() + measure.capHeight() / 2), shown);
    m_painter.setPen(Qt::NoPen);
    return width;
}

double Canvas::textWidth(const QString& text, Face face)
{
    constexpr double anyRoom = 1e6;
    return m_texts.picture(text, {face, Qt::black}, anyRoom, m_pixelRatio).deviceIndependentSize().width() + 1;
}

void Canvas::backdrop(const QRectF& row, const QColor& color, const TimeScale& scale,
                      std::initializer_list<std::span<const Tint>> tints)
{
    if (!m_image) {
        fill(row, color);
        for (const std::span<const Tint> layer : tints) {
            for (const Tint& tint : layer) {
                const double left = scale.xOfColumn(tint.firstColumn);
                fill({left, row.top(), scale.xOfColumn(tint.endColumn) - left, row.height()},
                     QColor::fromRgba(tint.color));
            }
        }
        return;
    }
    const int first = std::max(0, lineAt(row.top()));
    const int end = std::min(m_image->height(), lineAt(row.bottom()));
    if (first >= end)
        return;
    QRgb* const pattern = scanLine(first);
    const int width = m_image->width();
    std::fill_n(pattern, width, color.rgb());
    for (const std::span<const Tint> layer : tints) {
        for (const Tint& tint : layer) {
            for (int x = scale.firstPixel() + tint.firstColumn;
                 x < std::min(width, scale.firstPixel() + tint.endColumn); ++x)
                pattern[x] = laidOver(pattern[x], tint.color);
        }
    }
    for (int line = first + 1; line < end; ++line)
        std::copy_n(pattern, width, scanLine(line));
}

void Canvas::runs(const PixelRuns& runs, const TimeScale& scale, double top, double bottom)
{
    if (!m_image)
        vectorRuns(runs, scale, top, bottom);
    else if (scale.firstPixel() + scale.columns() <= m_image->width())
        rasterRuns(runs, scale.firstPixel(), lineAt(top), lineAt(bottom));
}

void Canvas::rasterRuns(const PixelRuns& runs, int firstPixel, int topLine, int endLine)
{
    const int firstShown = std::max(0, topLine);
    const int endShown = std::min(m_image->height(), endLine);
    if (firstShown >= endShown)
        return;
    const bool isWhole = firstShown == topLine && endShown == endLine;
    const std::ptrdiff_t lineStep = m_image->bytesPerLine() / static_cast<std::ptrdiff_t>(sizeof(QRgb));
    QRgb* const lowest = scanLine(endShown - 1) + firstPixel;
    const int cutBelow = endLine - endShown;
    QVarLengthArray<QRgb, 128> column(endLine - topLine);
    for (const PixelRun& run : runs) {
        QRgb* out = lowest + run.firstColumn;
        const int width = run.endColumn - run.firstColumn;
        if (isWhole && width == 1) {
            writeColumn(run, *out, endLine - topLine, out, -lineStep);
            continue;
        }
        const int count = std::min(writeColumn(run, *out, endLine - topLine, column.data(), 1), endLine - firstShown);
        for (int i = cutBelow; i < count; ++i, out -= lineStep) {
            if (width == 2)
                out[0] = out[1] = column[i];
            else
                std::fill_n(out, width, column[i]);
        }
    }
}

void Canvas::vectorRuns(const PixelRuns& runs, const TimeScale& scale, double top, double bottom)
{
    constexpr double stepsPerPixel = 8;
    std::map<QRgb, std::vector<QRectF>> byColor;
    for (const PixelRun& run : runs) {
        double floor = bottom;
        const auto rise = [&](double share, QRgb color) {
            const double y = bottom - std::round(std::min(share, 1.0) * (bottom - top) * stepsPerPixel) / stepsPerPixel;
            if (y < floor)
                byColor[color].emplace_back(QPointF(scale.xOfColumn(run.firstColumn), y),
                                            QPointF(scale.xOfColumn(run.endColumn), floor));
            floor = y;
        };
        double sum = 0;
        for (std::uint32_t i = 0; i < run.layerCount; ++i)
            rise(sum += run.layers[i].height, run.layers[i].color);
        if (run.hint != 0)
            rise(1, run.hint);
    }
    for (const auto& [color, rects] : byColor)
        m_painter.fillPath(joinedOutlines(rects), QColor::fromRgba(color));
}

} // namespace stallview::ui
