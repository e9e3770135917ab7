#include "core/ctf/loss_report.h"

#include "core/ctf/excerpt_plan.h"
#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/source/missing_events.h"

#include <numeric>
#include <span>

namespace stallview::ctf {
namespace {

using DiagnosticKind = Diagnostic::Kind;

QString inWords(const Failure& failure)
{
    switch (failure.cause) {
    case Failure::Cause::UndeclaredEvent:
        return "an event has an id that the metadata does not declare";
    case Failure::Cause::TimeGoesBack:
        return "time went back, as when a clock wraps or is reset";
    case Failure::Cause::TimeRunsAhead:
        return "an event's time lies past the end of its packet";
    case Failure::Cause::DecoderDied:
        return "the decoder died or hung on it";
    case Failure::Cause::System:
        return "the file could not be read (" + qt_error_string(failure.error) + ')';
    case Failure::Cause::BadEvent:
        break;
    }
    return "an event is damaged, or the metadata is not this stream's";
}

/// The gaps of one cause in one stream, within the trace.
struct GapSummary {
    TimeRange first;
    Duration total{};
    std::vector<TimeRange> later;
};

class LossReport {
public:
    LossReport(Trace& trace, const Recording& recording, const StreamMerge& merge, const std::vector<Gap>& gaps)
        : m_trace(trace), m_recording(recording), m_merge(merge)
    {
        for (const Gap& gap : gaps) {
            const TimeRange inside = gap.range.clippedTo(trace.extent);
            if (inside.empty())
                continue;
            const auto [summary, isFirst] = m_gaps.try_emplace({gap.stream, gap.cause}, GapSummary{inside});
            summary->second.total += inside.length();
            if (!isFirst)
                appendJoined(summary->second.later, inside);
        }
    }

    void addStream(std::size_t number)
    {
        const StreamRange& range = m_merge.streams()[number];
        const auto found = m_merge.losses().find(number);
        const std::span<const std::uint64_t> places =
            found == m_merge.losses().end() ? std::span<const std::uint64_t>() : found->second;
        const std::uint64_t events = std::accumulate(places.begin(), places.end(), std::uint64_t{0});
        std::uint64_t packets = 0;
        Time reached = Time::min();
        for (const StreamPacket& packet : range.stream->packets) {
            const TimeRange before{std::exchange(reached, packet.time.end), packet.time.begin};
            if (!packet.followsDamage && before.overlaps(m_recording.sources[range.source].excerpt.range))
                packets += packet.lostPacketsBefore;
        }
        m_trace.lostEvents += events;
        const bool isUserSpace = m_recording.sources[range.source].metadata.isUserSpace();
        const QString largerBuffers =
            howToRecord(m_trace.tracer, {isUserSpace ? Recordable::LargerUserBuffers : Recordable::LargerBuffers});
        if (events > 0)
            add(number, Gap::Cause::LostEvents, DiagnosticKind::Lost,
                "the tracer discarded " + counted(events, "event") + " in " + counted(places.size(), "place"),
                largerBuffers);
        if (packets > 0)
            add(number, Gap::Cause::LostPackets, DiagnosticKind::Lost,
                counted(packets, "packet") + " overwritten, or in files that are not here", largerBuffers);

        const auto failed = m_merge.failedPackets().find(number);
        if (failed != m_merge.failedPackets().end()) {
            const StreamPacket& first = range.stream->packets[failed->second.front().number];
            add(number, Gap::Cause::Damage, DiagnosticKind::Skipped,
                counted(failed->second.size(), "packet") + " could not be decoded to the end, the first at byte " +
                    formatCount(first.offset) + " of " + range.stream->files[first.file].path + ": " +
                    inWords(failed->second.front().failure));
        } else if (m_gaps.contains({number, Gap::Cause::Damage})) {
            add(number, Gap::Cause::Damage, DiagnosticKind::Skipped, "its stream is damaged or cut");
        }

        // The streams of a snapshot begin and end apart, and so do those of different hosts.
        const bool isOneHost = m_recording.hosts.size() == 1;
        if (isOneHost && m_gaps.contains({number, Gap::Cause::NotYetRecorded}))
            add(number, Gap::Cause::NotYetRecorded, DiagnosticKind::Lost, "its stream begins late");
        if (isOneHost && m_gaps.contains({number, Gap::Cause::NoLongerRecorded}))
            add(number, Gap::Cause::NoLongerRecorded, DiagnosticKind::Lost, "its stream ends early");
    }

private:
    void add(std::size_t stream, Gap::Cause cause, DiagnosticKind kind, const QString& what, const QString& remedy = {})
    {
        const StreamRange& range = m_merge.streams()[stream];
        const Source& source = m_recording.sources[range.source];
        QString where =
            range.stream->cpu ? "CPU " + QString::number(*range.stream->cpu) : range.stream->files.front().path;
        if (source.metadata.isUserSpace())
            where += ", user space";
        if (m_recording.hosts.size() > 1)
            where.prepend(m_recording.hosts[indexOf(source.host)].name + ' ');
        Diagnostic diagnostic{kind, where + ": " + what, remedy};
        if (const auto found = m_gaps.find({stream, cause}); found != m_gaps.end()) {
            const GapSummary& gaps = found->second;
            diagnostic.message += "; " + formatDuration(gaps.total) + " are not covered, from " +
                                  formatSeconds(gaps.first.begin - m_trace.extent.begin) + " s on";
            diagnostic.range = gaps.first;
            diagnostic.recurrences = gaps.later;
        }
        diagnostic.message += '.';
        m_trace.diagnostics.push_back(diagnostic);
    }

