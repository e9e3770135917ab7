#include "core/perf/perf_source.h"

#include "core/model/recordable.h"
#include "core/perf/ordered_records.h"
#include "core/perf/record_translator.h"
#include "core/tracepoints/tracepoint_source.h"

#include <QFile>

#include <mutex>
#include <set>

namespace stallview::perf {
namespace {

using tracepoints::Loss;

struct IndexedPerfFile {
    std::shared_ptr<const PerfFile> file;
    PerfFormats formats{*file};
};

/// The load and each query of one trace share a pass through its file, and what that has unpacked.
class SharedIndex {
public:
    Result<std::shared_ptr<const IndexedPerfFile>> get(const QString& path, const std::function<void(double)>& progress,
                                                       const std::stop_token& stop)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_index) {
            const Result<std::shared_ptr<const PerfFile>> file = readPerfFile(path, progress, stop);
            if (!file)
                return file.error().isCancelled() ? file.error() : Error{path + ": " + file.error().message};
            m_index = std::make_shared<const IndexedPerfFile>(IndexedPerfFile{*file});
        }
        return m_index;
    }

private:
    std::mutex m_mutex;
    std::shared_ptr<const IndexedPerfFile> m_index;
};

/// Adds the number of CPUs, and a loss for each that `perf record -C` left out.
void surveyCpus(const PerfFile& file, tracepoints::Survey& survey)
{
    const PerfHeader& header = file.header;
    if (file.cpus.empty())
        return;
    std::set<int> recorded;
    survey.lastEvents.resize(file.cpus.rbegin()->first + 1);
    for (const auto& [cpu, last] : file.cpus) {
        recorded.insert(cpu);
        survey.lastEvents[cpu] = timeOnTrace(header, last);
    }
    std::vector<int> countersOfAttr(header.attrs.size());
    for (const auto& [id, counter] : header.counters) {
        if (header.attrs[counter.attr].isDummy())
            continue;
        ++countersOfAttr[counter.attr];
        if (counter.cpu >= 0 && counter.cpu < kernel::maxCpus)
            recorded.insert(counter.cpu);
    }
    const int online = std::min(header.onlineCpus, kernel::maxCpus);
    survey.cpus = std::max(*recorded.rbegin() + 1, online);
    // A CPU that is offline runs nothing, so nothing is missing.
    if (header.followsSomeThreads || std::ranges::max(countersOfAttr) >= online || std::ssize(recorded) >= online)
        return;
    for (int cpu = 0; cpu < survey.cpus; ++cpu) {
        if (!recorded.contains(cpu))
            survey.losses.push_back({Loss::Cause::NotRecorded, cpu, {Time(), tracepoints::latestTime}});
    }
}

void surveyOpenFiles(const QString& path, const PerfFile& file, tracepoints::Survey& survey)
{
    Result<tracepoints::OpenFiles> open = tracepoints::readOpenFiles(path);
    if (!open)
        return survey.diagnostics.push_back({Diagnostic::Kind::Skipped, open.error().message});
    if (open->files.empty())
        return;
    open->listed = {timeOnTrace(file.header, open->listed.begin.time_since_epoch()),
                    timeOnTrace(file.header, open->listed.end.time_since_epoch())};
    if (open->listed.begin < survey.span.begin || open->listed.end > survey.span.end)
        return survey.diagnostics.push_back(
            {Diagnostic::Kind::Skipped, tracepoints::openFilesPath(path) +
                                            ": is of a time that the trace does not cover, so files have no names."});
    for (tracepoints::OpenFile& each : open->files)
        each.pid = file.rootTid(each.pid);
    survey.openFiles = std::move(*open);
}

class PerfTracepoints : public tracepoints::TracepointFile {
public:
    PerfTracepoints(QString path, std::shared_ptr<SharedIndex> index)
        : m_path(std::move(path)), m_index(std::move(index))
    {
    }

    Result<tracepoints::Survey> survey(const std::function<void(double)>& progress,
                                       const std::stop_token& stop) override
    {
        const auto index = m_index->get(m_path, progress, stop);
        if (!index)
            return index.error();
        const PerfFile& file = *(*index)->file;
        const PerfHeader& header = file.header;
        if (!header.attrs.empty() &&
            std::ranges::none_of(header.attrs, [](const Attr& attr) { return attr.has(PERF_SAMPLE_TIME); }))
            return Error{m_path + ": its records have no timestamps. Record with " +
                         howToRecord(Tracer::Perf, {Recordable::Timestamps}) + '.'};
        m_isRepeatable = file.isRepeatable;

        tracepoints::Survey survey{
            .tracer = Tracer::Perf,
            .clock = header.toTimeOfDay ? TraceClock::TimeOfDay : TraceClock::SinceBoot,
            .hostName = QString::fromStdString(header.hostName),
            .kernel = QVersionNumber::fromString(QString::fromStdString(header.kernelRelease)),
            .architecture = kernel::architectureNamed(header.machine),
            .formats = (*index)->formats.recorded(),
            .span = {timeOnTrace(header, std::min(file.earliest, file.latest)), timeOnTrace(header, file.latest)},
            .followsSomeThreads = header.followsSomeThreads,
            .listsThreads = true};
        for (const RecordLoss& loss : file.losses)
            survey.losses.push_back({loss.cause,
                                     loss.cpu,
                                     {timeOnTrace(header, loss.after), timeOnTrace(header, loss.before)},
                                     loss.count});
        surveyCpus(file, survey);
        for (const std::vector<Diagnostic>* list : {&file.diagnostics, &(*index)->formats.diagnostics}) {
            for (const Diagnostic& diagnostic : *list)
                survey.diagnostics.push_back({diagnostic.kind, m_path + ": " + diagnostic.message, diagnostic.remedy});
        }
        surveyOpenFiles(m_path, file, survey);
        return survey;
    }

    std::optional<Error> read(Time from, std::span<const std::uint64_t> /*index*/, tracepoints::RecordSink& sink,
                              const std::stop_token& stop) override
    {
        const auto index = m_index->get(m_path, {}, stop);
        if (!index)
            return index.error();
        const PerfFile& file = *(*index)->file;
        OrderedRecords records(file,
                               from <= Time() ? 0ns : from.time_since_epoch() - file.header.toTimeOfDay.value_or(0ns));
        RecordTranslator translator(file, (*index)->formats, sink);
        while (const PerfRecord* const record = records.next()) {
            if (!translator.add(*record))
                return std::nullopt;
        }
        return records.failure() ? std::optional(Error{m_path + ": " + records.failure()->message}) : std::nullopt;
    }

    bool isRepeatable() const override { return m_isRepeatable; }

private:
    QString m_path;
    std::shared_ptr<SharedIndex> m_index;
    bool m_isRepeatable = true;
};

bool isPerfData(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && beginsLikePerfData(file.read(8).toStdString());
}

std::shared_ptr<const source::TraceSource> openPerfData(TraceFileSet files)
{
    for (TraceFiles& trace : files.traces)
        trace.files += threadFilesBeside(trace.path) << tracepoints::openFilesPath(trace.path);
    return tracepoints::sourceOfTracepoints(
        std::move(files), [index = std::make_shared<SharedIndex>()](const QString& path) {
            return Result(std::unique_ptr<tracepoints::TracepointFile>(std::make_unique<PerfTracepoints>(path, index)));
        });
}

} // namespace

const source::TraceFormat perfDataFormat{.recognises = isPerfData, .open = openPerfData};

} // namespace stallview::perf
