#include "core/jvm/jfr/events.h"

#include "core/jvm/gc_phases.h"
#include "core/jvm/jfr/java_threads.h"
#include "core/jvm/limits.h"
#include "core/jvm/region_kinds.h"
#include "core/model/text.h"

#include <QRegularExpression>

namespace stallview::jvm {
namespace {

constexpr std::int64_t largestJfrInt = std::numeric_limits<std::int32_t>::max();

Collector collectorOfKind(const QString& kind)
{
    static const std::pair<QString, Collector> collectors[]{{"G1", Collector::G1},
                                                            {"Parallel", Collector::Parallel},
                                                            {"DefNew", Collector::Serial},
                                                            {"Shenandoah", Collector::Shenandoah},
                                                            {"Z", Collector::Zgc},
                                                            {"ParNew", Collector::Cms},
                                                            {"ConcurrentMarkSweep", Collector::Cms}};
    for (const auto& entry : collectors) {
        if (kind.startsWith(entry.first))
            return entry.second;
    }
    return Collector::Unknown;
}

} // namespace

std::optional<JfrEvents::Handler> JfrEvents::handlerFor(const std::string& type)
{
    static const std::unordered_map<std::string, Handler> handlers{
        {"jdk.JVMInformation", {&JfrEvents::readJvmInformation}},
        // Never jdk.StringFlag, whose values are paths and commands.
        {"jdk.BooleanFlag", {&JfrEvents::readFlag}},
        {"jdk.IntFlag", {&JfrEvents::readFlag}},
        {"jdk.UnsignedIntFlag", {&JfrEvents::readFlag}},
        {"jdk.LongFlag", {&JfrEvents::readFlag}},
        {"jdk.UnsignedLongFlag", {&JfrEvents::readFlag}},
        {"jdk.DoubleFlag", {&JfrEvents::readFlag}},
        {"jdk.ActiveSetting", {&JfrEvents::readSetting}},
        {"jdk.DataLoss", {&JfrEvents::readDataLoss}},
        {"jdk.GarbageCollection", {&JfrEvents::readCollection}},
        {"jdk.GCPhasePause", {&JfrEvents::readPause}},
        {"jdk.GCPhasePauseLevel1", {&JfrEvents::readPausePhase}},
        {"jdk.GCPhasePauseLevel2", {&JfrEvents::readPausePhase}},
        {"jdk.GCCPUTime", {&JfrEvents::readCpuTimes}},
        {"jdk.EvacuationFailed", {&JfrEvents::readEvacuationFailure}},
        {"jdk.PromotionFailed", {&JfrEvents::readEvacuationFailure}},
        {"jdk.ZAllocationStall", {&JfrEvents::readAllocationStall}},
        {"jdk.GCPhaseConcurrent", {&JfrEvents::readConcurrentPhase}},
        {"jdk.GCPhaseParallel", {&JfrEvents::readWorkerPhase, true}},
        {"jdk.GCHeapSummary", {&JfrEvents::readHeapSummary}},
        {"jdk.GCHeapMemoryUsage", {&JfrEvents::readHeapUsage}},
        {"jdk.G1HeapSummary", {&JfrEvents::readG1Spaces}},
        {"jdk.PSHeapSummary", {&JfrEvents::readParallelSpaces}},
        {"jdk.MetaspaceSummary", {&JfrEvents::readMetaspace}},
        {"jdk.G1EvacuationOldStatistics", {&JfrEvents::readCopiesToOld}},
        {"jdk.G1GarbageCollection", {&JfrEvents::readG1Collection}},
        {"jdk.CodeCacheFull", {&JfrEvents::readCodeCacheFull}},
        {"jdk.ClassUnload", {&JfrEvents::readClassUnload}},
        {"jdk.G1HeapRegionInformation", {&JfrEvents::readRegion}},
        {"jdk.G1HeapRegionTypeChange", {&JfrEvents::readRegion}},
        {"jdk.ShenandoahHeapRegionInformation", {&JfrEvents::readRegion}},
        {"jdk.ShenandoahHeapRegionStateChange", {&JfrEvents::readRegion}},
        {"jdk.SafepointBegin", {&JfrEvents::readSafepointBegin, true}},
        {"jdk.SafepointStateSynchronization", {&JfrEvents::readSafepointSynchronization, true}},
        {"jdk.SafepointWaitBlocked", {&JfrEvents::readSafepointReached, true}},
        {"jdk.SafepointEnd", {&JfrEvents::readSafepointEnd, true}},
        {"jdk.ExecuteVMOperation", {&JfrEvents::readVmOperation, true}},
        {"jdk.Compilation", {&JfrEvents::readCompilation, true}},
        {"jdk.CompilationFailure", {&JfrEvents::readCompilationFailure, true}},
        {"jdk.Deoptimization", {&JfrEvents::readDeoptimization, true}},
        {"jdk.CompilerStatistics", {&JfrEvents::readCompilerStatistics}},
        {"jdk.ThreadStart", {&JfrEvents::readThreadName}},
        {"jdk.ThreadAllocationStatistics", {&JfrEvents::readThreadName}},
        {"jdk.ThreadPark", {nullptr, true}},
        {"jdk.ThreadSleep", {nullptr, true}},
        {"jdk.JavaMonitorEnter", {nullptr, true}},
        {"jdk.JavaMonitorWait", {nullptr, true}},
        {"jdk.FileRead", {nullptr, true}},
        {"jdk.FileWrite", {nullptr, true}},
        {"jdk.FileForce", {nullptr, true}},
        {"jdk.SocketRead", {nullptr, true}},
        {"jdk.SocketWrite", {nullptr, true}},
        {"jdk.ObjectAllocationSample", {nullptr, true}},
    };
    const auto found = handlers.find(type);
    return found == handlers.end() ? std::nullopt : std::optional(found->second);
}

JvmTextId JfrEvents::text(std::string_view field)
{
    const std::optional<std::size_t> index = m_event.find(field);
    if (!index)
        return JvmTextId::None;
    if (const JfrField& declared = m_event.type->fields[*index]; !declared.isKey) {
        const FileBytes bytes = m_event.fields[*index];
        const std::string_view stored(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        if (declared.type->storage != JfrType::Storage::String)
            return m_recording.intern(m_chunk->text(m_event, field));
        const auto known = m_storedTexts.find(stored);
        return known != m_storedTexts.end()
                   ? known->second
                   : m_storedTexts[std::string(stored)] = m_recording.intern(m_chunk->text(m_event, field));
    }
    const auto known = m_pooledTexts[m_event.type->fields[*index].type].try_emplace(m_event.integer(field).value_or(0));
    if (known.second)
        known.first->second = m_recording.intern(m_chunk->text(m_event, field));
    return known.first->second;
}

JvmTextId JfrEvents::trimmed(JvmTextId name)
{
    const auto known = m_trimmedTexts.try_emplace(name);
    if (known.second)
        known.first->second = m_recording.intern(m_recording.jvm.text(name).trimmed());
    return known.first->second;
}

JvmTextId JfrEvents::method()
{
    const auto known = m_pooledTexts[nullptr].try_emplace(m_event.integer("method").value_or(0));
    if (known.second)
        known.first->second = m_recording.intern(m_code->methodOf(m_event));
    return known.first->second;
}

JvmThreadId JfrEvents::thread()
{
    const bool namesAnother = m_event.find("thread").has_value();
    const std::optional<std::int64_t> key = namesAnother ? m_event.integer("thread") : m_event.integer("eventThread");
    const auto known = m_threads.try_emplace(key.value_or(0), JvmThreadId::Unknown);
    if (known.second) {
        const std::string_view field = namesAnother ? "thread" : "eventThread";
        const JfrThread thread = JfrThread::of(*m_chunk, m_chunk->object(m_event, field));
        if (thread.tid != Tid::Unknown)
            known.first->second = m_recording.threadFor(thread.tid, thread.name);
    }
    return known.first->second;
}

Collection& JfrEvents::collection(GcId id)
{
    return m_collections.try_emplace(id, Collection{.range = m_range, .gcId = id}).first->second;
}

void JfrEvents::addPhaseTime(JvmTextId name)
{
    const auto known = m_phaseStatistics.try_emplace(name);
    if (known.second)
        known.first->second = statisticOfPhase(m_recording.jvm.text(name));
    if (const std::optional<GcStatistic> statistic = known.first->second)
        collection().statistics.add(*statistic, m_range.length().count());
}

void JfrEvents::readJvmInformation()
{
    Jvm& jvm = m_recording.jvm;
    if (const std::int64_t pid = number("pid", largestJfrInt); pid > 0)
        jvm.pid = static_cast<Tid>(pid);
    m_recording.startMark = m_event.integer("jvmStartTime");
    // Only the main class or jar: the arguments after it may be secrets.
    jvm.name = programNameOf(m_chunk->text(m_event, "javaArguments"));
    static const QRegularExpression release(R"(JRE .*\((\d[\d._]*))");
    jvm.version =
        (m_chunk->text(m_event, "jvmName") + ' ' + release.match(m_chunk->text(m_event, "jvmVersion")).captured(1))
            .trimmed();
}

void JfrEvents::readSetting()
{
    const auto type = m_chunk->types()->find(static_cast<std::uint64_t>(m_event.integer("id").value_or(0)));
    if (type == m_chunk->types()->end())
        return;
    Setting& setting = m_settings[type->second.name];
    const QString name = m_chunk->text(m_event, "name");
    const QString value = m_chunk->text(m_event, "value");
    setting.isEnabled |= name == u"enabled" && value == u"true";
    if (name == u"threshold")
        setting.threshold = std::max(setting.threshold, parseDuration(value).value_or(0ns));
    // async-profiler keeps one wait for each stretch of waiting as long as its "lock" setting.
    setting.isThrottled |= (name == u"throttle" && value != u"off") || (name == u"lock" && value != u"0");
}

void JfrEvents::readDataLoss()
{
    m_lostBytes = saturatedSum(m_lostBytes, number("amount", jvm_limits::largestHeap));
}

void JfrEvents::readCollection()
{
    static const QStringList partialKinds{"G1New", "DefNew", "ParNew", "ParallelScavenge", "ZGC Minor"};
    Collection& cycle = collection();
    cycle.range = m_range;
    cycle.kind = m_recording.jvm.text(text("name"));
    if (cycle.kind.isEmpty())
        cycle.kind = "unknown";
    cycle.cause = m_recording.jvm.text(text("cause"));
    cycle.isGlobal = !partialKinds.contains(cycle.kind);
    if (cycle.kind == u"G1Full" || cycle.kind == u"SerialOld" || cycle.kind == u"ParallelOld")
        cycle.type = GcType::Full;
    cycle.pauseTotal = lengthOf(m_event.integer("sumOfPauses"), jvm_limits::longestEvent);
    cycle.longestPause = lengthOf(m_event.integer("longestPause"), jvm_limits::longestEvent);
    if (m_recording.jvm.collector == Collector::Unknown)
        m_recording.jvm.collector = collectorOfKind(cycle.kind);
}

void JfrEvents::readPause()
{
    const QString name = m_recording.jvm.text(text("name"));
    m_recording.jvm.pauses.push_back(
        {m_range, number32("gcId"), name, std::nullopt, name == u"GC Pause" ? GcType::Unnamed : GcType::Other});
}

void JfrEvents::readCpuTimes()
{
    const auto length = [&](std::string_view field) {
        return Duration(number(field, jvm_limits::longestEvent.count()));
    };
    m_cpuTimes.push_back(
        {m_range.begin, number32("gcId"), {length("userTime"), length("systemTime"), length("realTime")}});
}

void JfrEvents::readEvacuationFailure()
{
    collection().evacuationFailed = true;
}

void JfrEvents::readAllocationStall()
{
    m_recording.jvm.allocationStalls.push_back({m_range, thread()});
}

void JfrEvents::readConcurrentPhase()
{
    Jvm& jvm = m_recording.jvm;
    // Shenandoah reports each worker's share of a phase as a phase too.
    if (const JvmThread* owner = jvm.thread(thread()); owner && owner->role == JvmRole::GcWorker)
        return readWorkerPhase();
    const JvmTextId name = text("name");
    jvm.concurrentPhases.push_back({m_range, number32("gcId"), jvm.text(name).trimmed(), thread()});
    addPhaseTime(name);
}

void JfrEvents::readWorkerPhase()
{
    const JvmTextId name = trimmed(text("name"));
    const bool isWaiting = m_recording.jvm.texts.at(valueOf(name)) == u"Termination";
    m_recording.jvm.workerPhases.push_back({m_range, number32("gcId"), name, thread(), isWaiting});
}

void JfrEvents::readHeapSummary()
{
    const QString when = m_recording.jvm.text(text("when"));
    if (when.isEmpty())
        return;
    const bool isBefore = when.startsWith(u"Before");
    const std::int64_t used = number("heapUsed", jvm_limits::largestHeap);
    std::optional<std::int64_t> committed = m_chunk->object(m_event, "heapSpace").integer("committedSize");
    if (committed && (*committed <= 0 || *committed > jvm_limits::largestHeap))
        committed.reset();
    m_recording.jvm.heap.push_back(
        {m_range.begin, used, committed, isBefore ? HeapReading::When::BeforeGc : HeapReading::When::AfterGc});
    Collection& cycle = collection();
    (isBefore ? cycle.usedBefore : cycle.usedAfter) = used;
    if (!isBefore || !cycle.committed)
        cycle.committed = committed;
}

void JfrEvents::readHeapUsage()
{
    m_recording.jvm.heap.push_back(
        {m_range.begin, number("used", jvm_limits::largestHeap), number("committed", jvm_limits::largestHeap)});
}

void JfrEvents::readCodeCacheFull()
{
    m_recording.jvm.codeCacheFull.push_back(m_range.begin);
}

void JfrEvents::readClassUnload()
{
    m_recording.jvm.classUnloads.push_back(m_range.begin);
}

RegionType JfrEvents::regionType(std::string_view field)
{
    const JvmTextId name = text(field);
    const auto known = m_regionKinds.try_emplace(name);
    if (known.second)
        known.first->second = regionKindOf(m_recording.jvm.text(name));
    return {name, known.first->second};
}

void JfrEvents::readRegion()
{
    Jvm& jvm = m_recording.jvm;
    const std::uint32_t index = number32("index");
    if (index >= jvm_limits::regions)
        return;
    const bool isChange = m_event.find("to").has_value();
    const std::string_view typeField = isChange ? "to" : m_event.find("type") ? "type" : "state";
    jvm.regionEvents.push_back(
        {m_range.begin, index, number32("used"), regionType(typeField), regionType("from"), !isChange});

    const std::int64_t address = number("start", jvm_limits::latestTime.count());
    const auto first = m_firstRegion.value_or(std::pair<std::int64_t, std::int64_t>{index, address});
    m_firstRegion = first;
    if (!jvm.regionBytes && index != first.first) {
        const std::int64_t size = (address - first.second) / (index - first.first);
        if (size > 0 && size <= largestJfrInt)
            jvm.regionBytes = size;
    }
}

void JfrEvents::readSafepointBegin()
{
    m_safepoints[m_event.integer("safepointId").value_or(0)].begin = m_range;
    thread();
}

void JfrEvents::readSafepointSynchronization()
{
    m_safepoints[m_event.integer("safepointId").value_or(0)].asked = m_range.begin;
    readSafepointReached();
}

void JfrEvents::readSafepointReached()
{
    std::optional<Time>& reached = m_safepoints[m_event.integer("safepointId").value_or(0)].reached;
    reached = std::max(reached.value_or(m_range.end), m_range.end);
}

void JfrEvents::readSafepointEnd()
{
    m_safepoints[m_event.integer("safepointId").value_or(0)].end = m_range.end;
}

void JfrEvents::readVmOperation()
{
    thread();
    if (number32("safepoint") == 0)
        return;
    // Several operations may share a safepoint. The longest names it.
    Safepoint& safepoint = m_safepoints[m_event.integer("safepointId").value_or(0)];
    const TimeRange earlier = safepoint.operationRange.value_or(m_range);
    if (m_range.length() >= earlier.length())
        safepoint.operation = m_recording.jvm.text(text("operation"));
    safepoint.operationRange = hullOf(earlier, m_range);
}

void JfrEvents::readCompilation()
{
    // The JDK misspells the field.
    const bool succeeded = m_event.integer("succeded").value_or(m_event.integer("succeeded").value_or(1)) != 0;
    m_recording.jvm.compilations.push_back({m_range, number32("compileId"), method(), text("compiler"), thread(),
                                            number32("codeSize"), number32("inlinedBytes"),
                                            static_cast<std::uint8_t>(number("compileLevel", 0xff)), succeeded,
                                            number32("isOsr") != 0});
}

void JfrEvents::readCompilationFailure()
{
    m_recording.jvm.compilationFailures.push_back(
        {m_range.begin, number32("compileId"), text("failureMessage"), thread()});
}

void JfrEvents::readDeoptimization()
{
    const auto line = static_cast<std::int32_t>(m_event.integer("lineNumber").value_or(-1));
    m_recording.jvm.deoptimizations.push_back(
        {m_range.begin, number32("compileId"), method(), text("compiler"), text("reason"), text("action"), thread(),
         line > 0 ? std::optional(line) : std::nullopt, m_recording.intern(m_code->deoptimizedStacks.textOf(m_event))});
}

void JfrEvents::readCompilerStatistics()
{
    const std::int64_t codeBytes =
        number(m_event.find("nmethodCodeSize") ? "nmethodCodeSize" : "nmetodCodeSize", jvm_limits::largestHeap);
    m_recording.jvm.compilerCounters.push_back({m_range.begin, number32("compileCount"), number32("bailoutCount"),
                                                number32("invalidatedCount"), number32("osrCompileCount"), codeBytes,
                                                number("totalTimeSpent", jvm_limits::latestTime / 1ms) * 1ms});
}

void JfrEvents::readThreadName()
{
    thread();
}

} // namespace stallview::jvm
