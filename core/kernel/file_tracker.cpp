#include "core/kernel/file_tracker.h"

namespace stallview::kernel {

void FileTracker::nameTable(std::int32_t table, Tid pid)
{
    m_tableOwners[table] = pid;
}

void FileTracker::dumpFile(const DumpFile& event, std::string_view file)
{
    if (event.pid != Event::absent)
        open(static_cast<Tid>(event.pid), event.descriptor, std::string(file));
    else if (const auto owner = m_tableOwners.find(event.fileTable); owner != m_tableOwners.end())
        open(owner->second, event.descriptor, std::string(file));
}

void FileTracker::open(Tid pid, int descriptor, std::string file)
{
    ++m_additions;
    if (file.empty())
        close(pid, descriptor);
    else if (pid != Tid::Unknown && descriptor >= 0)
        m_tables[pid][descriptor] = std::move(file);
}

void FileTracker::close(Tid pid, int descriptor)
{
    if (const auto table = m_tables.find(pid); table != m_tables.end())
        table->second.erase(descriptor);
}

void FileTracker::keepStandardStreams(Tid pid)
{
    if (const auto table = m_tables.find(pid); table != m_tables.end())
        table->second.erase(table->second.lower_bound(3), table->second.end());
}

void FileTracker::fork(Tid parent, Tid child)
{
    // Copying all would make a forking server cost forks times descriptors.
    constexpr int inherited = 64;
    ++m_additions;
    forget(child);
    if (const auto table = m_tables.find(parent); table != m_tables.end()) {
        std::map<int, std::string> copy(table->second.begin(), table->second.lower_bound(inherited));
        m_tables[child] = std::move(copy);
    }
}

int FileTracker::highestNamed(Tid pid) const
{
    const auto table = m_tables.find(pid);
    return table == m_tables.end() || table->second.empty() ? -1 : table->second.rbegin()->first;
}

std::string_view FileTracker::file(Tid pid, int descriptor) const
{
    const auto table = m_tables.find(pid);
    if (table == m_tables.end())
        return {};
    const auto entry = table->second.find(descriptor);
    return entry == table->second.end() ? std::string_view() : entry->second;
}

} // namespace stallview::kernel
