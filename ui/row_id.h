#pragma once

#include "core/model/ids.h"

#include <compare>

namespace stallview::ui {

/// What a heading stands over.
enum class Heading : std::uint8_t {
    Bookmarks,
    Pinned,
    Raised,
    Group,    ///< its index is a LaneGroupId
    Cpus,     ///< a HostId
    Threads,  ///< a HostId
    NeverRan, ///< a HostId
    Process,  ///< the ThreadId of its first thread
    Name,     ///< processes of one name: the ThreadId of the first of their threads
};

/// Names a row of the timeline. It holds from one snapshot of a trace to the next.
struct RowId {
    enum class Shape : std::uint8_t { Cpu, Thread, Spans, Counter, Heading };

    Shape shape = Shape::Cpu;
    Heading heading{};
    /// For spans: whether the row stands for the deeper levels too.
    bool holdsDeeper = false;
    std::uint32_t index = 0;
    std::uint32_t level = 0;

    static RowId of(ThreadId thread) { return {.shape = Shape::Thread, .index = valueOf(thread)}; }
    static RowId of(CpuId cpu) { return {.shape = Shape::Cpu, .index = valueOf(cpu)}; }
    static RowId of(Heading heading, std::uint32_t index = 0)
    {
        return {.shape = Shape::Heading, .heading = heading, .index = index};
    }
    static RowId ofCounter(LaneId lane) { return {.shape = Shape::Counter, .index = valueOf(lane)}; }
    static RowId ofSpans(LaneId lane, std::uint32_t level = 0, bool holdsDeeper = false)
    {
        return {.shape = Shape::Spans, .holdsDeeper = holdsDeeper, .index = valueOf(lane), .level = level};
    }

    ThreadId thread() const { return shape == Shape::Thread ? static_cast<ThreadId>(index) : ThreadId::Unknown; }
    CpuId cpu() const { return shape == Shape::Cpu ? static_cast<CpuId>(index) : CpuId::Unknown; }
    LaneId lane() const
    {
        return shape == Shape::Spans || shape == Shape::Counter ? static_cast<LaneId>(index) : LaneId::None;
    }
    bool isHeading() const { return shape == Shape::Heading; }
    bool is(Heading wanted) const { return isHeading() && heading == wanted; }
    /// One id for all the rows of a lane, which are pinned and folded together.
    RowId whole() const { return {.shape = shape, .heading = heading, .index = index}; }

    auto operator<=>(const RowId&) const = default; // NOLINT(modernize-use-nullptr): compares with 0
};

} // namespace stallview::ui
