#include "core/load/loader.h"

#include "core/ctf/ctf_source.h"
#include "core/jvm/lanes/jvm_lanes.h"
#include "core/load/attach_jvms.h"
#include "core/load/file_names.h"
#include "core/load/inputs.h"
#include "core/load/opened_archives.h"
#include "core/load/piped_input.h"
#include "core/load/recording_parts.h"
#include "core/load/state_cache.h"

#include <QDir>

#include <system_error>

namespace stallview::load {
namespace {

QString identityOf(const Trace& trace)
{
    QStringList ids;
    for (const RecordingPart& part : trace.parts)
        ids << part.id;
    return identityFrom(ids.mid(0, trace.hosts.size()));
}

QString titleOf(const QString& path)
{
    QFileInfo info(path);
    while ((info.fileName() == "metadata" || info.fileName() == "kernel") && info.path() != "/")
        info.setFile(info.path());
    const QString name = info.fileName();
    return name.left(name.indexOf(".tar."));
}

/// A stream file opens its whole trace.
QString openedBy(const QString& path)
{
    const QFileInfo info(path);
    return info.isFile() && ctf::commonTraceFormat.recognises(path) ? info.path() : path;
}

class Loader {
public:
    Loader(const LoadRequest& request, const LoadObserver& observer, const std::stop_token& stop)
        : m_request(request), m_archives(request.paths), m_observer(observer), m_stop(stop)
    {
    }

    Result<TracePtr> load()
    {
        if (std::optional<Trace> cached =
                usesCache() && m_archives.areAll() ? cacheOfArchivesAlone().read(m_stop) : std::nullopt) {
            cached->eventSource = m_archives.eventSource();
            return named(std::move(*cached));
        }
        Result<Inputs> inputs = findInputs(m_request.paths, m_stop);
        if (!inputs)
            return inputs.error();
        m_inputs = std::move(*inputs);
        if (const auto refusal = m_request.range ? m_inputs.refuseRanges(m_request.paths.front()) : std::nullopt)
            return *refusal;
        m_source = m_request.range ? ctf::openRange(m_inputs.traceFiles(), m_request.range) : m_inputs.source();
        return loadInputs();
    }

private:
    Result<TracePtr> loadInputs()
    {
        Result<Trace> kernel = m_source ? loadKernel() : Trace();
        if (!kernel && (m_inputs.jvmFiles.isEmpty() || m_request.range || !kernel.error().choices.isEmpty() ||
                        kernel.error().isCancelled()))
            return forUser(kernel.error());
        Trace trace = kernel ? std::move(*kernel) : Trace();
        if (!kernel) {
            m_source.reset();
            trace.diagnostics.push_back({Diagnostic::Kind::Skipped, kernel.error().message});
        }
        if (const auto& wanted = m_request.tracking; !m_source && !(wanted.pairs.empty() && wanted.plots.empty()))
            trace.diagnostics.push_back(
                {Diagnostic::Kind::Skipped,
                 "Pairs and plots are made of a trace's events, and there are only JVM files here."});
        trace.diagnostics.insert(trace.diagnostics.begin(), m_inputs.diagnostics.begin(), m_inputs.diagnostics.end());
        if (!m_inputs.jvmFiles.isEmpty()) {
            const auto userPath = [&](const QString& path) { return m_inputs.nameIfUnpacked(path); };
            // Bookmarks are shown only on a timeline, which has lanes.
            if (const auto error = attachJvms(trace, m_inputs.jvmFiles, m_request.jvmOffset, m_stop, userPath,
                                              m_request.wantsJvmLanes))
                return forUser(kernel ? *error : kernel.error());
        }
        if (trace.identity.isEmpty())
            trace.identity =
                identityFrom({QString::number(toNs(trace.extent.begin)), titleOf(m_request.paths.front())});
        if (m_request.wantsJvmLanes && !trace.jvms.empty())
            jvm::addJvmLanes(trace, std::make_shared<FileStore>(QDir::tempPath()), m_stop);
        return named(std::move(trace));
    }

