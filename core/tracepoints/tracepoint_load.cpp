#include "core/tracepoints/tracepoint_load.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/source/load_pacer.h"
#include "core/source/missing_events.h"
#include "core/source/read_ahead.h"
#include "core/tracepoints/file_naming.h"
#include "core/tracepoints/normaliser.h"
#include "core/tracepoints/raw_syscalls.h"
#include "core/trackers/trackers.h"

#include <QFileInfo>

#include <numeric>

namespace stallview::tracepoints {
namespace {

/// Of the progress bar.
constexpr double surveyShare = 0.25;

/// One diagnostic for each CPU and cause. The losses are in time order.
void reportLosses(Trace& trace, const std::vector<Loss>& losses)
{
    struct Sum {
        TimeRange first;
        Duration uncovered{};
        /// Losses may overlap.
        Time countedUntil = Time::min();
        std::int64_t events = 0;
        std::int64_t places = 0;
        std::vector<TimeRange> later;
    };
    std::map<std::pair<int, Loss::Cause>, Sum> sums;
    QStringList leftOut;
    for (const Loss& loss : losses) {
        if (loss.cause == Loss::Cause::NotRecorded) {
            leftOut << QString::number(loss.cpu);
            continue;
        }
        const TimeRange inside = loss.range.clippedTo(trace.extent);
        Sum& sum = sums.try_emplace({loss.cpu, loss.cause}, Sum{inside}).first->second;
        // A damaged count must not overflow the sum.
        const auto events = std::int64_t(std::min<std::uint64_t>(loss.events, std::uint64_t{1} << 40U));
        sum.uncovered += inside.clippedTo({sum.countedUntil, Time::max()}).length();
        sum.countedUntil = std::max(sum.countedUntil, inside.end);
        sum.events += events;
        if (sum.places++ > 0)
            appendJoined(sum.later, inside);
        trace.lostEvents += events;
        trace.countsLostEvents &= events > 0 || loss.cause != Loss::Cause::Dropped;
    }
    if (!leftOut.isEmpty())
        trace.diagnostics.push_back(
            {Diagnostic::Kind::Lost, "CPU " + leftOut.join(", ") + ": not recorded. What ran there is unknown."});
    for (const auto& [key, sum] : sums) {
        const auto [cpu, cause] = key;
        const bool isDamage = cause == Loss::Cause::Unreadable;
        if (sum.uncovered == 0ns && sum.events == 0 && cause != Loss::Cause::Dropped)
            continue;
        const QString events = sum.events > 0 ? counted(sum.events, "event") : QStringLiteral("events");
        QString message =
            cpu == kernel::Event::absent ? QStringLiteral("All CPUs: ") : QStringLiteral("CPU %1: ").arg(cpu);
        message += isDamage ? QStringLiteral("the file is damaged or cut")
                   : cause == Loss::Cause::Dropped
                       ? "the tracer discarded " + events + " in " + counted(sum.places, "place")
                       : "it begins late, after " + events + " that the tracer overwrote";
        if (sum.uncovered > 0ns)
            message += "; " + formatDuration(sum.uncovered) + " are not covered, from " +
                       formatSeconds(sum.first.begin - trace.extent.begin) + " s on";
        trace.diagnostics.push_back({isDamage ? Diagnostic::Kind::Skipped : Diagnostic::Kind::Lost, message + '.',
                                     isDamage ? QString() : howToRecord(trace.tracer, {Recordable::LargerBuffers}),
                                     sum.first, sum.later});
    }
}

/// What reading a file has shown, beside its events.
struct Reading {
    std::optional<Error> error;
    std::vector<Diagnostic> diagnostics;
    std::int64_t lateEvents = 0;
    Duration furthestBack{};
    bool hasPids = false;
};

/// Takes the records on the thread that reads the file.
class BlockFiller : public RecordSink {
public:
    BlockFiller(Normaliser& normaliser, Time begin, source::ReadAhead<NormalBlock>::NextToFill nextToFill)
        : m_normaliser(normaliser), m_nextToFill(std::move(nextToFill)), m_now(begin)
    {
    }

    Reading read(TracepointFile& file, const Survey& survey, const std::stop_token& stop)
    {
        if (beginBlock())
            m_reading.error = file.read(Time::min(), survey.index, *this, stop);
        return std::move(m_reading);
    }

