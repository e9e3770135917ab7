#pragma once

#include "core/ctf/worker/protocol.h"
#include "core/files/child_process.h"

#include <QTemporaryDir>

#include <span>

#include <poll.h>

namespace stallview::ctf {

/// A running decoder, as the loader sees it. No call blocks. Destroying it kills the process and removes its files.
class WorkerProcess {
public:
    static Result<std::unique_ptr<WorkerProcess>> start();

    void send(const Job& job);
    /// Passes on more of what send() could not yet.
    void flush();
    /// What to wait for before receive() and flush() can get further.
    pollfd readable() const { return {m_process->output(), POLLIN, 0}; }
    pollfd writable() const { return {m_unsent.isEmpty() ? -1 : m_process->input(), POLLOUT, 0}; }

    enum class Reception : std::uint8_t { Nothing, Report, Closed };
    /// Reads what has arrived. When that completes a report, it is in report(), and its events are swapped into the
    /// batch.
    Reception receive(Batch& batch);
    const Report& report() const { return m_report; }

    /// How long it has run on a CPU.
    Duration cpuTime() const { return m_process->cpuTime(); }

    /// Ends the process if it still runs. Returns its status, as from waitpid.
    int end() { return m_process->end(); }

private:
    WorkerProcess() = default;
    std::span<char> unread();

    QTemporaryDir m_folder{QDir::tempPath() + "/stallview-decoder"};
    std::unique_ptr<files::ChildProcess> m_process;
    QByteArray m_unsent;
    Report m_report;
    Batch m_batch;
    std::size_t m_received = 0;
};

} // namespace stallview::ctf
