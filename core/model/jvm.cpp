#include "core/model/jvm.h"

#include <array>
#include <cmath>

#include <QRegularExpression>

namespace stallview {

std::optional<std::int64_t> GcStatistics::value(GcStatistic statistic) const
{
    for (const auto& entry : m_values) {
        if (entry.first == statistic)
            return entry.second;
    }
    return std::nullopt;
}

void GcStatistics::add(GcStatistic statistic, std::int64_t value)
{
    const bool keepsLargest = statistic == GcStatistic::LongestQuantum ||
                              statistic == GcStatistic::LongestExclusiveAccess ||
                              statistic == GcStatistic::LongestNondeterministicSweep;
    for (auto& entry : m_values) {
        if (entry.first == statistic) {
            entry.second = keepsLargest ? std::max(entry.second, value) : saturatedSum(entry.second, value);
            return;
        }
    }
    m_values.emplace_back(statistic, value);
}

void GcStatistics::add(const GcStatistics& other)
{
    for (const auto& entry : other.m_values)
        add(entry.first, entry.second);
}

void GcStatistics::fillFrom(const GcStatistics& other)
{
    for (const auto& entry : other.m_values) {
        if (!value(entry.first))
            m_values.push_back(entry);
    }
}

void CollectionSpaces::fillFrom(const CollectionSpaces& other)
{
    const auto fill = [](PackedBytes& own, PackedBytes others) { own = own ? own : others; };
    fill(young.before, other.young.before);
    fill(young.after, other.young.after);
    fill(old.before, other.old.before);
    fill(old.after, other.old.after);
    fill(metaspace, other.metaspace);
    fill(promoted, other.promoted);
}

void Collection::addPauseTime(Duration time, Duration longest)
{
    pauseTotal = saturatedSum(pauseTotal.value_or(0ns), time);
    longestPause = std::max(longestPause.value_or(0ns), longest);
}

void Coverage::add(TimeRange range)
{
    if (range.empty())
        return;
    if (!m_ranges.empty() && range.begin <= m_ranges.back().end) {
        m_ranges.back().end = std::max(m_ranges.back().end, range.end);
        return;
    }
    m_coveredBefore.push_back(m_ranges.empty() ? 0ns : m_coveredBefore.back() + m_ranges.back().length());
    m_ranges.push_back(range);
}

void Coverage::reserve(std::size_t ranges)
{
    m_ranges.reserve(ranges);
    m_coveredBefore.reserve(ranges);
}

Duration Coverage::before(Time time) const
{
    const auto next =
        std::partition_point(m_ranges.begin(), m_ranges.end(), [time](TimeRange range) { return range.begin < time; });
    if (next == m_ranges.begin())
        return 0ns;
    const auto index = static_cast<std::size_t>(next - m_ranges.begin()) - 1;
    return m_coveredBefore[index] + (std::min(time, m_ranges[index].end) - m_ranges[index].begin);
}

Duration ClockFit::shiftAt(Time recorded) const
{
    return offset + Duration(std::llround(rate * static_cast<double>((recorded - pivot).count())));
}

void Jvm::Recorded::add(const Recorded& other)
{
    pauses |= other.pauses;
    collections |= other.collections;
    allocationStalls |= other.allocationStalls;
    evacuationFailures |= other.evacuationFailures;
    compilations |= other.compilations;
    compilationFailures |= other.compilationFailures;
    deoptimizations |= other.deoptimizations;
    classUnloads |= other.classUnloads;
    isIncomplete |= other.isIncomplete;
    compilationThreshold = std::max(compilationThreshold, other.compilationThreshold);
    for (const auto& [type, setting] : other.flightEvents)
        flightEvents[type] = flightEvents[type].with(setting);
}

const GcPause* Jvm::longestPauseIn(const JvmStop& stop) const
{
    const std::span<const GcPause> inside = pausesIn(stop);
    const auto longest =
        std::ranges::max_element(inside, {}, [](const GcPause& pause) { return pause.range.length(); });
    return longest == inside.end() ? nullptr : &*longest;
}

std::optional<GcId> Jvm::gcIdOf(const JvmStop& stop) const
{
    const GcPause* longest = longestPauseIn(stop);
    return longest ? longest->gcId.get() : std::nullopt;
}

QString Jvm::collectorName() const
{
    static constexpr std::array names{"", "Serial", "Parallel", "CMS", "G1", "ZGC", "Shenandoah", "Epsilon"};
    return collector == Collector::Unknown ? gcPolicy : QString(names.at(indexOf(collector)));
}

QString Jvm::stopName(const JvmStop& stop) const
{
    if (const GcPause* longest = longestPauseIn(stop))
        return longest->name;
    return stop.operation.isEmpty() ? QStringLiteral("Safepoint") : stop.operation;
}

ThreadId Jvm::kernelThread(JvmThreadId id) const
{
    const JvmThread* found = thread(id);
    return found ? found->kernelThread : ThreadId::Unknown;
}

std::vector<ThreadId> Jvm::kernelThreads(JvmRole role) const
{
    std::vector<ThreadId> ids;
    for (const JvmThread& candidate : threads) {
        if (candidate.role == role && isThread(candidate.kernelThread))
            ids.push_back(candidate.kernelThread);
    }
    return ids;
}

QString roleName(JvmRole role)
{
    static constexpr std::array names{"application", "GC worker", "concurrent GC",
                                      "compiler",    "VM thread", "VM service"};
    return names.at(indexOf(role));
}

QString stallKindName(AllocationStall::Kind kind)
{
    static constexpr std::array names{"Allocation stall", "Relocation stall", "Pacing"};
    return names.at(indexOf(kind));
}

QString shortMethodName(const QString& method)
{
    QString name = method.section('(', 0, 0);
    // A hidden class, such as a lambda's, has its address in its name.
    static const QRegularExpression address("[+.]0x[0-9a-f]+([.][0-9]+)?");
    return (name.contains(u"0x") ? name.remove(address) : name).section('.', -2);
}

QString clockMethodName(ClockFit::Method method)
{
    static constexpr std::array names{"own-clock", "wall-clock", "threads", "manual", "unplaced"};
    return names.at(indexOf(method));
}

} // namespace stallview
