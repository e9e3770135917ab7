#include "app/span_patterns.h"
#include "app/thread_options.h"
#include "core/analysis/longest.h"
#include "core/analysis/spans.h"
#include "core/analysis/why.h"
#include "core/model/event_record.h"
#include "core/report/why_tables.h"

namespace stallview::app {
namespace {

constexpr std::size_t defaultWorst = 10;

QString misuseOfWhy(const QCommandLineParser& arguments)
{
    if (!arguments.isSet("tid") && !arguments.isSet("span"))
        return "why takes --tid N or --span GLOB";
    if (arguments.isSet("span") && namePatterns(arguments.values("span").join(',')).isEmpty())
        return "--span takes a span's name or a pattern such as 'shop:*'";
    if (arguments.isSet("worst") && !arguments.isSet("span"))
        return "--worst goes with --span";
    return misusedNumber(arguments, {"tid", "worst"});
}

struct Question {
    TimeRange range;
    ThreadId thread = ThreadId::Unknown;
    QString subject;
};

std::vector<Question> slowestSpans(const Invocation& call, const analysis::ThreadChoice& threads)
{
    analysis::Longest<Question> slowest(call.arguments.isSet("worst") ? call.arguments.value("worst").toUInt()
                                                                      : defaultWorst);
    analysis::forEachSpan(*call.trace, {call.range, spanPatternsOf(call.arguments, "span"), threads},
                          [&](const analysis::FoundSpan& found) {
                              if (found.isTimed() && isThread(found.thread) && !found.span->range.empty())
                                  slowest.offer({found.span->range, found.thread, call.trace->name(found.span->name)});
                          });
    return slowest.take();
}

/// A tid can be that of several threads: one after another, or on several hosts.
std::vector<Question> livesInRange(const Invocation& call, const analysis::ThreadChoice& threads)
{
    const Trace& trace = *call.trace;
    analysis::Longest<Question> lives(trace.threads.size());
    for (const ThreadId id : trace.threadsWithTid(threads.tid.value_or(Tid::Unknown))) {
        const Thread& thread = trace.thread(id);
        const TimeRange range = call.range.clippedTo(thread.hasStates() ? thread.states.extent() : trace.extent);
        if (!range.empty() && threads.passes(trace, id))
            lives.offer({range, id});
    }
    return lives.take();
}

ExitStatus printWhy(const Invocation& call)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    const bool wantsSpans = call.arguments.isSet("span");
    const std::vector<Question> questions = wantsSpans ? slowestSpans(call, *threads) : livesInRange(call, *threads);
    if (questions.empty())
        tellUser(wantsSpans ? "warning: no whole span of a thread matches; the spans command lists them"
                            : "warning: no such thread lived in that range");
    report::TableWriter writer(call.out, call.format, report::whyColumns(), call.trace->extent.begin);
    for (const Question& each : questions)
        writer.add(
            report::whyRow(*call.trace, analysis::explain(*call.trace, each.thread, each.range, each.subject)).cells);
    return ExitStatus::Done;
}

const CommandRegistration whyCommand({
    .name = "why",
    .summary = "Why a thread or the slowest spans took so long: the cause, the culprit and the chain to the root.",
    .options = withThreadOptions({{"span", "Explain spans of this name, such as 'shop:*'. May be repeated.", "GLOB"},
                                  {"worst", "The N longest of them. The default is 10.", "N"}}),
    .misuse = misuseOfWhy,
    .run = printWhy,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
