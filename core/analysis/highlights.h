#pragma once

#include "core/model/ids.h"
#include "core/model/time.h"

#include <QString>

#include <span>
#include <unordered_map>

namespace stallview::analysis {

struct Highlight {
    /// An empty one is an instant, and counts as 1 ns.
    TimeRange range;
    /// Unknown if it is on no thread.
    ThreadId thread = ThreadId::Unknown;
};

/// Stretches of time to mark on the timeline, such as when a function ran. Making them sorts, so do it in the
/// background where there can be millions.
class Highlights {
public:
    Highlights() = default;
    /// In any order; they may overlap.
    Highlights(QString label, std::vector<Highlight> highlights);

    bool isEmpty() const { return m_all.empty(); }
    const QString& label() const { return m_label; }
    /// In time order and apart, as those of a thread are.
    std::span<const TimeRange> all() const { return m_all; }
    std::span<const TimeRange> on(ThreadId thread) const;

private:
    QString m_label;
    std::vector<TimeRange> m_all;
    std::unordered_map<ThreadId, std::vector<TimeRange>> m_byThread;
};

} // namespace stallview::analysis
