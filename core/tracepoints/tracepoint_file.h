#pragma once

#include "core/kernel/event_views.h"
#include "core/kernel/syscall_table.h"
#include "core/model/diagnostic.h"
#include "core/model/result.h"
#include "core/model/tracer.h"
#include "core/tracepoints/open_files.h"
#include "core/tracepoints/record.h"

#include <QVersionNumber>

#include <functional>
#include <map>
#include <stop_token>

// What a reader of perf.data, trace.dat or ftrace text provides. tracepoint_source.h makes a trace format of it.

namespace stallview::tracepoints {

/// A CPU's events in the range are not all there.
struct Loss {
    enum class Cause : std::uint8_t {
        /// The buffer was full. The range is from the CPU's last event before the loss to its first after it.
        Dropped,
        /// A ring buffer wrapped, so the CPU begins late.
        Overwritten,
        /// The file is damaged or cut.
        Unreadable,
        /// The tracer was told to leave the CPU out.
        NotRecorded,
    };

    Cause cause = Cause::Dropped;
    /// Event::absent for all.
    int cpu = kernel::Event::absent;
    /// It may reach past either end of the trace.
    TimeRange range;
    /// Zero where the file does not say.
    std::uint64_t events = 0;
};

/// What must be known before the first event. The state rules depend on which events were recorded, and a loss is
/// written down only after it, so this takes a quick pass over the whole file.
struct Survey {
    Tracer tracer = Tracer::Tracefs;
    TraceClock clock = TraceClock::SinceBoot;
    /// Each may be unknown.
    QString hostName;
    QVersionNumber kernel;
    kernel::Architecture architecture = kernel::Architecture::Unknown;
    /// One more than the highest CPU number. Zero if the events name no CPU.
    int cpus = 0;
    /// Those that were recorded or, if the file does not say, those that occur. Records of any other are left out.
    std::vector<const Format*> formats;
    /// The times of the first and the last event. Sideband records do not count.
    TimeRange span;
    /// As in kernel::HostSetup. It may be empty.
    std::vector<Time> lastEvents;
    /// Whether only the events that happen in some threads were recorded.
    bool followsSomeThreads = false;
    /// Whether the file tells the process of every thread.
    bool listsThreads = false;
    /// In any order.
    std::vector<Loss> losses;
    /// Whether the file would tell of any loss.
    bool countsLostEvents = true;
    /// What was skipped, and why. Each names the file.
    std::vector<Diagnostic> diagnostics;
    /// Listed within the span, and with their time on the same clock.
    OpenFiles openFiles;
    /// Facts for trackers, which they get from EventOrigin::fact().
    std::map<std::string, QString> environment;
    /// Whatever lets read() begin in the middle. It is cached with the trace.
    std::vector<std::uint64_t> index;
};

class RecordSink {
public:
    virtual ~RecordSink() = default;

    /// Returns false to end the reading, as it does soon after a stop is requested.
    virtual bool take(const Record& record) = 0;
    /// Holds from now on. That of a new thread may come just before its sched_process_fork.
    virtual void identify(const kernel::ThreadIdentity& /*thread*/) {}
    /// For damage that the survey could not see.
    virtual void warn(const Diagnostic& /*diagnostic*/) {}
};

/// An open file. Each load and each query has its own, so it need not be thread-safe.
class TracepointFile {
public:
    virtual ~TracepointFile() = default;

    /// Called only for a load, and once. The progress goes from 0 to 1.
    virtual Result<Survey> survey(const std::function<void(double)>& progress, const std::stop_token& stop) = 0;

    /// Gives the records in time order, and in the same order each time. All from the time on must come, and earlier
    /// ones may. A load passes Time::min(). The index is that of a survey, perhaps by an earlier run of the program.
    [[nodiscard]] virtual std::optional<Error> read(Time from, std::span<const std::uint64_t> index, RecordSink& sink,
                                                    const std::stop_token& stop) = 0;

    /// Whether the same file would give the same records again, so that what was read may be cached.
    virtual bool isRepeatable() const { return true; }
    /// If so, it is kept open for the next query, and so is read many times, by one thread after another.
    virtual bool isSlowToOpen() const { return false; }
};

} // namespace stallview::tracepoints
