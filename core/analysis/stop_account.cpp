#include "core/analysis/stop_account.h"

namespace stallview::analysis {
namespace {

struct StopStretch : ChargedStretch {
    /// Whether the leader only sleeps on this, which matters while no worker is awake.
    bool isIndirect = false;
};

/// In time order.
using StopLane = std::vector<StopStretch>;

void extendLane(StopLane& lane, const Trace& trace, const PathSegment& segment, bool isIndirect = false)
{
    constexpr std::size_t usualStretches = 8;
    lane.reserve(usualStretches);
    forEachCharge(trace, segment, [&](const ChargedStretch& stretch) { lane.push_back({stretch, isIndirect}); });
}

template <class Keep>
void extendLane(StopLane& lane, const Trace& trace, ThreadId thread, TimeRange range, Keep keep)
{
    trace.thread(thread).states.forEach(range, [&](const Interval& interval) {
        if (keep(interval))
            extendLane(lane, trace, segmentOf(trace, thread, interval, range));
        return true;
    });
}

class StopAccountant {
public:
    StopAccountant(const JvmProcess& process, const JvmStop& stop, const StopParticipants& participants)
        : m_process(process), m_trace(process.trace()), m_stop(stop), m_participants(participants)
    {
    }

    ChargeShares account()
    {
        const TimeRange seen = m_stop.range.clippedTo(m_trace.thread(m_participants.leader).states.extent());
        add({}, m_stop.range.length() - seen.length());
        const Time reached = reachingSafepoint(m_stop).end;
        addReaching(seen.clippedTo({seen.begin, reached}));
        addOperation(seen.clippedTo({reached, seen.end}));
        return std::move(m_account);
    }

private:
    void add(const Charge& charge, Duration time, std::size_t sharers = 1)
    {
        if (time > 0ns)
            m_account[charge] += toSeconds(time) / toSeconds(m_stop.range.length()) / double(sharers);
    }

    /// The leader's critical path, as far as it stays within the JVM.
    void walkLeader(TimeRange range, const std::function<void(const PathSegment&)>& visit) const
    {
        walkCriticalPath(m_trace, m_participants.leader, range, visit, {},
                         [this](ThreadId thread) { return m_process.contains(thread); });
    }

    /// The leader polls for the last thread, by spinning and napping, so no wake-up leads to that.
    void addReaching(TimeRange range)
    {
        StopLane lane;
        walkLeader(range, [&](PathSegment segment) {
            const bool naps =
                isAsleep(m_trace.activity(segment.label)) && !(segment.wake && segment.wake->waker == Waker::Thread);
            if (segment.thread == m_participants.leader && (naps || isOnCpu(segment.state()))) {
                if (isThread(m_participants.straggler)) {
                    const TimeRange life = m_trace.thread(m_participants.straggler).states.extent();
                    const TimeRange late = segment.range.clippedTo({life.begin, m_participants.stragglerArrival});
                    extendLane(lane, m_trace, m_participants.straggler, late, [](const Interval&) { return true; });
                    segment.range.begin += late.length();
                }
                const bool isKnown =
                    !naps || (m_trace.recordedFor(segment.thread).wakeups && !isAnyCpuUnknown(segment.range));
                add({isKnown ? Spent::Safepoint : Spent::Unknown, m_participants.leader}, segment.range.length());
            } else {
                extendLane(lane, m_trace, segment);
            }
        });
        for (const StopStretch& stretch : lane) {
            const Charge& charge = stretch.charge;
            const bool isOwnDoing = charge.spent == Spent::Work || charge.spent == Spent::Waking ||
                                    (charge.spent == Spent::Contention && m_process.contains(charge.other));
            add(isOwnDoing ? Charge{Spent::Safepoint, charge.thread} : charge, stretch.range.length());
        }
    }

    bool isAnyCpuUnknown(TimeRange range) const
    {
        return std::ranges::any_of(m_trace.cpus, [&](const Cpu& cpu) {
            return cpu.host == m_process.jvm().host && cpu.states.totals(range)[State::Unknown] > 0ns;
        });
    }

    /// A worker that the trace says nothing of is asleep, unless there is a CPU that it could be running on unseen.
    StopLane workerLane(ThreadId worker, TimeRange range) const
    {
        StopLane lane;
        extendLane(lane, m_trace, worker, range, [&](const Interval& interval) {
            return interval.state() == State::Unknown ? isAnyCpuUnknown(interval.range.clippedTo(range))
                                                      : !isAsleep(m_trace.activity(interval.label));
        });
        return lane;
    }

