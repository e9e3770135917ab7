#include "app/jvm_options.h"
#include "core/report/gc_headline.h"
#include "core/report/gc_memory.h"
#include "core/report/gc_tables.h"
#include "core/report/pause_phases.h"

namespace stallview {
namespace {

const QStringList gcRowKinds{"collections", "pauses", "safepoints", "phases", "stalls", "pause-phases"};

void printGc(const Invocation& call, std::span<const JvmScope> scopes)
{
    const GcSummary summary = summariseGc(scopes);
    // Several JVMs' heaps are not one heap.
    const MemorySummary memory = scopes.size() == 1 ? summariseMemory(scopes.front()) : MemorySummary();
    if (call.arguments.isSet("rows")) {
        const std::array rows{collectionRows(summary, memory), gcPauseRows(),         safepointRows(),
                              concurrentPhaseRows(),           allocationStallRows(), pausePhaseRows()};
        return printJvmRows(call, rows.at(gcRowKinds.indexOf(call.arguments.value("rows"))), scopes);
    }
    std::vector<Figure> figures = call.format == Format::Text ? gcFiguresForPeople(summary) : gcFigures(summary);
    QStringList absent;
    for (Figure& figure : gcStatisticFigures(summary)) {
        if (std::holds_alternative<std::monostate>(figure.value))
            absent << std::exchange(figure.name.title, {});
        figures.push_back(std::move(figure));
    }
    std::ranges::move(memoryFigures(memory), std::back_inserter(figures));
    const Time origin = call.trace->span.begin;
    figures.push_back({{"by_kind", "By kind and cause"}, nestedTable(collectionGroupsTable(summary), origin)});
    figures.push_back({{"jvms", "JVMs"}, nestedTable(jvmsTable(*call.trace), origin)});
    call.print(figures);
    if (call.format != Format::Text)
        return;
    QStringList notes = gcWarnings(summary);
    if (scopes.size() > 1)
        notes << "For the generations and the live set, pick one JVM with --jvm.";
    else if (summary.collections > 0)
        notes << liveSetSentence(memory.liveSet);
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
            return withJvms(call, [&](std::span<const JvmScope> scopes) { printGc(call, scopes); });
        },
});

} // namespace
} // namespace stallview
