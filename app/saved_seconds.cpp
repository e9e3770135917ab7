#include "app/saved_seconds.h"

#include "app/command.h"
#include "core/analysis/findings.h"
#include "core/analysis/pause_causes.h"
#include "core/analysis/spans.h"
#include "core/analysis/why.h"
#include "core/load/loader.h"
#include "core/model/jvm.h"
#include "core/model/text.h"

#include <bit>
#include <cmath>
#include <cstdio>

namespace stallview::app {
namespace {

/// The recorder knows a stall's length exactly but not its time on the trace's clock, so the length finds it again.
std::optional<analysis::Explanation> explainStall(const Trace& trace, const record::CaughtStall& stall)
{
    const Duration length = stall.range.length();
    // Fitting the JVM's clock can stretch it a little.
    Duration leastError = length / 100;
    const auto isCloser = [&](TimeRange range) {
        const Duration error = std::chrono::abs(range.length() - length);
        return range.overlaps(trace.extent) && error <= leastError && (leastError = error, true);
    };
    std::function<analysis::Explanation()> explainBest;
    if (stall.trigger.kind == record::Trigger::Kind::Event) {
        analysis::forEachSpan(trace, {trace.extent}, [&](const analysis::FoundSpan& found) {
            if (found.isTimed() && isThread(found.thread) && isCloser(found.span->range))
                explainBest = [&trace, thread = found.thread, span = *found.span] {
                    return analysis::explain(trace, thread, span.range, trace.name(span.name));
                };
        });
    }
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        for (const JvmStop& stop : jvm->stops) {
            if (stall.trigger.kind == record::Trigger::Kind::Stop && isCloser(stop.range))
                explainBest = [&] {
                    const std::vector<analysis::StopCause> causes = analysis::stopCauses(trace, stop.range);
                    const auto cause = std::ranges::find(causes, &stop, &analysis::StopCause::stop);
                    return cause == causes.end() ? analysis::Explanation() : analysis::explain(trace, *cause);
                };
        }
        for (const AllocationStall& each : jvm->allocationStalls) {
            if (stall.trigger.kind == record::Trigger::Kind::AllocationStall && isCloser(each.range))
                explainBest = [&] { return analysis::Explanation{.range = each.range}; };
        }
    }
    return explainBest ? std::optional(explainBest()) : std::nullopt;
}

QString sentenceAbout(const Trace& trace, const std::optional<record::CaughtStall>& stall)
{
    const std::vector<analysis::Finding> findings = analysis::findStalls(trace, trace.extent).list;
    if (!stall)
        return findings.empty() ? analysis::nothingStandsOut : findings.front().sentence;
    const std::optional<analysis::Explanation> why = explainStall(trace, *stall);
    if (why) {
        const auto isAboutIt = [&](const analysis::Finding& each) { return each.worst.range == why->range; };
        if (const auto found = std::ranges::find_if(findings, isAboutIt); found != findings.end())
            return found->sentence;
    }
    return why && !why->sentence.isEmpty() ? why->sentence : "The JVM had " + stall->description() + '.';
}

/// From the moment at which every CPU's events have begun.
Duration lengthOnAllCpus(const Trace& trace)
{
    Time begin = trace.extent.begin;
    for (const Cpu& cpu : trace.cpus) {
        for (std::size_t i = 0; i < cpu.turns.size(); ++i) {
            if (cpu.turns[i].thread != ThreadId::Unknown) {
                begin = std::max(begin, cpu.turns[i].time);
                break;
            }
        }
    }
    return trace.extent.end - begin;
}

void tellReach(Duration length, bool mayBeFull, const record::TraceOptions& options)
{
    const Duration keep = options.keep.value_or(0ns);
    if (!mayBeFull)
        return tellUser("the kernel's buffers hold the last " + formatDuration(length) + ", and are not yet full");
    if (length >= keep)
        return tellUser("the kernel's buffers hold the last " + formatDuration(length));
    const double needed = options.bufferMiB() * toSeconds(keep) / toSeconds(std::max<Duration>(length, 1ms));
    tellUser(QStringLiteral("warning: at this load the kernel's buffers hold only the last %1\n"
                            "For %2, pass --buffer %3, which is MiB for each CPU.")
                 .arg(formatDuration(length), formatDuration(keep),
                      QString::number(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(needed))))));
}

} // namespace

void describeSavedSeconds(const record::SavedSeconds& saved, const record::TraceOptions& options)
{
    if (saved.reach.length)
        tellReach(*saved.reach.length, saved.reach.mayBeFull, options);
    if (saved.isTrial && saved.reach.length)
        return;
    // One decoder: the machine is there for the program that is watched.
    const Result<TracePtr> trace = load::loadTrace({.paths = {saved.folder}, .jobs = 1, .useCache = false});
    if (!trace)
        tellUser("warning: " + trace.error().message);
    else if (!saved.reach.length && (*trace)->hasKernelTrace())
        tellReach(lengthOnAllCpus(**trace), saved.reach.mayBeFull, options);
    if (saved.isTrial)
        return;
    // With a kernel trace there are always some, since no two CPUs' buffers begin together.
    for (const Diagnostic& each :
         trace && !(*trace)->hasKernelTrace() ? (*trace)->diagnostics : std::vector<Diagnostic>()) {
        if (each.isWarning())
            tellUser("warning: " + printable(each.message));
    }
    const QString sentence = trace         ? sentenceAbout(**trace, saved.stall)
                             : saved.stall ? "The JVM had " + saved.stall->description() + '.'
                                           : "Saved on request.";
    std::printf("%s: %s\n", qUtf8Printable(printable(saved.folder)), qUtf8Printable(printable(sentence)));
}

} // namespace stallview::app
