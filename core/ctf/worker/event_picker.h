#pragma once

#include "core/ctf/worker/field_writer.h"
#include "core/ctf/worker/protocol.h"

#include <QStringMatcher>

namespace stallview::ctf {

/// Answers an EventRequest for one packet run.
class EventPicker {
public:
    EventPicker(const EventRequest& request, const Metadata& declared, const EventLayouts& layouts);

    /// Gives the batch's last event its texts if it is wanted. An unwanted one stays only until the next comes.
    /// Switch::prevTid is left set, on any event, where a sched_switch of this very time tells the thread, which the
    /// turns cannot.
    void judgeLast(const bt_event* decoded, Batch& batch);

    /// The merge can still move an event a little later, so the range's edge is for the reader to judge.
    bool isEarly(Time time) const { return time + timeTolerance < m_request.range.begin; }

private:
    void noteThread(kernel::Event& event);
    bool mayBeWanted(const kernel::Event& event) const;
    bool holdsText(const bt_event* decoded, std::uint16_t type);
    void write(const bt_event* decoded, std::uint16_t type, FieldStyle style, std::string& out);

    const EventRequest& m_request;
    const Metadata& m_declared;
    const EventLayouts& m_layouts;
    QStringMatcher m_matcher;
    FieldWriter m_writer;
    kernel::Event m_lastSwitch;
    std::string m_text;
    QString m_wideText;
};

} // namespace stallview::ctf
