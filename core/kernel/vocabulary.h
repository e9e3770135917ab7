#pragma once

#include "core/model/text_map.h"
#include "core/model/trace.h"

#include <map>
#include <unordered_map>

namespace stallview::kernel {

/// Gives each distinct name and activity of a trace its small number.
class Vocabulary {
public:
    Vocabulary();

    NameId name(std::string_view text);
    const QString& text(NameId id) const { return m_names.at(qsizetype(id)); }
    /// "syscall 451", for a call that the tracer has no name for.
    NameId numberedCall(int number);
    /// A name of its own, whose text is replaced once it is known.
    NameId provisionalName(const std::string& text);
    void settleName(NameId id, const std::string& text);
    /// Past Label::perState activities of one state, the label tells the state alone.
    [[gnu::always_inline]] Label label(Activity activity)
    {
        const std::uint64_t key = indexOf(activity.name) << 16U | indexOf(activity.reason) << 8U |
                                  indexOf(activity.edge) << 4U | indexOf(activity.state);
        auto& [recentKey, recent] = m_recentLabels[key * 0x9e3779b97f4a7c15U >> 54U];
        if (recentKey != key) [[unlikely]] {
            recentKey = key;
            recent = lookUpLabel(key, activity);
        }
        return recent;
    }
    Activity activity(Label label) const { return m_activities[indexOf(label.state())][label.position()]; }

    void copyTo(Trace& trace) const;

private:
    Label lookUpLabel(std::uint64_t key, Activity activity);

    TextMap<NameId> m_nameIds;
    QStringList m_names;
    std::map<int, NameId> m_numberedCalls;
    std::unordered_map<std::uint64_t, Label> m_labels;
    /// By ten bits of the key's hash, as nearly every event needs a label. Key 0 is that of Label().
    std::array<std::pair<std::uint64_t, Label>, 1024> m_recentLabels{};
    std::array<std::vector<Activity>, stateCount> m_activities;
};

} // namespace stallview::kernel
