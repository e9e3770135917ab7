#include "app/jvm_options.h"
#include "core/model/recordable.h"
#include "core/report/jit_tables.h"

namespace stallview::app {
namespace {

const QStringList jitRowKinds{"compilations", "failures", "deoptimizations", "history", "sites"};

report::Table commonestSites(std::span<const analysis::JvmScope> scopes, const QString& method)
{
    constexpr std::size_t mostSites = 10;
    const report::JvmRows rows = report::deoptimizationSiteRows(method);
    report::Table table{rows.columnsFor(scopes)};
    rows.forEach(scopes, [&](report::TableRow row) { table.rows.push_back(std::move(row)); });
    const auto count = std::ranges::find(table.columns, "count", &report::TableColumn::key) - table.columns.begin();
    std::ranges::stable_sort(table.rows, std::greater(),
                             [&](const report::TableRow& row) { return std::get<report::Count>(row.cells[count]); });
    table.rows.resize(std::min(table.rows.size(), mostSites));
    return report::showingOnly(std::move(table), {"count", "line", "method", "reasons"});
}

void printJit(const Invocation& call, std::span<const analysis::JvmScope> scopes)
{
    const QString method = call.arguments.value("method");
    const analysis::JitSummary summary = analysis::summariseJit(scopes, method);
    if (const QString missing = report::missingCompilerEvents(summary.recorded); !missing.isEmpty())
        tellUser(missing + " To record all, run HotSpot 17 or later with " + howToRecord({Recordable::Compilations}));
    if (call.arguments.isSet("rows")) {
        const std::array rows{report::compilationRows(method), report::compileFailureRows(method),
                              report::deoptimizationRows(method), report::methodHistoryRows(method),
                              report::deoptimizationSiteRows(method)};
        return printJvmRows(call, rows.at(jitRowKinds.indexOf(call.arguments.value("rows"))), scopes);
    }
    std::vector<report::Figure> figures = report::jitFigures(summary);
    for (report::Figure& figure : report::compilerCounterFigures(summary))
        figures.push_back(std::move(figure));
    const Time origin = call.trace->extent.begin;
    figures.push_back({{"by_level", "By level"}, report::nestedTable(report::compileLevelsTable(summary), origin)});
    figures.push_back({{"by_compiler", "By compiler"}, report::nestedTable(report::compilersTable(summary), origin)});
    figures.push_back({{"deoptimization_sites", summary.deoptimizations > 0 ? "Most deoptimised" : ""},
                       summary.recorded.deoptimizations
                           ? report::Cell(report::nestedTable(commonestSites(scopes, method), origin))
                           : report::Cell()});
    figures.push_back({{"jvms", "JVMs"}, report::nestedTable(report::jvmsTable(*call.trace), origin)});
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
            return withJvms(call, [&](std::span<const analysis::JvmScope> scopes) { printJit(call, scopes); });
        },
});

} // namespace
} // namespace stallview::app