    Trace& m_trace;
    const Recording& m_recording;
    const StreamMerge& m_merge;
    std::map<std::pair<std::size_t, Gap::Cause>, GapSummary> m_gaps;
};

void noteExcerpt(Trace& trace, const Recording& recording)
{
    const auto cut =
        std::ranges::find_if(recording.sources, [](const Source& each) { return !each.excerpt.isWhole(); });
    if (cut == recording.sources.end())
        return;
    const auto inWords = [&](Time time) { return formatOffset(time - trace.extent.begin, 6); };
    const TimeRange range = cut->excerpt.range;
    QString message = "Only the range from " + inWords(range.begin) + " to " +
                      inWords(range.end < allTime.end ? range.end : trace.extent.end) +
                      " is here. The time outside it counts as not recorded.";
    if (const std::optional<Time> end = earlyEndOfNames(recording))
        message += " Threads that began between " + inWords(*end) + " and the range may lack their process.";
    trace.diagnostics.push_back({DiagnosticKind::NotRecorded, message, {}, range});
}

void noteUncountedLosses(Trace& trace, const Recording& recording)
{
    const auto silent = std::ranges::find_if(recording.sources,
                                             [](const Source& source) { return !source.metadata.countsLostEvents(); });
    trace.countsLostEvents = silent == recording.sources.end();
    if (!trace.countsLostEvents)
        trace.diagnostics.push_back(
            {DiagnosticKind::NotRecorded,
             QStringLiteral("The number of lost events is not known: ") +
                 (silent->metadata.isPerf()
                      ? "perf's conversion drops it. perf report --stats counts the LOST records in perf.data."
                      : "the trace's packets do not count them.")});
}

} // namespace

QString whyNoEvents(const StreamMerge& merge)
{
    if (merge.failedPackets().empty())
        return "holds no events. Enable some with lttng enable-event --kernel before lttng start.";
    return "no packet can be decoded: " + inWords(merge.failedPackets().begin()->second.front().failure) + '.';
}

void reportLosses(Trace& trace, const Recording& recording, const StreamMerge& merge, const std::vector<Gap>& gaps)
{
    trace.diagnostics.insert(trace.diagnostics.begin(), recording.diagnostics.begin(), recording.diagnostics.end());
    LossReport report(trace, recording, merge, gaps);
    for (std::size_t stream = 0; stream < merge.streams().size(); ++stream)
        report.addStream(stream);
    if (merge.reorderedEvents() > 0)
        trace.diagnostics.push_back({DiagnosticKind::Inconsistent, "Time goes back by under a millisecond at " +
                                                                       counted(merge.reorderedEvents(), "event") +
                                                                       "; each is placed with the event before it."});
    if (merge.pool().deaths() > 0)
        trace.diagnostics.push_back({DiagnosticKind::Skipped, "A decoder process died or hung " +
                                                                  counted(merge.pool().deaths(), "time") +
                                                                  "; another took over its work."});
    noteExcerpt(trace, recording);
    noteUncountedLosses(trace, recording);
    for (std::size_t host = 0; host < recording.hosts.size(); ++host)
        source::adviseOnMissingEvents(trace, static_cast<HostId>(host));
}

} // namespace stallview::ctf