    Result<Trace> loadKernel()
    {
        const std::optional<TraceFileSet> files = m_archives.lastingFiles(m_inputs, m_source->files());
        trackers::TrackerSettings tracking = m_request.tracking;
        tracking.symbolFiles = std::make_shared<symbols::SymbolFiles>(m_request.symbolFolders, m_request.paths, m_stop);
        std::optional<StateCache> cache;
        if (usesCache() && files) {
            std::optional<Trace> cached = cache.emplace(*files, tracking.key()).read(m_stop);
            if (cached && findsTheSame(m_inputs, *tracking.symbolFiles, cached->symbolSearches))
                return std::move(*cached);
        }
        source::SourceObserver observer{m_observer.progress};
        if (m_observer.snapshot) {
            observer.snapshot = [&](Trace partial) {
                partial.identity = identityOf(partial);
                m_observer.snapshot(named(std::move(partial)));
            };
        }
        const auto store = cache ? cache->newStore() : std::make_shared<FileStore>(QDir::tempPath());
        Result<source::SourceLoad> loaded = m_source->load(store, {m_request.jobs, tracking}, observer, m_stop);
        if (!loaded)
            return loaded.error();
        loaded->trace.identity = identityOf(loaded->trace);
        loaded->trace.symbolSearches = lastingSearches(m_inputs, tracking.symbolFiles->searches());
        for (Diagnostic& diagnostic : loaded->trace.diagnostics)
            diagnostic.message = m_inputs.asUserKnowsIt(diagnostic.message);
        const bool needsNothingElse = m_archives.areAll() && m_inputs.jvmFiles.isEmpty() &&
                                      m_inputs.diagnostics.empty() && loaded->trace.symbolSearches.empty();
        if (cache && loaded->isRepeatable)
            (needsNothingElse ? cacheOfArchivesAlone() : *cache).write(loaded->trace, *store);
        return std::move(loaded->trace);
    }

    bool usesCache() const { return m_request.useCache && !m_request.range; }

    /// For archives that hold only traces. Unlike an entry by the traces in them, it is found without unpacking.
    StateCache cacheOfArchivesAlone() const
    {
        TraceFileSet names;
        for (const QString& path : m_request.paths)
            names.traces.push_back({absolutePath(path)});
        return {names, m_request.tracking.key() + m_archives.stamp() + "alone"};
    }

    TracePtr named(Trace trace) const
    {
        QStringList titles;
        for (const QString& path : m_request.paths) {
            trace.paths << (path == standardInputPath ? standardInputName : absolutePath(path));
            titles << titleOf(openedBy(trace.paths.back()));
        }
        trace.title = titles.size() > 3 ? titles.front() + QStringLiteral(" and %1 more").arg(titles.size() - 1)
                                        : titles.join(" + ");
        if (!trace.eventSource)
            trace.eventSource = m_source;
        // Events are read again from the unpacked files.
        trace.storage.push_back(m_inputs.unpacked);
        for (Diagnostic& diagnostic : trace.diagnostics)
            diagnostic.message = m_inputs.asUserKnowsIt(diagnostic.message);
        return std::make_shared<const Trace>(std::move(trace));
    }

    Error forUser(Error error) const
    {
        // An archive that did not unpack whole is the likelier cause.
        if (!m_inputs.diagnostics.empty() && error.choices.isEmpty())
            error.message.prepend(m_inputs.diagnostics.front().message + '\n');
        error.message = m_inputs.asUserKnowsIt(error.message);
        for (QString& choice : error.choices)
            choice = m_inputs.asUserKnowsIt(choice);
        return error;
    }

    const LoadRequest& m_request;
    OpenedArchives m_archives;
    Inputs m_inputs;
    const LoadObserver& m_observer;
    const std::stop_token& m_stop;
    std::shared_ptr<const source::TraceSource> m_source;
};

Result<TracePtr> loadUnlessStopped(const LoadRequest& request, const LoadObserver& observer,
                                   const std::stop_token& stop)
{
    if (request.paths.isEmpty())
        return Error{"Name a trace folder or a JVM file."};
    try {
        return Loader(request, observer, stop).load();
    } catch (const std::bad_alloc&) {
        return Error{request.paths.front() + ": there is not enough memory to load it."};
    } catch (const std::system_error& refusal) {
        return Error{request.paths.front() + ": the system refused a thread or memory (" + refusal.what() + ")."};
    }
}

} // namespace

Result<TracePtr> loadTrace(const LoadRequest& request, const LoadObserver& observer, const std::stop_token& stop)
{
    Result<TracePtr> trace = loadUnlessStopped(request, observer, stop);
    if (stop.stop_requested())
        return Error::cancelled();
    return trace;
}

} // namespace stallview::load
