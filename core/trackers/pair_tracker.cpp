#include "core/trackers/pair_tracker.h"

#include "core/trackers/application_events.h"
#include "core/trackers/payload_fields.h"

namespace stallview::trackers {
namespace {

/// Reads an event's id as a number.
class SpanId {
public:
    SpanId(kernel::Subscription& events, const std::string& field)
        : m_number(events.integer(field)), m_text(events.text(field))
    {
    }

    bool exists() const { return m_number != kernel::FieldKey::None || m_text != kernel::FieldKey::None; }
    std::uint64_t of(const kernel::EventValues& values) const
    {
        return m_text == kernel::FieldKey::None ? values.bits(m_number)
                                                : std::hash<std::string_view>()(values.text(m_text));
    }

private:
    kernel::FieldKey m_number;
    kernel::FieldKey m_text;
};

} // namespace

void PairTracker::subscribe(kernel::Subscription& events)
{
    if (std::exchange(m_rulesOrigin, &events.origin()) != &events.origin())
        m_rules.emplace(events.siblings());
    m_lastType = &events.type();
    m_lastUse = Use::Never;
    subscribeNamed(events);
    if (m_lastUse != Use::Never)
        return;
    if (areKernelEventsWithoutStates(events))
        return subscribeSystemCall(events);
    std::optional<PairRole> role = areApplicationEvents(events) ? m_rules->roleByName(events.type()) : std::nullopt;
    if (!role)
        return;
    // A callback runs on one thread, and perhaps on several at once.
    const bool isCallback = role->name == RosCallbacks::spanName;
    if (isCallback)
        role->id = RosCallbacks::idField;
    SpanKind& kind = m_kinds[{role->name, role->id, m_named.size()}];
    kind.reach = role->id.empty() || isCallback ? SpanKind::Reach::Thread : SpanKind::Reach::Process;
    follow(events, *role, kind, role->id.empty() ? Use::OnThreads : Use::Always);
}

void PairTracker::subscribeNamed(kernel::Subscription& events)
{
    // Ends come first, since one event can end a span and begin the next.
    for (const bool isBegin : {false, true}) {
        for (std::size_t i = 0; i < m_named.size(); ++i) {
            const EventPair& pair = m_named[i];
            const QString& name = isBegin ? pair.begin : pair.end;
            if (name.toStdString() != events.type().name || &*std::ranges::find(m_named, pair) != &pair)
                continue;
            m_declared.insert(name);
            const PairRole role = m_rules->roleIn(pair, events.type(), isBegin);
            if (!role.id.empty() && !SpanId(events, role.id).exists())
                continue;
            m_declaredIds.emplace(name, pair.id);
            SpanKind& kind = m_kinds[{role.name, role.id, i}];
            kind.reach = role.id.empty()     ? SpanKind::Reach::Thread
                         : pair.id.isEmpty() ? SpanKind::Reach::Process
                                             : SpanKind::Reach::Host;
            follow(events, role, kind, Use::Always);
        }
    }
}

void PairTracker::subscribeSystemCall(kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    const bool isEntry = type.kind == kernel::EventKind::SyscallEntry;
    // Old tracers and perf's raw events have one exit for all calls, which does not say whose it is.
    const std::string_view from = isEntry ? "syscall_entry_" : "syscall_exit_";
    if ((!isEntry && type.kind != kernel::EventKind::SyscallExit) || type.name.find(from) == std::string::npos)
        return;
    follow(events, {isEntry, type.subject}, m_kinds[{type.subject, "", m_named.size() + 1}], Use::OnThreads);
}

void PairTracker::follow(kernel::Subscription& events, const PairRole& role, SpanKind& kind, Use use)
{
    m_lastUse = use;
    kind.name = m_trace.words.name(role.name);
    const bool isSystemCall = use == Use::OnThreads && !areApplicationEvents(events);
    const LaneOwners::Kind laneKind = isSystemCall ? LaneOwners::Kind::SystemCalls : LaneOwners::Kind::Spans;
    const bool isCallback = role.name == RosCallbacks::spanName;
    const bool isBegin = role.isBegin;
    const SpanId id(events, role.id);
    const kernel::EventOrigin* const origin = &events.origin();
    const Losses* const losses = &m_losses[origin];

    PayloadFields alone(events, m_trace.words);
    if (!isCallback)
        alone.chooseLabel();
    const PayloadFields afterBegin(events, m_trace.words, [&](const kernel::EventField& field) {
        const bool isInBoth = role.other && payloadField(*role.other, field.name);
        return field.name == role.id ? std::string() : isInBoth ? "end." + field.name : field.name;
    });

    events.onEach([=, this, &kind](const kernel::TrackedEvent& event) {
        if ((use == Use::OnThreads && !isThread(event.thread)) || (isSystemCall && origin->hasSwitches))
            return;
        const PairMatcher::Half half{event, kind, id.of(event), *losses};
        const auto addFields = [&](SpanLaneBuilder& lane, std::vector<Field>& fields, bool followsBegin) {
            if (isCallback && !followsBegin)
                fields.push_back(m_callbacks.symbolOf(event, half.id));
            (followsBegin ? afterBegin : alone).append(event, lane, fields);
        };
        const auto ownLane = [&]() -> SpanLaneBuilder& {
            return m_owners.laneFor(event, *origin, laneKind, kind.name);
        };
        if (isBegin)
            m_matcher.begin(half, ownLane(), std::cref(addFields));
        else
            m_matcher.end(half, std::cref(ownLane), std::cref(addFields));
    });
}

void PairTracker::noteGap(const kernel::EventGap& gap)
{
    if (gap.origin)
        return m_losses[gap.origin].add(gap);
    for (auto& [origin, losses] : m_losses) {
        if (origin->host == gap.host)
            losses.add(gap);
    }
}

void PairTracker::finish(Time end)
{
    m_matcher.finish(end);
    for (const EventPair& pair : m_named) {
        for (const QString& name : {pair.begin, pair.end}) {
            if (m_declaredIds.contains({name, pair.id}))
                continue;
            const QString cause = m_declared.contains(name) ? name + " has no integer or text field " + pair.id
                                                            : "the trace has no event " + name;
            m_trace.diagnostics.push_back(
                {Diagnostic::Kind::Skipped, "The pair " + pair.text() + " gives no whole spans: " + cause + '.'});
            break;
        }
    }
}

} // namespace stallview::trackers
