#include "core/report/jit_tables.h"

#include "core/analysis/deoptimization_sites.h"
#include "core/model/text.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
namespace {

Table compileTotalsTable(const TableColumn& group)
{
    return {{group,
             {"compilations", "Count"},
             {"compile_ns", "Time"},
             {"code_bytes", "Code"},
             {"inlined_bytes", "Inlined"},
             {"osr", "OSR"},
             {"failed", "Gave up"}}};
}

TableRow compileTotalsRow(const Cell& group, const analysis::CompileTotals& totals)
{
    return {{group, Count{totals.compilations}, totals.time, Bytes{totals.codeBytes}, Bytes{totals.inlinedBytes},
             Count{totals.osr}, Count{totals.failed}}};
}

Place placeOfFailure(const Jvm& jvm, const analysis::FailedCompilation& failed)
{
    return failed.compilation ? placeOf(jvm, failed.compilation->range, failed.compilation->thread)
                              : placeOf(jvm, {failed.time(), failed.time()}, failed.failure->thread);
}

std::int64_t compileIdOf(const analysis::FailedCompilation& failed)
{
    return failed.failure ? failed.failure->compileId : failed.compilation->compileId;
}

Cell levelCell(const Compilation* compilation)
{
    return compilation ? Cell(std::int64_t{compilation->level}) : Cell();
}

void methodHistoryOf(const analysis::JvmScope& scope, const QString& methodText, const JvmRows::Sink& sink)
{
    const Jvm& jvm = *scope.jvm;
    const analysis::MethodFilter isWanted(jvm, methodText);
    std::vector<std::pair<Time, TableRow>> steps;
    const auto add = [&](Time time, const QString& event, const Cell& level, const QString& detail, std::int64_t id,
                         JvmTextId method, const Place& place) {
        steps.emplace_back(
            time,
            TableRow{{timeCell(jvm, time), event, level, textCell(detail), id, textCell(jvm.text(method))}, place});
    };
    scope.forEach(jvm.compilations, [&](const Compilation& one) {
        if (one.succeeded && isWanted(one.method)) {
            add(one.range.end, one.isOsr ? "compiled (OSR)" : "compiled", levelCell(&one),
                formatBytes(one.codeBytes) + " in " + formatDuration(one.range.length()), one.compileId, one.method,
                placeOf(jvm, one.range, one.thread));
        }
    });
    for (const analysis::FailedCompilation& one : analysis::failedCompilations(scope, isWanted)) {
        add(one.time(), "failed", levelCell(one.compilation), one.failure ? jvm.text(one.failure->message) : QString(),
            compileIdOf(one), one.method(), placeOfFailure(jvm, one));
    }
    for (const analysis::DeoptimizedCode& code : analysis::deoptimizedCode(scope, isWanted)) {
        const Deoptimization& one = *code.event;
        QString detail = jvm.text(one.reason) + ", " + jvm.text(one.action);
        if (code.compiledMethod != JvmTextId::None && code.compiledMethod != one.method) {
            detail += ", in " + shortMethodName(jvm.text(one.method)) + " inlined into " +
                      shortMethodName(jvm.text(code.compiledMethod));
        }
        add(one.time, "deoptimised", {}, detail, one.compileId, one.method,
            placeOf(jvm, {one.time, one.time}, one.thread));
    }
    std::stable_sort(steps.begin(), steps.end(),
                     [](const auto& left, const auto& right) { return left.first < right.first; });
    for (auto& step : steps)
        sink(std::move(step.second));
}

/// "unstable_if ×3, class_check".
Cell textCountsCell(const Jvm& jvm, const std::vector<analysis::TextCount>& counts)
{
    QJsonObject json;
    QStringList words;
    for (const analysis::TextCount& each : counts) {
        json.insert(jvm.text(each.text), qint64{each.count});
        words << jvm.text(each.text) + (counts.size() > 1 && each.count > 1 ? " ×" + formatCount(each.count) : "");
    }
    return Nested{json, words.join(", ")};
}

/// For people, the nearest callers in the commonest stack.
Cell siteStacksCell(const Jvm& jvm, const std::vector<analysis::TextCount>& stacks)
{
    constexpr qsizetype callersShown = 3;
    if (stacks.empty())
        return {};
    QJsonArray json;
    for (const analysis::TextCount& stack : stacks) {
        json << QJsonObject{{"count", qint64{stack.count}},
                            {"frames", QJsonArray::fromStringList(jvm.text(stack.text).split('\n'))}};
    }
    QStringList callers = jvm.text(stacks.front().text).split('\n').mid(1, callersShown);
    std::ranges::transform(callers, callers.begin(), shortMethodName);
    const QString others = stacks.size() > 1 ? " (and " + counted(stacks.size() - 1, "other stack") + ')' : "";
    return Nested{json, callers.join(" ← ") + others};
}

} // namespace

