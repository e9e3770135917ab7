#include "core/load/opened_archives.h"

#include "core/load/archive.h"
#include "core/load/file_names.h"
#include "core/load/piped_input.h"
#include "core/load/state_cache.h"

#include <QFileInfo>

#include <mutex>

namespace stallview::load {
namespace {

class ArchivedEvents final : public EventSource {
public:
    ArchivedEvents(QStringList paths, QByteArray stamp) : m_paths(std::move(paths)), m_stamp(std::move(stamp)) {}

    Result<std::shared_ptr<const EventDecoder>> openEvents(TracePtr trace, const std::stop_token& stop) const override
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_inputs) {
            Result<Inputs> inputs = findInputs(m_paths, stop);
            if (stop.stop_requested())
                return Error::cancelled();
            if (!inputs)
                return inputs.error();
            if (OpenedArchives(m_paths).stamp() != m_stamp || !inputs->format)
                return changedSinceOpened(m_paths.front());
            if (!inputs->diagnostics.empty())
                return Error{inputs->asUserKnowsIt(inputs->diagnostics.front().message)};
            m_inputs = std::move(*inputs);
        }
        return m_inputs->source()->openEvents(std::move(trace), stop);
    }

private:
    QStringList m_paths;
    QByteArray m_stamp;
    mutable std::mutex m_mutex;
    /// Keeps the unpacked files for as long as the trace lives.
    mutable std::optional<Inputs> m_inputs;
};

bool liesIn(const QString& path, const QString& folder)
{
    return (path + '/').startsWith(folder + '/');
}

QString whereUnpacked(const Inputs& inputs, const QString& path)
{
    for (const auto& [standIn, original] : inputs.standIns) {
        if (liesIn(path, original) && QFileInfo::exists(standIn + path.mid(original.size())))
            return standIn + path.mid(original.size());
    }
    return path;
}

} // namespace

OpenedArchives::OpenedArchives(QStringList paths) : m_paths(std::move(paths))
{
    for (QString& path : m_paths) {
        if (path.isEmpty() || isPiped(path))
            continue;
        path = absolutePath(path);
        QFileInfo file(path);
        while (!file.exists())
            file.setFile(file.path());
        if (file.isFile() && isArchive(file.filePath())) {
            m_archives << file.filePath();
            m_stamp += path.toUtf8() + fingerprint(file.filePath());
        }
    }
}

std::optional<TraceFileSet> OpenedArchives::lastingFiles(const Inputs& inputs, TraceFileSet files) const
{
    const bool isAsUnpacked = !inputs.isUnpackedInPart && OpenedArchives(m_paths).stamp() == m_stamp;
    for (TraceFiles& trace : files.traces) {
        if (!inputs.isStandIn(trace.path))
            continue;
        const QString path = inputs.asUserKnowsIt(trace.path);
        const auto archive = std::ranges::find_if(m_archives, [&](const QString& each) { return liesIn(path, each); });
        if (archive == m_archives.end() || !isAsUnpacked)
            return std::nullopt;
        trace = {path, {*archive}};
    }
    return files;
}

std::shared_ptr<const EventSource> OpenedArchives::eventSource() const
{
    return std::make_shared<const ArchivedEvents>(m_paths, m_stamp);
}

std::vector<SymbolSearch> lastingSearches(const Inputs& inputs, std::vector<SymbolSearch> searches)
{
    for (SymbolSearch& search : searches) {
        QStringList found = search.result.split('\n');
        for (QString& line : found) {
            // The last three words are the inode, size and time.
            if (inputs.isStandIn(line))
                line = inputs.asUserKnowsIt(line.section(' ', 0, -4));
        }
        search = {search.scope, inputs.asUserKnowsIt(search.name), inputs.asUserKnowsIt(search.traceFolder),
                  found.join('\n')};
    }
    return searches;
}

bool findsTheSame(const Inputs& inputs, symbols::SymbolFiles files, const std::vector<SymbolSearch>& lasting)
{
    for (const SymbolSearch& search : lasting)
        files.find(search.scope, whereUnpacked(inputs, search.name), whereUnpacked(inputs, search.traceFolder));
    return lastingSearches(inputs, files.searches()) == lasting;
}

} // namespace stallview::load
