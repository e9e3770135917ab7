#include "core/jvm/logs/verbose_gc_statistics.h"

namespace stallview::jvm {
namespace {

void readCompaction(const VerboseGcElement& element, Collection& collection, JvmRecording& run)
{
    collection.compactReason = run.intern(element.text("reason"));
    collection.statistics.add(GcStatistic::ObjectsMoved, element.number("movecount"));
    collection.statistics.add(GcStatistic::BytesMoved, element.number("movebytes"));
}

void readClassUnloading(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    GcStatistics& statistics = collection.statistics;
    statistics.add(GcStatistic::ClassLoaderCandidates, element.number("classloadercandidates"));
    statistics.add(GcStatistic::ClassLoadersUnloaded, element.number("classloadersunloaded"));
    statistics.add(GcStatistic::ClassesUnloaded, element.number("classesunloaded"));
    statistics.add(GcStatistic::AnonymousClassesUnloaded, element.number("anonymousclassesunloaded"));
    statistics.add(GcStatistic::UnloadQuiesceTime, element.millis("quiescems"));
    statistics.add(GcStatistic::UnloadSetupTime, element.millis("setupms"));
    statistics.add(GcStatistic::UnloadScanTime, element.millis("scanms"));
    statistics.add(GcStatistic::UnloadPostTime, element.millis("postms"));
}

void readWarning(const VerboseGcElement& element, Collection& collection, JvmRecording& run)
{
    if (element.view("details") == u"work packet overflow") {
        collection.statistics.add(GcStatistic::WorkPacketOverflows, element.number("count"));
        collection.statistics.add(GcStatistic::PacketsAtOverflow, element.number("packetcount"));
    } else if (element.view("details").startsWith(u"compaction prevented")) {
        collection.compactReason = run.intern(element.text("details"));
    } else if (element.view("details").contains(u"aborted") && element.view("details").endsWith(u"free space")) {
        collection.evacuationFailed = true;
    }
}

void readExclusiveAccess(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    collection.statistics.add(GcStatistic::LongestExclusiveAccess, element.millis("maxTimeMs"));
}

void readOverflow(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    collection.statistics.add(GcStatistic::WorkPacketOverflows, element.number("packetCount"));
    collection.statistics.add(GcStatistic::DirectObjectOverflows, element.number("directObjectCount"));
}

void readNondeterministicSweep(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    collection.statistics.add(GcStatistic::NondeterministicSweepRegions, element.number("totalRegions"));
    collection.statistics.add(GcStatistic::LongestNondeterministicSweep, element.millis("maxTimeMs"));
}

void readFinalization(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    collection.statistics.add(GcStatistic::FinalizersEnqueued, element.number("enqueued"));
}

void readPromotion(const VerboseGcElement& element, Collection& collection, JvmRecording&)
{
    PackedBytes& promoted = collection.spaces.promoted;
    if (const std::optional<std::int64_t> bytes = element.number("bytes"))
        promoted = saturatedSum(promoted.value_or(0), *bytes);
}

} // namespace

std::span<const StatisticsElement> statisticsElements()
{
    static constexpr StatisticsElement all[]{
        {"finalization ", readFinalization},
        {"memory-copied type=\"tenure\"", readPromotion},
        {"compact-info ", readCompaction},
        {"classunload-info ", readClassUnloading},
        {"warning ", readWarning},
        {"exclusiveaccess-info ", readExclusiveAccess},
        {"work-packet-overflow ", readOverflow},
        {"nondeterministic-sweep ", readNondeterministicSweep},
    };
    return all;
}

} // namespace stallview::jvm