QString missingCompilerEvents(const Jvm::Recorded& recorded)
{
    const QString failures = recorded.compilationFailures ? "" : ", and no failure messages";
    if (!recorded.compilations)
        return "No single compilations were recorded" + failures + '.';
    if (recorded.compilationThreshold > 0ns)
        return "Only compilations of " + formatDuration(recorded.compilationThreshold) + " or more were recorded" +
               failures + '.';
    return recorded.compilationFailures ? "" : "No failure messages were recorded.";
}

std::vector<Figure> jitFigures(const analysis::JitSummary& summary)
{
    const Jvm::Recorded& recorded = summary.recorded;
    const auto figure = [](bool isRecorded, const char* key, const char* title, const Cell& value) {
        return isRecorded ? Figure{{key, title}, value} : Figure{{key, ""}, Cell()};
    };
    const analysis::CompileTotals& total = summary.total;
    return {
        figure(recorded.compilations, "compilations", "Compilations", Count{total.compilations}),
        figure(recorded.compilations, "failed", "Gave up", Count{total.failed}),
        figure(recorded.compilations, "osr", "OSR", Count{total.osr}),
        figure(recorded.deoptimizations, "deoptimizations", "Deoptimised", Count{summary.deoptimizations}),
        figure(recorded.compilations, "compile_ns", "Compile time", total.time),
        figure(recorded.compilations, "code_bytes", "Code", Bytes{total.codeBytes}),
        figure(recorded.compilations, "inlined_bytes", "Inlined", Bytes{total.inlinedBytes}),
        figure(recorded.compilationFailures, "failure_events", "Failure messages", Count{summary.failureEvents}),
        {{"incomplete", summary.lacksAJvm ? "Lacks a JVM" : ""}, summary.lacksAJvm},
        {{"compilations_recorded", ""}, recorded.compilations},
        {{"compilation_threshold_ns", ""}, recorded.compilations ? Cell(recorded.compilationThreshold) : Cell()},
        {{"failures_recorded", ""}, recorded.compilationFailures},
        {{"deoptimizations_recorded", ""}, recorded.deoptimizations},
    };
}

std::vector<Figure> compilerCounterFigures(const analysis::JitSummary& summary)
{
    const CompilerCounters counters = summary.counters.value_or(CompilerCounters());
    std::vector<Figure> figures{
        {{"lifetime_compilations", "Compiled since start"}, Count{counters.compilations}},
        {{"lifetime_bailouts", "Bailouts since start"}, Count{counters.bailouts}},
        {{"lifetime_invalidated", "Invalidated since start"}, Count{counters.invalidated}},
        {{"lifetime_osr", "OSR since start"}, Count{counters.osr}},
        {{"lifetime_code_bytes", "Code since start"}, Bytes{counters.codeBytes}},
        {{"lifetime_compile_ns", "Compile time since start"}, counters.timeSpent},
    };
    for (Figure& figure : figures)
        figure.value = summary.counters ? figure.value : Cell();
    return figures;
}

bool hasAllCompilations(const Jvm::Recorded& recorded)
{
    return recorded.compilations && recorded.compilationThreshold == 0ns;
}

std::vector<Figure> jitHeadline(const analysis::JitSummary& summary)
{
    // Sums over the few that passed a threshold would be taken for the whole.
    std::vector<Figure> figures = hasAllCompilations(summary.recorded) || !summary.counters
                                      ? jitFigures(summary)
                                      : compilerCounterFigures(summary);
    // The tables have these.
    std::erase_if(figures, [](const Figure& figure) {
        return figure.name.key == "inlined_bytes" || figure.name.key == "failed" || figure.name.key == "failure_events";
    });
    return figures;
}

Table compileLevelsTable(const analysis::JitSummary& summary)
{
    Table table = compileTotalsTable({"level", "Level"});
    for (const auto& entry : summary.byLevel)
        table.rows.push_back(compileTotalsRow(std::int64_t{entry.first}, entry.second));
    return table;
}

Table compilersTable(const analysis::JitSummary& summary)
{
    Table table = compileTotalsTable({"compiler", "Compiler"});
    for (const auto& entry : summary.byCompiler)
        table.rows.push_back(compileTotalsRow(entry.first, entry.second));
    return table;
}

