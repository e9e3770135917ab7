#include "core/ctf/decoder_pool.h"

#include "core/ctf/worker/worker.h"

#include <QThread>

#include <sys/resource.h>
#include <sys/wait.h>

namespace stallview::ctf {
namespace {

/// Opening a job costs about as much as decoding one megabyte.
constexpr qint64 jobBytes = 16 << 20;
constexpr std::size_t packetRunsPerJob = 256;
/// Enough for each worker to decode a whole job ahead of the merge.
constexpr std::size_t bufferedBytesPerWorker = 28 << 20;
/// Where each stream is one file, the workers go through time side by side. One that ran far ahead would leave its
/// core idle at the end.
constexpr std::size_t bufferedBytesPerStream = 1 << 20;
constexpr int maxWorkers = 256;
/// Past this, a packet run that fails is given up whole instead of packet by packet.
constexpr int maxCarefulFailures = 400;

std::size_t bytesIn(const Batch& batch)
{
    return batch.events.size() * sizeof(kernel::Event) + batch.texts.size();
}

Error tooFewFiles()
{
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    return {QStringLiteral("The limit of %1 open files is too low to decode this trace. Raise it with ulimit -n.")
                .arg(files.rlim_max)};
}

} // namespace

DecoderPool::DecoderPool(const Recording& recording, const std::vector<StreamRange>& streams,
                         const DecodeOptions& options)
    : m_recording(recording), m_streams(streams), m_options(options),
      m_workers(std::min(options.jobs > 0 ? options.jobs : QThread::idealThreadCount(), maxWorkers))
{
    const std::vector<PlannedPacketRun> packetRuns = planPacketRuns(streams, int(m_workers.size()));
    for (const PlannedPacketRun& packetRun : packetRuns)
        enqueue({packetRun});
    m_mostBufferedBytes = bufferedBytesPerWorker * m_workers.size();
    if (packetRuns.size() == streams.size() && std::ranges::all_of(packetRuns, &PlannedPacketRun::isWholeFile))
        m_mostBufferedBytes = std::min(m_mostBufferedBytes, bufferedBytesPerStream * streams.size());
    dispatchRound();
}

const StreamPacket& DecoderPool::firstPacketOf(const PlannedPacketRun& packetRun) const
{
    return m_streams[packetRun.stream].stream->packets[packetRun.firstPacket];
}

void DecoderPool::enqueue(const Assignment& assignment)
{
    m_pending.emplace(firstPacketOf(assignment.packetRun).time.begin, assignment);
}

/// Hands out the earliest packet runs: a job's worth a worker, and all that the merge needs beside them.
void DecoderPool::dispatchRound()
{
    std::vector<Assignment> round;
    qint64 bytes = 0;
    Time firstEnd = Time::max();
    while (!m_pending.empty() && round.size() < packetRunsPerJob * m_workers.size() &&
           (bytes < jobBytes * qint64(m_workers.size()) || m_pending.begin()->first < firstEnd)) {
        const PlannedPacketRun& packetRun = round.emplace_back(m_pending.extract(m_pending.begin()).mapped()).packetRun;
        bytes += packetRun.bytes;
        firstEnd = std::min(firstEnd, m_streams[packetRun.stream].stream->packets[packetRun.endPacket - 1].time.end);
    }
    std::ranges::stable_sort(round, std::greater(), [](const Assignment& each) { return each.packetRun.bytes; });

    std::map<std::pair<PoolWorker*, std::uint32_t>, std::vector<Assignment>> jobs;
    for (const Assignment& assignment : round) {
        PoolWorker& worker = *std::ranges::min_element(m_workers, {}, &PoolWorker::bytesToDo);
        worker.bytesToDo += assignment.packetRun.bytes;
        if (assignment.isSuspect)
            sendJob(worker, {assignment});
        else
            jobs[{&worker, m_streams[assignment.packetRun.stream].source}].push_back(assignment);
    }
    for (const auto& [key, assignments] : jobs)
        sendJob(*key.first, assignments);
}

void DecoderPool::sendJob(PoolWorker& worker, const std::vector<Assignment>& assignments)
{
    if (!worker.process) {
        Result<std::unique_ptr<WorkerProcess>> started = WorkerProcess::start();
        if (!started) {
            m_error = started.error();
            return;
        }
        worker.process = std::move(*started);
    }
    Job job{.source = m_streams[assignments.front().packetRun.stream].source, .payloads = m_options.payloads};
    if (worker.knownSources.insert(job.source).second) {
        job.metadataText = m_recording.sources[job.source].metadataText;
        job.clock = m_recording.sources[job.source].metadata.clock;
        job.request = m_options.request;
        job.excerpt = m_recording.sources[job.source].excerpt;
        job.leastMeasuredPacket = m_options.leastMeasuredPacket;
        if (!m_options.tracked.empty())
            job.tracked = m_options.tracked[job.source];
    }
    for (Assignment assignment : assignments) {
        const PlannedPacketRun& planned = assignment.packetRun;
        const Stream& stream = *m_streams[planned.stream].stream;
        job.packetRuns.push_back({m_nextPacketRunId++,
                                  stream.files[firstPacketOf(planned).file].path,
                                  planned.isWholeFile,
                                  inbox(planned.stream, planned.firstPacket).deliveredEvents,
                                  {stream.packets.begin() + qsizetype(planned.firstPacket),
                                   stream.packets.begin() + qsizetype(planned.endPacket)}});
        assignment.job = job.packetRuns.front().id;
        worker.packetRuns.emplace(job.packetRuns.back().id, assignment);
    }
    worker.process->send(job);
}

void DecoderPool::recycle(Batch batch)
{
    m_bufferedBytes -= bytesIn(batch);
    if (batch.events.size() == eventsPerBatch)
        m_spareBatches.push_back(std::move(batch));
}

bool DecoderPool::isBacklogged() const
{
    return m_bufferedBytes > m_mostBufferedBytes;
}

void DecoderPool::service()
{
    for (PoolWorker& worker : m_workers) {
        if (!isBacklogged())
            receiveFrom(worker);
    }
    const auto isIdle = [](const PoolWorker& worker) { return worker.bytesToDo == 0; };
    if (!m_pending.empty() && !isBacklogged() && std::ranges::any_of(m_workers, isIdle))
        dispatchRound();
}

void DecoderPool::waitFor(std::size_t stream, std::size_t packet)
{
    const auto awaited = std::ranges::find_if(m_workers, [&](const PoolWorker& worker) {
        return std::ranges::any_of(worker.packetRuns, [&](const auto& entry) {
            const PlannedPacketRun& packetRun = entry.second.packetRun;
            return packetRun.stream == stream && packetRun.firstPacket <= packet && packet < packetRun.endPacket;
        });
    });
    if (awaited == m_workers.end())
        return dispatchRound();

    std::vector<pollfd> channels;
    for (const PoolWorker& worker : m_workers) {
        if (worker.process && (&worker == &*awaited || !isBacklogged()))
            channels.insert(channels.end(), {worker.process->readable(), worker.process->writable()});
    }
    constexpr std::chrono::milliseconds moment = 20ms;
    poll(channels.data(), channels.size(), moment.count());
    const std::optional<Duration> cpuTime =
        awaited->process ? std::optional(awaited->process->cpuTime()) : std::nullopt;
    if (!awaited->silentSince)
        awaited->silentSince = cpuTime;
    receiveFrom(*awaited);
    if (cpuTime && awaited->silentSince && *cpuTime - *awaited->silentSince > m_options.patience)
        replaceWorker(*awaited);
    service();
}

void DecoderPool::receiveFrom(PoolWorker& worker)
{
    if (!worker.process)
        return;
    worker.process->flush();
    // A pipe's worth at most, or a quick worker would keep the merge from running.
    for (int reports = 0; reports < 16; ++reports) {
        const WorkerProcess::Reception reception = worker.process->receive(m_incoming);
        if (reception == WorkerProcess::Reception::Closed)
            replaceWorker(worker);
        if (reception != WorkerProcess::Reception::Report)
            return;
        worker.silentSince.reset();
        takeReport(worker, worker.process->report());
    }
}

void DecoderPool::takeReport(PoolWorker& worker, const Report& report)
{
    if (report.kind == Report::Kind::Decoding || report.kind == Report::Kind::Opening) {
        worker.announced = report;
        return;
    }
    worker.announced.reset();
    Assignment& assignment = worker.packetRuns.at(report.packetRun);
    PlannedPacketRun& packetRun = assignment.packetRun;
    PacketInbox& packet = inbox(packetRun.stream, packetRun.firstPacket);
    packet.deliveredEvents += report.passedEvents;
    packet.isMismeasured |= report.isMismeasured;
    packet.outlastsRange |= report.outlastsRange;
    if (!report.slice.empty())
        packet.slices.push_back(report.slice);
    if (!m_incoming.events.empty() && m_options.keepsEvents) {
        m_bufferedBytes += bytesIn(m_incoming);
        // A small packet must not hold on to the memory of a full batch.
        if (m_incoming.events.size() < eventsPerBatch) {
            packet.batches.push_back(m_incoming);
        } else {
            packet.batches.push_back(std::exchange(m_incoming, {}));
            if (!m_spareBatches.empty()) {
                m_incoming = std::move(m_spareBatches.back());
                m_spareBatches.pop_back();
            }
        }
    }
    if (report.kind == Report::Kind::PacketEnd) {
        packet.isComplete = true;
        worker.bytesToDo -= firstPacketOf(packetRun).size;
        packetRun.bytes -= firstPacketOf(packetRun).size;
        ++packetRun.firstPacket;
    } else if (report.kind == Report::Kind::Failed) {
        worker.bytesToDo -= packetRun.bytes;
        retry(assignment, report.failure);
    }
    if (report.kind == Report::Kind::Failed || packetRun.firstPacket == packetRun.endPacket)
        worker.packetRuns.erase(report.packetRun);
}

void DecoderPool::replaceWorker(PoolWorker& worker)
{
    const int status = worker.process->end();
    const PoolWorker former = std::exchange(worker, {});
    ++m_deaths;
    if (WIFEXITED(status) && WEXITSTATUS(status) == exitWithoutCtfPlugin)
        m_error = Error{"babeltrace2's CTF plug-in is missing. Install the package libbabeltrace2-0."};
    else if (!former.announced && ++m_blamelessDeaths > 8)
        m_error = Error{"The decoder processes keep dying before they read anything. Is the machine out of memory?"};
    for (const auto& [id, assignment] : former.packetRuns) {
        const bool isOpening = former.announced && former.announced->kind == Report::Kind::Opening;
        const bool isToBlame = former.announced && former.announced->packetRun == (isOpening ? assignment.job : id);
        retry(assignment, isToBlame ? std::optional(Failure{Failure::Cause::DecoderDied}) : std::nullopt);
    }
}

/// The failure is given if this packet run is to blame.
void DecoderPool::retry(const Assignment& assignment, std::optional<Failure> failure)
{
    PlannedPacketRun rest = assignment.packetRun;
    // Alone, a packet takes fewer files, so that is worth a try however often it happens.
    const bool lacksFiles = failure && failure->error == EMFILE;
    if (failure && (assignment.isSuspect || (!lacksFiles && ++m_failures > maxCarefulFailures))) {
        if (lacksFiles)
            m_error = tooFewFiles();
        for (std::size_t packet = rest.firstPacket; packet < rest.endPacket; ++packet) {
            inbox(rest.stream, packet).isComplete = true;
            inbox(rest.stream, packet).failure = failure;
        }
        return;
    }
    if (failure) {
        enqueue({{rest.stream, rest.firstPacket, rest.firstPacket + 1, firstPacketOf(rest).size}, true});
        ++rest.firstPacket;
    }
    for (const PlannedPacketRun& packetRun : cutIntoPacketRuns(*m_streams[rest.stream].stream, rest))
        enqueue({packetRun, assignment.isSuspect});
}

} // namespace stallview::ctf
