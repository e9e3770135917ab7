#pragma once

#include "core/analysis/explanation.h"
#include "core/analysis/latency_tally.h"
#include "core/analysis/thread_filter.h"

#include <stop_token>

namespace stallview::analysis {

template <class T>
struct BeforeAndAfter {
    T before{};
    T after{};
};

/// A recording, or a range of one. Both sides may share a trace.
struct ComparedSide {
    TracePtr trace;
    TimeRange range;
    /// It leaves a JVM's own figures as they are.
    ThreadFilter filter = ThreadFilter();
    /// Shell patterns for Change::name or Change::spanName. If the side after has any, nothing else is compared.
    QStringList onlySpans;
};

using ComparedSides = BeforeAndAfter<ComparedSide>;

enum class ChangeTopic : std::uint8_t { Span, Gc, Compiler, State, Syscall, Io };

enum class Verdict : std::uint8_t {
    Worse,
    Better,
    Different, ///< beyond noise, but it may only mirror another load: more work done, or work that one side lacks
    Same,      ///< within noise, or too small to matter
    TooFew,    ///< too few cases to tell, or too uneven ones, however different the sides look
};

/// How seldom noise alone would show such a change anywhere in the comparison. None for Same and TooFew.
enum class Sureness : std::uint8_t { None, Likely, VeryLikely, AlmostCertain };

/// What one side has of the thing that is compared.
struct ChangeSide {
    /// In the change's unit. Absent where the side has no case.
    std::optional<double> value;
    /// Absent for a share of time, which has no cases.
    std::optional<std::int64_t> count;
    /// The median case and the longest, to go to. Their `subject` means nothing.
    std::optional<LatencyCase> typical;
    std::optional<LatencyCase> worst;
};

/// A bar of two histograms on one scale: the cases from `from` up to but not including `to`.
struct SharedBin {
    Duration from{};
    Duration to{};
    BeforeAndAfter<std::int64_t> count;
};

/// One thing that was compared, whether or not it changed.
struct Change {
    enum class Unit : std::uint8_t {
        Nanoseconds,
        NanosecondsPerSecond,
        BytesPerSecond,
        PerSecond,
    };

    ChangeTopic topic = ChangeTopic::Span;
    /// Unique within its topic: "shop:request kind=checkout", "fsync in shop", "GC pauses".
    QString name;
    /// What the values are: "median", "p99", "mean" or "rate".
    QString measure;
    Unit unit = Unit::Nanoseconds;
    BeforeAndAfter<ChangeSide> sides;
    Verdict verdict = Verdict::Same;
    Sureness sureness = Sureness::None;
    /// What most of the difference went on. Unknown where the sides look alike, or the recordings do not tell.
    Cause cause = Cause::Unknown;
    /// "checkout takes 66 ms longer, nearly all of it in fsync (median 4.1 ms to 70 ms)."
    QString sentence;
    /// How sure that is, and why: "Almost certain, from 98 and 102 cases."
    QString evidence;
    /// "One case after: checkout took 67 ms: worker-2 waited 65 ms in fsync on vdd." May be empty.
    QString example;
    /// Ascending and without holes, evenly spaced in the logarithm. Empty where the cases have no lengths.
    std::vector<SharedBin> distribution;
    /// For a span: its name alone.
    QString spanName;

    bool isChange() const { return verdict != Verdict::Same && verdict != Verdict::TooFew; }
};

/// A -XX setting of a JVM. Those whose value is text are never read, since they can hold paths and commands.
struct SettingChange {
    /// "MaxHeapSize".
    QString name;
    /// "256 MiB", "true". Empty where that side's JVM does not state it.
    BeforeAndAfter<QString> value;
    /// Whether a user set it on either side, or else the JVM on both, from other settings or from the machine. A log
    /// tells neither.
    bool isChosen = false;
    bool isDerived = false;
    /// "-XX:MaxHeapSize went from 256 MiB to 1.00 GiB."
    QString sentence;
};

struct Comparison {
    /// The most important first: Worse and Better, then Different, Same and TooFew.
    std::vector<Change> changes;
    /// The chosen ones first.
    std::vector<SettingChange> settings;
    /// What was not compared and why, a sentence each.
    QStringList notCompared;
    /// Why a regression may have gone unseen, a sentence each.
    QStringList doubts;
    /// "Of 31 figures compared, 2 got worse and 1 got better."
    QString summary;
};

/// "70.1 ms", "212 ms/s", "1.5 MiB/s".
QString amountText(Change::Unit unit, double value);

/// The traces need their JVMs' lanes. After a stop request the result is of no use.
Comparison compare(const ComparedSides& sides, const std::stop_token& stop = {});

} // namespace stallview::analysis
