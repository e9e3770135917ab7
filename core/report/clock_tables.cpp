#include "core/report/clock_tables.h"

#include "core/model/text.h"

namespace stallview::report {
namespace {

using HostMethod = HostClock::Method;

QString nameOfHost(const Trace& trace, HostId host)
{
    return printable(trace.hosts.value(valueOf(host)));
}

QString signedDuration(Duration offset)
{
    return (offset < 0ns ? "−" : "+") + formatDuration(std::chrono::abs(offset));
}

QString fitExplanation(const Trace& trace, const HostClock& clock)
{
    const QString fitted =
        QStringLiteral("Fitted to %1 so that no packet arrives before it is sent: %2 s, and a drift of %3 ppm. ")
            .arg(nameOfHost(trace, clock.peer), formatSeconds(clock.correction.offset),
                 QString::number(clock.correction.drift * 1e6, 'f', 1));
    if (!clock.uncertainty || !clock.uncertaintyAtEnds)
        return fitted + "No steady clock agrees with all the packets, so the error has no bound.";
    return fitted +
           QStringLiteral(
               "If both clocks ran steadily, it is within %1 of %2 while the packets flow, and within %3 throughout.")
               .arg(formatDuration(*clock.uncertainty), nameOfHost(trace, clock.root),
                    formatDuration(*clock.uncertaintyAtEnds));
}

} // namespace

Table hostClocksTable(const Trace& trace)
{
    static constexpr std::array methods{"reference", "packets", "manual", "none"};
    Table table{{{"host", "Host"},
                 {"offset_ns", "Offset"},
                 {"uncertainty_ns", "Within"},
                 {"method", "Method"},
                 {"drift_ppm", ""},
                 {"offset_at_ns", ""},
                 {"uncertainty_max_ns", ""},
                 {"fitted_to", ""},
                 {"packets", ""}}};
    for (qsizetype i = 0; i < trace.hosts.size(); ++i) {
        const HostClock clock = trace.network.clockOf(static_cast<HostId>(i));
        const auto ifFitted = [&](const Cell& cell) { return clock.method == HostMethod::Packets ? cell : Cell(); };
        const auto fromFirst = [&](std::optional<Duration> bound) {
            return i == 0 ? Cell(0ns) : clock.root == HostId{} ? cellOf(bound) : Cell();
        };
        table.rows.push_back(
            {{trace.hosts[i], clock.correction.offset, fromFirst(clock.uncertainty),
              QString(methods.at(indexOf(clock.method))), ifFitted(clock.correction.drift * 1e6),
              ifFitted(clock.correction.placed(clock.correction.origin)), fromFirst(clock.uncertaintyAtEnds),
              ifFitted(trace.hosts.value(valueOf(clock.peer))), ifFitted(Count{std::int64_t(clock.packets)})}});
    }
    return table;
}

QString hostClockText(const Trace& trace, HostId host)
{
    const HostClock clock = trace.network.clockOf(host);
    const QString moved = "moved by " + signedDuration(clock.correction.offset);
    switch (clock.method) {
    case HostMethod::Reference:
        return "the timeline's own";
    case HostMethod::Manual:
        return moved + ", by hand";
    case HostMethod::None:
        return "not synchronised with " + nameOfHost(trace, {});
    case HostMethod::Packets:
        break;
    }
    return moved + (clock.uncertainty ? " ± " + formatDuration(*clock.uncertainty) : " with no bound") + ", from " +
           counted(clock.packets, "TCP packet") + " exchanged with " + nameOfHost(trace, clock.peer);
}

QString hostClockExplanation(const Trace& trace, HostId host)
{
    const HostClock clock = trace.network.clockOf(host);
    switch (clock.method) {
    case HostMethod::Reference:
        return "It is the first host, and its times are as recorded.";
    case HostMethod::Manual:
        return formatSeconds(clock.correction.offset) + " s is added to its times. Drift is not corrected.";
    case HostMethod::None:
        return "No recorded TCP packets link it to the first host, so its times are as recorded.";
    case HostMethod::Packets:
        break;
    }
    return fitExplanation(trace, clock);
}

bool isClockInDoubt(const Trace& trace, HostId host)
{
    const HostClock clock = trace.network.clockOf(host);
    return trace.network.clockOf(clock.root).method == HostMethod::None ||
           (clock.method == HostMethod::Packets && !clock.uncertainty);
}

} // namespace stallview::report
