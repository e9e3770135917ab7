#include "core/jvm/recording.h"

#include "core/jvm/limits.h"
#include "core/model/text.h"

namespace stallview::jvm {

JvmTextId JvmRecording::intern(const QString& text)
{
    if (text.isEmpty())
        return JvmTextId::None;
    if (const auto known = m_textIds.constFind(text); known != m_textIds.constEnd())
        return *known;
    m_textLength += static_cast<std::size_t>(text.size());
    if (m_textLength > jvm_limits::textPerRun)
        return JvmTextId::None;
    jvm.texts.append(text);
    return *m_textIds.insert(text, static_cast<JvmTextId>(jvm.texts.size() - 1));
}

JvmThreadId JvmRecording::threadFor(Tid osTid, const QString& name)
{
    const std::pair key{valueOf(osTid), name};
    if (const auto known = m_threadIds.constFind(key); known != m_threadIds.constEnd())
        return *known;
    jvm.threads.push_back({.name = name, .osTid = osTid, .role = roleOfThread(name)});
    return *m_threadIds.insert(key, static_cast<JvmThreadId>(jvm.threads.size() - 1));
}

void JvmRecording::noteSerial(std::int64_t serial)
{
    const auto known = serials.value_or(std::pair{serial, serial});
    serials = {std::min(known.first, serial), std::max(known.second, serial)};
}

bool JvmRecording::hasEvents() const
{
    bool hasAny = false;
    forEachEventList([&](auto list) { hasAny |= !(jvm.*list).empty(); });
    return hasAny;
}

void JvmRecording::anticipate(std::int64_t bytesRead, std::int64_t fileSize)
{
    constexpr std::int64_t sample = 1 << 20;
    if (bytesRead < std::max(sample, fileSize / 32) || bytesRead > fileSize / 2 ||
        std::exchange(m_hasAnticipated, true))
        return;
    const auto reserve = [&](auto list) {
        auto& events = jvm.*list;
        events.reserve(events.size() * static_cast<std::size_t>(fileSize / bytesRead + 1));
    };
    forEachEventList(reserve);
    reserve(&Jvm::pausePhases);
}

bool JvmReading::checkRoom()
{
    if (recordings.size() >= jvm_limits::runsPerFile)
        warn("only the first " + counted(jvm_limits::runsPerFile, "run") + " are read");
    return recordings.size() < jvm_limits::runsPerFile;
}

JvmRole roleOfThread(const QString& name)
{
    using enum JvmRole;
    // No prefix is longer than the kernel keeps. The first that fits counts.
    static constexpr std::pair<const char*, JvmRole> prefixes[]{
        {"VM Thread", VmThread},
        {"GC Thread#", GcWorker},
        {"ParGC Thread#", GcWorker},
        {"GC task thread#", GcWorker},
        {"Gang worker#", GcWorker},
        {"Shenandoah GC T", GcWorker},
        {"Safepoint Clean", GcWorker},
        {"RuntimeWorker#", GcWorker},
        {"GC Worker", GcWorker},
        {"GC Slave", GcWorker},
        {"GC Main", GcWorker},
        {"GC Master", GcWorker},
        {"Dedicated GC M", GcWorker},
        {"G1 ", ConcurrentGc},
        {"CMS Main Thread", ConcurrentGc},
        {"CMS Thread#", ConcurrentGc},
        {"Concurrent Mark", ConcurrentGc},
        {"Shenandoah ", ConcurrentGc},
        {"ZWorker", ConcurrentGc},
        {"ZDriver", ConcurrentGc},
        {"ZDirector", ConcurrentGc},
        {"ZStat", ConcurrentGc},
        {"ZUn", ConcurrentGc},
        {"XWorker", ConcurrentGc},
        {"XDriver", ConcurrentGc},
        {"XDirector", ConcurrentGc},
        {"XStat", ConcurrentGc},
        {"XUn", ConcurrentGc},
        {"StrDedup", ConcurrentGc},
        {"StringDedup", ConcurrentGc},
        {"GC Alarm", ConcurrentGc},
        {"C1 CompilerThre", Compiler},
        {"C2 CompilerThre", Compiler},
        {"JVMCI CompilerT", Compiler},
        {"JVMCI-native Co", Compiler},
        {"JIT Compilation", Compiler},
        {"JIT Diagnostic ", Compiler},
        {"VM Periodic Tas", VmService},
        {"Service Thread", VmService},
        {"Signal Dispatch", VmService},
        {"Signal Reporter", VmService},
        {"Reference Handl", VmService},
        {"Finalizer", VmService},
        {"Common-Cleaner", VmService},
        {"Monitor Deflati", VmService},
        {"Notification Th", VmService},
        {"Sweeper thread", VmService},
        {"Attach Listener", VmService},
        {"Attach API ", VmService},
        {"AsyncLog Thread", VmService},
        {"Surrogate Locke", VmService},
        {"JFR ", VmService},
        {"JIT Sampler", VmService},
        {"JIT-SamplerThre", VmService},
        {"JIT IProfiler", VmService},
        {"IProfiler", VmService},
    };
    for (const auto& entry : prefixes) {
        if (name.startsWith(QLatin1String(entry.first)))
            return entry.second == GcWorker && name.contains(QLatin1String("Concurrent")) ? ConcurrentGc : entry.second;
    }
    return Application;
}

QString programNameOf(const QString& command)
{
    const QString file = command.section(' ', 0, 0).section('/', -1).section('\\', -1);
    return file.endsWith(u".jar") || file.endsWith(u".war") || file.endsWith(u".java") ? file : file.section('.', -1);
}

Duration medianOf(std::vector<Duration> values)
{
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

void retime(JvmRecording& recording, const ClockFit& fit)
{
    if (fit.offset == 0ns && fit.rate == 0)
        return;
    const auto move = [&](Time& time) {
        time = Time(
            std::clamp((time + fit.shiftAt(time)).time_since_epoch(), -jvm_limits::latestTime, jvm_limits::latestTime));
    };
    const auto moveAll = [&](auto& events) {
        for (auto& event : events) {
            if constexpr (requires { event.range; }) {
                move(event.range.begin);
                move(event.range.end);
            } else if constexpr (requires { event.time; }) {
                move(event.time);
            } else {
                move(event);
            }
        }
    };
    forEachEventList([&](auto list) { moveAll(recording.jvm.*list); });
    moveAll(recording.clockReadings);
    moveAll(recording.jvm.chunks);
    for (RecordingPart& part : recording.jvm.parts) {
        move(part.placed.begin);
        move(part.placed.end);
    }
    move(recording.window.begin);
    move(recording.window.end);
    if (recording.origin)
        move(*recording.origin);
}

} // namespace stallview::jvm
