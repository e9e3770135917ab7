#include "core/jvm/jfr_events.h"
#include "core/jvm/limits.h"
#include "core/jvm/log_text.h"
#include "core/model/text.h"

namespace stallview {
namespace {

constexpr std::int64_t nanosecondTicks = 1'000'000'000;

/// The offset of the next chunk header, or the size.
std::size_t nextJfrHeader(FileBytes bytes, std::size_t from)
{
    const std::string_view text = textOf(bytes);
    const std::string_view magic("FLR\0\0\2", 6);
    for (from = text.find(magic, from); from != std::string_view::npos; from = text.find(magic, from + 1)) {
        // A chunk also quotes its own header, as a constant. A real one leads to the next chunk or the end.
        const std::optional<JfrHeader> header = JfrHeader::parse(bytes.subspan(from));
        if (header && header->isFinished && header->chunkSize <= bytes.size() - from &&
            (header->chunkSize == bytes.size() - from || text.substr(from + header->chunkSize).starts_with(magic)))
            return from;
    }
    return bytes.size();
}

/// As stated if that is borne out by what follows, and else no further than the next chunk.
std::size_t jfrChunkSize(FileBytes rest, const JfrHeader& header)
{
    const bool fits = header.chunkSize >= JfrHeader::size && header.chunkSize <= rest.size();
    if (fits && (header.chunkSize == rest.size() || JfrHeader::parse(rest.subspan(header.chunkSize))))
        return header.chunkSize;
    return std::min<std::size_t>(fits ? header.chunkSize : rest.size(), nextJfrHeader(rest, JfrHeader::size));
}

} // namespace

JfrEvents::JfrEvents(const JfrHeader& first, const JvmReadOptions& options)
    : m_options(options), m_ticksPerSecond(first.ticksPerSecond), m_origin(originOf(first))
{
    m_recording.origin = m_origin;
    m_recording.window = {first.start, first.start};
    m_recording.mayDrift = first.ticksPerSecond != nanosecondTicks;
}

std::optional<Duration> JfrEvents::lengthOf(std::optional<std::int64_t> ticks, Duration limit) const
{
    if (!ticks || *ticks < 0)
        return std::nullopt;
    const long double length =
        static_cast<long double>(*ticks) * nanosecondTicks / static_cast<long double>(m_ticksPerSecond);
    if (length > static_cast<long double>(limit.count()))
        return std::nullopt;
    return Duration(m_ticksPerSecond == nanosecondTicks ? *ticks : static_cast<std::int64_t>(length));
}

Time JfrEvents::originOf(const JfrHeader& header) const
{
    return header.start - lengthOf(header.startTicks, jvm_limits::latestTime).value_or(0ns);
}

bool JfrEvents::continuesWith(const JfrHeader& header) const
{
    const Duration step = originOf(header) - m_origin;
    return header.ticksPerSecond == m_ticksPerSecond && std::chrono::abs(step) < 1s &&
           std::chrono::abs(header.start - step - m_recording.window.end) < 1s &&
           header.start - step > m_recording.window.end - 100ms - std::chrono::abs(step);
}

std::size_t JfrEvents::read(JfrChunk& chunk, const JfrHeader& header)
{
    const Time begin = header.start - (originOf(header) - m_origin);
    m_recording.window = hullOf(m_recording.window, {begin, begin + header.duration});
    // An unfinished chunk's events may be later than its header knows.
    const TimeRange plausible =
        widened({begin, begin + header.duration}, header.duration > 0ns ? 1h : jvm_limits::longestEvent);
    const bool wantsSightings = !m_options.sightingsDuring.empty() && plausible.overlaps(m_options.sightingsDuring);

    std::unordered_map<const JfrType*, Handler> handlers;
    std::vector<const JfrType*> wanted;
    for (const auto& entry : *chunk.types()) {
        const std::optional<Handler> handler = handlerFor(entry.second.name);
        if (handler && (handler->read || wantsSightings)) {
            handlers[&entry.second] = *handler;
            wanted.push_back(&entry.second);
        }
    }

    m_chunk = &chunk;
    m_pooledTexts.clear();
    m_threads.clear();
    std::size_t impossible = 0;
    for (const JfrRecord& record : chunk.scan(wanted)) {
        if (m_options.stop.stop_requested())
            break;
        chunk.locate(record, m_event);
        const std::optional<Duration> uptime = lengthOf(m_event.integer("startTime"), jvm_limits::latestTime);
        const std::optional<Duration> length =
            lengthOf(m_event.integer("duration").value_or(0), jvm_limits::longestEvent);
        const Handler& handler = handlers[record.type];
        if (!uptime || !length || !plausible.contains(m_origin + *uptime + *length)) {
            impossible += handler.read ? 1 : 0;
            continue;
        }
        m_range = {m_origin + *uptime, m_origin + *uptime + *length};
        if (handler.read)
            (this->*handler.read)();
        if (handler.isSighting && m_options.sightingsDuring.contains(m_range.end))
            addSightings();
    }
    m_chunk = nullptr;
    return impossible;
}

void JfrEvents::addSightings()
{
    constexpr std::size_t mostSightings = 1'000'000;
    std::vector<Sighting>& sightings = m_recording.sightings;
    if (m_sightingsOffered++ % m_sightingStride != 0 || thread() == JvmThreadId::Unknown)
        return;
    sightings.push_back({m_range.end, thread()});
    if (!m_range.empty())
        sightings.push_back({m_range.begin, thread()});
    if (sightings.size() >= mostSightings) {
        // Two of every four, so that both begins and ends stay.
        std::size_t position = 0;
        std::erase_if(sightings, [&](const Sighting&) { return position++ % 4 >= 2; });
        m_sightingStride *= 2;
    }
}

void JfrEvents::addStops()
{
    Jvm& jvm = m_recording.jvm;
    sortByBegin(jvm.pauses);
    for (const auto& entry : m_safepoints) {
        const Safepoint& safepoint = entry.second;
        if (!safepoint.begin) {
            if (safepoint.operationRange)
                jvm.stops.push_back({*safepoint.operationRange, std::nullopt, safepoint.operation, false});
            continue;
        }
        TimeRange range = *safepoint.begin;
        const Time reached = std::clamp(safepoint.reached.value_or(range.end), range.begin, range.end);
        range.end =
            std::max({range.end, safepoint.end.value_or(range.end), safepoint.operationRange.value_or(range).end});
        if (!safepoint.end && !safepoint.operationRange) {
            // Thresholds hid the rest. A pause that follows at once is what the threads were stopped for.
            const auto next = std::partition_point(jvm.pauses.begin(), jvm.pauses.end(),
                                                   [&](const GcPause& pause) { return pause.range.begin < range.end; });
            if (next != jvm.pauses.end() && next->range.begin - range.end < 1ms)
                range.end = next->range.end;
        }
        jvm.stops.push_back({range, reached - range.begin, safepoint.operation});
    }
}

JvmRecording JfrEvents::finish(JvmReading& reading)
{
    if (m_lostBytes > 0) {
        reading.diagnostics.push_back(
            {Diagnostic::Kind::Lost,
             "the JVM dropped " + formatBytes(m_lostBytes) + " of events, so counts may be too low",
             "-XX:FlightRecorderOptions:memorysize=64m"});
    }
    addStops();
    Jvm& jvm = m_recording.jvm;
    for (auto& entry : m_collections)
        jvm.collections.push_back(std::move(entry.second));
    jvm.recorded.pauses |= !jvm.pauses.empty();
    jvm.recorded.compilations |= !jvm.compilations.empty();
    jvm.recorded.compilationFailures |= !jvm.compilationFailures.empty();
    jvm.recorded.deoptimizations |= !jvm.deoptimizations.empty();
    jvm.recorded.classUnloads |= !jvm.classUnloads.empty();
    return std::move(m_recording);
}

JvmReading readJfr(FileBytes bytes, const JvmReadOptions& options)
{
    JvmReading reading;
    std::unique_ptr<JfrEvents> run;
    std::shared_ptr<const JfrTypes> types;
    std::optional<std::size_t> firstDamage;
    std::size_t impossible = 0;
    for (std::size_t offset = 0; offset < bytes.size() && !options.stop.stop_requested();) {
        const FileBytes rest = bytes.subspan(offset);
        const std::optional<JfrHeader> header = JfrHeader::parse(rest);
        if (!header) {
            firstDamage = firstDamage.value_or(offset);
            offset = nextJfrHeader(bytes, offset + 1);
            continue;
        }
        const std::size_t size = jfrChunkSize(rest, *header);
        const bool isWhole = size == header->chunkSize;
        if (run && !run->continuesWith(*header)) {
            reading.recordings.push_back(run->finish(reading));
            run.reset();
            types.reset();
        }
        if (reading.recordings.size() >= jvm_limits::runsPerFile) {
            reading.warn(QString("only the first %1 runs are read").arg(formatCount(jvm_limits::runsPerFile)));
            break;
        }

        // Borrowed metadata costs its size again for each chunk, which a tiny chunk must not be able to ask for.
        JfrChunk chunk(rest.first(size), *header, types && size > types->size() ? types : nullptr);
        if (chunk.types()) {
            types = chunk.types();
            if (!run)
                run = std::make_unique<JfrEvents>(*header, options);
            impossible += run->read(chunk, *header);
        }
        offset += size;
        if (!isWhole && offset == bytes.size()) {
            reading.warn(chunk.types()
                             ? "the flight recording is cut short, so its last events and names are missing"
                             : "the flight recording is cut off before the metadata that its last chunk needs");
        } else if (!isWhole || !chunk.types() || chunk.isDamaged()) {
            firstDamage = firstDamage.value_or(offset - size);
        } else if (!header->isFinished) {
            // What follows the stated size was never flushed, and lacks its constants.
            reading.warn("the JVM did not finish this flight recording, so about its last second is missing");
            offset = JfrHeader::parse(bytes.subspan(offset)) ? offset : nextJfrHeader(bytes, offset);
        }
    }
    if (run)
        reading.recordings.push_back(run->finish(reading));
    if (firstDamage) {
        reading.warn(
            QString(
                "the flight recording is damaged, first in the chunk at byte %1; what could not be read is left out")
                .arg(formatCount(static_cast<std::int64_t>(*firstDamage))));
    } else if (impossible > 0) {
        reading.warn(QString("%1 events with impossible times are left out")
                         .arg(formatCount(static_cast<std::int64_t>(impossible))));
    }
    return reading;
}

} // namespace stallview
