#include "core/record/flight_recorder.h"

#include "core/model/text.h"
#include "core/record/attach.h"
#include "core/record/kernel_symbols.h"
#include "core/record/live_recording.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QDir>
#include <QSet>
#include <QStorageInfo>

#include <cstdio>
#include <thread>
#include <tuple>

#include <sys/prctl.h>
#include <sys/wait.h>

namespace stallview::record {
namespace {

/// JFR flushes once a second, so a stall is known within about this time.
constexpr Duration noticeDelay = 2s;

class FlightRecorder {
public:
    FlightRecorder(const RecordRequest& request, const Tell& tell, const DescribeSaved& describe)
        : m_live(request, tell), m_request(request), m_tell(tell), m_describe(describe),
          m_keep(request.tracing.keep.value_or(0ns)), m_workFolder(request.folder + "/.buffers")
    {
    }

    Result<int> run()
    {
        if (std::optional<Error> error = m_live.prepare())
            return *error;
        std::optional<Guard> guard(std::in_place, [this] {
            // The tracer may be in the middle of writing there.
            std::this_thread::sleep_for(500ms);
            QDir(m_workFolder).removeRecursively();
        });
        std::optional<Error> failure = start();
        const bool hasStarted = !failure;
        if (hasStarted)
            failure = watch();
        if (std::optional<Error> error = m_live.stop(); error && failure)
            m_tell(error->message);
        else if (error)
            failure = std::move(error);
        awaitDescription();
        QDir(m_workFolder).removeRecursively();
        guard.reset();
        if (m_folders == 0)
            m_live.undo();
        if (failure && hasStarted && !m_request.command.isEmpty() && !m_live.command.hasEnded())
            m_tell(std::exchange(failure->message, "the flight recorder ended early"));
        m_live.command.awaitEnd(m_live.stopSignals, m_tell);
        if (failure)
            return *failure;
        return m_folders;
    }

private:
    /// Buffers that are saved, and still lie in the work folder.
    struct Taken {
        SavedSeconds saved;
        TimeRange range;
    };

    std::optional<Error> start()
    {
        if (!QDir().mkdir(m_workFolder))
            return Error{"cannot write to " + m_request.folder};
        if (std::optional<Error> error = checkRoom())
            return error;
        if (std::optional<Error> error = m_live.start(m_workFolder))
            return error;
        m_started = m_quietFrom = timeOfDay();
        if (m_live.tracing->tracesKernel())
            m_trialAt = m_started + m_keep;
        m_tell(QStringLiteral("keeping the last %1, for up to %2. To save them now: kill -USR1 %3")
                   .arg(formatDuration(m_keep), counted(m_request.mostFolders, "folder"), QString::number(getpid())));
        return {};
    }

    std::optional<Error> checkRoom() const
    {
        constexpr std::int64_t jvmAndSymbolsMiB = 64;
        const TraceOptions& options = m_request.tracing;
        const std::int64_t kernelMiB = std::int64_t{options.bufferMiB()} * options.cpus * (options.stacks ? 2 : 1);
        const std::int64_t needed = ((m_live.tracing->tracesKernel() ? kernelMiB : 0) + jvmAndSymbolsMiB) << 20;
        const std::int64_t room = QStorageInfo(m_request.folder).bytesAvailable();
        if (room < 0 || room >= needed)
            return {};
        return Error{"the disk of " + m_request.folder + " has " + formatBytes(room) + " left, and saving can take " +
                     formatBytes(needed)};
    }

    /// Waits for a moment, and notes what a signal asks for.
    void awaitSignal()
    {
        const std::optional<StopSignals::Arrival> signal = m_live.stopSignals.wait();
        if (signal && signal->asksToSave())
            m_isAskedToSave = true;
        else if (signal && m_stopRequests++ == 0)
            m_live.command.passOn(*signal);
    }

