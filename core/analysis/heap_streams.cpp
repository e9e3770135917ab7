#include "core/analysis/heap_streams.h"

#include "core/model/text.h"

namespace stallview::analysis {

std::vector<HeapStream> heapStreams(const HeapRegions& regions)
{
    using Presentation = HeapStream::Presentation;
    using Paint = HeapStream::PaintStyle;
    // The most collections that HotSpot counts in an object's age.
    constexpr std::int64_t oldestAge = 15;
    return {
        {.title = "Region type",
         .description = "What each region is used for.",
         .presentation = Presentation::Enum,
         .value = &HeapTile::type,
         .names = regions.types(),
         .kinds = regions.kinds()},
        {"Bytes used", "As last reported. A region that is being filled shows the size that it next reports.",
         Presentation::Percent, Paint::Zero, &HeapTile::used, true, regions.regionBytes()},
        {"Age", "Collections since the region took its type, or since the recording began.", Presentation::Plus,
         Paint::Plain, &HeapTile::age, false, oldestAge},
        {"Type changes", "How often the region's type has changed so far.", Presentation::MaxVar, Paint::Zero,
         &HeapTile::changes},
        {"Peak used", "The most that the region has held so far.", Presentation::Plain, Paint::Plain,
         &HeapTile::peakUsed, true, regions.regionBytes()},
        {"Used, of peak", "The bytes used, as a share of the most that the region has held.", Presentation::PercentVar,
         Paint::Zero, &HeapTile::used, true, 0, &HeapTile::peakUsed},
    };
}

StreamReading::StreamReading(HeapStream stream, std::vector<HeapTile> tiles)
    : m_stream(std::move(stream)), m_tiles(std::move(tiles))
{
    if (m_stream.presentation == HeapStream::Presentation::MaxVar) {
        for (const HeapTile& tile : m_tiles)
            m_stream.maximum = std::max(m_stream.maximum, (tile.*m_stream.value).value_or(0));
    }
}

std::optional<std::int64_t> StreamReading::denominatorOf(const HeapTile& tile) const
{
    const std::int64_t denominator = m_stream.reference ? (tile.*m_stream.reference).value_or(0) : m_stream.maximum;
    return denominator > 0 ? std::optional(denominator) : std::nullopt;
}

TileLook StreamReading::look(const HeapTile& tile) const
{
    using Kind = TileLook::Kind;
    const HeapTile::Value value = tile.*m_stream.value;
    if (!value)
        return {};
    if (m_stream.presentation == HeapStream::Presentation::Enum)
        return {Kind::Named, 0, static_cast<std::uint32_t>(*value)};
    if (*value == 0 && m_stream.paintStyle == HeapStream::PaintStyle::Zero)
        return {Kind::Outline};
    if (*value > m_stream.maximum && m_stream.presentation == HeapStream::Presentation::Plus)
        return {Kind::AboveMaximum};
    return {Kind::Shaded,
            std::min(1.0F, static_cast<float>(*value) / static_cast<float>(denominatorOf(tile).value_or(1)))};
}

QString StreamReading::numberText(std::int64_t number) const
{
    return m_stream.isBytes ? formatBytes(number) : formatCount(number);
}

QString StreamReading::text(const HeapTile& tile) const
{
    using Presentation = HeapStream::Presentation;
    const HeapTile::Value value = tile.*m_stream.value;
    if (!value)
        return "unknown";
    if (m_stream.presentation == Presentation::Enum)
        return m_stream.names.value(*value);
    if (look(tile).kind == TileLook::Kind::AboveMaximum)
        return numberText(m_stream.maximum) + '+';
    if (m_stream.presentation != Presentation::Percent && m_stream.presentation != Presentation::PercentVar)
        return numberText(*value);
    const std::optional<std::int64_t> whole = denominatorOf(tile);
    return numberText(*value) + " (" +
           (whole ? formatShare(static_cast<double>(*value) / static_cast<double>(*whole)) : "N/A") + ')';
}

QString StreamReading::maximumText() const
{
    return m_stream.reference ? "100 %" : numberText(m_stream.maximum);
}

std::vector<std::int64_t> StreamReading::counts() const
{
    std::vector<std::int64_t> counts(static_cast<std::size_t>(m_stream.names.size()));
    for (const HeapTile& tile : m_tiles) {
        if (const TileLook named = look(tile); named.kind == TileLook::Kind::Named)
            ++counts[named.name];
    }
    return counts;
}

QString StreamReading::summary() const
{
    using Presentation = HeapStream::Presentation;
    std::int64_t total = 0;
    std::int64_t whole = 0;
    std::int64_t known = 0;
    for (const HeapTile& tile : m_tiles) {
        if (const HeapTile::Value value = tile.*m_stream.value) {
            total += *value;
            whole += denominatorOf(tile).value_or(0);
            ++known;
        }
    }
    QString regions = counted(known, "region");
    if (m_stream.presentation == Presentation::Enum || known == 0)
        return regions;
    if (m_stream.presentation == Presentation::Plus)
        return QString("%1 on average in %2")
            .arg(static_cast<double>(total) / static_cast<double>(known), 0, 'f', 1)
            .arg(regions);
    const bool isShare =
        m_stream.presentation == Presentation::Percent || m_stream.presentation == Presentation::PercentVar;
    if (!isShare || whole == 0)
        return numberText(total) + " in " + regions;
    return numberText(total) + " of " + numberText(whole) + " (" +
           formatShare(static_cast<double>(total) / static_cast<double>(whole)) + ") in " + regions;
}

HeapHistory heapHistory(const HeapRegions& regions, const HeapStream& stream, TimeRange range, std::size_t columns,
                        std::size_t mostRows)
{
    const std::size_t stride = std::max<std::size_t>(1, (regions.count() + mostRows - 1) / mostRows);
    std::vector<HeapTile> tiles;
    for (std::size_t column = 0; column < columns; ++column) {
        const double middle = (static_cast<double>(column) + 0.5) / static_cast<double>(columns);
        const std::vector<HeapTile> now =
            regions.tilesAt(range.begin + std::chrono::duration_cast<Duration>(range.length() * middle), stride);
        tiles.insert(tiles.end(), now.begin(), now.end());
    }
    // One reading for all, so that a shade means the same in every column.
    const StreamReading reading(stream, std::move(tiles));
    HeapHistory history{columns, reading.tiles().size() / columns};
    history.looks.reserve(reading.tiles().size());
    for (const HeapTile& tile : reading.tiles())
        history.looks.push_back(reading.look(tile));
    return history;
}

} // namespace stallview::analysis
