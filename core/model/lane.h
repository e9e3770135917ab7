#pragma once

#include "core/model/counter_lane.h"
#include "core/model/span_lane.h"

#include <variant>

namespace stallview {

/// Whose a lane is, and how it shows.
struct LaneInfo {
    enum class Content : std::uint8_t {
        System,      ///< what the kernel or a JVM did
        Application, ///< the program's requests, waits and marks
        Calls,       ///< the program's function calls
    };

    /// Unique within the trace, and the same after a reload: "jvm/OrderService/stops".
    QString key;
    QString title;
    /// It stands under this thread or, if there is none, in the group.
    ThreadId thread = ThreadId::Unknown;
    LaneGroupId group = LaneGroupId::None;

    /// How many levels of spans get a row of their own at first. The last of them stands for the deeper ones too.
    std::uint32_t levelsShown = 8;
    /// Whether a span's label begins with its length.
    bool labelsLength = false;
    /// Whether its spans tint the rows of the group's threads, as a JVM's stops do.
    bool shadesGroup = false;
    bool isInOverview = false;
    Content content = Content::System;
};

/// Spans or a counter, for the timeline and for analyses.
struct Lane {
    LaneInfo info;
    std::variant<SpanLane, CounterLane> data;

    const SpanLane* spans() const { return std::get_if<SpanLane>(&data); }
    const CounterLane* counter() const { return std::get_if<CounterLane>(&data); }
};

/// A thread that belongs to a group, though its row stays with its process.
struct GroupMember {
    ThreadId thread = ThreadId::Unknown;
    /// "GC worker".
    QString role;
    /// Beside its name, in the category's colour: "GC".
    QString tag;
    Category category = Category::General;
};

/// Lanes under one heading, such as a JVM's.
struct LaneGroup {
    /// As for a lane.
    QString key;
    QString title;
    /// Beside the title, and at more length in its tooltip.
    QString note;
    QString explanation;
    /// Whether the note tells of a problem.
    bool warns = false;
    /// If set, it stands after this host's CPUs, and else above all hosts.
    std::optional<HostId> host;
    bool beginsFolded = false;
    std::vector<GroupMember> members;
    std::vector<LaneId> lanes;
};

} // namespace stallview
