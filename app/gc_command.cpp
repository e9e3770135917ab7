#include "app/jvm_options.h"
#include "core/report/gc_headline.h"
#include "core/report/gc_memory.h"
#include "core/report/gc_tables.h"
#include "core/report/pause_phases.h"

namespace stallview::app {
namespace {

const QStringList gcRowKinds{"collections", "pauses", "safepoints", "phases", "stalls", "pause-phases"};

void printGc(const Invocation& call, std::span<const analysis::JvmScope> scopes)
{
    const analysis::GcSummary summary = analysis::summariseGc(scopes);
    // Several JVMs' heaps are not one heap.
    const analysis::MemorySummary memory =
        scopes.size() == 1 ? analysis::summariseMemory(scopes.front()) : analysis::MemorySummary();
    if (call.arguments.isSet("rows")) {
        const std::array rows{
            report::collectionRows(summary, memory), report::gcPauseRows(),         report::safepointRows(),
            report::concurrentPhaseRows(),           report::allocationStallRows(), report::pausePhaseRows()};
        return printJvmRows(call, rows.at(gcRowKinds.indexOf(call.arguments.value("rows"))), scopes);
    }
    std::vector<report::Figure> figures =
        call.format == report::Format::Text ? report::gcFiguresForPeople(summary) : report::gcFigures(summary);
    QStringList absent;
    for (report::Figure& figure : report::gcStatisticFigures(summary)) {
        if (std::holds_alternative<std::monostate>(figure.value))
            absent << std::exchange(figure.name.title, {});
        figures.push_back(std::move(figure));
    }
    std::ranges::move(report::memoryFigures(memory), std::back_inserter(figures));
    const Time origin = call.trace->extent.begin;
    figures.push_back(
        {{"by_kind", "By kind and cause"}, report::nestedTable(report::collectionGroupsTable(summary), origin)});
    figures.push_back({{"jvms", "JVMs"}, report::nestedTable(report::jvmsTable(*call.trace), origin)});
    call.print(figures);
    if (call.format != report::Format::Text)
        return;
    QStringList notes = report::gcWarnings(summary);
    if (scopes.size() > 1)
        notes << "For the generations and the live set, pick one JVM with --jvm.";
    else if (summary.collections > 0)
        notes << report::liveSetSentence(memory.liveSet);
    if (!absent.isEmpty())
        notes << QString::number(absent.size()) + " more statistics are not in this recording.";
    if (!notes.isEmpty())
        call.out.write(('\n' + notes.join('\n') + '\n').toUtf8());
}

const CommandRegistration gcCommand({
    .name = "gc",
    .summary = "A JVM's garbage collections, stops and allocation stalls.",
    .options = jvmOptions(gcRowKinds),
    .choices = {{"rows", gcRowKinds}},
    .misuse = [](const QCommandLineParser& arguments) { return misusedJvmOptions(arguments, gcRowKinds); },
    .run =
        [](const Invocation& call) {
            return withJvms(call, [&](std::span<const analysis::JvmScope> scopes) { printGc(call, scopes); });
        },
});

} // namespace
} // namespace stallview::app
