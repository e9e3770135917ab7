#pragma once

#include "core/analysis/gc_summary.h"
#include "core/load/attach_jvms.h"
#include "tests/support/test_data.h"
#include "tests/support/trace_checks.h"

#include <QTemporaryDir>

namespace stallview::test {

/// A file of the reference data, such as "public/openj9/x.txt" or "recorded/jfr/x.jfr". Empty if it is not there.
inline QString jvmReference(const QString& relative)
{
    const QString folder = unpacked(referencePath("jvm/" + relative.section('/', 0, 0) + ".tar.xz"));
    return folder.isEmpty() ? QString() : folder + '/' + relative;
}

/// The files on a copy of the kernel trace, or alone. A refusal becomes the last diagnostic.
inline Trace withJvmFiles(const QStringList& files, Trace trace = {}, std::optional<Duration> offset = std::nullopt)
{
    if (const std::optional<Error> error = load::attachJvms(trace, files, offset, {}))
        trace.diagnostics.push_back({Diagnostic::Kind::Skipped, error->message});
    return trace;
}

/// The same for files with these contents, which are named gc.log.0, gc.log.1 and so on.
inline Trace withJvmContents(const QByteArrayList& contents, Trace trace = {})
{
    const QTemporaryDir folder;
    QStringList files;
    for (const QByteArray& content : contents) {
        files << folder.filePath("gc.log." + QString::number(files.size()));
        writeFile(files.back(), content);
    }
    return withJvmFiles(files, std::move(trace));
}

inline analysis::GcSummary gcOf(const Trace& trace)
{
    return analysis::summariseGc(analysis::jvmScopes(trace, trace.extent));
}

inline qint64 nsOf(std::optional<Duration> duration)
{
    return duration.value_or(-1ns).count();
}

/// What the model promises and the JVM breaks, or nothing.
inline QString brokenPromiseOf(const Jvm& jvm)
{
    std::size_t pauses = 0;
    Time reached = jvm.extent.begin;
    for (const JvmStop& stop : jvm.stops) {
        if (stop.range.begin < reached || stop.range.end < stop.range.begin || stop.range.end > jvm.extent.end)
            return "stops overlap or leave the span";
        if (stop.firstPause != pauses || stop.timeToSafepoint > stop.range.length())
            return "a stop's parts are not its own";
        reached = stop.range.begin;
        for (const GcPause& pause : jvm.pausesIn(stop)) {
            if (pause.range.begin < reached || pause.range.end > stop.range.end)
                return "a pause lies outside its stop";
            reached = pause.range.end;
        }
        reached = stop.range.end;
        pauses += stop.pauseCount;
    }
    const auto earlier = [](const auto& left, const auto& right) { return left.range.begin < right.range.begin; };
    if (!std::is_sorted(jvm.collections.begin(), jvm.collections.end(), earlier) ||
        !std::is_sorted(jvm.compilations.begin(), jvm.compilations.end(), earlier))
        return "events are out of order";
    return pauses == jvm.pauses.size() ? QString() : "a pause has no stop";
}

} // namespace stallview::test
