#include "core/ctf/worker/event_picker.h"

#include <QStringDecoder>

namespace stallview::ctf {

EventPicker::EventPicker(const EventRequest& request, const Metadata& declared, const EventLayouts& layouts)
    : m_request(request), m_declared(declared), m_layouts(layouts), m_matcher(request.filter.text, Qt::CaseInsensitive)
{
}

void EventPicker::judgeLast(const bt_event* decoded, Batch& batch)
{
    if (const std::size_t count = batch.events.size(); count > 1 && batch.events[count - 2].text == 0) {
        batch.events[count - 2] = batch.events.back();
        batch.events.pop_back();
    }
    if (isEarly(batch.events.back().time))
        return;
    kernel::Event& event = batch.events.back();
    noteThread(event);
    if (!mayBeWanted(event) || (!m_request.filter.text.isEmpty() && !holdsText(decoded, event.type)))
        return;
    event.text = static_cast<std::uint32_t>(batch.texts.size());
    if (m_request.style == FieldStyle::None)
        batch.texts.append(3, '\0');
    else
        write(decoded, event.type, m_request.style, batch.texts);
}

void EventPicker::noteThread(kernel::Event& event)
{
    if (event.as<kernel::Switch>().prevTid != kernel::Event::absent) {
        m_lastSwitch = event;
    } else if (event.time == m_lastSwitch.time && event.cpu == m_lastSwitch.cpu) {
        auto view = event.as<kernel::Switch>();
        view.prevTid = m_lastSwitch.as<kernel::Switch>().nextTid;
        event.set(view);
    }
}

bool EventPicker::mayBeWanted(const kernel::Event& event) const
{
    const EventFilter& filter = m_request.filter;
    if (event.time >= m_request.range.end || !m_layouts.isWanted[event.type] ||
        (filter.cpu && *filter.cpu != event.cpu))
        return false;
    if (!filter.tid)
        return true;
    if (const int tid = event.as<kernel::Switch>().prevTid; tid != kernel::Event::absent)
        return tid == valueOf(*filter.tid);
    const auto turn = std::ranges::upper_bound(m_request.turns, event.time, {}, &TimeRange::end);
    return turn != m_request.turns.end() && turn->begin <= event.time;
}

bool EventPicker::holdsText(const bt_event* decoded, std::uint16_t type)
{
    m_text.clear();
    write(decoded, type, FieldStyle::Text, m_text);
    m_wideText.resize(qsizetype(m_text.size()));
    const QChar* end = QStringDecoder(QStringDecoder::Utf8).appendToBuffer(m_wideText.data(), m_text);
    return m_matcher.indexIn(QStringView(m_wideText.constData(), end)) >= 0;
}

void EventPicker::write(const bt_event* decoded, std::uint16_t type, FieldStyle style, std::string& out)
{
    const EventClass& declared = m_declared.events[type];
    m_writer.write(decoded, declared, m_declared.streams.at(declared.streamClass), m_layouts.members[type], style, out);
}

} // namespace stallview::ctf
