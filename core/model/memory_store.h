#pragma once

#include "core/model/column.h"

#include <cstring>
#include <memory_resource>

namespace stallview {

class MemoryStore final : public ChunkStore {
public:
    const std::byte* keep(std::span<const std::byte> bytes) override
    {
        return static_cast<const std::byte*>(std::memcpy(m_arena.allocate(bytes.size()), bytes.data(), bytes.size()));
    }

private:
    std::pmr::monotonic_buffer_resource m_arena;
};

} // namespace stallview
