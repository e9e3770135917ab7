#pragma once

#include "core/analysis/heap_regions.h"

namespace stallview::analysis {

/// One number for each tile, and how to show it. The terms are GCspy's.
struct HeapStream {
    enum class Presentation : std::uint8_t {
        Plain,      ///< the number, shaded up to a fixed maximum
        Plus,       ///< the same, with what is above the maximum marked as such
        MaxVar,     ///< shaded up to the largest of the tiles at hand
        Percent,    ///< the number and its share of a fixed maximum
        PercentVar, ///< the number and its share of the tile's `reference`
        Enum,       ///< the number picks a name
    };
    enum class PaintStyle : std::uint8_t {
        Plain, ///< every value is shaded
        Zero,  ///< zero is an empty outline
    };

    QString title;
    QString description;
    Presentation presentation = Presentation::Plain;
    PaintStyle paintStyle = PaintStyle::Plain;
    HeapTile::Value HeapTile::*value = nullptr;
    bool isBytes = false;
    std::int64_t maximum = 0;
    HeapTile::Value HeapTile::*reference = nullptr;
    QStringList names;
    /// What each name stands for.
    std::vector<RegionKind> kinds;
};

std::vector<HeapStream> heapStreams(const HeapRegions& regions);

struct TileLook {
    enum class Kind : std::uint8_t { Unknown, Outline, Shaded, AboveMaximum, Named };

    Kind kind = Kind::Unknown;
    /// For Shaded, from 0 to 1.
    float shade = 0;
    /// For Named, a position in HeapStream::names.
    std::uint32_t name = 0;
};

/// A stream's values for some tiles.
class StreamReading {
public:
    StreamReading(HeapStream stream, std::vector<HeapTile> tiles);

    const HeapStream& stream() const { return m_stream; }
    const std::vector<HeapTile>& tiles() const { return m_tiles; }

    TileLook look(const HeapTile& tile) const;
    /// "512 KiB (50.0 %)", "15+", "Eden" or "unknown".
    QString text(const HeapTile& tile) const;
    /// What the darkest shade stands for.
    QString maximumText() const;
    /// For an Enum, how many tiles have each name.
    std::vector<std::int64_t> counts() const;
    /// The total of the tiles, in words.
    QString summary() const;

private:
    QString numberText(std::int64_t number) const;
    std::optional<std::int64_t> denominatorOf(const HeapTile& tile) const;

    HeapStream m_stream;
    std::vector<HeapTile> m_tiles;
};

/// A picture of the tiles against time: a column for each of evenly spaced times.
struct HeapHistory {
    std::size_t columns = 0;
    std::size_t rows = 0;
    /// Column by column. With more regions than rows, an even sample.
    std::vector<TileLook> looks;
};

HeapHistory heapHistory(const HeapRegions& regions, const HeapStream& stream, TimeRange range, std::size_t columns,
                        std::size_t mostRows);

} // namespace stallview::analysis
