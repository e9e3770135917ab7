#include "core/trackers/call_tracker.h"

#include "core/model/recordable.h"
#include "core/model/text.h"

namespace stallview::trackers {
namespace {

constexpr std::size_t deepestCall = 100'000;
constexpr int mostEnclosingCalls = 1000;
/// How far down the stack an entry's caller is looked for.
constexpr std::size_t farthestCaller = 64;

} // namespace

CallTracker::CallTracker(kernel::LiveTrace& trace, CodeTracker& code) : kernel::Tracker(trace), m_code(code)
{
    code.execListeners.emplace_back([this](HostId host, Tid pid, Time) {
        for (std::size_t i = 0; i < m_threads.size(); ++i) {
            if (m_threads[i].lane && m_trace.threads[i].host == host && m_trace.threads[i].pid == pid) {
                abandon(m_threads[i], 0, m_threads[i].lastAt);
                m_threads[i].enclosingLeft = 0;
            }
        }
    });
}

void CallTracker::subscribe(kernel::Subscription& events)
{
    const std::string& name = events.type().name;
    const std::string provider = name.substr(0, name.find(':'));
    if (provider != "lttng_ust_cyg_profile" && provider != "lttng_ust_cyg_profile_fast")
        return;
    const kernel::FieldKey function = events.integer("addr");
    const kernel::FieldKey returnAddress = events.integer("call_site");
    const std::string exit = provider + ":func_exit";
    if (name == exit) {
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            leave(event, {event.bits(function), event.bits(returnAddress)});
        });
    } else if (name == provider + ":func_entry") {
        const bool hasExits = std::ranges::count(events.siblings(), exit, &kernel::EventType::name) > 0;
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            enter(event, {event.bits(function), event.bits(returnAddress)}, hasExits);
        });
    }
}

CallTracker::ThreadCalls* CallTracker::callsOf(const kernel::TrackedEvent& event)
{
    if (!isThread(event.thread)) {
        ++m_withoutThread;
        return nullptr;
    }
    if (indexOf(event.thread) >= m_threads.size())
        m_threads.resize(indexOf(event.thread) + 1);
    ThreadCalls& calls = m_threads[indexOf(event.thread)];
    if (!calls.lane) {
        calls.lane = &m_trace.lanes.addSpans({.key = "calls/" + QString::number(valueOf(event.thread)),
                                              .title = "Calls",
                                              .thread = event.thread,
                                              .content = LaneInfo::Content::Calls});
        calls.firstAt = calls.lastAt = event.time;
        calls.enclosingLeft = m_losses.isInGap(event) ? 0 : mostEnclosingCalls;
    }
    return &calls;
}

symbols::SiteId CallTracker::siteOf(const kernel::TrackedEvent& event, symbols::CodeAddress function)
{
    return m_code.sitesOn(event.host).inProcess(event.pid, function, symbols::AddressRole::Entry);
}

void CallTracker::enter(const kernel::TrackedEvent& event, Call call, bool hasExits)
{
    ThreadCalls* const calls = callsOf(event);
    if (!calls)
        return;
    if (calls->open.size() == deepestCall) {
        ++calls->tooDeep;
        ++m_tooDeep;
        return;
    }
    if (call.returnAddress != 0 && calls->open.size() > 1)
        abandon(*calls, depthOfCaller(event, *calls, call.returnAddress), calls->lastAt);
    const symbols::SiteId site = siteOf(event, call.function);
    calls->lane->begin({{event.time, event.time}, m_code.nameOf(event.host, site)});
    calls->open.push_back({call, site});
    calls->lastAt = event.time;
    if (!hasExits || m_losses.isInGap(event))
        abandon(*calls, 0, event.time);
}

/// After a longjmp, the next call comes from a function that is not the innermost open one.
std::size_t CallTracker::depthOfCaller(const kernel::TrackedEvent& event, const ThreadCalls& calls,
                                       symbols::CodeAddress returnAddress)
{
    const std::vector<OpenCall>& open = calls.open;
    // An inlined function reports the return address of the one that it is inlined into.
    if (returnAddress == open.back().returnAddress)
        return open.size();
    const symbols::CodeRange innermost = m_code.functionAround(event.host, open.back().site);
    if (innermost.size == 0 || innermost.holds(returnAddress - 1))
        return open.size();
    const symbols::SiteId site =
        m_code.sitesOn(event.host).inProcess(event.pid, returnAddress, symbols::AddressRole::Return);
    const symbols::CodeAddress caller = m_code.functionAround(event.host, site).begin;
    for (std::size_t depth = open.size(); caller != 0 && depth > 0 && open.size() - depth < farthestCaller; --depth) {
        if (open[depth - 1].function != caller)
            continue;
        while (depth < open.size() && open[depth].returnAddress == open[depth - 1].returnAddress)
            ++depth;
        return depth;
    }
    return open.size();
}

