#pragma once

#include "core/kernel/event_views.h"

#include <map>
#include <unordered_map>

namespace stallview::kernel {

/// Knows which file each descriptor of each process names, as far as the trace tells.
class FileTracker {
public:
    /// Spares a thread the search for a descriptor above all that have names, as a busy socket's mostly is.
    struct Hint {
        std::uint64_t additions = 0;
        Tid pid = Tid::Unknown;
        int highest = -1;
    };

    /// A statedump gives descriptors by table address (LTTng 2.12 on) or by pid.
    void nameTable(std::int32_t table, Tid pid);
    void dumpFile(const DumpFile& event, std::string_view file);

    void open(Tid pid, int descriptor, std::string file);
    void close(Tid pid, int descriptor);
    /// After an exec or close_range, which close descriptors without naming them.
    void keepStandardStreams(Tid pid);
    void fork(Tid parent, Tid child);
    void forget(Tid pid) { m_tables.erase(pid); }
    /// Lost events may have closed any of them.
    void forgetAll() { m_tables = {}; }

    /// Empty if unknown.
    std::string_view file(Tid pid, int descriptor) const;
    bool mayName(Tid pid, int descriptor, Hint& hint) const
    {
        if (hint.additions != m_additions || hint.pid != pid) [[unlikely]]
            hint = {m_additions, pid, highestNamed(pid)};
        return descriptor <= hint.highest;
    }

private:
    int highestNamed(Tid pid) const;

    /// Grows whenever a descriptor may have got a name.
    std::uint64_t m_additions = 0;
    std::unordered_map<Tid, std::map<int, std::string>> m_tables;
    std::unordered_map<std::int32_t, Tid> m_tableOwners;
};

} // namespace stallview::kernel
