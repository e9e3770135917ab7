#include "core/trackers/disk_tracker.h"

#include "core/trackers/disk_lanes.h"

namespace stallview::trackers {
namespace {

/// What the field rwbs says.
struct Operation {
    bool writes = false;
    bool discards = false;
    bool flushes = false;
};

/// LTTng's flags. A flush before a write has a bit of its own from Linux 4.8 on, which does not matter here.
Operation operationOf(std::uint64_t flags)
{
    return {(flags & 1U) != 0, (flags & 2U) != 0, (flags & 1U << 8U) != 0};
}

/// The kernel's letters, such as "FWS".
Operation operationOf(std::string_view letters)
{
    const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
    return {has('W'), has('D'), letters.starts_with('F')};
}

/// Before Linux 4.8 a flush looks like the empty write that asks for one, but only the flush reaches the driver.
DiskRequest::Kind kindOf(Operation operation, bool isEmpty, bool isAtDriver)
{
    if (operation.flushes && isEmpty && (isAtDriver || !operation.writes))
        return DiskRequest::Kind::Flush;
    return operation.discards ? DiskRequest::Kind::Discard
           : operation.writes ? DiskRequest::Kind::Write
                              : DiskRequest::Kind::Read;
}

/// The block layer's own workers, such as kworker/2:1H, only pass on what others have asked for.
bool isDispatcher(const kernel::LiveThread& thread)
{
    return thread.service != kernel::Service::None ||
           (thread.rawName.starts_with("kworker/") && thread.rawName.ends_with('H'));
}

} // namespace

QString DiskTracker::Host::nameOf(std::uint32_t device) const
{
    constexpr unsigned minorBits = 20;
    const auto name = names.find(device);
    return name != names.end() ? name->second
                               : QStringLiteral("%1:%2").arg(device >> minorBits).arg(device % (1U << minorBits));
}

void DiskTracker::subscribe(kernel::Subscription& events)
{
    static const std::map<std::string_view, Step> steps{{"block_bio_queue", Step::QueueBio},
                                                        {"block_rq_insert", Step::Insert},
                                                        {"block_rq_issue", Step::Issue},
                                                        {"block_rq_requeue", Step::Requeue},
                                                        {"block_rq_complete", Step::Complete}};
    if (events.type().kind == kernel::EventKind::User)
        return;
    noteRecordedCalls(events);
    std::string_view name = events.type().name;
    name.remove_prefix(name.find(':') + 1);
    if (const auto step = steps.find(name); step != steps.end()) {
        subscribeToStep(events, step->second);
    } else if (name == "lttng_statedump_block_device") {
        const kernel::FieldKey device = events.integer("dev");
        const kernel::FieldKey diskName = events.text("diskname");
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            Host& host = m_hosts[event.host];
            const auto number = static_cast<std::uint32_t>(event.bits(device));
            if (const std::string_view text = event.text(diskName); !text.empty())
                host.names[number] = QString::fromUtf8(text.data(), qsizetype(text.size()));
        });
    }
}

void DiskTracker::noteRecordedCalls(const kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    // Only context switches tell which thread makes a call.
    if (type.kind != kernel::EventKind::SyscallEntry || !events.origin().hasSwitches)
        return;
    RecordedIo& recorded = m_trace.io.recordedOn(events.origin().host);
    recorded.reads |= type.fileEffect == kernel::FileEffect::Read;
    recorded.writes |= type.fileEffect == kernel::FileEffect::Write;
    recorded.syncs |= type.fileEffect == kernel::FileEffect::Sync;
}

