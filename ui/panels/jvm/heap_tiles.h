#pragma once

#include "core/analysis/heap_streams.h"

#include <QWidget>

#include <functional>

namespace stallview::ui {

/// The colours of one stream's tiles in the current theme.
class TilePalette {
public:
    explicit TilePalette(const analysis::HeapStream& stream);

    /// One colour that stands for the tile where it is too small for an outline.
    QColor color(analysis::TileLook look) const;
    void paint(QPainter& painter, const QRectF& box, analysis::TileLook look) const;

private:
    std::vector<QColor> m_named;
};

/// The regions as a grid, in the order of their addresses.
class TileGrid final : public QWidget {
public:
    /// `describe` gives a region's tooltip.
    explicit TileGrid(std::function<QString(std::size_t region)> describe);

    void setReading(std::shared_ptr<const analysis::StreamReading> reading);
    const std::shared_ptr<const analysis::StreamReading>& reading() const { return m_reading; }
    QRectF tileBox(std::size_t region) const;

    QSize sizeHint() const override { return {360, 200}; }
    QSize minimumSizeHint() const override { return {120, 60}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void arrange();

    std::function<QString(std::size_t)> m_describe;
    std::shared_ptr<const analysis::StreamReading> m_reading;
    std::optional<std::size_t> m_hovered;
    double m_side = 1;
    std::size_t m_columns = 1;
};

/// What the colours mean, with the number of tiles of each name.
class TileLegend final : public QWidget {
public:
    TileLegend();

    void setReading(const analysis::StreamReading& reading);
    QStringList labels() const;

    int heightForWidth(int width) const override;
    QSize sizeHint() const override { return {360, heightForWidth(360)}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Entry {
        QString label;
        /// Several make a scale.
        std::vector<analysis::TileLook> looks;
    };

    std::vector<QRect> placeEntries(int width) const;

    analysis::HeapStream m_stream;
    std::vector<Entry> m_entries;
};

} // namespace stallview::ui
