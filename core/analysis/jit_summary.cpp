#include "core/analysis/jit_summary.h"

#include <unordered_map>

namespace stallview::analysis {
namespace {

void addCompilerCounters(std::optional<CompilerCounters>& sum, const JvmScope& scope)
{
    const std::span<const CompilerCounters> samples =
        eventsDuring(scope.jvm->compilerCounters, {Time::min(), scope.range.end});
    if (samples.empty())
        return;
    const CompilerCounters& last = samples.back();
    const CompilerCounters known = sum.value_or(CompilerCounters());
    sum = {std::max(known.time, last.time),
           known.compilations + last.compilations,
           known.bailouts + last.bailouts,
           known.invalidated + last.invalidated,
           known.osr + last.osr,
           saturatedSum(known.codeBytes, last.codeBytes),
           saturatedSum(known.timeSpent, last.timeSpent)};
}

} // namespace

MethodFilter::MethodFilter(const Jvm& jvm, const QString& text)
{
    if (text.isEmpty())
        return;
    for (const QString& name : jvm.texts)
        m_matches.push_back(name.contains(text, Qt::CaseInsensitive));
}

void CompileTotals::add(const Compilation& compilation, TimeRange range)
{
    ++compilations;
    failed += compilation.succeeded ? 0 : 1;
    osr += compilation.isOsr ? 1 : 0;
    codeBytes += compilation.codeBytes;
    inlinedBytes += compilation.inlinedBytes;
    time = saturatedSum(time, compilation.range.clippedTo(range).length());
}

std::vector<FailedCompilation> failedCompilations(const JvmScope& scope, const MethodFilter& isWanted)
{
    const Jvm& jvm = *scope.jvm;
    // For each compile id that has a failure event. The compilation may have succeeded at a second try.
    std::unordered_map<std::uint32_t, const Compilation*> compilations;
    for (const CompilationFailure& failure : jvm.compilationFailures)
        compilations[failure.compileId] = nullptr;
    std::vector<FailedCompilation> failed;
    for (const Compilation& compilation : jvm.compilations) {
        if (const auto found = compilations.find(compilation.compileId); found != compilations.end())
            found->second = &compilation;
        else if (!compilation.succeeded && scope.holds(compilation.range))
            failed.push_back({nullptr, &compilation});
    }
    for (const CompilationFailure& failure : eventsDuring(jvm.compilationFailures, scope.range))
        failed.push_back({&failure, compilations[failure.compileId]});
    std::erase_if(failed, [&](const FailedCompilation& one) { return !isWanted(one.method()); });
    std::stable_sort(failed.begin(), failed.end(), [](const FailedCompilation& left, const FailedCompilation& right) {
        return left.time() < right.time();
    });
    return failed;
}

std::vector<DeoptimizedCode> deoptimizedCode(const JvmScope& scope, const MethodFilter& isWanted)
{
    const std::span<const Deoptimization> events = eventsDuring(scope.jvm->deoptimizations, scope.range);
    if (events.empty())
        return {};
    std::unordered_map<std::uint32_t, JvmTextId> methods;
    for (const Deoptimization& event : events)
        methods[event.compileId] = JvmTextId::None;
    for (const Compilation& compilation : scope.jvm->compilations) {
        if (const auto found = methods.find(compilation.compileId); found != methods.end())
            found->second = compilation.method;
    }
    std::vector<DeoptimizedCode> deoptimized;
    for (const Deoptimization& event : events) {
        if (const JvmTextId compiled = methods[event.compileId]; isWanted(event.method) || isWanted(compiled))
            deoptimized.push_back({&event, compiled});
    }
    return deoptimized;
}

JitSummary summariseJit(std::span<const JvmScope> scopes, const QString& methodText)
{
    JitSummary summary;
    for (const JvmScope& scope : scopes) {
        const Jvm& jvm = *scope.jvm;
        const MethodFilter isWanted(jvm, methodText);
        std::unordered_map<JvmTextId, CompileTotals*> byCompiler;
        scope.forEach(jvm.compilations, [&](const Compilation& compilation) {
            if (!isWanted(compilation.method))
                return;
            summary.total.add(compilation, scope.range);
            summary.byLevel[compilation.level].add(compilation, scope.range);
            if (compilation.compiler == JvmTextId::None)
                return;
            CompileTotals*& totals = byCompiler[compilation.compiler];
            totals = totals ? totals : &summary.byCompiler[jvm.text(compilation.compiler)];
            totals->add(compilation, scope.range);
        });
        for (const FailedCompilation& failed : failedCompilations(scope, isWanted))
            summary.failureEvents += failed.failure ? 1 : 0;
        summary.deoptimizations += std::ssize(deoptimizedCode(scope, isWanted));
        summary.recorded.add(jvm.recorded);
        addCompilerCounters(summary.counters, scope);
    }
    summary.lacksAJvm = std::ranges::any_of(scopes, [&](const JvmScope& scope) {
        const Jvm::Recorded& own = scope.jvm->recorded;
        return own.compilations != summary.recorded.compilations ||
               own.compilationFailures != summary.recorded.compilationFailures ||
               own.deoptimizations != summary.recorded.deoptimizations;
    });
    return summary;
}

} // namespace stallview::analysis
