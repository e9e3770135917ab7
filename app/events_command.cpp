#include "app/command.h"
#include "core/load/event_reader.h"
#include "core/report/event_tables.h"

#include <csignal>

namespace stallview::app {
namespace {

QString misuseOfEvents(const QCommandLineParser& arguments)
{
    if (arguments.isSet("name") && namePatterns(arguments.values("name").join(',')).isEmpty())
        return "--name takes an event's name or a pattern such as 'sched_*'";
    return misusedNumber(arguments, {"tid", "cpu", "limit"});
}

EventFilter eventFilterFrom(const QCommandLineParser& arguments)
{
    EventFilter filter{.names = namePatterns(arguments.values("name").join(',')), .text = arguments.value("grep")};
    if (arguments.isSet("tid"))
        filter.tid = static_cast<Tid>(arguments.value("tid").toInt());
    if (arguments.isSet("cpu"))
        filter.cpu = arguments.value("cpu").toInt();
    return filter;
}

std::optional<Error> listEvents(const Invocation& call, const load::EventReader& reader, EventQuery query,
                                std::size_t limit)
{
    // A reader such as head may leave early. SIGPIPE would end the program before it removes its temporary files.
    std::signal(SIGPIPE, SIG_IGN);
    report::EventWriter writer(call.out, call.format, *call.trace);
    if (limit == 0)
        return std::nullopt;
    query.style = writer.style();
    return reader.read(query, {[&](const EventRecord& event) {
                           writer.add(event);
                           return --limit > 0 && !call.out.hasFailed();
                       }});
}

std::optional<Error> countEvents(const Invocation& call, const load::EventReader& reader, const EventQuery& query,
                                 std::size_t limit)
{
    const Result<std::vector<EventCount>> counts = reader.count(query);
    if (!counts)
        return counts.error();
    report::Table table = report::eventCountsTable(*counts);
    table.rows.resize(std::min(table.rows.size(), limit));
    call.print(table);
    return std::nullopt;
}

/// Unlike the invocation's range, it is not clipped to the trace, outside which a JVM's events may lie.
TimeRange rangeOfEvents(const Invocation& call, const load::EventReader& reader)
{
    return *rangeFrom(call.arguments, timeContextOf(*call.trace), reader.summary().range);
}

ExitStatus printEvents(const Invocation& call)
{
    if (!load::hasEventsToList(*call.trace))
        return fail(ExitStatus::UnusableInput, "events needs a trace or a JFR recording, and a GC log has none");
    const Result<load::EventReader> reader = load::EventReader::open(call.trace);
    if (!reader)
        return fail(ExitStatus::UnusableInput, reader.error().message);
    if (const QString warning = reader->warning(); !warning.isEmpty())
        tellUser("warning: " + warning);
    const EventQuery query{
        .range = rangeOfEvents(call, *reader), .filter = eventFilterFrom(call.arguments), .jobs = call.jobs};
    const std::size_t limit = call.arguments.isSet("limit") ? call.arguments.value("limit").toULongLong() : SIZE_MAX;
    const std::optional<Error> error = call.arguments.isSet("count") ? countEvents(call, *reader, query, limit)
                                                                     : listEvents(call, *reader, query, limit);
    return error ? fail(ExitStatus::UnusableInput, error->message) : ExitStatus::Done;
}

const CommandRegistration eventsCommand({
    .name = "events",
    .summary = "The events with all their fields, in time order.",
    .options = {{"name", "Only these events, such as 'sched_*,irq_*'. May be repeated.", "GLOB"},
                {"tid", "Only this thread's events.", "N"},
                {"cpu", "Only events on this CPU.", "N"},
                {"grep", "Only events whose fields contain this, such as /etc/. Case is ignored.", "TEXT"},
                {"limit", "Stop after this many rows.", "N"},
                {"count", "Count the events by name instead."}},
    .misuse = misuseOfEvents,
    .run = printEvents,
});

} // namespace
} // namespace stallview::app
