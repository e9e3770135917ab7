#include "app/span_patterns.h"
#include "app/thread_options.h"
#include "core/analysis/longest.h"
#include "core/analysis/span_causes.h"
#include "core/model/event_record.h"
#include "core/model/text.h"
#include "core/report/span_tables.h"

namespace stallview::app {
namespace {

QString misuseOfSpans(const QCommandLineParser& arguments)
{
    const auto countSet = [&](const QStringList& options) {
        return std::ranges::count_if(options, [&](const QString& option) { return arguments.isSet(option); });
    };
    if (arguments.isSet("name") && namePatterns(arguments.values("name").join(',')).isEmpty())
        return "--name takes a span's name or a pattern such as 'shop:*'";
    if (countSet({"summary", "locks", "worst", "instants"}) > 1 || countSet({"by", "locks", "worst", "instants"}) > 1)
        return "spans takes only one of --summary (or --by), --worst, --locks and --instants";
    if (countSet({"locks", "name"}) > 1)
        return "--locks takes no --name";
    if (arguments.isSet("by") && arguments.value("by").isEmpty())
        return "--by takes the name of a field, such as kind";
    return misusedNumber(arguments, {"tid", "worst"});
}

void listSpans(const Invocation& call, const analysis::SpanQuery& query)
{
    const bool wantsInstants = call.arguments.isSet("instants");
    std::int64_t listed = 0;
    std::int64_t leftOut = 0;
    report::TableWriter writer(call.out, call.format, report::spanColumns(), call.trace->extent.begin);
    analysis::forEachSpanInOrder(*call.trace, query, [&](const analysis::FoundSpan& found, std::size_t depth) {
        const bool isWanted = wantsInstants || !found.isInstant;
        ++(isWanted ? listed : leftOut);
        if (isWanted)
            writer.add(report::spanRow(*call.trace, found, depth).cells);
        return !call.out.hasFailed();
    });
    if (listed == 0 && leftOut > 0)
        tellUser("warning: no spans, but " + counted(leftOut, "instant") + "; --instants lists those");
}

void listSlowestSpans(const Invocation& call, const analysis::SpanQuery& query)
{
    struct Ranked {
        TimeRange range;
        analysis::FoundSpan found;
        std::size_t depth;
    };
    analysis::Longest<Ranked> slowest(call.arguments.value("worst").toUInt());
    analysis::forEachSpanInOrder(*call.trace, query, [&](const analysis::FoundSpan& found, std::size_t depth) {
        if (found.isTimed())
            slowest.offer({found.span->range, found, depth});
        return true;
    });
    std::vector<report::TableColumn> columns = report::spanColumns();
    columns.insert(columns.end(), {{"cause", "Cause"}, {"culprit", "Culprit"}});
    report::TableWriter writer(call.out, call.format, columns, call.trace->extent.begin);
    for (const Ranked& each : slowest.take()) {
        const analysis::Explanation why =
            analysis::explainSpan(*call.trace, each.found).value_or(analysis::Explanation());
        const QString culprit = why.culprit().name;
        std::vector<report::Cell> cells = report::spanRow(*call.trace, each.found, each.depth).cells;
        cells.insert(cells.end(),
                     {analysis::causeName(why.cause()), culprit.isEmpty() ? report::Cell() : report::Cell(culprit)});
        writer.add(cells);
    }
}

void printSpanSummary(const Invocation& call, const analysis::SpanQuery& query)
{
    const QString field = call.arguments.value("by");
    const analysis::SpanSummary summary = analysis::summariseSpans(*call.trace, query, field);
    const auto isSplit = [](const analysis::SpanGroup& group) { return !group.key.field.isEmpty(); };
    if (!summary.unsplitNames.isEmpty()) {
        tellUser("warning: not split, since " + field + " has more than " + QString::number(analysis::mostSplitValues) +
                 " values there: " + summary.unsplitNames.join(", "));
    } else if (!field.isEmpty() && std::ranges::none_of(summary.groups, isSplit)) {
        tellUser("warning: no span has a field " + field +
                 (summary.splittingFields.isEmpty() ? QString() : "; try " + summary.splittingFields.join(", ")));
    }
    call.print(report::spanSummaryTable(*call.trace, summary));
}

ExitStatus printSpans(const Invocation& call)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    if (std::ranges::none_of(call.trace->lanes, analysis::holdsProgramSpans))
        tellUser("warning: " + report::noSpansNotice);
    const analysis::SpanQuery query{call.range, spanPatternsOf(call.arguments, "name"), *threads};
    if (call.arguments.isSet("locks"))
        call.print(report::locksTable(*call.trace, analysis::contendedLocks(*call.trace, call.range, *threads)));
    else if (call.arguments.isSet("summary") || call.arguments.isSet("by"))
        printSpanSummary(call, query);
    else if (call.arguments.isSet("worst"))
        listSlowestSpans(call, query);
    else
        listSpans(call, query);
    return ExitStatus::Done;
}

const CommandRegistration spansCommand({
    .name = "spans",
    .summary = "The program's requests, waits and function calls, in time order.",
    .options = withThreadOptions({{"name", "Only these spans, such as 'shop:*'. May be repeated.", "GLOB"},
                                  {"summary", "A row for each name, with percentiles."},
                                  {"by", "The summary, split by the values of this field.", "FIELD"},
                                  {"worst", "Only the N longest, the longest first, with their causes.", "N"},
                                  {"locks", "A row for each Java lock that threads waited for."},
                                  {"instants", "List marks and other events of no length too."}}),
    .misuse = misuseOfSpans,
    .run = printSpans,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
