#include "core/kernel/vocabulary.h"

namespace stallview::kernel {

Vocabulary::Vocabulary()
{
    name("");
    for (std::size_t state = 0; state < stateCount; ++state)
        lookUpLabel(state, {static_cast<State>(state)});
}

NameId Vocabulary::name(std::string_view text)
{
    if (const auto known = m_nameIds.find(text); known != m_nameIds.end())
        return known->second;
    m_names << QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
    return m_nameIds[std::string(text)] = static_cast<NameId>(m_names.size() - 1);
}

NameId Vocabulary::numberedCall(int number)
{
    NameId& id = m_numberedCalls[number];
    if (id == NameId::None)
        id = name("syscall " + std::to_string(number));
    return id;
}

NameId Vocabulary::provisionalName(const std::string& text)
{
    m_names << QString::fromStdString(text);
    return static_cast<NameId>(m_names.size() - 1);
}

void Vocabulary::settleName(NameId id, const std::string& text)
{
    m_names[static_cast<qsizetype>(id)] = QString::fromStdString(text);
}

Label Vocabulary::lookUpLabel(std::uint64_t key, Activity activity)
{
    if (const auto known = m_labels.find(key); known != m_labels.end())
        return known->second;
    std::vector<Activity>& ofState = m_activities[indexOf(activity.state)];
    if (ofState.size() == Label::perState)
        return Label(activity.state);
    ofState.push_back(activity);
    return m_labels[key] = Label(activity.state, ofState.size() - 1);
}

void Vocabulary::copyTo(Trace& trace) const
{
    trace.names = m_names;
    for (const auto& [number, id] : m_numberedCalls)
        trace.numberedCalls.push_back(id);
    trace.activities = m_activities;
}

} // namespace stallview::kernel
