#include "app/jvm_options.h"
#include "core/report/gc_tables.h"

namespace stallview {
namespace {

const QStringList gcRowKinds{"collections", "pauses", "safepoints", "phases"};

void printGc(const Invocation& call, std::span<const JvmScope> scopes)
{
    const GcSummary summary = summariseGc(scopes);
    if (call.arguments.isSet("rows")) {
        const std::array rows{collectionRows(summary), gcPauseRows(), safepointRows(), concurrentPhaseRows()};
        return printJvmRows(call, rows.at(gcRowKinds.indexOf(call.arguments.value("rows"))), scopes);
    }
    std::vector<Figure> figures = gcFigures(summary);
    QStringList absent;
    for (Figure& figure : gcStatisticFigures(summary)) {
        if (std::holds_alternative<std::monostate>(figure.value))
            absent << std::exchange(figure.name.title, {});
        figures.push_back(std::move(figure));
    }
    const Time origin = call.trace->span.begin;
    figures.push_back({{"by_kind", "By kind and cause"}, nestedTable(collectionGroupsTable(summary), origin)});
    figures.push_back({{"jvms", "JVMs"}, nestedTable(jvmsTable(*call.trace), origin)});
    call.print(figures);
    if (call.format == Format::Text && !absent.isEmpty())
        call.out.write("\n" + QByteArray::number(absent.size()) + " more statistics are not in this recording.\n");
}

const CommandRegistration gcCommand({
    .name = "gc",
    .summary = "A JVM's garbage collections and pauses.",
    .options = jvmOptions(gcRowKinds),
    .misuse = [](const QCommandLineParser& arguments) { return misusedJvmOptions(arguments, gcRowKinds); },
    .run =
        [](const Invocation& call) {
            return withJvms(call, [&](std::span<const JvmScope> scopes) { printGc(call, scopes); });
        },
});

} // namespace
} // namespace stallview
