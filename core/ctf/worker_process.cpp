#include "core/ctf/worker_process.h"

#include "core/ctf/worker/worker.h"

#include <csignal>
#include <ctime>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace stallview::ctf {

Result<std::unique_ptr<WorkerProcess>> WorkerProcess::start()
{
    std::unique_ptr<WorkerProcess> worker(new WorkerProcess);
    if (!worker->m_folder.isValid())
        return Error{"Cannot create a folder in " + QDir::tempPath() + ". Set TMPDIR to a writable one."};

    // Jobs go by socket, where writing to a dead worker need not raise SIGPIPE.
    std::array jobs{-1, -1};
    std::array reports{-1, -1};
    const bool hasChannels =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, jobs.data()) == 0 && pipe2(reports.data(), O_CLOEXEC) == 0;
    const files::FileDescriptor childIn(jobs[0]);
    const files::FileDescriptor childOut(reports[1]);
    worker->m_in = files::FileDescriptor(jobs[1]);
    worker->m_out = files::FileDescriptor(reports[0]);
    if (!hasChannels)
        return Error{"Cannot start a decoder: " + qt_error_string(errno)};
    fcntl(reports[0], F_SETFL, O_NONBLOCK);
    fcntl(reports[0], F_SETPIPE_SZ, 1 << 20);

    QByteArray folderSetting = decoderFolderVariable + ('=' + QFile::encodeName(worker->m_folder.path()));
    std::vector<char*> environment{folderSetting.data()};
    for (char** variable = environ; *variable; ++variable)
        environment.push_back(*variable);
    environment.push_back(nullptr);
    QByteArray name = "stallview";
    QByteArray option = decoderWorkerOption;
    const std::array<char*, 3> arguments{name.data(), option.data(), nullptr};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childIn.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childOut.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure =
        posix_spawn(&worker->m_pid, "/proc/self/exe", &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        worker->m_pid = 0;
        return Error{"Cannot start a decoder: " + qt_error_string(failure)};
    }
    return worker;
}

WorkerProcess::~WorkerProcess()
{
    end();
}

Duration WorkerProcess::cpuTime() const
{
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(m_pid, &clock) == 0)
        clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

int WorkerProcess::end()
{
    int status = 0;
    if (m_pid > 0) {
        kill(m_pid, SIGKILL);
        while (waitpid(m_pid, &status, 0) < 0 && errno == EINTR) {
        }
        m_pid = 0;
    }
    return status;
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
    const ssize_t sent = ::send(m_in.get(), m_unsent.constData(), m_unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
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
        const ssize_t count = read(m_out.get(), place.data(), place.size());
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
