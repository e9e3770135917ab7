#pragma once

#include "core/model/trace.h"

namespace stallview::analysis {

/// What a thread's time went on.
enum class Cause : std::uint8_t {
    OwnWork,
    CpuContention,
    Throttled,
    Interrupts,
    Lock,
    PriorityInversion,
    Peer,
    Disk,
    Memory,
    Network,
    Sleep,
    Gc,
    Unknown,
};

inline constexpr std::size_t causeCount = indexOf(Cause::Unknown) + 1;

/// As the command line spells it: "cpu-contention".
QString causeName(Cause cause);

/// Why the recording does not tell a cause.
enum class Unseen : std::uint8_t {
    Nothing,
    Scheduling, ///< no scheduler event tells of the thread
    Events,     ///< they were lost, or the time lies outside the trace
    Wakeups,
    Migrations,
    Waker,    ///< what ended a wait
    Device,   ///< what the interrupt or timer that ended a wait stood for
    End,      ///< the trace has no end of the wait
    IdleExit, ///< why an idle CPU took so long to start the thread
};

/// Who or what is to blame: a process, thread, function, disk, address or collection.
struct Culprit {
    /// Empty where the recording does not tell.
    QString name;
    /// One of its threads, if it has any.
    ThreadId thread = ThreadId::Unknown;
};

/// The object of a Network link whose other end is in the trace, so that the network itself took the time.
inline constexpr const char* packetsInFlight = "packets on their way";

/// One step from a victim towards the root: what held this thread.
struct ChainLink {
    ThreadId thread = ThreadId::Unknown;
    /// The longest stretch in which it was held, which the user can go to.
    TimeRange range;
    /// How much of the victim's time went through this link.
    Duration time{};
    Cause cause = Cause::Unknown;
    Culprit culprit;
    /// What it waited in and for: "fdatasync", and "vdg" or a lock's class. Either may be empty.
    QString call;
    QString object;
    StackId stack = StackId::None;
    /// Whether no event states it, as for throttling.
    bool isInferred = false;
    /// The part of `time` that the culprit answers for.
    double culpritShare = 1;
    /// The thread that it waited for while the culprit kept that off its CPU: a lock's holder, or a kernel helper.
    ThreadId via = ThreadId::Unknown;
    /// For Unknown.
    Unseen unseen = Unseen::Nothing;
    /// Where `object` is the name of a disk or a CPU: which.
    std::optional<DiskId> disk;
    CpuId cpu = CpuId::Unknown;
};

/// Why a range of one thread took as long as it did.
struct Explanation {
    ThreadId thread = ThreadId::Unknown;
    TimeRange range;
    /// What is explained: a span's or a stop's name, or else the thread's.
    QString subject;
    /// By Cause. They add up to the range's length.
    std::array<Duration, causeCount> timeByCause{};
    /// From the victim to the root. The first link is the largest cause.
    std::vector<ChainLink> chain;
    QString sentence;
    /// What to try, or what to record to know more. May be empty.
    QString advice;
    /// Whether the range held so much that the shares are those of evenly spaced moments.
    bool isEstimated = false;

    /// Makes `timeByCause` add up, at the cost of the largest.
    void absorbRounding();
    Cause cause() const { return chain.empty() ? Cause::Unknown : chain.front().cause; }
    Culprit culprit() const { return chain.empty() ? Culprit() : chain.front().culprit; }
};

/// Something that stands out in a recording, once or many times.
struct Finding {
    /// A thread, process, span or JVM, by name.
    QString victim;
    Explanation worst;
    /// Each time that it happened, in order.
    std::vector<TimeRange> cases;
    /// Beyond what is usual for the victim. Findings rank by it.
    Duration lost{};
    /// With how often and how long.
    QString sentence;
    QString advice;
    /// For something that builds up, and that no one case shows: when it did.
    std::optional<TimeRange> trend;
};

struct Findings {
    /// The worst first.
    std::vector<Finding> list;
    /// What could not be looked for, and what to record for it, a sentence each.
    QStringList blindSpots;
};

} // namespace stallview::analysis
