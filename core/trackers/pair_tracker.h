#pragma once

#include "core/trackers/lane_owners.h"
#include "core/trackers/pair_matcher.h"
#include "core/trackers/pair_rules.h"
#include "core/trackers/ros_callbacks.h"

#include <set>

namespace stallview::trackers {

/// Makes spans of the pairs of events that the program emits or the user names. Without context switches, of system
/// calls too.
class PairTracker : public kernel::Tracker {
public:
    /// Which events of a type go into spans. Without a thread or an id, nothing says which belong together.
    enum class Use : std::uint8_t { Never, OnThreads, Always };

    PairTracker(kernel::LiveTrace& trace, LaneOwners& owners, const std::vector<EventPair>& named)
        : kernel::Tracker(trace), m_owners(owners), m_named(named), m_matcher(trace), m_callbacks(trace)
    {
    }

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

    /// For the type that it was last asked to subscribe to.
    Use useOf(const kernel::EventType& type) const { return &type == m_lastType ? m_lastUse : Use::Never; }

private:
    void subscribeNamed(kernel::Subscription& events);
    void subscribeSystemCall(kernel::Subscription& events);
    void follow(kernel::Subscription& events, const PairRole& role, SpanKind& kind, Use use);

    LaneOwners& m_owners;
    const std::vector<EventPair>& m_named;
    PairMatcher m_matcher;
    RosCallbacks m_callbacks;
    /// By name, id field and position among the named pairs, which is their number for the others.
    std::map<std::tuple<std::string, std::string, std::size_t>, SpanKind> m_kinds;
    std::map<const kernel::EventOrigin*, Losses> m_losses;

    /// Those of the origin whose types are being offered.
    std::optional<PairRules> m_rules;
    const kernel::EventOrigin* m_rulesOrigin = nullptr;
    const kernel::EventType* m_lastType = nullptr;
    Use m_lastUse = Use::Never;
    /// Of the named pairs' events: those that the trace declares, and with which of the ids.
    std::set<QString> m_declared;
    std::set<std::pair<QString, QString>> m_declaredIds;
};

} // namespace stallview::trackers