    std::optional<Error> watch()
    {
        for (bool isOver = false; !isOver && m_stopRequests == 0 && m_folders < m_request.mostFolders;) {
            awaitSignal();
            const bool isAskedToSave = std::exchange(m_isAskedToSave, false);
            if (m_stopRequests > 0)
                break;
            // Before the last look: a JVM's worst stop may be the one that it did not survive.
            isOver = m_live.isOver();
            reapDescriber();
            const std::optional<CaughtStall> stall = nextStall();
            std::optional<Error> error = stall || isAskedToSave ? save(stall) : isOver ? std::nullopt : keepUp();
            if (error)
                return error;
        }
        return {};
    }

    std::optional<Error> keepUp()
    {
        std::erase_if(m_live.jvms, [](const std::unique_ptr<AttachedJvm>& jvm) { return jvm->hasEnded(); });
        for (const std::unique_ptr<AttachedJvm>& jvm : m_live.jvms) {
            if (std::optional<Error> error = jvm->trouble())
                return error;
            // A stall that is noticed now may have begun long ago.
            jvm->forgetBefore(timeOfDay() - 2 * m_keep - noticeDelay);
            for (const QString& event : jvm->undeclaredEvents()) {
                if (!m_undeclared.contains(event))
                    m_tell("warning: " + jvm->process().label() + " knows no event named " + event + " so far");
                m_undeclared << event;
            }
        }
        if (m_request.recordsJvmsOfCommand() && m_nextSearch.hasExpired())
            attachToNewJvms();
        if (std::optional<Error> error = tryBuffers())
            return error;
        return m_live.tracing->keepUp();
    }

    /// Attaching, unlike options in the environment, leaves nothing that records once this process is gone.
    void attachToNewJvms()
    {
        std::vector<Process> found = Process::familyOf(m_live.command.pid());
        std::erase_if(found,
                      [&](const Process& each) { return std::ranges::count(m_tried, each) || !isHotspot(each); });
        std::erase_if(m_tried, [](const Process& each) { return !each.isAlive(); });
        // One that is seen for the first time may still be starting, or be gone in a moment.
        for (const Process& process : found) {
            if (std::ranges::count(m_sighted, process) == 0)
                continue;
            m_tried.push_back(process);
            Result<std::unique_ptr<AttachedJvm>> jvm = AttachedJvm::attach(process, m_request.triggers, m_tell);
            if (jvm) {
                m_live.jvms.push_back(std::move(*jvm));
                m_tell("recording the JVM of " + process.label());
            } else if (process.isAlive()) {
                m_tell("warning: " + jvm.error().message);
            }
        }
        m_sighted = std::move(found);
        m_nextSearch.setRemainingTime(
            m_sighted.empty() ? std::clamp<Duration>((timeOfDay() - m_started) / 10, 200ms, 10s) : Duration(500ms));
    }

    /// The longest of the new ones, unless saving may have caused it.
    std::optional<CaughtStall> nextStall()
    {
        std::optional<CaughtStall> worst;
        std::optional<CaughtStall> worstPassedOver;
        for (const std::unique_ptr<AttachedJvm>& jvm : m_live.jvms) {
            for (const CaughtStall& stall : jvm->follow()) {
                std::optional<CaughtStall>& longest = stall.range.begin >= m_quietFrom ? worst : worstPassedOver;
                const bool wasWatchedFor = stall.range.end >= std::max(m_started, jvm->attachedAt());
                if (wasWatchedFor && (!longest || stall.range.length() > longest->range.length()))
                    longest = stall;
            }
        }
        // One that was already under way when watching began counts.
        if (m_folders == 0)
            return worst ? worst : worstPassedOver;
        if (worstPassedOver && !std::exchange(m_hasToldOfPassing, true))
            m_tell("no folder for " + worstPassedOver->description() + ", which began before saving was over");
        return worst;
    }

    /// Once, when the buffers should be full, so that the user learns in good time if they are too small.
    std::optional<Error> tryBuffers()
    {
        const Time now = timeOfDay();
        if (m_trialAt && now >= *m_trialAt) {
            m_trialAt.reset();
            Result<Taken> taken = takeBuffers("trial", now);
            if (!taken)
                return taken.error();
            m_trial = *taken;
            m_trial->saved.isTrial = true;
        } else if (m_trial && now >= m_trial->range.end + noticeDelay) {
            describe(m_trial->saved);
            m_trial.reset();
        }
        return {};
    }

