#include "core/files/child_process.h"

#include <QFile>

#include <array>
#include <csignal>
#include <ctime>

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stallview::files {
namespace {

std::vector<char*> pointersTo(QByteArrayList& texts, char** more)
{
    std::vector<char*> pointers;
    for (QByteArray& text : texts)
        pointers.push_back(text.data());
    for (; more && *more; ++more)
        pointers.push_back(*more);
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(QByteArrayList arguments, QByteArrayList settings)
{
    std::unique_ptr<ChildProcess> child(new ChildProcess);
    std::array input{-1, -1};
    std::array output{-1, -1};
    const bool hasChannels =
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) == 0 && pipe2(output.data(), O_CLOEXEC) == 0;
    const FileDescriptor childIn(input[0]);
    const FileDescriptor childOut(output[1]);
    child->m_input = FileDescriptor(input[1]);
    child->m_output = FileDescriptor(output[0]);
    if (!hasChannels)
        return Error{"Cannot start a decoder: " + qt_error_string(errno)};
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETPIPE_SZ, 1 << 20);

    arguments.prepend("stallview");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childIn.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childOut.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure = posix_spawn(&child->m_pid, "/proc/self/exe", &actions, nullptr,
                                    pointersTo(arguments, nullptr).data(), pointersTo(settings, environ).data());
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        child->m_pid = 0;
        return Error{"Cannot start a decoder: " + qt_error_string(failure)};
    }
    return child;
}

Duration ChildProcess::cpuTime() const
{
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(m_pid, &clock) == 0)
        clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

int ChildProcess::end()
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

void limitWorkerResources()
{
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    // Libraries allocate whatever length damaged input claims.
    // The limit counts from what is mapped already, which under a sanitizer is terabytes.
    QFile usage("/proc/self/statm");
    const rlim_t pages = usage.open(QIODevice::ReadOnly) ? usage.readAll().split(' ').value(5).toULongLong() : 0;
    const rlim_t bytes = pages * getpagesize() + (1U << 30);
    const rlimit memory{bytes, bytes};
    setrlimit(RLIMIT_DATA, &memory);
}

} // namespace stallview::files
