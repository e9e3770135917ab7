#pragma once

#include "ui/theme.h"
#include "ui/timeline/pixel_runs.h"
#include "ui/timeline/text_cache.h"

#include <QImage>
#include <QPainter>

#include <span>

namespace stallview::ui {

/// A translucent colour over some pixel columns, from the top of a row to its bottom.
struct Tint {
    int firstColumn = 0;
    int endColumn = 0;
    QRgb color = 0;
};

/// The triangle of an instant, pointing down at its origin's column.
inline QPolygonF markShape()
{
    return QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 3.5}});
}

/// What the timeline draws on. On an image, bars go straight into the scan lines; anywhere else they are vectors.
/// It never relies on clipping, which Qt's SVG writer lacks.
class Canvas {
public:
    /// An image must be Format_RGB32. Its first scan line is `firstLine` device pixels down the picture.
    Canvas(QPaintDevice& device, TextCache& texts, int firstLine = 0);

    TextCache& texts() { return m_texts; }
    /// Null when drawing vectors.
    QImage* image() { return m_image; }
    /// One device pixel on a screen; a fine line in vectors.
    double hairline() const { return m_image ? 1 / m_pixelRatio : 0.75; }

    void fill(const QRectF& rect, const QColor& color);
    void fillRounded(const QRectF& rect, const QColor& color);
    void fillPolygon(const QPolygonF& polygon, const QColor& color);
    void outline(const QRectF& rect, const QColor& color, double thickness);
    /// Covers the rectangle with the look of missing data.
    void hatch(const QRectF& rect, const Theme& colors);

    /// One line, elided to the box and centred in its height. Returns its width.
    double text(const QRectF& box, const QString& text, const TextStyle& style, Qt::Alignment side = Qt::AlignLeft);
    double textWidth(const QString& text, Face face);

    /// Fills a row from the picture's left edge to its right, with the tints over the scale's columns.
    void backdrop(const QRectF& row, const QColor& color, const TimeScale& scale,
                  std::initializer_list<std::span<const Tint>> tints);
    /// Draws the runs in the lane from `top` to `bottom`.
    void runs(const PixelRuns& runs, const TimeScale& scale, double top, double bottom);

private:
    int lineAt(double y) const { return qRound(y * m_pixelRatio) - m_firstLine; }
    QRgb* scanLine(int line) const;
    void rasterRuns(const PixelRuns& runs, int firstPixel, int topLine, int endLine);
    void vectorRuns(const PixelRuns& runs, const TimeScale& scale, double top, double bottom);

    TextCache& m_texts;
    QImage* m_image;
    uchar* m_pixels;
    double m_pixelRatio;
    int m_firstLine;
    QImage m_hatchTile;
    QPainter m_painter;
};

} // namespace stallview::ui
