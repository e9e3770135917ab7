#pragma once

#include "core/analysis/comparison.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/span_trace.h"

#include <cmath>
#include <functional>

namespace stallview::test {

inline analysis::ComparedSide wholeOf(const TracePtr& trace)
{
    return {trace, {trace->extent.begin, trace->extent.end + 1ns}};
}

inline analysis::Comparison compared(const TracePtr& before, const TracePtr& after)
{
    return analysis::compare({wholeOf(before), wholeOf(after)});
}

inline TracePtr jvmTrace(const QByteArrayList& files)
{
    return std::make_shared<Trace>(withJvmContents(files));
}

/// Null if it was not compared.
inline const analysis::Change* changeNamed(const analysis::Comparison& comparison, const QString& name)
{
    const auto found = std::ranges::find(comparison.changes, name, &analysis::Change::name);
    return found == comparison.changes.end() ? nullptr : &*found;
}

inline QString sentencesWith(const analysis::Comparison& comparison, analysis::Verdict verdict)
{
    QStringList sentences;
    for (const analysis::Change& change : comparison.changes) {
        if (change.verdict == verdict)
            sentences << change.sentence;
    }
    return sentences.join('\n');
}

struct ScriptedRequest {
    double millis = 0;
    /// The value of the field, if it has one.
    QString kind;
    Span::Ends ends = Span::Ends::Whole;
};

/// Spans named "request", one a second.
inline TracePtr requestTrace(int count, const std::function<ScriptedRequest(int)>& requestAt,
                             const QString& field = "kind")
{
    SpanTraceBuilder builder;
    SpanLaneBuilder& lane = builder.lane(builder.thread(count, "worker"));
    const NameId name = builder.name("request");
    const NameId fieldName = builder.name(field);
    for (int i = 0; i < count; ++i) {
        const ScriptedRequest request = requestAt(i);
        const Time begin = SpanTraceBuilder::origin + i * 1s;
        const Span span{{begin, begin + Duration(std::llround(request.millis * 1e6))}, name, {}, request.ends};
        if (request.kind.isEmpty())
            lane.add(span);
        else
            lane.add(span, std::array{Field::text(fieldName, builder.name(request.kind))});
    }
    return builder.finish(count * 1s);
}

/// A unified log of G1 with a pause a second.
inline QByteArray logOfPauses(const std::vector<int>& millis, bool hasSafepoints = true, const QByteArray& heap = "64M")
{
    QByteArray log = "[0.001s][info][gc] Using G1\n[0.001s][info][gc,init] Heap Max Capacity: " + heap + '\n';
    for (std::size_t i = 0; i < millis.size(); ++i) {
        const auto stamp = [&](int after) {
            return QByteArray('[' + QByteArray::number(double(i + 1) + after / 1000.0, 'f', 3) + "s][info]");
        };
        const QByteArray title = "GC(" + QByteArray::number(i) + ") Pause Young (Normal) (G1 Evacuation Pause)";
        const QByteArray nanos = QByteArray::number(millis[i] * 1'000'000);
        log += stamp(0) + "[gc,start] " + title + '\n';
        log += stamp(millis[i]) + "[gc] " + title + " 24M->3M(64M) " + QByteArray::number(millis[i]) + ".000ms\n";
        if (hasSafepoints) {
            log += stamp(millis[i]) + "[safepoint] Safepoint \"G1CollectForAllocation\", Time since last: " +
                   QByteArray::number((1000 - (i > 0 ? millis[i - 1] : 0)) * 1'000'000) +
                   " ns, Reaching safepoint: 0 ns, " + "At safepoint: " + nanos + " ns, Total: " + nanos + " ns\n";
        }
    }
    return log;
}

} // namespace stallview::test
