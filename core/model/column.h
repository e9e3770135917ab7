#pragma once

#include "core/model/time.h"

#include <bit>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace stallview {

/// Keeps the bytes of full chunks, in memory or in a mapped file, for as long as a trace uses them.
class ChunkStore {
public:
    virtual ~ChunkStore() = default;
    /// Returns a lasting copy, aligned for any record.
    virtual const std::byte* keep(std::span<const std::byte> bytes) = 0;
    /// Makes the copies so far readable.
    virtual void flush() {}
};

/// What to take from a builder: all so far, or everything moved into the store, after which it is spent.
enum class Taking : std::uint8_t { Snapshot, Final };

/// An immutable array in chunks. Copies share the data, which lives as long as its ChunkStore.
template <class T>
class Column {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    static constexpr std::size_t chunkSize = std::bit_floor(4096 / sizeof(T));

    struct Data {
        /// Each holds chunkSize records, but for the last.
        std::vector<const T*> chunks;
        /// Owns the last chunk until that is in the store.
        std::vector<T> tail;
    };

    Column() = default;
    Column(std::shared_ptr<const Data> data, std::size_t size) : m_data(std::move(data)), m_size(size) {}

    std::size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    const T& operator[](std::size_t index) const { return m_data->chunks[index / chunkSize][index % chunkSize]; }
    const T& back() const { return (*this)[m_size - 1]; }

    std::size_t chunkCount() const { return (m_size + chunkSize - 1) / chunkSize; }
    std::span<const T> chunk(std::size_t index) const
    {
        return {m_data->chunks[index], std::min(chunkSize, m_size - index * chunkSize)};
    }

    /// The first index in [low, high) whose record fails the test, which must hold for a prefix only.
    template <class Test>
    std::size_t partitionPoint(std::size_t low, std::size_t high, Test test) const
    {
        while (low < high) {
            const std::size_t middle = low + (high - low) / 2;
            if (test((*this)[middle]))
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    /// As partitionPoint() from `low` to the end, but quicker the nearer the answer is.
    template <class Test>
    std::size_t partitionPointNear(std::size_t low, Test test) const
    {
        std::size_t step = 1;
        for (; low + step <= m_size && test((*this)[low + step - 1]); step *= 4)
            low += step;
        return partitionPoint(low, std::min(low + step - 1, m_size), test);
    }

    /// As many of the records as there are.
    std::vector<T> copyOf(std::size_t first, std::size_t count) const
    {
        std::vector<T> records;
        for (std::size_t i = first; i < std::min(first + count, m_size); ++i)
            records.push_back((*this)[i]);
        return records;
    }

    // The rest is for records that are sorted by a member `time`.

    /// The index of the first record at or after the time.
    std::size_t firstFrom(Time time) const
    {
        return partitionPoint(0, m_size, [time](const T& record) { return record.time < time; });
    }

    /// The last record at or before the time, or null.
    const T* latestAt(Time time) const
    {
        const std::size_t next = partitionPoint(0, m_size, [time](const T& record) { return record.time <= time; });
        return next == 0 ? nullptr : &(*this)[next - 1];
    }

private:
    std::shared_ptr<const Data> m_data;
    std::size_t m_size = 0;
};

template <class T>
class ColumnBuilder {
public:
    void append(const T& record, ChunkStore& store)
    {
        m_tail.push_back(record);
        if (m_tail.size() == Column<T>::chunkSize)
            seal(store);
    }

    std::size_t size() const { return m_size + m_tail.size(); }

    /// All records so far. It costs nothing when none were added since the last call.
    Column<T> snapshot()
    {
        if (m_snapshot.size() != size()) {
            auto data = std::make_shared<typename Column<T>::Data>();
            data->chunks.reserve(m_chunks.size() + 1);
            data->chunks = m_chunks;
            data->tail = m_tail;
            data->chunks.push_back(data->tail.data());
            m_snapshot = {std::move(data), size()};
        }
        return m_snapshot;
    }

    /// Moves everything into the store. The builder is spent afterwards.
    Column<T> finish(ChunkStore& store)
    {
        if (!m_tail.empty())
            seal(store);
        const std::size_t size = m_size;
        auto data = size == 0 ? nullptr : std::make_shared<typename Column<T>::Data>();
        if (data)
            data->chunks = std::move(m_chunks);
        *this = ColumnBuilder();
        return {std::move(data), size};
    }

    Column<T> take(Taking taking, ChunkStore& store) { return taking == Taking::Final ? finish(store) : snapshot(); }

private:
    void seal(ChunkStore& store)
    {
        m_chunks.push_back(reinterpret_cast<const T*>(store.keep(std::as_bytes(std::span(m_tail)))));
        m_size += m_tail.size();
        m_tail.clear();
    }

    std::vector<T> m_tail;
    std::vector<const T*> m_chunks;
    std::size_t m_size = 0;
    Column<T> m_snapshot;
};

} // namespace stallview
