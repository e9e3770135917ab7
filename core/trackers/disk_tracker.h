#pragma once

#include "core/kernel/tracker.h"
#include "core/trackers/block_queue.h"

namespace stallview::trackers {

/// Follows the requests of each disk, and notes in Trace::io what was recorded of disks and files.
class DiskTracker : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void noteGap(const kernel::EventGap& gap) override;
    void finish(Time end) override;

private:
    enum class Step : std::uint8_t { QueueBio, Insert, Issue, Requeue, Complete };

    struct Device {
        BlockQueue queue;
        /// Null until it has had a request.
        kernel::LiveDisk* live = nullptr;
    };
    struct Host {
        /// Both by the kernel's device number.
        std::map<std::uint32_t, Device> devices;
        std::map<std::uint32_t, QString> names;
        std::vector<TimeRange> gaps;
        bool recordsBios = false;

        QString nameOf(std::uint32_t device) const;
    };

    void noteRecordedCalls(const kernel::Subscription& events);
    void subscribeToStep(kernel::Subscription& events, Step step);
    void findAsker(const kernel::TrackedEvent& tracked, BlockEvent& event);
    void take(Step step, HostId host, std::uint32_t number, const BlockEvent& event);

    std::map<HostId, Host> m_hosts;
};

} // namespace stallview::trackers