    void addOperation(TimeRange range)
    {
        std::vector<StopLane> lanes(1);
        lanes.reserve(m_participants.workers.size() + 1);
        walkLeader(range, [&](const PathSegment& segment) {
            const bool isIndirect =
                segment.thread != m_participants.leader || isAsleep(m_trace.activity(segment.label));
            extendLane(lanes.front(), m_trace, segment, isIndirect && m_trace.recordedFor(segment.thread).wakeups);
        });
        for (const ThreadId worker : m_participants.workers) {
            if (StopLane lane = workerLane(worker, range); !lane.empty())
                lanes.push_back(std::move(lane));
        }

        std::vector<std::size_t> positions(lanes.size());
        std::vector<const StopStretch*> awake;
        awake.reserve(lanes.size());
        for (Time now = range.begin; now < range.end;) {
            Time until = range.end;
            awake.clear();
            for (std::size_t i = 0; i < lanes.size(); ++i) {
                while (positions[i] < lanes[i].size() && lanes[i][positions[i]].range.end <= now)
                    ++positions[i];
                if (positions[i] == lanes[i].size())
                    continue;
                const StopStretch& stretch = lanes[i][positions[i]];
                if (stretch.range.begin <= now)
                    awake.push_back(&stretch);
                until = std::min(until, stretch.range.begin <= now ? stretch.range.end : stretch.range.begin);
            }
            keepAwaited(awake);
            now = addMoment(awake, {now, until});
        }
    }

    /// The leader comes first. A VM thread that runs is not waiting for its workers; other leaders work among them.
    void keepAwaited(std::vector<const StopStretch*>& awake) const
    {
        if (awake.size() < 2)
            return;
        const StopStretch& leader = *awake.front();
        const bool runs = leader.cpu == CpuId::Unknown &&
                          (leader.charge.spent == Spent::Work || leader.charge.spent == Spent::Interrupts);
        if (leader.isIndirect)
            awake.erase(awake.begin());
        else if (runs && m_process.hasVmThread())
            awake.erase(awake.begin() + 1, awake.end());
    }

    bool takesPart(ThreadId thread) const { return thread == m_participants.leader || m_process.isWorker(thread); }

    /// Each CPU that the participants had or could have used takes an equal share. Returns until when that held.
    Time addMoment(const std::vector<const StopStretch*>& awake, TimeRange moment)
    {
        auto& [charges, queuedBehind, claimed] = m_moment;
        charges.clear();
        queuedBehind.clear();
        claimed.clear();
        for (const StopStretch* stretch : awake) {
            const Charge& charge = stretch->charge;
            if (charge.spent == Spent::Unknown) {
                add({.movedUnseen = charge.movedUnseen}, moment.length());
                return moment.end;
            }
            const bool isSecond = std::ranges::find(claimed, stretch->cpu) != claimed.end();
            if (charge.spent == Spent::Contention && (isSecond || takesPart(charge.other))) {
                queuedBehind.push_back(charge);
            } else {
                charges.push_back(charge);
                if (stretch->cpu != CpuId::Unknown)
                    claimed.push_back(stretch->cpu);
            }
        }
        if (!queuedBehind.empty())
            moment.end = chargeOtherCpus(charges, queuedBehind, claimed, moment);
        if (charges.empty())
            charges.push_back({awake.empty() ? Spent::Unknown : Spent::Work, m_participants.leader});
        for (const Charge& charge : charges)
            add(charge, moment.length(), charges.size());
        return moment.end;
    }

    /// Queueing behind one another costs time only as far as other CPUs could have helped: idle ones first, then
    /// those that something else held. More workers than CPUs is just work.
    Time chargeOtherCpus(std::vector<Charge>& charges, std::vector<Charge>& queued, const std::vector<CpuId>& claimed,
                         TimeRange moment) const
    {
        std::vector<ThreadId> holders;
        for (std::size_t i = 0; i < m_trace.cpus.size() && !queued.empty(); ++i) {
            const Cpu& cpu = m_trace.cpus[i];
            if (cpu.host != m_process.jvm().host || std::ranges::find(claimed, CpuId(i)) != claimed.end())
                continue;
            const std::size_t next = cpu.turns.firstFrom(moment.begin + 1ns);
            const ThreadId holder = next > 0 ? cpu.turns[next - 1].thread : ThreadId::Unknown;
            if (next < cpu.turns.size())
                moment.end = std::min(moment.end, cpu.turns[next].time);
            if (holder == ThreadId::Idle) {
                charges.push_back(queued.back());
                charges.back().spent = takesPart(queued.back().other) ? Spent::Stacked : Spent::Contention;
                queued.pop_back();
            } else if (isThread(holder) && !takesPart(holder)) {
                holders.push_back(holder);
            }
        }
        for (std::size_t i = 0; i < std::min(holders.size(), queued.size()); ++i)
            charges.push_back({Spent::Contention, queued[i].thread, holders[i]});
        return moment.end;
    }

    const JvmProcess& m_process;
    const Trace& m_trace;
    const JvmStop& m_stop;
    const StopParticipants& m_participants;
    ChargeShares m_account;
    /// Of addMoment(), which reuses their room.
    struct {
        std::vector<Charge> charges;
        std::vector<Charge> queuedBehind;
        std::vector<CpuId> claimed;
    } m_moment;
};

} // namespace

ChargeShares accountFor(const JvmProcess& process, const JvmStop& stop, const StopParticipants& participants)
{
    return StopAccountant(process, stop, participants).account();
}

} // namespace stallview::analysis
