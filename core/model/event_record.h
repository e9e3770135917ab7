#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <QStringList>

#include <optional>
#include <string>

namespace stallview {

/// Which events are wanted. Each part that is set must hold.
struct EventFilter {
    /// Shell patterns, of which the name must match one.
    QStringList names;
    std::optional<Tid> tid;
    std::optional<int> cpu;
    /// What the fields or the context must contain as FieldStyle::Text writes them, in either case.
    QString text;

    bool wantsName(const std::string& name) const;
    /// Whether the name alone decides.
    bool isByNameOnly() const { return !tid && !cpu && text.isEmpty(); }
    bool operator==(const EventFilter&) const = default;
};

/// The patterns in a list such as "sched_*, irq_*".
QStringList namePatterns(const QString& list);

enum class FieldStyle : std::uint8_t {
    /// No fields, which is quickest.
    None,
    /// `fd=3, flags=0x80, path="/tmp"`
    Text,
    /// A JSON object. It is kept as text, since QJsonValue rounds numbers from 2^63 up.
    Json,
};

/// An event as the user sees it. Its fields are UTF-8 without control characters.
struct EventRecord {
    Time time;
    QString name;
    /// Stands for the name, as a small number that is the same throughout a recording.
    std::uint32_t type = 0;
    HostId host{};
    std::optional<int> cpuNumber;
    CpuId cpu = CpuId::Unknown;
    /// The thread that the CPU ran just before, or the one that a flight recording names.
    Tid tid = Tid::Unknown;
    ThreadId thread = ThreadId::Unknown;
    /// What a flight recording calls the thread, which need not be one of the trace's.
    QString threadName;
    std::string fields;
    /// What `lttng add-context` added, or a JFR event's stack.
    std::string context;
    /// For FieldStyle::Json: the names that enumerations give their values, by the path of the field.
    std::string labels;

    bool operator==(const EventRecord&) const = default;
};

} // namespace stallview
