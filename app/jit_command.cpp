#include "app/jvm_options.h"
#include "core/report/jit_tables.h"

namespace stallview {
namespace {

const QStringList jitRowKinds{"compilations", "failures", "deoptimizations", "history", "sites"};

Table commonestSites(std::span<const JvmScope> scopes, const QString& method)
{
    constexpr std::size_t mostSites = 10;
    const JvmRows rows = deoptimizationSiteRows(method);
    Table table{rows.columnsFor(scopes)};
    rows.forEach(scopes, [&](TableRow row) { table.rows.push_back(std::move(row)); });
    const auto count = std::ranges::find(table.columns, "count", &TableColumn::key) - table.columns.begin();
    std::ranges::stable_sort(table.rows, std::greater(),
                             [&](const TableRow& row) { return std::get<Count>(row.cells[count]); });
    table.rows.resize(std::min(table.rows.size(), mostSites));
    return showingOnly(std::move(table), {"count", "line", "method", "reasons"});
}

void printJit(const Invocation& call, std::span<const JvmScope> scopes)
{
    const QString method = call.arguments.value("method");
    const JitSummary summary = summariseJit(scopes, method);
    if (const QString missing = missingCompilerEvents(summary.recorded); !missing.isEmpty())
        report(missing + " To record all, run HotSpot 17 or later with " + compilationRecordingFlag());
    if (call.arguments.isSet("rows")) {
        const std::array rows{compilationRows(method), compileFailureRows(method), deoptimizationRows(method),
                              methodHistoryRows(method), deoptimizationSiteRows(method)};
        return printJvmRows(call, rows.at(jitRowKinds.indexOf(call.arguments.value("rows"))), scopes);
    }
    std::vector<Figure> figures = jitFigures(summary);
    for (Figure& figure : compilerCounterFigures(summary))
        figures.push_back(std::move(figure));
    const Time origin = call.trace->span.begin;
    figures.push_back({{"by_level", "By level"}, nestedTable(compileLevelsTable(summary), origin)});
    figures.push_back({{"by_compiler", "By compiler"}, nestedTable(compilersTable(summary), origin)});
    figures.push_back(
        {{"deoptimization_sites", summary.deoptimizations > 0 ? "Most deoptimised" : ""},
         summary.recorded.deoptimizations ? Cell(nestedTable(commonestSites(scopes, method), origin)) : Cell()});
    figures.push_back({{"jvms", "JVMs"}, nestedTable(jvmsTable(*call.trace), origin)});
    call.print(figures);
}

const CommandRegistration jitCommand({
    .name = "jit",
    .summary = "A JVM's compilations, their failures and deoptimisations.",
    .options = jvmOptions(jitRowKinds) << QCommandLineOption("method", "Only the methods whose name holds this text.",
                                                             "TEXT"),
    .choices = {{"rows", jitRowKinds}},
    .misuse = [](const QCommandLineParser& arguments) { return misusedJvmOptions(arguments, jitRowKinds); },
    .run =
        [](const Invocation& call) {
            return withJvms(call, [&](std::span<const JvmScope> scopes) { printJit(call, scopes); });
        },
});

} // namespace
} // namespace stallview
