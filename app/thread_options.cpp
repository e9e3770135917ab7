#include "app/thread_options.h"

namespace stallview::app {

QList<QCommandLineOption> withThreadOptions(QList<QCommandLineOption> options)
{
    options.append({"tid", "Only this thread.", "N"});
    options.append(
        {"filter",
         "Only threads with this in their name, or this tid or pid. Commas mean or; tree:PID adds descendants.",
         "TEXT"});
    return options;
}

Result<analysis::ThreadChoice> threadChoiceOf(const Invocation& call)
{
    const Trace& trace = *call.trace;
    analysis::ThreadChoice choice{analysis::ThreadFilter(call.arguments.value("filter"))};
    if (call.arguments.isSet("tid")) {
        choice.tid = static_cast<Tid>(call.arguments.value("tid").toInt());
        if (trace.threadsWithTid(*choice.tid).empty())
            return Error{"the trace has no thread with tid " + call.arguments.value("tid")};
    }
    bool isAnyChosen = choice.isEveryThread();
    for (std::size_t i = 0; i < trace.threads.size() && !isAnyChosen; ++i)
        isAnyChosen = choice.passes(trace, static_cast<ThreadId>(i));
    if (!isAnyChosen)
        tellUser("warning: no thread passes --filter " + call.arguments.value("filter"));
    return choice;
}

QString misusedThreadOption(const QCommandLineParser& arguments)
{
    return misusedNumber(arguments, {"tid"});
}

ExitStatus printResourceTable(const Invocation& call, const report::ResourceTable& source,
                              const std::function<void(report::Table&)>& reorder)
{
    const Result<analysis::ThreadChoice> threads = threadChoiceOf(call);
    if (!threads)
        return fail(ExitStatus::UnusableInput, threads.error().message);
    for (const report::NotRecorded& lack : source.notRecorded(*call.trace))
        tellUser("warning: " + lack.what + ". To record: " + lack.command(*call.trace));
    report::Table table = source.make(*call.trace, call.range, *threads, {});
    if (reorder)
        reorder(table);
    call.print(table);
    return ExitStatus::Done;
}

} // namespace stallview::app
