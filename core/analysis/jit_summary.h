#pragma once

#include "core/analysis/jvm_scope.h"

#include <map>

namespace stallview::analysis {

/// Picks methods by a part of their name, whatever its case. An empty text picks all.
class MethodFilter {
public:
    MethodFilter(const Jvm& jvm, const QString& text);

    bool operator()(JvmTextId method) const { return m_matches.empty() || m_matches[indexOf(method)]; }

private:
    std::vector<bool> m_matches;
};

struct CompileTotals {
    std::int64_t compilations = 0;
    std::int64_t failed = 0;
    std::int64_t osr = 0;
    std::int64_t codeBytes = 0;
    std::int64_t inlinedBytes = 0;
    /// Clipped to the range.
    Duration time{};

    void add(const Compilation& compilation, TimeRange range);
};

struct JitSummary {
    CompileTotals total;
    std::map<int, CompileTotals> byLevel;
    /// Without those whose compiler is not recorded.
    std::map<QString, CompileTotals> byCompiler;
    std::int64_t failureEvents = 0;
    std::int64_t deoptimizations = 0;
    /// What any of the JVMs recorded, with the highest threshold.
    Jvm::Recorded recorded;
    /// Whether the totals lack what one of the JVMs did not record.
    bool lacksAJvm = false;
    /// The JVMs' own counts since their start, as last sampled before the range's end.
    std::optional<CompilerCounters> counters;
};

JitSummary summariseJit(std::span<const JvmScope> scopes, const QString& methodText = {});

/// A failure event, a compilation that did not succeed, or both of one compile id. At least one is set.
struct FailedCompilation {
    const CompilationFailure* failure = nullptr;
    const Compilation* compilation = nullptr;

    Time time() const { return failure ? failure->time : compilation->range.end; }
    JvmTextId method() const { return compilation ? compilation->method : JvmTextId::None; }
};

/// In order of time.
std::vector<FailedCompilation> failedCompilations(const JvmScope& scope, const MethodFilter& isWanted);

struct DeoptimizedCode {
    const Deoptimization* event = nullptr;
    /// The method that the code was compiled for, if recorded. The event's own may have been inlined into it.
    JvmTextId compiledMethod = JvmTextId::None;
};

/// Those in a wanted method, or in code that was inlined into one. In order of time.
std::vector<DeoptimizedCode> deoptimizedCode(const JvmScope& scope, const MethodFilter& isWanted);

} // namespace stallview::analysis
