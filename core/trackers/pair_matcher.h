#pragma once

#include "core/trackers/losses.h"
#include "core/trackers/span_queue.h"

namespace stallview::trackers {

/// A kind of span, and how its ends find their begins.
struct SpanKind {
    /// Where an end looks for the begin with its id, after its own thread.
    enum class Reach : std::uint8_t { Thread, Process, Host };

    NameId name = NameId::None;
    Reach reach = Reach::Thread;
    /// The first ids, which show whether the program uses them again.
    std::unordered_set<std::uint64_t> firstIds;
    bool reusesIds = false;
};

/// Matches ends to begins, the latest first, and writes the spans. docs/application.md has the rules.
class PairMatcher {
public:
    /// A begin or an end.
    struct Half {
        const kernel::TrackedEvent& event;
        SpanKind& kind;
        std::uint64_t id = 0;
        /// Its origin's, which must stay where they are.
        const Losses& losses;
    };
    /// Appends a half's fields. The flag says whether they join those of a begin.
    using AddFields = std::function<void(SpanLaneBuilder&, std::vector<Field>&, bool)>;

    explicit PairMatcher(const kernel::LiveTrace& trace) : m_trace(trace) {}

    void begin(const Half& half, SpanLaneBuilder& lane, const AddFields& addFields);
    /// `ownLane` is asked only if there is no begin, on whose lane the span would go.
    void end(const Half& half, const std::function<SpanLaneBuilder&()>& ownLane, const AddFields& addFields);
    void finish(Time end);

private:
    struct Key {
        const SpanKind* kind = nullptr;
        HostId host{};
        std::uint64_t id = 0;
        ThreadId thread = ThreadId::Unknown;
        /// Only for a thread that is not known.
        Tid pid = Tid::Unknown;

        auto operator<=>(const Key&) const = default; // NOLINT(modernize-use-nullptr)
    };
    struct Open {
        SpanQueue* queue = nullptr;
        SpanQueue::Ticket ticket = 0;
        CpuId cpu = CpuId::Unknown;
        Tid pid = Tid::Unknown;
        const Losses* losses = nullptr;
    };
    using OpenSpans = std::map<Key, std::vector<Open>>;

    static Key keyOf(const Half& half);
    OpenSpans::iterator findBegin(const Half& half);
    bool mayHaveLostItsEnd(const Open& open, const Half& half) const;
    SpanQueue& queueOf(SpanLaneBuilder& lane);

    const kernel::LiveTrace& m_trace;
    OpenSpans m_open;
    std::unordered_map<SpanLaneBuilder*, SpanQueue> m_queues;
    std::unordered_set<NameId> m_nesting;
    /// When each process last began or ended a span.
    std::map<std::pair<HostId, Tid>, Time> m_lastSeen;
};

} // namespace stallview::trackers
