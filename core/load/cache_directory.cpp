#include "core/load/cache_directory.h"

#include "core/model/members.h"

#include <cstring>

namespace stallview::load {
namespace {

template <class T>
concept List = std::ranges::sized_range<T> && !PlainValue<T>;

class DirectoryWriter {
public:
    explicit DirectoryWriter(const std::function<qint64(const void*)>& offsetOf) : m_offsetOf(offsetOf) {}

    template <class... Values>
    void operator()(const Values&... values)
    {
        (put(values), ...);
    }

    QByteArray bytes;

private:
    template <class T>
    void put(const T& value)
    {
        if constexpr (PlainValue<T>) {
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        } else if constexpr (List<T>) {
            put(std::uint64_t(value.size()));
            for (const auto& element : value)
                put(element);
        } else {
            std::apply(std::ref(*this), membersOf(value));
        }
    }

    template <class T>
    void put(const Column<T>& column)
    {
        put(std::uint64_t(column.size()));
        for (std::size_t i = 0; i < column.chunkCount(); ++i)
            put(m_offsetOf(column.chunk(i).data()));
    }

    void put(const Track& track) { put(track.parts()); }

    void put(const std::shared_ptr<const TrackBlock>& tail)
    {
        put(std::uint8_t(tail != nullptr));
        if (tail)
            put(*tail);
    }

    template <class... Types>
    void put(const std::variant<Types...>& variant)
    {
        put(std::uint8_t(variant.index()));
        std::visit(std::ref(*this), variant);
    }

    const std::function<qint64(const void*)>& m_offsetOf;
};

// What the queries rely on, so that a directory that is not ours cannot lead them astray.

bool isSound(const Track::Parts& track)
{
    return track.blocks.size() == track.blockBegins.size() && track.tailEntries < TrackBlock::capacity &&
           track.begin <= track.last.range.begin && track.last.range.begin <= track.last.range.end;
}

bool isSound(const SpanLevel& level)
{
    return level.summaries.fits(level.spans.size());
}

bool isSound(const CounterLane& lane)
{
    return lane.summaries.fits(lane.points.size());
}

bool isSound(const Trace& trace)
{
    const auto hasLanes = [&](const auto& owner) {
        return std::ranges::all_of(owner.lanes, [&](LaneId lane) { return indexOf(lane) < trace.lanes.size(); });
    };
    const auto hasOwner = [&](const Lane& lane) {
        return (!isThread(lane.info.thread) || indexOf(lane.info.thread) < trace.threads.size()) &&
               (lane.info.group == LaneGroupId::None || indexOf(lane.info.group) < trace.laneGroups.size());
    };
    const auto hasDepth = [&](const Disk& disk) {
        return disk.depthLane == LaneId::None ||
               (indexOf(disk.depthLane) < trace.lanes.size() && trace.lane(disk.depthLane).counter());
    };
    const auto isName = [&](NameId name) { return indexOf(name) < std::size_t(trace.names.size()); };
    return std::ranges::all_of(trace.numberedCalls, isName) && std::ranges::all_of(trace.io.disks, hasLanes) &&
           std::ranges::all_of(trace.io.disks, hasDepth) && std::ranges::all_of(trace.threads, hasLanes) &&
           std::ranges::all_of(trace.laneGroups, hasLanes) && std::ranges::all_of(trace.lanes, hasOwner);
}

class DirectoryReader {
public:
    DirectoryReader(const QByteArray& directory, std::span<const std::byte> chunks)
        : m_rest(directory), m_chunks(chunks)
    {
    }

    template <class... Values>
    void operator()(Values&... values)
    {
        (get(values), ...);
    }

    bool isSoundAndDone() const { return m_isSound && m_rest.isEmpty(); }

private:
    bool require(bool condition) { return m_isSound = m_isSound && condition; }

    template <class T>
    void get(T& value)
    {
        if constexpr (PlainValue<T>) {
            if (require(std::size_t(m_rest.size()) >= sizeof value)) {
                std::memcpy(static_cast<void*>(&value), m_rest.data(), sizeof value);
                m_rest = m_rest.sliced(sizeof value);
            }
        } else if constexpr (List<T>) {
            // The list grows with what is really there, not with what the count claims.
            std::uint64_t count = 0;
            for (get(count); count > 0 && m_isSound; --count) {
                typename T::value_type element{};
                get(element);
                value.push_back(std::move(element));
            }
        } else {
            std::apply(std::ref(*this), membersOf(value));
            if constexpr (requires { isSound(value); })
                require(m_isSound && isSound(value));
        }
    }

    template <class T>
    void get(Column<T>& column)
    {
        std::uint64_t size = 0;
        get(size);
        if (size == 0)
            return;
        auto data = std::make_shared<typename Column<T>::Data>();
        for (std::uint64_t left = size; left > 0 && m_isSound;) {
            const std::uint64_t records = std::min<std::uint64_t>(left, Column<T>::chunkSize);
            std::uint64_t offset = 0;
            get(offset);
            if (require(offset % alignof(T) == 0 && offset <= m_chunks.size() &&
                        records * sizeof(T) <= m_chunks.size() - offset))
                data->chunks.push_back(reinterpret_cast<const T*>(m_chunks.data() + offset));
            left -= records;
        }
        column = {std::move(data), size};
    }

    template <List T, std::size_t size>
    void get(std::array<T, size>& lists)
    {
        std::uint64_t count = 0;
        get(count);
        if (require(count == size))
            std::apply(std::ref(*this), lists);
    }

    void get(Track& track)
    {
        Track::Parts parts;
        get(parts);
        track = Track(std::move(parts));
    }

    void get(std::shared_ptr<const TrackBlock>& tail)
    {
        std::uint8_t isThere = 0;
        get(isThere);
        if (isThere == 0)
            return;
        auto block = std::make_shared<TrackBlock>();
        get(*block);
        tail = std::move(block);
    }

    template <class... Types>
    void get(std::variant<Types...>& variant)
    {
        std::uint8_t index = 0;
        get(index);
        std::size_t each = 0;
        require(((each++ == index && (get(variant.template emplace<Types>()), true)) || ...));
    }

    QByteArrayView m_rest;
    std::span<const std::byte> m_chunks;
    bool m_isSound = true;
};

} // namespace

QByteArray writeCacheDirectory(const Trace& trace, const std::function<qint64(const void*)>& offsetOf)
{
    DirectoryWriter writer(offsetOf);
    writer(trace);
    return writer.bytes;
}

std::optional<Trace> readCacheDirectory(const QByteArray& directory, std::span<const std::byte> chunks)
{
    Trace trace;
    DirectoryReader reader(directory, chunks);
    reader(trace);
    return reader.isSoundAndDone() ? std::optional(std::move(trace)) : std::nullopt;
}

} // namespace stallview::load