void CallTracker::leave(const kernel::TrackedEvent& event, Call call)
{
    ThreadCalls* const calls = callsOf(event);
    if (!calls)
        return;
    if (calls->tooDeep > 0) {
        --calls->tooDeep;
        return;
    }
    std::vector<OpenCall>& open = calls->open;
    const auto isSameFunction = [&](const Call& each) { return call.function == 0 || each.function == call.function; };
    auto left = std::find_if(open.rbegin(), open.rend(), isSameFunction);
    // The return address tells the calls of a recursion apart.
    const auto farthest = left + std::min<std::ptrdiff_t>(farthestCaller, open.rend() - left);
    const auto exact = std::find_if(left, farthest, [&](const Call& each) {
        return isSameFunction(each) && each.returnAddress == call.returnAddress;
    });
    left = exact == farthest ? left : exact;
    const auto depth = static_cast<std::size_t>(open.rend() - left);
    abandon(*calls, depth, calls->lastAt);
    if (depth == 0) {
        leaveUnentered(event, *calls, call);
    } else {
        calls->lane->end(event.time);
        open.pop_back();
    }
    calls->lastAt = event.time;
}

void CallTracker::leaveUnentered(const kernel::TrackedEvent& event, ThreadCalls& calls, Call call)
{
    Span span{.range = {event.time, event.time},
              .name = call.function == 0 ? m_trace.words.name("[unknown function]")
                                         : m_code.nameOf(event.host, siteOf(event, call.function)),
              .ends = Span::Ends::BeginMissing};
    if (calls.enclosingLeft > 0) {
        // It was entered before the recording began.
        --calls.enclosingLeft;
        span.range.begin = calls.firstAt;
        calls.lane->enclose(span);
    } else {
        calls.lane->begin(span);
        calls.lane->end(event.time);
    }
}

void CallTracker::abandon(ThreadCalls& calls, std::size_t depth, Time knownUntil)
{
    for (; calls.open.size() > depth; calls.open.pop_back()) {
        calls.lane->end(knownUntil, {}, Span::Ends::EndMissing);
        calls.tooDeep = 0;
    }
}

void CallTracker::noteGap(const kernel::EventGap& gap)
{
    // Any thread may have moved to the CPU that lost events.
    m_losses.add(gap);
    for (std::size_t i = 0; i < m_threads.size(); ++i) {
        if (m_trace.threads[i].host == gap.host) {
            abandon(m_threads[i], 0, std::max(m_threads[i].lastAt, gap.range.begin));
            m_threads[i].enclosingLeft = 0;
        }
    }
}

SiteStack CallTracker::stackOf(ThreadId thread)
{
    if (!isThread(thread) || indexOf(thread) >= m_threads.size())
        return SiteStack::None;
    std::vector<OpenCall>& open = m_threads[indexOf(thread)].open;
    auto call = std::ranges::partition_point(open, [](const OpenCall& each) { return each.stack != SiteStack::None; });
    SiteStack stack = call == open.begin() ? SiteStack::None : std::prev(call)->stack;
    for (; call != open.end(); ++call)
        stack = call->stack = m_code.call(stack, m_trace.thread(thread).host, call->site);
    return stack;
}

void CallTracker::finish(Time end)
{
    for (std::size_t i = 0; i < m_threads.size(); ++i)
        abandon(m_threads[i], 0, std::max(m_threads[i].lastAt, m_trace.threads[i].diedAt.value_or(end)));
    if (m_withoutThread > 0)
        m_trace.diagnostics.push_back({Diagnostic::Kind::Skipped,
                                       "Function entries and exits of no known thread, left out of the calls: " +
                                           formatCount(qint64(m_withoutThread)) + '.',
                                       howToRecord({Recordable::UserThreads})});
    if (m_tooDeep > 0)
        m_trace.diagnostics.push_back(
            {Diagnostic::Kind::Skipped, "Calls nested more than " + formatCount(deepestCall) +
                                            " deep, left out: " + formatCount(qint64(m_tooDeep)) + '.'});
}

} // namespace stallview::trackers
