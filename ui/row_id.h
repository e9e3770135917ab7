#pragma once

#include "core/model/ids.h"

#include <compare>

namespace stallview {

/// Names a row of the timeline. It holds from one snapshot of a trace to the next.
struct RowId {
    enum class Kind : std::uint8_t {
        // The index is a CpuId or ThreadId.
        Cpu,
        Thread,
        // The index is a position in Trace::jvms.
        Pauses,
        ConcurrentPhases,
        Compilations,
        Heap,
        // Headings, which fold.
        JvmHeading,
        PinnedHeading,
        RaisedHeading,
        // The index is a HostId.
        CpusHeading,
        ThreadsHeading,
        NeverRanHeading,
        // The index is the ThreadId of its first thread.
        Process,
    };

    Kind kind = Kind::Cpu;
    std::uint32_t index = 0;

    static RowId of(ThreadId thread) { return {Kind::Thread, valueOf(thread)}; }
    static RowId of(CpuId cpu) { return {Kind::Cpu, valueOf(cpu)}; }

    ThreadId thread() const { return kind == Kind::Thread ? static_cast<ThreadId>(index) : ThreadId::Unknown; }
    CpuId cpu() const { return kind == Kind::Cpu ? static_cast<CpuId>(index) : CpuId::Unknown; }
    bool isJvmLane() const { return kind >= Kind::Pauses && kind <= Kind::Heap; }
    bool folds() const { return kind >= Kind::JvmHeading; }

    auto operator<=>(const RowId&) const = default;
};

} // namespace stallview
