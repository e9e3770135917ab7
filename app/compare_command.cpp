#include "app/compare_options.h"
#include "app/run_command.h"
#include "core/report/comparison_tables.h"
#include "core/report/stack_tables.h"

namespace stallview::app {
namespace {

QString misuseOfCompare(const QCommandLineParser& arguments)
{
    const auto hasRange = [&](const QString& side) {
        return arguments.isSet(side + "-from") || arguments.isSet(side + "-to");
    };
    const qsizetype paths = arguments.positionalArguments().size();
    if (paths > 2)
        return "compare takes two recordings; name further files of one with --add-before or --add-after";
    if (paths < 2 && !(hasRange("before") && hasRange("after")))
        return "compare takes BEFORE and AFTER, or one recording with two ranges, such as --before-to 5s --after-from "
               "5s";
    if (arguments.isSet("stacks") && !report::stackKindNames().contains(arguments.value("stacks")))
        return "--stacks takes one of " + report::stackKindNames().join(", ");
    if (arguments.value("format") == "folded" && !arguments.isSet("stacks"))
        return "--format folded goes with --stacks KIND";
    return {};
}

QStringList pathsOfSide(const QCommandLineParser& arguments, bool isBefore)
{
    const QStringList paths = arguments.positionalArguments();
    return QStringList(isBefore ? paths.front() : paths.back()) +
           arguments.values(isBefore ? "add-before" : "add-after");
}

ExitStatus printStackDifference(const Invocation& call, const analysis::ComparedSides& sides)
{
    for (const analysis::StackMeasure measure : analysis::sharedMeasures(sides)) {
        if (report::stackKindText(measure.kind).name != call.arguments.value("stacks"))
            continue;
        const analysis::StackDifference difference = analysis::stackDifference(sides, measure);
        if (call.arguments.value("format") == "folded")
            report::writeFoldedDifference(call.out, difference, sides.after.range.length());
        else
            call.print(report::stackDifferenceTable(difference));
        return ExitStatus::Done;
    }
    return fail(ExitStatus::UnusableInput, "the two sides do not both have stacks of the kind " +
                                               call.arguments.value("stacks") + ", in one unit");
}

ExitStatus runCompare(const Invocation& call)
{
    const TracePtr traceBefore = loadAnother(call, pathsOfSide(call.arguments, true));
    if (!traceBefore)
        return ExitStatus::UnusableInput;
    const Result<analysis::ComparedSide> before = sideOf(call.arguments, traceBefore, "before");
    const Result<analysis::ComparedSide> after = sideOf(call.arguments, call.trace, "after");
    if (!before || !after)
        return fail(ExitStatus::WrongUsage, (before ? after : before).error().message);
    if (before->range.empty() || after->range.empty()) {
        return fail(ExitStatus::UnusableInput, QStringLiteral("the range %1 holds nothing of its recording")
                                                   .arg(before->range.empty() ? "before" : "after"));
    }
    if (call.arguments.isSet("stacks"))
        return printStackDifference(call, {*before, *after});
    const analysis::Comparison comparison = analysis::compare({*before, *after});
    if (call.format == report::Format::Text)
        call.out.write(report::comparisonText(comparison, call.arguments.isSet("all")).toUtf8());
    else
        call.print(report::comparisonTable(comparison));
    return ExitStatus::Done;
}

const CommandRegistration compareCommand({
    .name = "compare",
    .summary = "What changed between two recordings, or two ranges of one, why, and how sure that is.",
    .options = sideOptions("before") + sideOptions("after") +
               QList<QCommandLineOption>{
                   {"add-before", "A further file or folder of the recording before. May be repeated.", "FILE"},
                   {"add-after", "The same for the recording after.", "FILE"},
                   {"filter", "Only threads with this in their name. Commas mean or.", "TEXT"},
                   {"span", "Compare only these spans, such as 'shop:*'. May be repeated.", "GLOB"},
                   {"all", "In the table format, leave nothing out."},
                   {"stacks", "Compare call stacks instead: " + report::stackKindNames().join(", ") + '.', "KIND"}},
    .choices = {{"stacks", report::stackKindNames()}, {"format", {"table", "csv", "json", "folded"}}},
    .misuse = misuseOfCompare,
    .run = runCompare,
    .operands = "BEFORE [AFTER]",
    .usesLanes = true,
    .paths = [](const QCommandLineParser& arguments) { return pathsOfSide(arguments, false); },
});

} // namespace
} // namespace stallview::app
