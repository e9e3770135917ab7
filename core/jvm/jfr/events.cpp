#include "core/jvm/jfr/events.h"

#include "core/jvm/jfr/placed_chunk.h"
#include "core/jvm/limits.h"
#include "core/model/text.h"

namespace stallview::jvm {
namespace {

constexpr std::int64_t nanosecondTicks = 1'000'000'000;

} // namespace

JfrEvents::JfrEvents(const JfrHeader& first, const JvmReadOptions& options)
    : m_options(options), m_ticksPerSecond(first.ticksPerSecond), m_origin(originOf(first))
{
    m_recording.origin = m_origin;
    m_recording.window = {first.start, first.start};
    m_recording.mayDrift = first.ticksPerSecond != nanosecondTicks;
}

PackedOptional<Duration> JfrEvents::lengthOf(std::optional<std::int64_t> ticks, Duration limit) const
{
    if (!ticks || *ticks < 0)
        return std::nullopt;
    if (m_ticksPerSecond == nanosecondTicks)
        return *ticks <= limit.count() ? PackedOptional(Duration(*ticks)) : std::nullopt;
    const long double length =
        static_cast<long double>(*ticks) * nanosecondTicks / static_cast<long double>(m_ticksPerSecond);
    if (length > static_cast<long double>(limit.count()))
        return std::nullopt;
    return Duration(static_cast<std::int64_t>(length));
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

std::vector<const JfrType*> JfrEvents::wantedTypes(const JfrTypes& types, const JvmReadOptions& options)
{
    std::vector<const JfrType*> wanted;
    for (const auto& entry : types) {
        const std::optional<Handler> handler = handlerFor(entry.second.name);
        if (handler && (handler->read || !options.clockReadingsDuring.empty()))
            wanted.push_back(&entry.second);
    }
    return wanted;
}

std::size_t JfrEvents::read(const FetchedChunk& fetched, const JfrHeader& header, std::size_t offset)
{
    const Time begin = header.start - (originOf(header) - m_origin);
    m_recording.window = hullOf(m_recording.window, {begin, begin + header.duration});
    const TimeRange plausible = plausibleEnds({begin, begin + header.duration});
    const bool wantsClockReadings =
        !m_options.clockReadingsDuring.empty() && plausible.overlaps(m_options.clockReadingsDuring);

    JfrChunk& chunk = fetched.sifted->chunk();
    m_chunk = &chunk;
    m_pooledTexts.clear();
    m_storedTexts.clear();
    m_threads.clear();
    std::size_t impossible = 0;
    m_code = fetched.code.get();
    std::unordered_map<const JfrType*, Handler> handlers;
    for (const JfrType* wanted : wantedTypes(*chunk.types(), m_options)) {
        const Handler handler = handlerFor(wanted->name).value_or(Handler());
        // Every chunk repeats the flags.
        if (handler.read != &JfrEvents::readFlag || m_recording.jvm.settings.byName.empty())
            handlers[wanted] = handler;
    }
    for (const JfrRecord& record : fetched.records) {
        if (m_options.stop.stop_requested())
            break;
        const Handler& handler = handlers[record.type];
        if (!handler.read && !(handler.isClockReading && wantsClockReadings))
            continue;
        chunk.locate(record, m_event);
        const PackedOptional<Duration> uptime = lengthOf(m_event.integer("startTime"), jvm_limits::latestTime);
        const PackedOptional<Duration> length =
            lengthOf(m_event.integer("duration").value_or(0), jvm_limits::longestEvent);
        if (!uptime || !length || !plausible.contains(m_origin + *uptime + *length)) {
            impossible += handler.read ? 1 : 0;
            continue;
        }
        m_range = {m_origin + *uptime, m_origin + *uptime + *length};
        if (handler.read)
            (this->*handler.read)();
        if (handler.isClockReading && m_options.clockReadingsDuring.contains(m_range.end))
            addClockReadings();
    }
    m_chunk = nullptr;
    m_code = nullptr;
    m_recording.jvm.chunks.push_back(
        {{}, offset, fetched.sifted->size(), header.startTicks, {begin, begin + header.duration}, chunk.isDamaged()});
    return impossible;
}

void JfrEvents::addClockReadings()
{
    constexpr std::size_t mostClockReadings = 1'000'000;
    std::vector<ClockReading>& clockReadings = m_recording.clockReadings;
    if (m_clockReadingsOffered++ % m_clockReadingStride != 0 || thread() == JvmThreadId::Unknown)
        return;
    clockReadings.push_back({m_range.end, thread()});
    if (!m_range.empty())
        clockReadings.push_back({m_range.begin, thread()});
    if (clockReadings.size() >= mostClockReadings) {
        // Two of every four, so that both begins and ends stay.
        std::size_t position = 0;
        std::erase_if(clockReadings, [&](const ClockReading&) { return position++ % 4 >= 2; });
        m_clockReadingStride *= 2;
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
        // Before it asks the application's threads, the VM waits for the collector's, and the application runs on.
        range.begin = std::clamp(safepoint.asked.value_or(range.begin), range.begin, range.end);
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

/// The JVM measures them around a pause, and writes them just after it.
void JfrEvents::addCpuTimes()
{
    std::vector<GcPause>& pauses = m_recording.jvm.pauses;
    for (const PauseCpuTimes& measured : m_cpuTimes) {
        const auto next = std::partition_point(pauses.begin(), pauses.end(),
                                               [&](const GcPause& pause) { return pause.range.begin < measured.time; });
        if (next != pauses.begin() && std::prev(next)->gcId == measured.gcId)
            std::prev(next)->cpuTimes = measured.times;
    }
}

void JfrEvents::noteWhatIsRecorded()
{
    Jvm& jvm = m_recording.jvm;
    Jvm::Recorded& recorded = jvm.recorded;
    for (const auto& [type, setting] : m_settings) {
        if (setting.isEnabled)
            recorded.flightEvents[QString::fromStdString(type)] = {setting.threshold, setting.isThrottled};
    }
    const auto holds = [&](const char* type, const auto& events) {
        return m_settings[type].isEnabled || !events.empty();
    };
    // No pause or stall is as short as a microsecond.
    const auto skipsShort = [&](const char* type) { return m_settings[type].threshold > 1us; };
    recorded.collections = m_settings["jdk.GarbageCollection"].isEnabled;
    // Not every collector writes the events that are switched on.
    const bool lacksPauses = jvm.pauses.empty() && std::ranges::any_of(jvm.collections, [](const Collection& one) {
                                 return one.pauseTotal > 0ns;
                             });
    recorded.pauses = holds("jdk.GCPhasePause", jvm.pauses) && !lacksPauses && !skipsShort("jdk.GCPhasePause");
    recorded.allocationStalls = !jvm.allocationStalls.empty() ||
                                (jvm.collector == Collector::Zgc && m_settings["jdk.ZAllocationStall"].isEnabled);
    recorded.evacuationFailures =
        jvm.collector != Collector::Unknown &&
        m_settings[jvm.collector == Collector::G1 ? "jdk.EvacuationFailed" : "jdk.PromotionFailed"].isEnabled;
    recorded.compilations = holds("jdk.Compilation", jvm.compilations);
    recorded.compilationThreshold = m_settings["jdk.Compilation"].threshold;
    recorded.compilationFailures = holds("jdk.CompilationFailure", jvm.compilationFailures);
    recorded.deoptimizations = holds("jdk.Deoptimization", jvm.deoptimizations);
    recorded.classUnloads = holds("jdk.ClassUnload", jvm.classUnloads);
    recorded.isIncomplete |= m_lostBytes > 0 || (recorded.collections && skipsShort("jdk.GarbageCollection")) ||
                             (recorded.allocationStalls && skipsShort("jdk.ZAllocationStall"));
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
    addCpuTimes();
    addPausePhases();
    noteWhatIsRecorded();
    return std::move(m_recording);
}

} // namespace stallview::jvm
