#include "core/analysis/disk_culprit.h"

#include "core/analysis/charges.h"
#include "core/analysis/disk_queue.h"
#include "core/analysis/io_totals.h"
#include "core/analysis/kernel_facts.h"
#include "core/analysis/processes.h"

#include <set>

namespace stallview::analysis {
namespace {

/// Amounts by the name of a process, so that the jobs of a parallel build count together.
class ProcessTally {
public:
    ProcessTally(const Trace& trace, ThreadId victim) : m_trace(trace), m_victim(victim), m_processes(trace) {}

    void add(ThreadId thread, double amount)
    {
        m_total += amount;
        if (isThread(thread) && !isKernelHelper(m_trace, thread) && !areOfOneProcess(m_trace, thread, m_victim))
            m_others[m_trace.thread(m_processes.leaderOf(thread)).name][thread] += amount;
    }

    double total() const { return m_total; }

    /// Another process than the victim's that has more than this amount.
    std::optional<Culprit> above(double least) const
    {
        for (const auto& [name, threads] : m_others) {
            double sum = 0;
            for (const auto& [thread, amount] : threads)
                sum += amount;
            if (sum > least)
                return Culprit{name, largestFirst(threads).front().first};
        }
        return std::nullopt;
    }

private:
    const Trace& m_trace;
    ThreadId m_victim;
    Processes m_processes;
    std::map<QString, std::map<ThreadId, double>> m_others;
    double m_total = 0;
};

/// The files that are known to lie on another disk.
std::set<NameId> filesElsewhere(const Trace& trace, DiskId disk, TimeRange range)
{
    std::set<NameId> files;
    for (const Disk& other : trace.io.disks) {
        if (&other != &trace.io.disk(disk))
            forEachRequestIn(other, range, [&](const DiskRequest& request) { files.insert(request.file); });
    }
    return files;
}

/// Goes back until the writes that were left in the page cache can account for what was written back.
std::optional<Culprit> bufferedWriter(const Trace& trace, DiskId disk, ThreadId victim, TimeRange wait,
                                      double writtenBack)
{
    // By default the kernel writes a page back within this time.
    constexpr Duration oldestDirtyPage = 35s;
    constexpr std::size_t mostCalls = 200'000;
    constexpr double clearMajority = 0.75;
    const Column<FileCall>& calls = trace.io.fileCalls;
    for (Duration back = wait.length();; back *= 4) {
        const TimeRange range{wait.begin - std::min(back, oldestDirtyPage), wait.end};
        if (calls.firstFrom(range.end) - calls.firstFrom(range.begin) > mostCalls)
            return std::nullopt;
        const std::vector<FileUse> uses = fileUse(trace, range);
        std::set<NameId> ruledOut = filesElsewhere(trace, disk, range);
        for (const FileUse& use : uses) {
            // What is synced is not left for the kernel to write back.
            if (use.calls.syncs > 0)
                ruledOut.insert(use.file);
        }
        ProcessTally writers(trace, victim);
        for (const FileUse& use : uses) {
            const QString file = trace.name(use.file);
            const bool isInMemory = file.startsWith("/dev/") || file.startsWith("/proc/") || file.startsWith("/run/");
            if (!file.isEmpty() && !isInMemory && !ruledOut.contains(use.file) && isThread(use.thread) &&
                trace.thread(use.thread).host == trace.thread(victim).host)
                writers.add(use.thread, double(std::max<std::int64_t>(0, use.calls.writeBytes - use.disk.writeBytes)));
        }
        if (writers.total() >= writtenBack * clearMajority)
            return writers.above(writers.total() * clearMajority);
        if (back >= oldestDirtyPage || range.begin <= trace.extent.begin)
            return std::nullopt;
    }
}

} // namespace

std::optional<QueueFiller> queueFiller(const Trace& trace, DiskId disk, ThreadId victim,
                                       std::span<const TimeRange> waits)
{
    constexpr std::size_t mostWaits = 32;
    std::vector<TimeRange> longest(waits.begin(), waits.end());
    std::ranges::stable_sort(longest, std::greater(), &TimeRange::length);
    longest.resize(std::min(longest.size(), mostWaits));

    ProcessTally askers(trace, victim);
    double ofWriteback = 0;
    double waited = 0;
    double writtenBack = 0;
    for (const TimeRange& wait : longest) {
        waited += toSeconds(wait.length());
        for (const QueueShare& share : queueShares(trace, disk, wait)) {
            askers.add(share.thread, toSeconds(share.occupied));
            // A journal's thread writes for whoever syncs, and kworkers write back the page cache.
            if (isThread(share.thread) && trace.thread(share.thread).name.startsWith(QLatin1String("kworker/"))) {
                ofWriteback += toSeconds(share.occupied);
                writtenBack += &wait == &longest.front() ? double(share.bytes) : 0;
            }
        }
    }
    // A queue that was empty for most of the wait did not cause it.
    const double most = std::max(askers.total(), waited) / 2;
    if (const std::optional<Culprit> asker = askers.above(most))
        return QueueFiller{*asker};
    if (ofWriteback <= most || writtenBack == 0)
        return std::nullopt;
    const std::optional<Culprit> writer = bufferedWriter(trace, disk, victim, longest.front(), writtenBack);
    return writer ? std::optional(QueueFiller{*writer, true}) : std::nullopt;
}

} // namespace stallview::analysis
