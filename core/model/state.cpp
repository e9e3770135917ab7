#include "core/model/state.h"

namespace stallview {

QString stateName(State state)
{
    static const std::array<QString, stateCount> names{"unknown", "running",  "syscall", "irq",
                                                       "softirq", "wait-cpu", "blocked", "idle"};
    return names.at(indexOf(state));
}

QString reasonName(Reason reason)
{
    static const std::array<QString, 10> names{"",          "sleeping",  "uninterruptible",    "stopped",
                                               "traced",    "parked",    "idle kernel thread", "woken",
                                               "preempted", "new thread"};
    return names.at(indexOf(reason));
}

} // namespace stallview