    Result<Taken> takeBuffers(const QString& name, Time begin)
    {
        if (std::optional<Error> error = checkRoom())
            return *error;
        const QString folder = m_workFolder + '/' + name;
        if (!QDir().mkdir(folder))
            return Error{"cannot write to " + m_workFolder};
        const Result<BufferReach> reach = m_live.tracing->save(folder, begin - m_keep);
        if (!reach)
            return reach.error();
        return Taken{{.folder = folder, .reach = *reach}, {begin - m_keep, timeOfDay()}};
    }

    std::optional<Error> save(const std::optional<CaughtStall>& stall)
    {
        // Saving empties perf's buffers, so a stall from just before the trial is only in that.
        const bool isInTrial = m_trial && stall && stall->range.end < m_trial->range.end;
        Result<Taken> taken = isInTrial ? *m_trial : takeBuffers("next", stall ? stall->range.begin : timeOfDay());
        if (!taken)
            return taken.error();
        if (m_trial && !isInTrial)
            QDir(m_trial->saved.folder).removeRecursively();
        m_trial.reset();
        m_trialAt.reset();

        const QString& unfinished = taken->saved.folder;
        for (const std::unique_ptr<AttachedJvm>& jvm : m_live.jvms) {
            if (std::optional<Error> error = jvm->saveInto(unfinished, taken->range))
                return error;
        }
        if (std::optional<Error> error = m_live.tracing->tracesKernel() ? copyKernelSymbols(unfinished) : std::nullopt)
            return error;
        const QString folder = QStringLiteral("%1/%2-%3")
                                   .arg(m_request.folder, QString::number(m_folders + 1),
                                        QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"));
        if (!QDir().rename(unfinished, folder))
            return Error{"cannot make " + folder};
        ++m_folders;
        m_hasToldOfPassing = false;
        describe({folder, stall, taken->saved.reach});
        return {};
    }

    void describe(const SavedSeconds& saved)
    {
        awaitDescription();
        std::fflush(nullptr);
        m_describer = fork();
        if (m_describer == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            std::ignore = nice(10);
            m_describe(saved);
            if (saved.isTrial)
                QDir(saved.folder).removeRecursively();
            std::fflush(nullptr);
            _exit(0);
        }
        if (!saved.isTrial)
            m_quietFrom = m_describer > 0 ? Time::max() : timeOfDay();
        if (m_describer < 0)
            m_tell("cannot start a process to read " + saved.folder + ": " + qt_error_string(errno));
    }

    void reapDescriber()
    {
        if (m_describer > 0 && waitpid(m_describer, nullptr, WNOHANG) != 0) {
            m_describer = 0;
            m_quietFrom = std::min(m_quietFrom, timeOfDay());
        }
    }

    /// A second signal to stop cuts it short.
    void awaitDescription()
    {
        for (reapDescriber(); m_describer > 0; reapDescriber()) {
            if (m_stopRequests > 1)
                kill(m_describer, SIGKILL);
            awaitSignal();
        }
    }

    LiveRecording m_live;
    const RecordRequest& m_request;
    const Tell& m_tell;
    const DescribeSaved& m_describe;
    Duration m_keep;
    /// Hidden, so that the folders beside it are all whole.
    QString m_workFolder;
    int m_folders = 0;
    int m_stopRequests = 0;
    bool m_isAskedToSave = false;

    Time m_started;
    /// When the last saving and reading were over.
    Time m_quietFrom;
    bool m_hasToldOfPassing = false;
    /// The process that is reading the last folder for its sentence, if one is.
    pid_t m_describer = 0;
    std::optional<Time> m_trialAt;
    std::optional<Taken> m_trial;

    QDeadlineTimer m_nextSearch;
    /// The command's JVMs: those that the last search found, and those that attaching was tried on.
    std::vector<Process> m_sighted;
    std::vector<Process> m_tried;
    QSet<QString> m_undeclared;
};

} // namespace

Result<int> runFlightRecorder(const RecordRequest& request, const Tell& tell, const DescribeSaved& describe)
{
    return FlightRecorder(request, tell, describe).run();
}

} // namespace stallview::record
