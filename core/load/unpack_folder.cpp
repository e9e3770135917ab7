#include "core/load/unpack_folder.h"

#include <atomic>
#include <csignal>
#include <filesystem>
#include <limits>
#include <mutex>
#include <thread>

#include <semaphore.h>
#include <unistd.h>

namespace stallview {
namespace {

/// Never destroyed, since its thread outlives main.
class Sweeper {
public:
    static Sweeper& instance()
    {
        static auto* const sweeper = new Sweeper;
        return *sweeper;
    }

    void add(const QString& folder)
    {
        const std::lock_guard lock(m_mutex);
        m_folders << folder;
    }

    void remove(const QString& folder)
    {
        const std::lock_guard lock(m_mutex);
        m_folders.removeOne(folder);
    }

private:
    Sweeper()
    {
        sem_init(&s_arrived, 0, 0);
        std::thread(&Sweeper::sweepAndDie, this).detach();
        for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
            if (const auto before = std::signal(signal, onSignal); before != SIG_DFL)
                std::signal(signal, before);
        }
    }

    static void onSignal(int signal)
    {
        s_signal = signal;
        sem_post(&s_arrived);
        // The write that raised it must not return and be reported as an error.
        if (signal == SIGPIPE) {
            for (;;)
                pause();
        }
    }

    void sweepAndDie()
    {
        while (sem_wait(&s_arrived) != 0) {
        }
        const std::lock_guard lock(m_mutex);
        for (const QString& folder : m_folders) {
            // Files may still be arriving.
            for (int attempt = 0; attempt < 10 && !QDir(folder).removeRecursively(); ++attempt) {
            }
        }
        std::signal(s_signal, SIG_DFL);
        std::raise(s_signal);
    }

    static inline sem_t s_arrived;
    static inline std::atomic<int> s_signal;
    std::mutex m_mutex;
    QStringList m_folders;
};

} // namespace

qint64 roomIn(const QString& folder)
{
    std::error_code unknown;
    const std::uintmax_t available = std::filesystem::space(QFile::encodeName(folder).data(), unknown).available;
    return qint64(std::min<std::uintmax_t>(available, std::numeric_limits<qint64>::max()) / 10 * 9);
}

UnpackFolder::UnpackFolder() : QTemporaryDir(QDir::tempPath() + "/stallview-archive")
{
    if (isValid())
        Sweeper::instance().add(path());
}

UnpackFolder::~UnpackFolder()
{
    const QString folder = path();
    QTemporaryDir::remove();
    Sweeper::instance().remove(folder);
}

} // namespace stallview
