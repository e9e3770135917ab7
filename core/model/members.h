#pragma once

#include "core/model/trace.h"

#include <tuple>

// What a Trace is made of, for the cache, for reading it ahead and for comparing. Each list is a structured binding,
// so a new member does not compile until it is listed here. Trivially copyable types need no list.

namespace stallview {

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

/// Without what each opening works out anew.
auto membersOf(Is<Trace> auto& trace)
{
    auto& [title, paths, identity, parts, tracer, clock, extent, keptRange, loadedUntil, hosts, cpus, threads, jvms,
           lanes, laneGroups, sampleSets, io, memory, network, lockCalls, stacks, symbolSearches, events, lostEvents,
           countsLostEvents, eventCounts, eventTimes, eventIndex, eventSource, recordedByHost, diagnostics, names,
           numberedCalls, activities, storage] = trace;
    return std::tie(identity, parts, tracer, clock, extent, keptRange, hosts, cpus, threads, lanes, laneGroups,
                    sampleSets, io, memory, network, lockCalls, stacks, symbolSearches, events, lostEvents,
                    countsLostEvents, eventCounts, eventTimes, eventIndex, recordedByHost, diagnostics, names,
                    numberedCalls, activities);
}

/// Only JVM files have landmarks, and those are read anew.
auto membersOf(Is<RecordingPart> auto& part)
{
    auto& [kind, id, landmarks, recorded, placed, host] = part;
    return std::tie(kind, id, recorded, placed, host);
}

#define STALLVIEW_MEMBERS(Type, ...)                                                                                   \
    auto membersOf(Is<Type> auto& value)                                                                               \
    {                                                                                                                  \
        auto& [__VA_ARGS__] = value;                                                                                   \
        return std::tie(__VA_ARGS__);                                                                                  \
    }

STALLVIEW_MEMBERS(Thread, tid, pid, host, name, namespaceTid, states, marks, lanes, parent, pidNamespace)
STALLVIEW_MEMBERS(Cpu, number, host, states, turns, queue, gaps)
STALLVIEW_MEMBERS(Track::Parts, blocks, blockBegins, tail, tailEntries, begin, last)
STALLVIEW_MEMBERS(EventCount, name, count)
STALLVIEW_MEMBERS(Diagnostic, kind, message, remedy, range, recurrences)
STALLVIEW_MEMBERS(Lane, info, data)
STALLVIEW_MEMBERS(LaneInfo, key, title, thread, group, levelsShown, labelsLength, shadesGroup, isInOverview, content)
STALLVIEW_MEMBERS(LaneGroup, key, title, note, explanation, warns, host, beginsFolded, members, lanes)
STALLVIEW_MEMBERS(GroupMember, thread, role, tag, category)
STALLVIEW_MEMBERS(SpanLane, levels, fields, texts, categories, isNested)
STALLVIEW_MEMBERS(SpanLevel, spans, summaries)
STALLVIEW_MEMBERS(SummaryTree<SpanLevel::Summary>, nodes)
STALLVIEW_MEMBERS(CounterLane, style, points, summaries, fields)
STALLVIEW_MEMBERS(SummaryTree<CounterTotals>, nodes)
STALLVIEW_MEMBERS(Io, disks, fileCalls, otherCalls, longestSleepingCall, recordedByHost)
STALLVIEW_MEMBERS(Disk, host, name, requests, longest, lanes, depthLane)
STALLVIEW_MEMBERS(Network, clocks, connections, packets, wakes, transfers, longestTransfer, recorded)
STALLVIEW_MEMBERS(MemoryUse, events, recordedByHost, hasStalls)
STALLVIEW_MEMBERS(RecordedMemory, faults, pages, reclaim, compaction, allCalls, gaps)
STALLVIEW_MEMBERS(SampleSet, kind, unit, samples)
STALLVIEW_MEMBERS(CallStacks, nodes)
STALLVIEW_MEMBERS(SymbolSearch, scope, name, traceFolder, result)

#undef STALLVIEW_MEMBERS

template <class T>
concept PlainValue = std::is_trivially_copyable_v<T>;

template <class T>
concept HasMembers = requires(T& value)
{
    membersOf(value);
};

/// Calls `visit(const Column<T>&)` for each column in the value.
template <class T, class Visit>
void forEachColumn(const T& value, const Visit& visit)
{
    if constexpr (requires { value.chunkCount(); }) {
        visit(value);
    } else if constexpr (std::same_as<T, Track>) {
        forEachColumn(value.parts(), visit);
    } else if constexpr (HasMembers<T>) {
        std::apply([&](const auto&... members) { (forEachColumn(members, visit), ...); }, membersOf(value));
    } else if constexpr (requires { value.valueless_by_exception(); }) {
        std::visit([&](const auto& held) { forEachColumn(held, visit); }, value);
    } else if constexpr (requires { requires HasMembers<typename T::value_type> && std::ranges::range<T>; }) {
        for (const auto& element : value)
            forEachColumn(element, visit);
    }
}

} // namespace stallview
