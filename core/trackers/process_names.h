#pragma once

#include "core/kernel/tracker.h"

namespace stallview::trackers {

/// A process goes by the name of its main thread, which may emit no event. Without a kernel trace, this adds that
/// thread where LTTng-UST tells the name.
class ProcessNames : public kernel::Tracker {
public:
    using kernel::Tracker::Tracker;

    void subscribe(kernel::Subscription& events) override;
    void finish(Time end) override;

private:
    std::map<std::pair<HostId, Tid>, QString> m_names;
};

} // namespace stallview::trackers