    bool take(const Record& record) override
    {
        if (!m_block)
            return false;
        if (!record.format->isSideband) {
            if (record.time < m_now) [[unlikely]] {
                ++m_reading.lateEvents;
                m_reading.furthestBack = std::max(m_reading.furthestBack, m_now - record.time);
            }
            m_now = std::max(m_now, record.time);
        }
        m_reading.hasPids |= record.pid > 0;
        m_normaliser.add(record, m_now, *m_block);
        return !m_block->isFull() || beginBlock();
    }

    void identify(const kernel::ThreadIdentity& thread) override
    {
        if (m_block && (!m_block->isFull() || beginBlock()))
            Normaliser::add(thread, m_now, *m_block);
    }

    void warn(const Diagnostic& diagnostic) override { m_reading.diagnostics.push_back(diagnostic); }

private:
    bool beginBlock()
    {
        m_block = m_nextToFill();
        if (m_block)
            m_block->clear();
        return m_block != nullptr;
    }

    Normaliser& m_normaliser;
    source::ReadAhead<NormalBlock>::NextToFill m_nextToFill;
    /// Null once no more is wanted.
    NormalBlock* m_block = nullptr;
    Time m_now;
    Reading m_reading;
};

class TracepointLoad {
public:
    TracepointLoad(const QString& path, Survey survey, std::shared_ptr<ChunkStore> store,
                   const source::SourceOptions& options, const source::SourceObserver& observer,
                   const std::stop_token& stop)
        : m_path(path), m_survey(std::move(survey)), m_observer(observer), m_stop(stop),
          m_builder(std::move(store), m_survey.tracer), m_trackers{m_builder.live(), options.tracking},
          m_normaliser(m_builder, {addHost(), {QFileInfo(path).path()}, m_survey.environment}, m_survey),
          m_now(m_survey.span.begin)
    {
        std::ranges::stable_sort(m_survey.losses, {}, [](const Loss& loss) { return loss.range.begin; });
        m_builder.start(m_now);
    }

    Result<Trace> read(TracepointFile& file)
    {
        m_namings = fileNamingsOf(file, m_survey, m_stop);
        source::ReadAhead<NormalBlock> blocks([&](const auto& nextToFill) {
            m_reading = BlockFiller(m_normaliser, m_survey.span.begin, nextToFill).read(file, m_survey, m_stop);
        });
        while (const NormalBlock* const block = blocks.next()) {
            follow(*block);
            tellObserver();
            if (m_stop.stop_requested() || m_builder.threads() > kernel::maxThreads)
                break;
        }
        blocks.close();
        std::ranges::copy(m_reading.diagnostics, std::back_inserter(m_survey.diagnostics));
        if (m_stop.stop_requested())
            return Error::cancelled();
        if (m_reading.error)
            return *m_reading.error;
        if (m_builder.threads() > kernel::maxThreads)
            return Error{m_path + ": has more than 4 million threads. Record a shorter trace."};
        if (m_builder.events() == 0)
            return Error{m_survey.diagnostics.empty() ? m_path + ": holds no events."
                                                      : m_survey.diagnostics.front().message + " No event is left."};
        Trace trace = m_builder.finish();
        describe(trace);
        trace.eventIndex = std::move(m_survey.index);
        trace.eventIndex.push_back(indexOf(m_survey.architecture));
        report(trace);
        return trace;
    }

private:
    void follow(const NormalBlock& block)
    {
        const char* const texts = block.texts.data();
        for (const NormalBlock::Item& item : block.items) {
            m_now = item.event.time;
            if (m_nextNoteAt < m_now) [[unlikely]]
                passNotes();
            m_normaliser.pass(item, texts);
        }
    }

    /// Tells the states of the losses and the files' names that begin before now.
    void passNotes()
    {
        for (; m_nextLoss < m_survey.losses.size() && m_survey.losses[m_nextLoss].range.begin < m_now; ++m_nextLoss) {
            const Loss& loss = m_survey.losses[m_nextLoss];
            if (const TimeRange range = loss.range.clippedTo({m_survey.span.begin, latestTime}); !range.empty())
                m_normaliser.noteGap(loss.cpu, range);
        }
        for (; !m_namings.empty() && m_namings.back().after < m_now; m_namings.pop_back()) {
            const auto& [pid, descriptor, path] = m_namings.back().file;
            m_builder.provider({}).nameFile(static_cast<Tid>(pid), descriptor, path);
        }
        m_nextNoteAt =
            std::min(m_nextLoss < m_survey.losses.size() ? m_survey.losses[m_nextLoss].range.begin : Time::max(),
                     m_namings.empty() ? Time::max() : m_namings.back().after);
    }

