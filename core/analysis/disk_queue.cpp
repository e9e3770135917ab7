#include "core/analysis/disk_queue.h"

#include "core/analysis/processes.h"

#include <map>

namespace stallview::analysis {
namespace {

/// The disk of the host's last request to pass the test, of those completed in the range or at its end.
template <class Test>
std::optional<DiskId> lastCompleted(const Trace& trace, HostId host, TimeRange range, Test test)
{
    std::optional<DiskId> last;
    Time from = range.begin;
    for (std::size_t disk = 0; disk < trace.io.disks.size(); ++disk) {
        if (trace.io.disks[disk].host != host)
            continue;
        const Column<DiskRequest>& requests = trace.io.disks[disk].requests;
        for (std::size_t i = requests.firstFrom(range.end + 1ns); i > 0 && requests[i - 1].time >= from; --i) {
            if (test(requests[i - 1])) {
                last = static_cast<DiskId>(disk);
                from = requests[i - 1].time;
                break;
            }
        }
    }
    return last;
}

} // namespace

std::vector<QueueShare> queueShares(const Trace& trace, DiskId disk, TimeRange range)
{
    std::map<ThreadId, QueueShare> byThread;
    Duration all{};
    forEachRequestIn(trace.io.disk(disk), range, [&](const DiskRequest& request) {
        if (request.kind == DiskRequest::Kind::Flush)
            return;
        const Duration occupied = request.range().clippedTo(range).length();
        QueueShare& share = byThread[request.asker];
        share = {request.asker, share.requests + 1, share.bytes + request.bytes, share.occupied + occupied};
        all += occupied;
    });
    std::vector<QueueShare> ofThreads;
    ofThreads.reserve(byThread.size());
    for (const auto& [thread, share] : byThread)
        ofThreads.push_back(share);
    std::ranges::stable_sort(ofThreads, std::greater(), &QueueShare::occupied);

    const Processes processes(trace);
    std::map<ThreadId, std::size_t> positions;
    std::vector<QueueShare> shares;
    for (const QueueShare& part : ofThreads) {
        const ThreadId process = processes.leaderOf(part.thread);
        const auto [position, isNew] = positions.try_emplace(process, shares.size());
        QueueShare& share = isNew ? shares.emplace_back(QueueShare{part.thread}) : shares[position->second];
        share.requests += part.requests;
        share.bytes += part.bytes;
        share.occupied += part.occupied;
        share.share = all > 0ns ? toSeconds(share.occupied) / toSeconds(all) : 0;
    }
    std::ranges::stable_sort(shares, std::greater(), &QueueShare::occupied);
    return shares;
}

std::optional<DiskId> diskOfWait(const Trace& trace, ThreadId id, TimeRange blocked)
{
    const Thread& thread = trace.thread(id);
    const SchedMark* wake = thread.markAt(SchedMark::Kind::Wake, blocked.end);
    const bool isWokenByDisk = wake && wake->waker == Waker::Disk;
    const std::optional<Interval> sleep = thread.states.at(blocked.end - 1ns);
    if (!isWokenByDisk && !(sleep && trace.activity(sleep->label).reason == Reason::Uninterruptible))
        return std::nullopt;
    const auto askedBy = [&](ThreadId asker) {
        return lastCompleted(trace, thread.host, blocked,
                             [asker](const DiskRequest& request) { return request.asker == asker; });
    };
    if (const std::optional<DiskId> own = askedBy(id))
        return own;
    if (isWokenByDisk)
        return lastCompleted(trace, thread.host, blocked, [](const DiskRequest&) { return true; });
    const bool isWokenByThread = wake && wake->waker == Waker::Thread && isThread(wake->wakerThread());
    return isWokenByThread ? askedBy(wake->wakerThread()) : std::nullopt;
}

QString diskName(const Trace& trace, DiskId id)
{
    const Disk& disk = trace.io.disk(id);
    return trace.hosts.size() > 1 ? trace.hosts.value(valueOf(disk.host)) + ' ' + disk.name : disk.name;
}

} // namespace stallview::analysis
