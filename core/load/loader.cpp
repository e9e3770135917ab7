#include "core/load/loader.h"

#include "core/ctf/trace_reader.h"
#include "core/jvm/lanes.h"
#include "core/load/attach_jvms.h"
#include "core/load/file_names.h"
#include "core/load/inputs.h"
#include "core/load/piped_input.h"
#include "core/load/recording_parts.h"
#include "core/load/state_cache.h"

#include <QDir>

#include <system_error>

namespace stallview {
namespace {

QString identityOf(const ctf::Recording& recording)
{
    QStringList ids;
    for (const RecordingPart& part : partsOf(recording))
        ids << part.id;
    return identityFrom(ids.mid(0, std::ssize(recording.hosts)));
}

QString titleOf(const QString& path)
{
    QFileInfo info(path);
    while ((info.fileName() == "metadata" || info.fileName() == "kernel") && info.path() != "/")
        info.setFile(info.path());
    const QString name = info.fileName();
    return name.left(name.indexOf(".tar."));
}

class Loader {
public:
    Loader(const LoadRequest& request, Inputs inputs, const LoadObserver& observer, const std::stop_token& stop)
        : m_request(request), m_inputs(std::move(inputs)), m_observer(observer), m_stop(stop)
    {
        if (!m_inputs.traces.empty())
            m_source = std::make_shared<const EventSource>(EventSource{
                m_inputs.traces, m_inputs.pathsWithTraces > 1 ? ctf::Selection::Named : ctf::Selection::Found,
                m_inputs.unpacked});
    }

    Result<TracePtr> load()
    {
        Result<Trace> kernel = m_source ? loadKernel() : Trace();
        if (!kernel && (m_inputs.jvmFiles.isEmpty() || !kernel.error().choices.isEmpty() || m_stop.stop_requested()))
            return forUser(kernel.error());
        Trace trace = kernel ? std::move(*kernel) : Trace();
        if (!kernel) {
            m_source.reset();
            trace.diagnostics.push_back({Diagnostic::Kind::Skipped, kernel.error().message});
        }
        trace.diagnostics.insert(trace.diagnostics.begin(), m_inputs.diagnostics.begin(), m_inputs.diagnostics.end());
        if (!m_inputs.jvmFiles.isEmpty()) {
            const auto userPath = [&](const QString& path) { return m_inputs.nameIfUnpacked(path); };
            if (const auto error = attachJvms(trace, m_inputs.jvmFiles, m_request.jvmOffset, m_stop, userPath))
                return forUser(kernel ? *error : kernel.error());
        }
        if (trace.identity.isEmpty())
            trace.identity = identityFrom({QString::number(toNs(trace.span.begin)), titleOf(m_request.paths.front())});
        if (m_request.wantsJvmLanes)
            addJvmLanes(trace);
        return named(std::move(trace));
    }

private:
    Result<Trace> loadKernel()
    {
        // An archive's files are new at each opening, and unpacking them takes longer than decoding.
        const bool isUnpacked = std::ranges::any_of(
            m_source->folders, [&](const ctf::TraceFolder& folder) { return m_inputs.isStandIn(folder.path); });
        std::optional<StateCache> cache;
        if (m_request.useCache && !isUnpacked) {
            if (std::optional<Trace> cached = cache.emplace(*m_source, m_request.tracking.key()).read(m_stop))
                return std::move(*cached);
        }
        const Result<ctf::Recording> recording = ctf::openRecording(m_source->folders, m_source->selection, m_stop);
        if (!recording)
            return recording.error();

        const QString identity = identityOf(*recording);
        ctf::ReadObserver observer{m_observer.progress};
        if (m_observer.snapshot) {
            observer.snapshot = [&](Trace partial) {
                partial.identity = identity;
                partial.parts = partsOf(*recording);
                m_observer.snapshot(named(std::move(partial)));
            };
        }
        const auto store = cache ? cache->newStore() : std::make_shared<FileStore>(QDir::tempPath());
        Result<ctf::ReadResult> read =
            ctf::readTrace(*recording, store, {.jobs = m_request.jobs}, observer, m_stop, m_request.tracking);
        if (!read)
            return read.error();
        read->trace.identity = identity;
        // Snapshots share the source, so it is replaced and not changed.
        m_source = std::make_shared<const EventSource>(
            EventSource{m_source->folders, m_source->selection, m_source->unpacked, std::move(read->damagedFiles)});
        read->trace.parts = partsOf(*recording);
        if (cache && read->isRepeatable)
            cache->write(read->trace, *store);
        return std::move(read->trace);
    }

    TracePtr named(Trace trace) const
    {
        QStringList titles;
        for (const QString& path : m_request.paths) {
            trace.paths << (path == standardInputPath ? standardInputName : absolutePath(path));
            titles << titleOf(trace.paths.back());
        }
        trace.title = titles.size() > 3 ? titles.front() + QStringLiteral(" and %1 more").arg(titles.size() - 1)
                                        : titles.join(" + ");
        trace.eventSource = m_source;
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
    Inputs m_inputs;
    const LoadObserver& m_observer;
    const std::stop_token& m_stop;
    std::shared_ptr<const EventSource> m_source;
};

Result<TracePtr> loadUnlessStopped(const LoadRequest& request, const LoadObserver& observer,
                                   const std::stop_token& stop)
{
    if (request.paths.isEmpty())
        return Error{"Name a trace folder or a JVM file."};
    try {
        Result<Inputs> inputs = findInputs(request.paths, stop);
        if (!inputs)
            return inputs.error();
        return Loader(request, std::move(*inputs), observer, stop).load();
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
        return Error{"Cancelled"};
    return trace;
}

} // namespace stallview
