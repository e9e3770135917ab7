#pragma once

#include "core/ctf/packet_run_plan.h"
#include "core/ctf/worker_process.h"

#include <deque>
#include <set>

namespace stallview::ctf {

struct DecodeOptions {
    /// Worker processes; 0 means one a core.
    int jobs = 0;
    Payloads payloads = Payloads::Condensed;
    /// A worker that computes for this long without a word is ended. One that is stopped, or waits for a disk or
    /// a CPU, is waited for.
    Duration patience = 10s;
    /// Null for a load.
    std::shared_ptr<const EventRequest> request;
    /// By source, or empty.
    std::vector<TrackedFields> tracked;
    /// In packets of this size or more, the workers say where the events lie.
    qint64 leastMeasuredPacket = std::numeric_limits<qint64>::max();
    /// False where only that is wanted.
    bool keepsEvents = true;
};

/// What has arrived of one packet.
struct PacketInbox {
    std::deque<Batch> batches;
    std::uint64_t deliveredEvents = 0;
    bool isComplete = false;
    /// Set if it could not be decoded to its end.
    std::optional<Failure> failure;
    /// What its reports have said.
    std::vector<PacketSlice> slices;
    bool isMismeasured = false;
    bool outlastsRange = false;
};

/// Shares packets out among worker processes, a bounded way ahead of the merge, and retries around failures.
class DecoderPool {
public:
    DecoderPool(const Recording& recording, const std::vector<StreamRange>& streams, const DecodeOptions& options);

    PacketInbox& inbox(std::size_t stream, std::size_t packet) { return m_inboxes[{stream, packet}]; }
    void dropInbox(std::size_t stream, std::size_t packet) { m_inboxes.erase({stream, packet}); }
    /// Hands back a batch that has been used.
    void recycle(Batch batch);

    /// Takes in what the workers have ready, and keeps them busy.
    void service();
    /// Blocks for a moment, or until more of the packet may have arrived.
    void waitFor(std::size_t stream, std::size_t packet);

    /// Set when decoding cannot go on at all.
    const std::optional<Error>& error() const { return m_error; }
    /// Workers that died or hung.
    int deaths() const { return m_deaths; }

private:
    struct Assignment {
        /// The packets that are still to come.
        PlannedPacketRun packetRun;
        /// Whether it is the one packet at which a packet run failed. It gets a job of its own, and if that fails too,
        /// it is given up.
        bool isSuspect = false;
        /// The id of the first packet run of its job.
        std::uint32_t job = 0;
    };

    struct PoolWorker {
        std::unique_ptr<WorkerProcess> process;
        std::map<std::uint32_t, Assignment> packetRuns;
        std::set<std::uint32_t> knownSources;
        qint64 bytesToDo = 0;
        std::optional<Report> announced;
        /// Its CPU time when it was first waited for in vain, since it last spoke.
        std::optional<Duration> silentSince;
    };

    const StreamPacket& firstPacketOf(const PlannedPacketRun& packetRun) const;
    void enqueue(const Assignment& assignment);
    void dispatchRound();
    void sendJob(PoolWorker& worker, const std::vector<Assignment>& assignments);
    bool isBacklogged() const;
    void receiveFrom(PoolWorker& worker);
    void takeReport(PoolWorker& worker, const Report& report);
    void replaceWorker(PoolWorker& worker);
    void retry(const Assignment& assignment, std::optional<Failure> failure);

    const Recording& m_recording;
    const std::vector<StreamRange>& m_streams;
    DecodeOptions m_options;
    std::vector<PoolWorker> m_workers;
    std::multimap<Time, Assignment> m_pending;
    std::map<std::pair<std::size_t, std::size_t>, PacketInbox> m_inboxes;
    std::vector<Batch> m_spareBatches;
    Batch m_incoming;
    std::size_t m_bufferedBytes = 0;
    std::size_t m_mostBufferedBytes = 0;
    std::uint32_t m_nextPacketRunId = 0;
    int m_failures = 0;
    int m_deaths = 0;
    int m_blamelessDeaths = 0;
    std::optional<Error> m_error;
};

} // namespace stallview::ctf