    HostId addHost()
    {
        kernel::HostSetup host{.name = m_survey.hostName.isEmpty() ? QFileInfo(m_path).fileName() : m_survey.hostName,
                               .kernel = m_survey.kernel,
                               .tracepoints = kernel::Tracepoints::Kernel,
                               .isFiltered = m_survey.followsSomeThreads,
                               .lastEvents = m_survey.lastEvents};
        host.cpus.resize(std::clamp(m_survey.cpus, 0, kernel::maxCpus));
        std::iota(host.cpus.begin(), host.cpus.end(), 0);
        return m_builder.addHost(host);
    }

    void describe(Trace& trace) const
    {
        trace.clock = m_survey.clock;
        // These files have no UUID. One that is cut, or has grown, still begins at the same time.
        trace.parts = {{.id = "tracepoints " + QString::number(toNs(m_survey.span.begin)),
                        .recorded = m_survey.span,
                        .placed = m_survey.span}};
    }

    void report(Trace& trace) const
    {
        trace.diagnostics.insert(trace.diagnostics.begin(), m_survey.diagnostics.begin(), m_survey.diagnostics.end());
        trace.countsLostEvents = m_survey.countsLostEvents;
        reportLosses(trace, m_survey.losses);
        if (m_reading.lateEvents > 0)
            trace.diagnostics.push_back(
                {Diagnostic::Kind::Inconsistent, "Time goes back by up to " + formatDuration(m_reading.furthestBack) +
                                                     " at " + counted(m_reading.lateEvents, "event") +
                                                     "; each is placed with the event before it."});
        if (trace.clock == TraceClock::Counter)
            trace.diagnostics.push_back({Diagnostic::Kind::Inconsistent,
                                         "The trace's clock is a counter of unknown rate. Each tick is shown as a "
                                         "nanosecond, so the order of events is true, and lengths of time are not.",
                                         howToRecord(trace.tracer, {Recordable::SteadyClock})});
        if (m_survey.architecture == kernel::Architecture::Unknown &&
            std::ranges::any_of(m_survey.formats, [](const Format* each) { return isRawSyscallEntry(*each); }))
            trace.diagnostics.push_back({Diagnostic::Kind::NotRecorded,
                                         "System calls are shown by number: nothing shows that the machine is x86-64 "
                                         "or arm64, whose names are known. The syscalls events have names anywhere."});
        // With tracefs's record-tgid, each event tells its process.
        source::adviseOnMissingEvents(trace, {}, m_survey.listsThreads || m_reading.hasPids);
    }

    void tellObserver()
    {
        const auto progress = [&] {
            const double read = toSeconds(m_now - m_survey.span.begin) / toSeconds(m_survey.span.length() + 1ns);
            return surveyShare + (1 - surveyShare) * std::min(read, 1.0);
        };
        m_pacer.tell(m_observer.progress, progress, m_observer.snapshot, [&] {
            Trace partial = m_builder.snapshot(m_survey.span.end);
            describe(partial);
            return partial;
        });
    }

    QString m_path;
    Survey m_survey;
    const source::SourceObserver& m_observer;
    const std::stop_token& m_stop;
    kernel::TraceBuilder m_builder;
    trackers::Trackers m_trackers;
    Normaliser m_normaliser;
    source::LoadPacer m_pacer{m_observer.snapshotInterval};
    Time m_now;
    std::size_t m_nextLoss = 0;
    std::vector<FileNaming> m_namings;
    Time m_nextNoteAt = Time::min();
    /// The reading thread's, until that has ended.
    Reading m_reading;
};

} // namespace

Result<Trace> loadTracepoints(TracepointFile& file, const QString& path, std::shared_ptr<ChunkStore> store,
                              const source::SourceOptions& options, const source::SourceObserver& observer,
                              const std::stop_token& stop)
{
    const auto progress = [&](double done) {
        if (observer.progress)
            observer.progress(surveyShare * done);
    };
    Result<Survey> survey = file.survey(progress, stop);
    if (stop.stop_requested())
        return Error::cancelled();
    if (!survey)
        return survey.error();
    return TracepointLoad(path, std::move(*survey), std::move(store), options, observer, stop).read(file);
}

} // namespace stallview::tracepoints
