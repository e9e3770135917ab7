#pragma once

#include "core/load/inputs.h"
#include "core/model/symbol_search.h"

namespace stallview::load {

/// The archives among the user's paths. Their files are new at each unpacking, so the cache goes by the archives.
class OpenedArchives {
public:
    /// Notes how they are now, so construct it before unpacking them.
    explicit OpenedArchives(QStringList paths);

    /// Whether every path is an archive, or leads into one.
    bool areAll() const { return m_archives.size() == m_paths.size(); }
    /// Differs once any of them has changed.
    const QByteArray& stamp() const { return m_stamp; }
    /// The files by which to cache the traces. Nothing if some came another way, as through a pipe.
    std::optional<TraceFileSet> lastingFiles(const Inputs& inputs, TraceFileSet files) const;
    /// Unpacks them only when events are first asked for.
    std::shared_ptr<const EventSource> eventSource() const;

private:
    QStringList m_paths;
    QStringList m_archives;
    QByteArray m_stamp;
};

/// The searches without what differs from one unpacking to the next.
std::vector<SymbolSearch> lastingSearches(const Inputs& inputs, std::vector<SymbolSearch> searches);
/// Whether those would each find the same files again, and unchanged.
bool findsTheSame(const Inputs& inputs, symbols::SymbolFiles files, const std::vector<SymbolSearch>& lasting);

} // namespace stallview::load
