#pragma once

#include "core/kernel/event_views.h"

#include <map>
#include <unordered_map>

namespace stallview::kernel {

/// Knows which file each descriptor of each process names, as far as the trace tells.
class FileTracker {
public:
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

private:
    std::unordered_map<Tid, std::map<int, std::string>> m_tables;
    std::unordered_map<std::int32_t, Tid> m_tableOwners;
};

} // namespace stallview::kernel
