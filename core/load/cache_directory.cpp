#include "core/load/cache_directory.h"

#include <cstring>

namespace stallview {
namespace {

// One list of members for each type serves both directions.

template <class Archive>
void members(Archive& archive, Track::Parts& track)
{
    archive(track.blocks, track.blockBegins, track.tail, track.tailEntries, track.begin, track.last.range,
            track.last.label);
}

template <class Archive>
void members(Archive& archive, Thread& thread)
{
    archive(thread.tid, thread.pid, thread.host, thread.name, thread.namespaceTid, thread.states, thread.marks);
}

template <class Archive>
void members(Archive& archive, Cpu& cpu)
{
    archive(cpu.number, cpu.host, cpu.states, cpu.turns, cpu.queue, cpu.gaps);
}

template <class Archive>
void members(Archive& archive, EventCount& count)
{
    archive(count.name, count.count);
}

template <class Archive>
void members(Archive& archive, Diagnostic& diagnostic)
{
    TimeRange range = diagnostic.range.value_or(TimeRange());
    archive(diagnostic.kind, diagnostic.message, diagnostic.remedy, range);
    if (Archive::isReading && !range.empty())
        diagnostic.range = range;
}

template <class Archive>
void members(Archive& archive, RecordingPart& part)
{
    archive(part.id, part.recorded, part.placed, part.host);
}

template <class Archive>
void members(Archive& archive, Trace& trace)
{
    archive(trace.parts);
    archive(trace.identity, trace.span, trace.hosts, trace.cpus, trace.threads, trace.events, trace.lostEvents,
            trace.countsLostEvents, trace.eventCounts, trace.eventTimes, trace.userMarks, trace.recordedByHost,
            trace.diagnostics, trace.names);
    for (std::vector<Activity>& activities : trace.activities)
        archive(activities);
}

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T>;

template <class T>
concept List = std::ranges::sized_range<T> && !PlainValue<T>;

class DirectoryWriter {
public:
    static constexpr bool isReading = false;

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
            members(*this, const_cast<T&>(value));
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
    void put(const std::shared_ptr<const TrackBlock>& tail) { put(*tail); }

    const std::function<qint64(const void*)>& m_offsetOf;
};

class DirectoryReader {
public:
    static constexpr bool isReading = true;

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
            members(*this, value);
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

    void get(Track& track)
    {
        Track::Parts parts;
        get(parts);
        require(parts.blocks.size() == parts.blockBegins.size() && parts.tailEntries < TrackBlock::capacity &&
                parts.begin <= parts.last.range.begin && parts.last.range.begin <= parts.last.range.end);
        track = Track(std::move(parts));
    }

    void get(std::shared_ptr<const TrackBlock>& tail)
    {
        auto block = std::make_shared<TrackBlock>();
        get(*block);
        tail = std::move(block);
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

} // namespace stallview
