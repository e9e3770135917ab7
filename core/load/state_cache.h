#pragma once

#include "core/load/file_store.h"
#include "core/model/trace.h"
#include "core/model/trace_files.h"

#include <stop_token>

namespace stallview::load {

/// Changes with any write to the file.
QByteArray fingerprint(const QString& path);

/// The cache entry of one set of trace files. Nothing here fails: without an entry, the trace is just read again.
class StateCache {
public:
    /// Notes how the files are now, so construct it before reading them.
    StateCache(const TraceFileSet& files, const QByteArray& settings);

    /// Nothing if the entry is absent, stale or damaged.
    std::optional<Trace> read(const std::stop_token& stop) const;

    /// A store whose file can become the entry.
    std::shared_ptr<FileStore> newStore() const;
    /// Makes the store's file the entry, in one step, and drops the least recently used entries past the size limit.
    void write(const Trace& trace, FileStore& store) const;

    static QString folder();

private:
    QString m_path;
    std::uint64_t m_key = 0;
};

} // namespace stallview::load
