#include "core/analysis/limits.h"

#include "core/analysis/latency.h"
#include "core/analysis/missing_data.h"
#include "core/analysis/quantile.h"
#include "core/analysis/spans.h"
#include "core/analysis/why.h"
#include "core/model/event_record.h"
#include "core/model/java_events.h"
#include "core/model/jvm.h"
#include "core/model/text.h"

#include <cmath>
#include <map>
#include <utility>

namespace stallview::analysis {
namespace {

/// The cases that one limit is about.
class LimitedCases {
public:
    explicit LimitedCases(const Limit& limit) : m_limit(limit) {}

    /// An unfinished case counts with as much of it as was seen.
    void add(const LatencyCase& one, bool isWhole)
    {
        m_lengths.push_back(one.range.length());
        if (one.range.length() > m_limit.length)
            m_past.push_back(one);
        else if (!isWhole)
            m_open.push_back(one);
    }

    /// `name` is the subject of a span's explanation, and `what` names the cases: "shop:request span".
    LimitResult judge(const Trace& trace, const QString& what, const QString& name)
    {
        const double quantile = m_limit.quantile.value_or(1);
        const std::size_t allowed = m_lengths.size() - positionOfQuantile(quantile, m_lengths.size()) - 1;
        const Duration length = lengthAtQuantile(quantile, m_lengths);
        const QString figure = m_limit.quantile ? "The p" + QString::number(quantile * 100) : QString("The longest");
        LimitResult result{LimitResult::Outcome::Within, length};
        result.sentence = figure + " of " + counted(m_lengths.size(), what) + " is " + formatDuration(length);
        if (m_past.size() > allowed) {
            result.outcome = LimitResult::Outcome::Past;
            result.sentence += "; " + formatCount(std::ssize(m_past)) + " took over " + formatDuration(m_limit.length);
            std::ranges::stable_sort(m_past, std::greater(), [](const LatencyCase& one) { return one.range.length(); });
            const LatencyCase& decisive = m_past[allowed];
            result.range = decisive.range;
            if (isThread(decisive.thread))
                result.blame(explain(trace, decisive.thread, decisive.range, name));
        }
        result.sentence += '.';
        if (m_past.size() + m_open.size() > allowed && !m_open.empty()) {
            result.doubt({"The begin or end of " + counted(m_open.size(), what) + " is not in the recording, as at " +
                          formatSeconds(m_open.front().range.begin - trace.extent.begin) +
                          " s, so it may be longer. Leave it out with --from or --to."});
        }
        if (m_limit.quantile && allowed == 0) {
            result.doubt({"That percentile needs at least " +
                          formatCount(std::llround(std::ceil(1 / (1 - quantile) - 1e-6))) + " cases."});
        }
        return result;
    }

private:
    const Limit& m_limit;
    std::vector<Duration> m_lengths;
    std::vector<LatencyCase> m_past;
    /// Unfinished, and within the limit so far.
    std::vector<LatencyCase> m_open;
};

/// The worse outcome stands, and among equals the longer.
void keepWorse(std::optional<LimitResult>& worst, LimitResult result)
{
    if (!worst || std::tie(result.outcome, result.length) > std::tie(worst->outcome, worst->length))
        worst = std::move(result);
}

/// Why a flight recording may lack spans of this type that the limit is about.
QStringList flightDoubts(const Trace& trace, const QString& type, const Limit& limit)
{
    QStringList doubts;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        const auto setting = jvm->recorded.flightEvents.find(type);
        if (setting == jvm->recorded.flightEvents.end()) {
            if (javaEventType(type.toStdString()))
                doubts << type + " was not switched on for " + jvm->name + '.';
        } else if (setting->second.isThrottled) {
            doubts << jvm->name + " recorded only a sample of " + type + '.';
        } else if (setting->second.threshold > (limit.quantile ? 0ns : limit.length)) {
            doubts << jvm->name + " left out every " + type + " under " + formatDuration(setting->second.threshold) +
                          ". Lower that threshold.";
        }
    }
    return doubts;
}

LimitResult checkSpans(const ComparedSide& run, const Limit& limit)
{
    const Trace& trace = *run.trace;
    SameNames names(trace);
    std::map<NameId, LimitedCases> byName;
    forEachSpan(trace, {run.range, {limit.subject}, {run.filter, {}}}, [&](const FoundSpan& found) {
        if (!found.isInstant)
            byName.try_emplace(names.first(found.span->name), limit).first->second.add(found.asCase(), found.isTimed());
    });
    std::optional<LimitResult> worst;
    for (auto& [id, cases] : byName) {
        const QString name = trace.name(id);
        LimitResult result = cases.judge(trace, name + " span", name);
        const QStringList doubts = flightDoubts(trace, name, limit);
        // The percentile of only the longer ones is too high.
        if (limit.quantile && !doubts.isEmpty())
            result = {LimitResult::Outcome::CannotTell, result.length, {}, result.sentence};
        result.doubt(doubts);
        keepWorse(worst, std::move(result));
    }
    if (!worst) {
        // A JVM that was told to record its long waits, and has none, did not wait. Any other span may never have run.
        const JavaEventType* const type = javaEventType(limit.subject.toStdString());
        const bool isProof = type && isWait(type->category) && !trace.jvms.empty() && !limit.quantile &&
                             run.filter.isEmpty() && !run.range.empty();
        worst = {isProof ? LimitResult::Outcome::Within : LimitResult::Outcome::CannotTell,
                 {},
                 {},
                 "No span matches " + limit.subject + '.'};
        worst->doubt(flightDoubts(trace, limit.subject, limit));
    }
    // The pattern may also match types that their thresholds have hidden altogether.
    const EventFilter pattern{.names = {limit.subject}};
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        for (const auto& [type, setting] : jvm->recorded.flightEvents) {
            const bool isSpan = javaEventType(type.toStdString()) || !type.startsWith(u"jdk.");
            if (isSpan && pattern.wantsName(type.toStdString()))
                worst->doubt(flightDoubts(trace, type, limit));
        }
    }
    return *worst;
}

