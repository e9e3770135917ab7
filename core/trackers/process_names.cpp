#include "core/trackers/process_names.h"

namespace stallview::trackers {

void ProcessNames::subscribe(kernel::Subscription& events)
{
    const kernel::EventOrigin& origin = events.origin();
    if (origin.hasSwitches)
        return;
    if (origin.pid() != Tid::Unknown && !origin.fact("procname").isEmpty())
        m_names.try_emplace({origin.host, origin.pid()}, origin.fact("procname"));
    if (events.type().name != "lttng_ust_statedump:procname")
        return;
    const kernel::FieldKey key = events.text("procname");
    events.onEach([key, this](const kernel::TrackedEvent& event) {
        if (const std::string_view name = event.text(key); event.pid != Tid::Unknown && !name.empty())
            m_names[{event.host, event.pid}] = QString::fromUtf8(name.data(), qsizetype(name.size()));
    });
}

void ProcessNames::finish(Time /*end*/)
{
    for (const kernel::LiveThread& thread : m_trace.threads) {
        if (thread.tid == thread.pid)
            m_names.erase({thread.host, thread.pid});
    }
    for (std::size_t i = 0, count = m_trace.threads.size(); i < count; ++i) {
        const kernel::LiveThread& thread = m_trace.threads[i];
        if (const auto name = m_names.extract({thread.host, thread.pid}))
            m_trace.addThreadWithoutStates(thread.host, thread.pid, thread.pid).name = name.mapped();
    }
}

} // namespace stallview::trackers
