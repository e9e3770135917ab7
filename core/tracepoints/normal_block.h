#pragma once

#include "core/kernel/event.h"

namespace stallview::tracepoints {

/// What a stretch of records comes to. One thread writes it, and another passes it to the states.
struct NormalBlock {
    enum class Step : std::uint8_t {
        Event,
        Sideband,
        /// The event's body is a Numbers, and its text the thread's name.
        Identity,
        /// Likewise, with a name that the thread had at some time.
        LooseIdentity,
        /// A new thread is in the process of the one that made it, whose tid is in `parent`.
        NewThread,
    };
    /// Those of a kernel::ThreadIdentity.
    struct Numbers {
        int tid = kernel::Event::absent;
        int pid = kernel::Event::absent;
        int namespaceTid = kernel::Event::absent;
        int parent = kernel::Event::absent;
    };
    struct Item {
        kernel::Event event;
        Step step = Step::Event;
    };

    std::vector<Item> items;
    /// An item without texts points at the first byte.
    std::string texts = std::string(1, '\0');

    /// Large enough that one thread has work while the other gives way to writing the cache.
    bool isFull() const { return items.size() >= 32768 || texts.size() >= 1 << 20; }
    void clear()
    {
        items.clear();
        texts.resize(1);
    }
};

} // namespace stallview::tracepoints
