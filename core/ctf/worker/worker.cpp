#include "core/ctf/worker/worker.h"

#include "core/ctf/worker/packet_run_decoder.h"
#include "core/files/child_process.h"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <poll.h>

namespace stallview::ctf {
namespace {

bool canOpenMoreFiles(std::size_t count)
{
    std::vector<files::FileDescriptor> probes;
    while (probes.size() < count) {
        if (probes.emplace_back(dup(STDIN_FILENO)).get() < 0)
            return false;
    }
    return true;
}

/// The files that the library opens beside those of the packet runs.
constexpr std::size_t spareFiles = 4;

/// Always advances the packet run that is furthest behind, since that is the one that the merge waits for.
class Worker {
public:
    explicit Worker(QString folder) : m_folder(std::move(folder)) {}

    void run()
    {
        for (;;) {
            pollfd input{m_in.get(), POLLIN, 0};
            const bool hasJob = m_decoders.empty() || poll(&input, 1, 0) > 0;
            if (!(hasJob ? takeJob() : decodeBatch()))
                return;
        }
    }

private:
    struct Output {
        Report report;
        Batch batch;
        std::optional<Report> next;
    };

    bool takeJob()
    {
        qint64 length = 0;
        if (!m_in.readAll(&length, sizeof length))
            return false;
        QByteArray bytes(length, Qt::Uninitialized);
        if (!m_in.readAll(bytes.data(), length))
            return false;
        Job job = decodeJob(bytes);
        if (!m_out.writeAll({bytesOf({Report::Kind::Opening, job.packetRuns.front().id})}))
            return false;
        if (!job.metadataText.isEmpty())
            m_sources.try_emplace(job.source, job);
        const PreparedSource& source = m_sources.at(job.source);

        // A packet run takes two: one for its copy, and one in the library.
        const bool hasEnoughFiles = canOpenMoreFiles(2 * job.packetRuns.size() + spareFiles);
        const std::shared_ptr<OpenJob> open(new OpenJob{{m_folder, source.tsdl}});
        for (const PacketRun& packetRun : job.packetRuns) {
            errno = 0;
            const bool isAdded = open->files.add(packetRun, source.format);
            // A file that has shrunk sets no errno.
            if (!isAdded || !hasEnoughFiles)
                m_systemErrors[packetRun.id] = !hasEnoughFiles ? EMFILE : errno != 0 ? errno : ENODATA;
            if (!isAdded)
                open->files.release(packetRun);
        }
        open->graph.emplace(open->files.path());
        for (PacketRun& packetRun : job.packetRuns) {
            auto decoder = std::make_unique<PacketRunDecoder>(std::move(packetRun), source, open);
            m_decoders.emplace(decoder->reached(), std::move(decoder));
        }
        return m_out.writeAll({bytesOf(nextAnnouncement().value_or(Report()))});
    }

    bool decodeBatch()
    {
        auto node = m_decoders.extract(m_decoders.begin());
        PacketRunDecoder& decoder = *node.mapped();
        auto& [report, batch, next] = m_outputs[m_lentOutputs % m_outputs.size()];
        report = decoder.decode(batch);
        if (report.kind == Report::Kind::Failed)
            report.failure = failureOf(decoder);
        node.key() = decoder.reached();
        if (decoder.isDone())
            m_systemErrors.erase(decoder.id());
        else
            m_decoders.insert(std::move(node));
        // In one write, since each wakes the loader.
        next = nextAnnouncement();
        const auto parts = {bytesOf(report), std::as_bytes(std::span(batch.events)),
                            std::as_bytes(std::span(batch.texts)),
                            next ? bytesOf(*next) : std::span<const std::byte>()};
        if (batch.events.size() < eventsPerBatch)
            return m_out.writeAll(parts);
        ++m_lentOutputs;
        return m_out.lendAll(parts);
    }

    Failure failureOf(const PacketRunDecoder& decoder) const
    {
        if (decoder.failure() != Failure::Cause::BadEvent)
            return {decoder.failure()};
        if (const auto found = m_systemErrors.find(decoder.id()); found != m_systemErrors.end())
            return {Failure::Cause::System, found->second};
        return canOpenMoreFiles(spareFiles) ? Failure() : Failure{Failure::Cause::System, EMFILE};
    }

    std::optional<Report> nextAnnouncement() const
    {
        return m_decoders.empty() ? std::nullopt
                                  : std::optional(Report{Report::Kind::Decoding, m_decoders.begin()->second->id()});
    }

    static std::span<const std::byte> bytesOf(const Report& report) { return std::as_bytes(std::span(&report, 1)); }

    const files::FileDescriptor m_in{STDIN_FILENO};
    const files::FileDescriptor m_out{STDOUT_FILENO};
    QString m_folder;
    std::map<std::uint32_t, PreparedSource> m_sources;
    std::multimap<Time, std::unique_ptr<PacketRunDecoder>> m_decoders;
    /// By packet run: the errno that explains it if it fails.
    std::map<std::uint32_t, int> m_systemErrors;
    /// A full batch is lent to the pipe, and used again once more than the pipe holds has been written after it.
    std::vector<Output> m_outputs{
        std::max(fcntl(STDOUT_FILENO, F_GETPIPE_SZ), 0) / (eventsPerBatch * sizeof(kernel::Event)) + 2};
    std::size_t m_lentOutputs = 0;
};

} // namespace

bool isDecoderWorker(int argc, char** argv)
{
    return argc > 1 && std::string_view(argv[1]) == decoderWorkerOption;
}

int runDecoderWorker()
{
    // A signal to the process group ends the loader. Workers then see their pipes close, and tidy up.
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE})
        std::signal(signal, SIG_IGN);
    files::limitWorkerResources();
    const QString folder = qEnvironmentVariable(decoderFolderVariable);
    if (folder.isEmpty())
        return 1;
    if (!canDecode())
        return exitWithoutCtfPlugin;
    Worker(folder).run();
    QDir().rmdir(folder);
    return 0;
}

} // namespace stallview::ctf
