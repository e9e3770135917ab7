#pragma once

#include <QScopeGuard>

#include <array>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>

namespace stallview::source {

/// Has another thread fill the next few blocks while the caller works on this one.
template <class Block>
class ReadAhead {
public:
    /// Hands on the block before, if any, and gives one that is new or that the caller is done with. Null once closed.
    using NextToFill = std::function<Block*()>;

    /// `fill` runs on the other thread. Its last block is handed on when it returns.
    explicit ReadAhead(std::function<void(const NextToFill&)> fill)
        : m_filling(std::async(std::launch::async, &ReadAhead::fillAll, this, std::move(fill)))
    {
    }
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead() { close(); }

    /// Null after the last. It lasts until the next call. Throws what `fill` threw.
    Block* next()
    {
        change([&] { m_freed = m_taken; });
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_taken < m_filled || m_isClosed; });
        if (m_taken < m_filled)
            return &m_blocks[m_taken++ % m_blocks.size()];
        lock.unlock();
        if (m_filling.valid())
            m_filling.get();
        return nullptr;
    }

    /// Waits for `fill` to return, which is given no further block.
    void close()
    {
        change([&] { m_isClosed = true; });
        if (m_filling.valid())
            m_filling.wait();
    }

private:
    template <class Change>
    void change(Change apply)
    {
        {
            const std::scoped_lock lock(m_mutex);
            apply();
        }
        m_changed.notify_one();
    }

    Block* nextToFill()
    {
        change([&] { m_filled = m_begun; });
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_begun - m_freed < m_blocks.size() || m_isClosed; });
        return m_isClosed ? nullptr : &m_blocks[m_begun++ % m_blocks.size()];
    }

    void fillAll(const std::function<void(const NextToFill&)>& fill)
    {
        const QScopeGuard closing([&] { change([&] { m_isClosed = true; }); });
        fill([this] { return nextToFill(); });
        change([&] { m_filled = m_begun; });
    }

    std::array<Block, 4> m_blocks;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    /// How many blocks have been begun, filled, taken by the caller, and given back.
    std::size_t m_begun = 0;
    std::size_t m_filled = 0;
    std::size_t m_taken = 0;
    std::size_t m_freed = 0;
    bool m_isClosed = false;
    /// Last, so that its thread starts after the rest is made.
    std::future<void> m_filling;
};

} // namespace stallview::source
