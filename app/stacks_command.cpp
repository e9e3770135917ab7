#include "app/command.h"
#include "app/picture_options.h"
#include "core/model/text.h"
#include "core/report/stack_tables.h"
#include "ui/panels/stacks/flame_picture.h"

namespace stallview {
namespace {

QStringList kindNames()
{
    QStringList names;
    for (const StackKind kind : stackKinds)
        names << stackKindText(kind).name;
    return names;
}

const QStringList unitNames{stackUnitName(SampleSet::Unit::Samples), stackUnitName(SampleSet::Unit::Nanoseconds),
                            stackUnitName(SampleSet::Unit::Bytes)};

QString misuseOfStacks(const QCommandLineParser& arguments)
{
    for (const auto& [option, names] :
         {std::pair(QString("kind"), kindNames()), std::pair(QString("unit"), unitNames)}) {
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
Result<StackMeasure> chooseMeasure(const Trace& trace, const QCommandLineParser& arguments)
{
    const std::vector<StackMeasure> recorded = recordedMeasures(trace);
    const StackKind kind = arguments.isSet("kind") ? stackKinds.at(kindNames().indexOf(arguments.value("kind")))
                           : recorded.empty()      ? StackKind::Cpu
                                                   : recorded.front().kind;
    std::optional<StackMeasure> chosen;
    QStringList otherUnits;
    QStringList otherKinds;
    for (const StackMeasure measure : recorded) {
        if (measure.kind != kind)
            otherKinds << stackKindText(measure.kind).name;
        else if (!chosen && (!arguments.isSet("unit") || arguments.value("unit") == stackUnitName(measure.unit)))
            chosen = measure;
        else
            otherUnits << "--unit " + stackUnitName(measure.unit);
    }
    otherKinds.removeDuplicates();
    const StackKindText& text = stackKindText(kind);
    if (!chosen && !otherUnits.isEmpty())
        return Error{"the recording has its " + text.noun + " only for " + otherUnits.join(" or ")};
    if (!chosen) {
        return Error{"the recording has no " + text.noun +
                     (otherKinds.isEmpty() ? QString() : " (it has --kind " + otherKinds.join(", ") + ')') +
                     "; record them with:\n" + text.howToRecord};
    }
    if (!otherUnits.isEmpty() && !arguments.isSet("unit"))
        report("warning: stacks in another unit are left out; see them with " + otherUnits.join(" or "));
    if (!otherKinds.isEmpty() && !arguments.isSet("kind"))
        report("showing --kind " + text.name + "; the recording also has " + otherKinds.join(", "));
    return *chosen;
}

ExitStatus saveFlameGraph(const Invocation& call, const StackQuery& query, StackProfile profile)
{
    const QCommandLineParser& arguments = call.arguments;
    prepareLook();
    const QStringList scope = stackScope(*call.trace, query, arguments.value("filter")) << stackOmissions(profile);
    const FlameGraph graph(call.trace, query.measure, std::make_shared<const CallTree>(std::move(profile.tree)));
    const FlameSearch search = graph.search(arguments.value("search"));
    const FlamePicture picture{graph,
                               search,
                               pictureTheme(arguments),
                               FlameZoom::of(graph.node(CallTree::root)),
                               arguments.value("width").toInt(),
                               scope};
    if (const std::optional<Error> error = picture.save(arguments.value("output"), arguments.value("scale").toInt()))
        return fail(ExitStatus::UnusableInput, error->message);
    if (picture.rowsLeftOut() > 0)
        report("warning: the picture leaves out the deepest " + counted(picture.rowsLeftOut(), "level"));
    return ExitStatus::Done;
}

ExitStatus runStacks(const Invocation& call)
{
    const Trace& trace = *call.trace;
    const QCommandLineParser& arguments = call.arguments;
    const Result<StackMeasure> measure = chooseMeasure(trace, arguments);
    if (!measure)
        return fail(ExitStatus::UnusableInput, measure.error().message);
    StackQuery query{*measure, call.range, ThreadFilter(arguments.value("filter"))};
    if (arguments.isSet("tid")) {
        query.tid = static_cast<Tid>(arguments.value("tid").toInt());
        if (trace.threadsWithTid(*query.tid).empty())
            return fail(ExitStatus::UnusableInput, "the trace has no thread with tid " + arguments.value("tid"));
    }
    StackProfile profile = stackProfile(trace, query);
    const CallTree& tree = profile.tree;
    if (profile.incompleteCalls > 0)
        report("warning: " + stackOmissions(profile));
    if (tree.total() == 0)
        report("warning: this range and these threads have no " + stackKindText(measure->kind).noun);

    if (arguments.isSet("output"))
        return saveFlameGraph(call, query, std::move(profile));
    if (arguments.value("format") == "folded") {
        writeFoldedStacks(call.out, trace, tree);
    } else if (arguments.isSet("summary")) {
        const LazyTable table = functionsTable(trace, functionTotals(tree), *measure, tree.total());
        TableWriter writer(call.out, call.format, table.columns, trace.span.begin);
        for (std::size_t row = 0; row < table.rowCount; ++row)
            writer.add(table.cellsOf(row));
    } else {
        writeStacks(call.out, call.format, trace, tree, measure->unit);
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
    .choices = {{"kind", kindNames()},
                {"unit", unitNames},
                {"theme", {"light", "dark"}},
                {"format", {"table", "csv", "json", "folded"}}},
    .misuse = misuseOfStacks,
    .run = runStacks,
    .paints = true,
});

} // namespace
} // namespace stallview
