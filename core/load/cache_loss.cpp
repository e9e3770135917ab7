#include "core/load/cache_loss.h"

#include <atomic>
#include <mutex>

#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

namespace stallview::load {

/// An entry of a list that the signal handler walks, so it is reused but never freed.
struct GuardedRange {
    /// Null while it is unused.
    std::atomic<const char*> begin = nullptr;
    std::atomic<std::size_t> size = 0;
    GuardedRange* next = nullptr;
};

namespace {

std::atomic<GuardedRange*> guardedRanges = nullptr;
std::atomic<int> lossEvent = -1;

} // namespace

MappingFault handleMappingFault(const void* faultAddress)
{
    const char* address = static_cast<const char*>(faultAddress);
    for (const GuardedRange* range = guardedRanges; range; range = range->next) {
        const char* begin = range->begin;
        if (!begin || address < begin || address >= begin + range->size)
            continue;
        const std::size_t kept = std::size_t(address - begin) / getpagesize() * getpagesize();
        if (lossEvent >= 0 && mmap(const_cast<char*>(begin) + kept, range->size - kept, PROT_READ,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
            eventfd_write(lossEvent, 1);
            return MappingFault::Patched;
        }
        return MappingFault::Fatal;
    }
    return MappingFault::Elsewhere;
}

MappingGuard::MappingGuard(const void* mapping, std::size_t size)
{
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    m_range = guardedRanges;
    while (m_range && m_range->begin)
        m_range = m_range->next;
    if (!m_range)
        guardedRanges = m_range = new GuardedRange{.next = guardedRanges};
    m_range->size = size;
    m_range->begin = static_cast<const char*>(mapping);
}

MappingGuard::~MappingGuard()
{
    m_range->begin = nullptr;
}

CacheLossWatch::CacheLossWatch(std::function<void()> lost)
    : m_event(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)), m_notifier(m_event.get(), QSocketNotifier::Read)
{
    lossEvent = m_event.get();
    QObject::connect(&m_notifier, &QSocketNotifier::activated, &m_notifier, [this, lost = std::move(lost)] {
        if (eventfd_t count = 0; eventfd_read(m_event.get(), &count) == 0)
            lost();
    });
}

CacheLossWatch::~CacheLossWatch()
{
    int own = m_event.get();
    lossEvent.compare_exchange_strong(own, -1);
}

} // namespace stallview::load
