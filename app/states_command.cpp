#include "app/command.h"

namespace stallview::app {
namespace {

QString misuseOfStates(const QCommandLineParser& arguments)
{
    if (arguments.isSet("tid") == arguments.isSet("cpu"))
        return "states takes either --tid N or --cpu N";
    return misusedNumber(arguments, {"tid", "cpu"});
}

struct HostTrack {
    const Track* track = nullptr;
    HostId host{};
};

/// A reused tid has several, one after another.
std::vector<HostTrack> tracksAskedFor(const Invocation& call)
{
    std::vector<HostTrack> tracks;
    if (call.arguments.isSet("tid")) {
        for (const ThreadId id : call.trace->threadsWithTid(static_cast<Tid>(call.arguments.value("tid").toInt())))
            tracks.push_back({&call.trace->thread(id).states, call.trace->thread(id).host});
        return tracks;
    }
    for (const Cpu& cpu : call.trace->cpus) {
        if (cpu.number == call.arguments.value("cpu").toInt())
            tracks.push_back({&cpu.states, cpu.host});
    }
    return tracks;
}

void writeStates(report::TableWriter& writer, const Invocation& call, const HostTrack& each)
{
    const Trace& trace = *call.trace;
    std::optional<Interval> held;
    const auto release = [&] {
        if (held)
            writer.add({held->range.begin, held->range.end, held->range.length(), stateName(held->state()),
                        trace.detail(held->label), trace.hosts.value(valueOf(each.host))});
    };
    each.track->forEach(call.range, [&](const Interval& interval) {
        const TimeRange inside = interval.range.clippedTo(call.range);
        if (inside.empty())
            return true;
        if (held && trace.activity(interval.label).readsAs(trace.activity(held->label))) {
            held->range.end = inside.end;
        } else {
            release();
            held = Interval{inside, interval.label};
        }
        return true;
    });
    release();
}

ExitStatus printStates(const Invocation& call)
{
    const std::vector<HostTrack> tracks = tracksAskedFor(call);
    if (tracks.empty())
        return fail(ExitStatus::UnusableInput, call.arguments.isSet("tid")
                                                   ? "the trace has no thread with tid " + call.arguments.value("tid")
                                                   : "the trace has no CPU " + call.arguments.value("cpu"));
    report::TableWriter writer(call.out, call.format,
                               {{"begin_ns", "Begin"},
                                {"end_ns", "End"},
                                {"duration_ns", "Length"},
                                {"state", "State"},
                                {"detail", "Detail"},
                                {"host", call.trace->hosts.size() > 1 ? "Host" : ""}},
                               call.trace->extent.begin);
    for (const HostTrack& each : tracks)
        writeStates(writer, call, each);
    return ExitStatus::Done;
}

const CommandRegistration statesCommand({
    .name = "states",
    .summary = "The states of one thread or CPU, in time order.",
    .options = {{"tid", "The thread.", "N"}, {"cpu", "The CPU.", "N"}},
    .misuse = misuseOfStates,
    .run = printStates,
});

} // namespace
} // namespace stallview::app
