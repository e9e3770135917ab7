#include "core/ctf/worker_process.h"

#include "core/ctf/worker/worker.h"

#include <sys/socket.h>
#include <unistd.h>

namespace stallview::ctf {

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::start()
{
    std::unique_ptr<WorkerProcess> worker(new WorkerProcess);
    if (!worker->m_folder.isValid())
        return Error{"Cannot create a folder in " + QDir::tempPath() + ". Set TMPDIR to a writable one."};

    const QByteArray folderSetting = decoderFolderVariable + ('=' + QFile::encodeName(worker->m_folder.path()));
    auto process = files::ChildProcess::start({decoderWorkerOption}, {folderSetting});
    if (!process)
        return process.error();
    worker->m_process = std::move(*process);
    return worker;
}

void WorkerProcess::send(const Job& job)
{
    m_unsent += encodeJob(job);
    flush();
}

void WorkerProcess::flush()
{
    if (m_unsent.isEmpty())
        return;
    const ssize_t sent = ::send(m_process->input(), m_unsent.constData(), m_unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0 || (errno != EAGAIN && errno != EINTR))
        m_unsent.remove(0, sent >= 0 ? sent : m_unsent.size());
}

/// Where the next bytes belong. Empty once the report is whole.
std::span<char> WorkerProcess::unread()
{
    if (m_received < sizeof m_report)
        return {reinterpret_cast<char*>(&m_report) + m_received, sizeof m_report - m_received};
    if (m_received == sizeof m_report && m_report.textBytes > 0) {
        m_batch.events.resize(m_report.events);
        m_batch.texts.resize(m_report.textBytes);
    }
    const std::size_t done = m_received - sizeof m_report;
    const std::size_t eventBytes = m_report.events * sizeof(kernel::Event);
    if (done < eventBytes)
        return {reinterpret_cast<char*>(m_batch.events.data()) + done, eventBytes - done};
    return {m_batch.texts.data() + (done - eventBytes), m_report.textBytes - (done - eventBytes)};
}

WorkerProcess::Reception WorkerProcess::receive(Batch& batch)
{
    for (std::span<char> place = unread(); !place.empty(); place = unread()) {
        const ssize_t count = read(m_process->output(), place.data(), place.size());
        if (count <= 0)
            return count < 0 && (errno == EAGAIN || errno == EINTR) ? Reception::Nothing : Reception::Closed;
        m_received += count;
    }
    m_received = 0;
    if (m_report.textBytes > 0)
        std::swap(batch, m_batch);
    return Reception::Report;
}

} // namespace stallview::ctf
