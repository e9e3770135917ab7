#include "ui/cause_color.h"

namespace stallview::ui {

QColor causeColor(analysis::Cause cause, const Theme& colors)
{
    const QColor waiting = colors.color(State::WaitCpu);
    switch (cause) {
    case analysis::Cause::OwnWork:
        return colors.color(State::Running);
    case analysis::Cause::CpuContention:
        return waiting;
    case analysis::Cause::Throttled:
        return mixed(waiting, colors.pause, 0.6);
    case analysis::Cause::Interrupts:
        return colors.color(State::Irq);
    case analysis::Cause::Lock:
        return colors.lock;
    case analysis::Cause::PriorityInversion:
        return mixed(colors.lock, colors.text, 0.4);
    case analysis::Cause::Peer:
        return mixed(colors.network, colors.text, 0.4);
    case analysis::Cause::Disk:
        return colors.disk;
    case analysis::Cause::Memory:
        return colors.heap;
    case analysis::Cause::Network:
        return colors.network;
    case analysis::Cause::Sleep:
        return colors.sleep;
    case analysis::Cause::Gc:
        return colors.pause;
    case analysis::Cause::Unknown:
        break;
    }
    return mixed(colors.base, colors.mutedText, 0.5);
}

} // namespace stallview::ui
