#include "app/command.h"
#include "app/picture_options.h"
#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "ui/panels/stacks/flame_picture.h"

namespace stallview::app {
namespace {

const QStringList unitNames{report::stackUnitName(SampleSet::Unit::Samples),
                            report::stackUnitName(SampleSet::Unit::Nanoseconds),
                            report::stackUnitName(SampleSet::Unit::Bytes)};

QString misuseOfStacks(const QCommandLineParser& arguments)
{
    for (const auto& [option, names] :
         {std::pair(QString("kind"), report::stackKindNames()), std::pair(QString("unit"), unitNames)}) {
        if (arguments.isSet(option) && !names.contains(arguments.value(option)))
            return QStringLiteral("--%1 takes one of %2, not \"%3\"")
                .arg(option, names.join(", "), arguments.value(option));
    }
    if (arguments.isSet("summary") && (arguments.isSet("output") || arguments.value("format") == "folded"))
        return "--summary is a table, so it goes with neither -o nor --format folded";
    if (arguments.isSet("output") && arguments.isSet("format"))
        return "-o saves a picture, so it takes no --format";
    const QString ofPicture = arguments.isSet("output") ? misusedPictureOption(arguments) : QString();
    return ofPicture.isEmpty() ? misusedNumber(arguments, {"tid"}) : ofPicture;
}

/// Says what there is besides, or instead.
Result<analysis::StackMeasure> chooseMeasure(const Trace& trace, const QCommandLineParser& arguments)
{
    const std::vector<analysis::StackMeasure> recorded = analysis::recordedMeasures(trace);
    const analysis::StackKind kind =
        arguments.isSet("kind") ? analysis::stackKinds.at(report::stackKindNames().indexOf(arguments.value("kind")))
        : recorded.empty()      ? analysis::StackKind::Cpu
                                : recorded.front().kind;
    std::optional<analysis::StackMeasure> chosen;
    QStringList otherUnits;
    QStringList otherKinds;
    for (const analysis::StackMeasure measure : recorded) {
        if (measure.kind != kind)
            otherKinds << report::stackKindText(measure.kind).name;
        else if (!chosen &&
                 (!arguments.isSet("unit") || arguments.value("unit") == report::stackUnitName(measure.unit)))
            chosen = measure;
        else
            otherUnits << "--unit " + report::stackUnitName(measure.unit);
    }
    otherKinds.removeDuplicates();
    const report::StackKindText& text = report::stackKindText(kind);
    if (!chosen && !otherUnits.isEmpty())
        return Error{"the recording has its " + text.noun + " only for " + otherUnits.join(" or ")};
    if (!chosen) {
        return Error{"the recording has no " + text.noun +
                     (otherKinds.isEmpty() ? QString() : " (it has --kind " + otherKinds.join(", ") + ')') +
                     "; record them with:\n" + howToRecord(trace.tracer, text.sources)};
    }
    if (!otherUnits.isEmpty() && !arguments.isSet("unit"))
        tellUser("warning: stacks in another unit are left out; see them with " + otherUnits.join(" or "));
    if (!otherKinds.isEmpty() && !arguments.isSet("kind"))
        tellUser("showing --kind " + text.name + "; the recording also has " + otherKinds.join(", "));
    return *chosen;
}

ExitStatus saveFlameGraph(const Invocation& call, const analysis::StackQuery& query, analysis::StackProfile profile)
{
    const QCommandLineParser& arguments = call.arguments;
    ui::prepareLook();
    const QStringList scope = ui::stackScope(*call.trace, query, arguments.value("filter"))
                              << report::stackOmissions(profile);
    const ui::FlameGraph graph(call.trace, query.measure,
                               std::make_shared<const analysis::CallTree>(std::move(profile.tree)));
    const ui::FlameSearch search = graph.search(arguments.value("search"));
    const ui::FlamePicture picture{graph,
                                   search,
                                   pictureTheme(arguments),
                                   ui::FlameZoom::of(graph.node(analysis::CallTree::root)),
                                   arguments.value("width").toInt(),
                                   scope};
    if (const std::optional<Error> error = picture.save(arguments.value("output"), arguments.value("scale").toInt()))
        return fail(ExitStatus::UnusableInput, error->message);
    if (picture.rowsLeftOut() > 0)
        tellUser("warning: the picture leaves out the deepest " + counted(picture.rowsLeftOut(), "level"));
    return ExitStatus::Done;
}

ExitStatus runStacks(const Invocation& call)
{
    const Trace& trace = *call.trace;
    const QCommandLineParser& arguments = call.arguments;
    const Result<analysis::StackMeasure> measure = chooseMeasure(trace, arguments);
    if (!measure)
        return fail(ExitStatus::UnusableInput, measure.error().message);
    analysis::StackQuery query{*measure, call.range, analysis::ThreadFilter(arguments.value("filter"))};
    if (arguments.isSet("tid")) {
        query.tid = static_cast<Tid>(arguments.value("tid").toInt());
        if (trace.threadsWithTid(*query.tid).empty())
            return fail(ExitStatus::UnusableInput, "the trace has no thread with tid " + arguments.value("tid"));
    }
    analysis::StackProfile profile = analysis::stackProfile(trace, query);
    const analysis::CallTree& tree = profile.tree;
    if (profile.incompleteCalls > 0)
        tellUser("warning: " + report::stackOmissions(profile));
    if (tree.total() == 0)
        tellUser("warning: this range and these threads have no " + report::stackKindText(measure->kind).noun);

    if (arguments.isSet("output"))
        return saveFlameGraph(call, query, std::move(profile));
    if (arguments.value("format") == "folded") {
        report::writeFoldedStacks(call.out, trace, tree);
    } else if (arguments.isSet("summary")) {
        const report::LazyTable table =
            report::functionsTable(trace, analysis::functionTotals(tree), *measure, tree.total());
        report::TableWriter writer(call.out, call.format, table.columns, trace.extent.begin);
        for (std::size_t row = 0; row < table.rowCount; ++row)
            writer.add(table.cellsOf(row));
    } else {
        report::writeStacks(call.out, call.format, trace, tree, measure->unit);
    }
    return ExitStatus::Done;
}

const CommandRegistration stacksCommand({
    .name = "stacks",
    .summary = "Call stacks by what they cost, as a table, folded stacks or a flame graph.",
    .options =
        QList<QCommandLineOption>{
            {"kind", "cpu, off-cpu, calls, alloc, lock or unfreed (default: the first that was recorded).", "KIND"},
            {"unit", "Where a kind was recorded in several: samples, ns or bytes.", "UNIT"},
            {"tid", "Only this thread.", "N"},
            {"filter", "Only threads with this in their name, or with this tid or pid. Commas part several.", "TEXT"},
            {"summary", "A row for each function, the largest self value first."},
            {"search", "In a picture, mark the frames with this in their name.", "TEXT"}} +
        pictureOptions(),
    .choices = {{"kind", report::stackKindNames()},
                {"unit", unitNames},
                {"theme", {"light", "dark"}},
                {"format", {"table", "csv", "json", "folded"}}},
    .misuse = misuseOfStacks,
    .run = runStacks,
    .paints = true,
});

} // namespace
} // namespace stallview::app