void DiskTracker::subscribeToStep(kernel::Subscription& events, Step step)
{
    const kernel::FieldKey device = events.integer("dev");
    const kernel::FieldKey sector = events.integer("sector");
    const kernel::FieldKey sectors = events.integer("nr_sector");
    const kernel::FieldKey flags = events.integer("rwbs");
    const kernel::FieldKey letters = events.text("rwbs");
    if (device == kernel::FieldKey::None || sector == kernel::FieldKey::None || sectors == kernel::FieldKey::None ||
        flags == letters)
        return;
    RecordedIo& recorded = m_trace.io.recordedOn(events.origin().host);
    recorded.completions |= step == Step::Complete;
    recorded.issues |= step == Step::Issue;
    recorded.askers |= step == Step::QueueBio || step == Step::Insert;
    m_hosts[events.origin().host].recordsBios |= step == Step::QueueBio;
    events.onEach([=, this](const kernel::TrackedEvent& tracked) {
        BlockEvent event{.time = tracked.time,
                         .sector = tracked.bits(sector),
                         .sectors = static_cast<std::uint32_t>(tracked.bits(sectors))};
        event.kind = kindOf(tracked.has(flags) ? operationOf(tracked.bits(flags)) : operationOf(tracked.text(letters)),
                            event.sectors == 0, step >= Step::Issue);
        if (step <= Step::Issue)
            findAsker(tracked, event);
        take(step, tracked.host, static_cast<std::uint32_t>(tracked.bits(device)), event);
    });
}

/// Any thread may issue the requests that wait in a queue, so an issue names the asker only where an insertion would
/// have been seen.
void DiskTracker::findAsker(const kernel::TrackedEvent& tracked, BlockEvent& event)
{
    if (!isThread(tracked.thread) || tracked.isInInterrupt || !m_trace.io.recordedOn(tracked.host).askers)
        return;
    const kernel::LiveThread& thread = m_trace.thread(tracked.thread);
    if (isDispatcher(thread))
        return;
    event.thread = thread.id;
    if (kernel::movesData(thread.syscall.fileEffect))
        event.file = m_trace.io.fileOfCall(thread.id);
}

void DiskTracker::take(Step step, HostId hostId, std::uint32_t number, const BlockEvent& event)
{
    Host& host = m_hosts[hostId];
    auto found = host.devices.find(number);
    if (found == host.devices.end()) {
        found = host.devices.emplace(number, Device{BlockQueue(m_trace.begin)}).first;
        for (const TimeRange gap : host.gaps)
            found->second.queue.interrupt(gap);
    }
    auto& [queue, live] = found->second;
    const bool isOfRequest = event.sectors > 0 && step != Step::QueueBio;
    std::optional<DiskRequest> request;
    if (step == Step::QueueBio || (step == Step::Insert && event.sectors == 0 && !host.recordsBios))
        queue.queueBio(event);
    else if (step == Step::Insert)
        queue.insert(event);
    else if (step == Step::Issue)
        queue.issue(event);
    else if (step == Step::Requeue)
        queue.requeue(event);
    else
        request = queue.complete(event);

    if (!live && (request || isOfRequest) && m_trace.io.recordedOn(hostId).completions) {
        live = &m_trace.io.addDisk(hostId);
        live->disk.name = host.nameOf(number);
    }
    if (request) {
        live->requests.append(*request, m_trace.store);
        live->disk.longest = std::max(live->disk.longest, request->range().length());
    }
}

void DiskTracker::noteGap(const kernel::EventGap& gap)
{
    Host& host = m_hosts[gap.host];
    appendJoined(host.gaps, gap.range);
    for (auto& [number, device] : host.devices)
        device.queue.interrupt(gap.range);
}

/// Only now is it known which requests never ended, and what each disk is called.
void DiskTracker::finish(Time end)
{
    for (auto& [id, host] : m_hosts) {
        std::vector<Device*> used;
        for (auto& [number, device] : host.devices) {
            if (device.live) {
                device.live->disk.name = host.nameOf(number);
                used.push_back(&device);
            }
        }
        std::ranges::stable_sort(used, std::greater(), [](const Device* each) { return each->live->requests.size(); });
        for (Device* device : used) {
            device->queue.interrupt({end, end});
            addDiskLanes(m_trace, *device->live, device->queue.takeEvidence(device->live->disk.longest), host.gaps,
                         end);
        }
    }
}

} // namespace stallview::trackers
