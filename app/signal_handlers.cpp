#include "app/signal_handlers.h"

#include "core/load/cache_loss.h"
#include "core/load/unpack_folder.h"

#include <atomic>
#include <csignal>
#include <string_view>
#include <thread>
#include <tuple>

#include <semaphore.h>
#include <unistd.h>

namespace stallview::app {
namespace {

struct sigaction earlierBusAction;
sem_t endingSignalArrived;
std::atomic<int> endingSignal;

void onBusError(int, siginfo_t* fault, void*)
{
    const load::MappingFault outcome = load::handleMappingFault(fault->si_addr);
    if (outcome == load::MappingFault::Fatal) {
        constexpr std::string_view message =
            "stallview: the cache file was cut or became unreadable while in use. Run the command again.\n";
        std::ignore = write(STDERR_FILENO, message.data(), message.size());
        _exit(1);
    }
    if (outcome == load::MappingFault::Elsewhere) {
        sigaction(SIGBUS, &earlierBusAction, nullptr);
        raise(SIGBUS);
    }
}

void onEndingSignal(int signal)
{
    endingSignal = signal;
    sem_post(&endingSignalArrived);
    // The write that raised it must not return and be reported as an error.
    if (signal == SIGPIPE) {
        for (;;)
            pause();
    }
}

/// A handler may not remove folders itself, so it wakes a thread that does.
void removeUnpackedOnEndingSignals()
{
    sem_init(&endingSignalArrived, 0, 0);
    std::thread([] {
        while (sem_wait(&endingSignalArrived) != 0) {
        }
        load::UnpackFolder::removeAllBeforeExit();
        std::signal(endingSignal, SIG_DFL);
        std::raise(endingSignal);
    }).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
        if (const auto before = std::signal(signal, onEndingSignal); before != SIG_DFL)
            std::signal(signal, before);
    }
}

} // namespace

void installSignalHandlers()
{
    std::signal(SIGXFSZ, SIG_IGN);
    struct sigaction action = {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, &earlierBusAction);
    // Not at once: the thread would take the signals that `record` waits for, and makes every allocation lock.
    load::UnpackFolder::callBeforeFirst(removeUnpackedOnEndingSignals);
}

} // namespace stallview::app