LimitResult checkWakeupsOf(const Trace& trace, TimeRange range, const QString& threads, const Limit& limit)
{
    const LatencyFilter filter{{ThreadFilter(threads), {}}};
    LimitedCases cases(limit);
    bool hasCases = false;
    const auto add = [&](const LatencyCase& one, bool isWhole) {
        hasCases = true;
        cases.add(one, isWhole);
    };
    forEachLatency(
        trace, LatencyKind::Wakeup, range, [&](const LatencyCase& one) { add(one, true); }, filter);
    if (const std::optional<LatencyCase> cut = longestCutWait(trace, LatencyKind::Wakeup, range, filter))
        add(*cut, cut->range.end < trace.extent.end);
    if (!hasCases)
        return {.sentence = "No thread that matches " + threads + " was woken."};
    LimitResult result = cases.judge(trace, "wake-up", "A wake-up");
    result.sentence.insert(result.sentence.indexOf(u" is "), " of " + threads);
    return result;
}

LimitResult checkWakeups(const ComparedSide& run, const Limit& limit)
{
    const Trace& trace = *run.trace;
    const Recordables lacked = infoOf(LatencyKind::Wakeup).lackedEvents(trace, trace.recordedEverywhere());
    if (!lacked.isEmpty()) {
        return {.sentence = "The recording has no wake-ups.",
                .reasons = {"Record them with: " + howToRecord(trace.tracer, lacked).replace('\n', "; ")}};
    }
    // One at a time, so that a misspelt name does not pass beside a right one.
    std::optional<LimitResult> worst;
    for (const QString& threads : namePatterns(limit.subject))
        keepWorse(worst, checkWakeupsOf(trace, run.range, threads, limit));
    LimitResult result = worst.value_or(LimitResult{.sentence = "No thread is named."});
    result.doubt(warningsAbout(trace, run.range, {Diagnostic::Kind::Inconsistent}));
    return result;
}

} // namespace

void LimitResult::doubt(const QStringList& doubts)
{
    if (outcome == Outcome::Past || doubts.isEmpty())
        return;
    outcome = Outcome::CannotTell;
    reasons << doubts;
    reasons.removeDuplicates();
}

void LimitResult::blame(const Explanation& why)
{
    cause = why.cause();
    culprit = why.culprit();
    range = why.range;
    thread = why.thread;
    reasons << why.sentence << why.advice;
    reasons.removeAll(QString());
}

LimitResult checkLimit(const ComparedSide& run, const Limit& limit)
{
    if (run.range.empty())
        return {.sentence = "The range holds nothing of the recording."};
    LimitResult result = limit.kind == Limit::Kind::Span     ? checkSpans(run, limit)
                         : limit.kind == Limit::Kind::Wakeup ? checkWakeups(run, limit)
                                                             : checkJvmLimit(*run.trace, run.range, limit);
    result.doubt(missingData(*run.trace, run.range));
    return result;
}

LimitResult checkAgainstBaseline(const Comparison& comparison)
{
    LimitResult result{.outcome = LimitResult::Outcome::Within, .sentence = comparison.summary};
    for (const Change& change : comparison.changes) {
        if (change.verdict != Verdict::Worse)
            continue;
        if (std::exchange(result.outcome, LimitResult::Outcome::Past) != LimitResult::Outcome::Past) {
            result.cause = change.cause;
            if (const std::optional<LatencyCase>& typical = change.sides.after.typical) {
                result.range = typical->range;
                result.thread = typical->thread;
            }
        }
        result.reasons << (change.sentence + ' ' + change.evidence + ' ' + change.example).trimmed();
    }
    for (const SettingChange& setting : comparison.settings) {
        if (result.outcome == LimitResult::Outcome::Past && !setting.isDerived)
            result.reasons << setting.sentence;
    }
    result.doubt(comparison.doubts);
    return result;
}

} // namespace stallview::analysis
