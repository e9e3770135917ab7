#include "core/analysis/why.h"

#include "core/analysis/stop_account.h"
#include "core/analysis/why_text.h"

namespace stallview {
namespace {

ChainLink linkOf(const Trace& trace, const Charge& charge)
{
    ChainLink link{.thread = charge.thread, .call = trace.name(charge.name), .object = trace.name(charge.file)};
    if (isThread(charge.other))
        link.culprit = {trace.thread(charge.other).name, charge.other};
    if (charge.spent == Spent::Work)
        link.cause = Cause::OwnWork;
    else if (charge.spent == Spent::Contention)
        link.cause = Cause::CpuContention;
    else if (charge.spent == Spent::Throttled)
        link.cause = Cause::Throttled;
    else if (charge.spent == Spent::Interrupts)
        link.cause = Cause::Interrupts;
    else if (charge.waker == Waker::Thread)
        link.cause = Cause::Peer;
    else if (charge.waker == Waker::Disk)
        link.cause = Cause::Disk;
    else if (link.call.endsWith("nanosleep"))
        link.cause = Cause::Sleep;
    link.isInferred = link.cause == Cause::Throttled;
    return link;
}

} // namespace

Explanation explain(const Trace& trace, ThreadId thread, TimeRange range, const QString& subject,
                    const std::stop_token& /*stop*/)
{
    Explanation result{thread, range, subject.isEmpty() ? trace.thread(thread).name : subject};
    std::array<ChainLink, causeCount> largest;
    Duration rest = range.length();
    for (const auto& [charge, share] : accountFor(trace, thread, range)) {
        ChainLink link = linkOf(trace, charge);
        link.time = std::min(rest, std::chrono::duration_cast<Duration>(range.length() * share));
        rest -= link.time;
        result.timeByCause[indexOf(link.cause)] += link.time;
        if (link.time > largest[indexOf(link.cause)].time)
            largest[indexOf(link.cause)] = link;
    }
    result.timeByCause[indexOf(Cause::Unknown)] += rest;
    const auto most = std::ranges::max_element(result.timeByCause);
    ChainLink& first = result.chain.emplace_back(largest[std::size_t(most - result.timeByCause.begin())]);
    first.thread = thread;
    first.range = range;
    first.time = std::max(first.time, first.cause == Cause::Unknown ? *most : 0ns);
    putIntoWords(trace, result);
    return result;
}

} // namespace stallview
