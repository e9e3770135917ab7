#include "core/ctf/stop_finder.h"

#include <cstring>

namespace stallview::ctf {
namespace {

/// Two commands take longer than this.
constexpr Duration shortestStop = 1ms;
/// Without a statedump to go by: a busy machine is hardly silent for this long after a flush.
constexpr Duration longestLull = 100ms;
/// `lttng start` lets events in, writes the metadata, and only then begins its statedump.
constexpr Duration latestStatedump = 250ms;
constexpr std::size_t mostEventsAhead = 200'000;

} // namespace

StopFinder::StopFinder(const Recording& recording, EventMerger& merger, kernel::TraceBuilder& builder)
    : m_recording(recording), m_merger(merger), m_builder(builder)
{
}

void StopFinder::addSource(const std::vector<kernel::EventType>& types)
{
    const Source& source = m_recording.sources[m_watches.size()];
    Watch& watch = m_watches.emplace_back();
    for (const kernel::EventType& type : types) {
        watch.kinds.push_back(type.kind);
        watch.hasValues.push_back(!type.trackedFields.empty());
        watch.isStatedump.push_back(type.name.starts_with("lttng_statedump_"));
    }
    // perf's packets span just their events.
    if (source.metadata.isPerf() || std::ranges::count(watch.kinds, kernel::EventKind::Switch) == 0)
        return;
    std::ranges::copy_if(silencesOf(source), std::back_inserter(watch.silences), [&](TimeRange silence) {
        const TimeRange kept = source.excerpt.range;
        return silence.length() >= shortestStop && kept.begin < silence.begin && silence.end < kept.end;
    });
    if (!watch.silences.empty())
        watch.nextSilenceEnd = watch.silences.front().end;
}

StopFinder::KeptEvent StopFinder::keep(const MergedEvent& item) const
{
    const char* const data = item.texts + item.event.text;
    const bool hasValues = m_watches[item.source].hasValues[item.event.type];
    const char* const first = hasValues ? data + kernel::EventValues(data).byteCount() : data;
    KeptEvent kept{item.event, std::string(data, first) + first, item.source};
    if (m_watches[item.source].kinds[item.event.type] == kernel::EventKind::Switch)
        kept.texts.append(1, '\0').append(first + std::strlen(first) + 1);
    kept.event.text = 0;
    return kept;
}

const MergedEvent* StopFinder::current()
{
    m_returned = {m_current.event, m_current.texts.c_str(), m_current.source};
    return &m_returned;
}

const MergedEvent* StopFinder::takeAhead()
{
    m_current = std::move(m_ahead.front());
    m_ahead.pop_front();
    return current();
}

/// Takes the first event after one or more silences, and returns a copy that outlasts reading ahead.
const MergedEvent* StopFinder::judgeSilences(const MergedEvent& first)
{
    m_current = keep(first);
    Watch& watch = m_watches[m_current.source];
    // A converter's packets may span just their events. The tracer closes its own later.
    const bool wasClosedLater = watch.lastEventAt && *watch.lastEventAt < watch.silences.front().begin;
    Duration longest{};
    for (; !watch.silences.empty() && watch.silences.front().end <= m_current.event.time; watch.silences.pop_front())
        longest = std::max(longest, watch.silences.front().length());
    watch.nextSilenceEnd = watch.silences.empty() ? Time::max() : watch.silences.front().end;

    const Source& source = m_recording.sources[m_current.source];
    const kernel::StateProvider& provider = m_builder.provider(source.host);
    const bool hasStatedumps = std::ranges::find(watch.isStatedump, true) != watch.isStatedump.end();
    // The thread that stops tracing is running when it does.
    if (wasClosedLater && (hasStatedumps ? isStatedumpNext() : longest >= longestLull && !provider.isEveryCpuIdle()))
        m_builder.noteStop(source.host,
                           {std::max(*watch.lastEventAt, source.excerpt.range.begin), m_current.event.time});
    return current();
}

bool StopFinder::isStatedumpNext()
{
    const Watch& watch = m_watches[m_current.source];
    // After a further silence, it would be that one's.
    const Time until = std::min(m_current.event.time + latestStatedump, watch.nextSilenceEnd);
    const KeptEvent* kept = &m_current;
    for (std::size_t i = 0; kept->event.time < until && i < mostEventsAhead; kept = &m_ahead[i++]) {
        if (kept->source == m_current.source && watch.isStatedump[kept->event.type])
            return true;
        if (i == m_ahead.size()) {
            const MergedEvent* const item = m_merger.next();
            if (!item)
                break;
            m_ahead.push_back(keep(*item));
        }
    }
    return false;
}

} // namespace stallview::ctf
