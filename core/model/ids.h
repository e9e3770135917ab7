#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace stallview {

/// A position in Trace::threads. Unlike a tid it is never reused.
enum class ThreadId : std::uint32_t { Idle = 0xfffffffe, Unknown = 0xffffffff };

/// A position in Trace::cpus, which is not the kernel's CPU number.
enum class CpuId : std::uint16_t { Unknown = 0xffff };

/// A position in Trace::hosts.
enum class HostId : std::uint16_t {};

/// A position in Trace::names.
enum class NameId : std::uint32_t { None = 0 };

/// A position in Trace::lanes.
enum class LaneId : std::uint32_t { None = 0xffffffff };

/// A position in Trace::laneGroups.
enum class LaneGroupId : std::uint32_t { None = 0xffffffff };

/// A call stack in Trace::stacks.
enum class StackId : std::uint32_t { None = 0 };

/// The kernel's number for a thread or, as a pid, for the leader of its process.
enum class Tid : std::int32_t { Idle = 0, Unknown = -1 };

/// The inode number of a pid namespace. The kernel uses it again once the namespace is gone.
enum class PidNamespace : std::uint32_t { Unknown = 0, Root = 1 };

constexpr bool isThread(ThreadId id)
{
    return id < ThreadId::Idle;
}

template <class Enum>
constexpr auto valueOf(Enum value)
{
    return static_cast<std::underlying_type_t<Enum>>(value);
}

template <class Enum>
constexpr std::size_t indexOf(Enum value)
{
    return static_cast<std::size_t>(value);
}

} // namespace stallview
