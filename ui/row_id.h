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
        // A JVM's thread that no kernel trace shows; see ofJvmThread().
        JvmThread,
        // Headings, which fold. The index of the first is a position in Trace::jvms.
        JvmHeading,
        BookmarksHeading,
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
    static RowId ofJvmThread(std::uint16_t jvm, std::uint16_t thread)
    {
        return {Kind::JvmThread, std::uint32_t{thread} << 16U | jvm};
    }

    ThreadId thread() const { return kind == Kind::Thread ? static_cast<ThreadId>(index) : ThreadId::Unknown; }
    CpuId cpu() const { return kind == Kind::Cpu ? static_cast<CpuId>(index) : CpuId::Unknown; }
    bool isOfJvm() const { return kind >= Kind::Pauses && kind <= Kind::JvmHeading; }
    std::size_t jvm() const { return index & 0xffffU; }
    std::size_t jvmThread() const { return index >> 16U; }
    bool folds() const { return kind >= Kind::JvmHeading; }

    auto operator<=>(const RowId&) const = default; // NOLINT(modernize-use-nullptr): compares with 0
};

} // namespace stallview
