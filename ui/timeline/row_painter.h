#pragma once

#include "ui/timeline/scene.h"

namespace stallview::ui {

/// How wide buckets are: a device pixel, or one, three or six logical ones.
enum class Grain : std::uint8_t { Device, Logical, Coarse, Coarsest };

/// Draws single rows of a scene, and holds what all their shapes share. Several threads may use it at once.
class RowPainter {
public:
    RowPainter(const Scene& scene, const Ticks& ticks);

    void paint(Canvas& canvas, const Row& row, int top) const;
    /// The room under the last row.
    void paintBlank(Canvas& canvas, int top, int bottom) const;

    const Scene& scene() const { return m_scene; }
    const Buckets& buckets(Grain grain) const { return m_buckets[indexOf(grain)]; }
    /// A row with more items than pixels shows no more with finer buckets, but takes longer.
    const Buckets& bucketsFor(std::size_t items) const;
    QColor groundOf(RowId row, const QColor& usual) const;

private:
    void paintGround(Canvas& canvas, const Row& row, const QRectF& area) const;
    void paintName(Canvas& canvas, const Row& row, const QRectF& area) const;

    const Scene& m_scene;
    std::array<Buckets, 4> m_buckets;
    std::vector<Tint> m_grid;
    /// By group of lanes: what is shaded across its threads.
    std::vector<std::vector<Tint>> m_shades;
};

} // namespace stallview::ui