JvmRows compilationRows(const QString& methodText)
{
    return {{{"method", "Method"},
             {"level", "Level"},
             {"duration_ns", "Length"},
             {"code_bytes", "Code"},
             {"inlined_bytes", "Inlined"},
             {"succeeded", "Succeeded"},
             {"osr", "OSR"},
             {"compiler", "Compiler"},
             {"compile_id", "Id"},
             {"begin_ns", "Begin"},
             {"end_ns", ""}},
            [methodText](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                const Jvm& jvm = *scope.jvm;
                const analysis::MethodFilter isWanted(jvm, methodText);
                scope.forEach(jvm.compilations, [&](const Compilation& one) {
                    if (!isWanted(one.method))
                        return;
                    const TimeRange clipped = one.range.clippedTo(scope.range);
                    sink({{textCell(jvm.text(one.method)), levelCell(&one), clipped.length(), Bytes{one.codeBytes},
                           Bytes{one.inlinedBytes}, one.succeeded, one.isOsr, textCell(jvm.text(one.compiler)),
                           std::int64_t{one.compileId}, timeCell(jvm, clipped.begin), timeCell(jvm, clipped.end)},
                          placeOf(jvm, one.range, one.thread)});
                });
            }};
}

JvmRows compileFailureRows(const QString& methodText)
{
    return {{{"method", "Method"},
             {"message", "Message"},
             {"succeeded", "Retry succeeded"},
             {"compile_id", "Id"},
             {"level", "Level"},
             {"time_ns", "Time"}},
            [methodText](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                const Jvm& jvm = *scope.jvm;
                for (const analysis::FailedCompilation& one :
                     analysis::failedCompilations(scope, analysis::MethodFilter(jvm, methodText))) {
                    sink({{textCell(jvm.text(one.method())),
                           one.failure ? textCell(jvm.text(one.failure->message)) : Cell(),
                           one.compilation ? Cell(one.compilation->succeeded) : Cell(), compileIdOf(one),
                           levelCell(one.compilation), timeCell(jvm, one.time())},
                          placeOfFailure(jvm, one)});
                }
            }};
}

JvmRows deoptimizationRows(const QString& methodText)
{
    return {
        {{"method", "Method"},
         {"reason", "Reason"},
         {"action", "Action"},
         {"line", "Line"},
         {"compiled_method", "Compiled as part of"},
         {"compile_id", "Id"},
         {"compiler", "Compiler"},
         {"time_ns", "Time"}},
        [methodText](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
            const Jvm& jvm = *scope.jvm;
            for (const analysis::DeoptimizedCode& code :
                 analysis::deoptimizedCode(scope, analysis::MethodFilter(jvm, methodText))) {
                const Deoptimization& one = *code.event;
                sink({{textCell(jvm.text(one.method)), textCell(jvm.text(one.reason)), textCell(jvm.text(one.action)),
                       cellAs<std::int64_t>(one.line), textCell(jvm.text(code.compiledMethod)),
                       std::int64_t{one.compileId}, textCell(jvm.text(one.compiler)), timeCell(jvm, one.time)},
                      placeOf(jvm, {one.time, one.time}, one.thread)});
            }
        }};
}

JvmRows deoptimizationSiteRows(const QString& methodText)
{
    return {{{"method", "Method"},
             {"line", "Line"},
             {"count", "Count"},
             {"reasons", "Reason"},
             {"actions", "Action"},
             {"first_ns", "First"},
             {"last_ns", "Last"},
             {"stacks", "Called from"}},
            [methodText](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                const Jvm& jvm = *scope.jvm;
                for (const analysis::DeoptimizationSite& site :
                     analysis::deoptimizationSites(scope, analysis::MethodFilter(jvm, methodText))) {
                    const Deoptimization& first = *site.first;
                    sink({{textCell(jvm.text(first.method)), cellAs<std::int64_t>(first.line), Count{site.count},
                           textCountsCell(jvm, site.reasons), textCountsCell(jvm, site.actions),
                           timeCell(jvm, first.time), timeCell(jvm, site.last->time), siteStacksCell(jvm, site.stacks)},
                          placeOf(jvm, {first.time, first.time}, first.thread)});
                }
            }};
}

JvmRows methodHistoryRows(const QString& methodText)
{
    return {{{"time_ns", "Time"},
             {"event", "Event"},
             {"level", "Level"},
             {"detail", "Detail"},
             {"compile_id", "Id"},
             {"method", "Method"}},
            [methodText](const analysis::JvmScope& scope, const JvmRows::Sink& sink) {
                methodHistoryOf(scope, methodText, sink);
            }};
}

} // namespace stallview::report
