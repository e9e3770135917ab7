#include "ui/cause_color.h"

namespace stallview {

QColor causeColor(Cause cause, const Theme& colors)
{
    const QColor waiting = colors.color(State::WaitCpu);
    switch (cause) {
    case Cause::OwnWork:
        return colors.color(State::Running);
    case Cause::CpuContention:
        return waiting;
    case Cause::Throttled:
        return mixed(waiting, colors.pause, 0.6);
    case Cause::Interrupts:
        return colors.color(State::Irq);
    case Cause::Lock:
        return colors.lock;
    case Cause::PriorityInversion:
        return mixed(colors.lock, colors.text, 0.4);
    case Cause::Peer:
        return mixed(colors.network, colors.text, 0.4);
    case Cause::Disk:
        return colors.disk;
    case Cause::Memory:
        return colors.heap;
    case Cause::Network:
        return colors.network;
    case Cause::Sleep:
        return colors.sleep;
    case Cause::Gc:
        return colors.pause;
    case Cause::Unknown:
        break;
    }
    return mixed(colors.base, colors.mutedText, 0.5);
}

} // namespace stallview
