#include "core/trackers/stack_context_tracker.h"

namespace stallview::trackers {
namespace {

auto stackContexts(const kernel::EventType& type)
{
    return std::ranges::count_if(type.fields, [](const kernel::EventField& field) {
        return field.isContext && (field.name == "callstack_kernel" || field.name == "callstack_user");
    });
}

bool hasStackContext(const kernel::EventType& type)
{
    return stackContexts(type) > 0;
}

bool isTimerIrq(const kernel::EventType& type)
{
    return type.kind == kernel::EventKind::IrqEntry && type.subject == "local_timer";
}

/// How long the wait that begins at the time lasts. Zero if none does.
Duration waitFrom(const Track& states, Time time)
{
    const std::optional<Interval> wait = states.at(time);
    const bool isWait = wait && (wait->state() == State::Blocked || wait->state() == State::WaitCpu);
    return isWait && wait->range.begin == time ? wait->range.length() : 0ns;
}

} // namespace

void StackContextTracker::subscribe(kernel::Subscription& events)
{
    const kernel::EventType& type = events.type();
    if (&type == &events.siblings().front()) {
        const auto has = [&](auto test) { return std::ranges::any_of(events.siblings(), test); };
        // Where a switch has both stacks, those of system calls add nothing.
        m_syscallsHaveStacks = has([](const kernel::EventType& each) {
                                   return each.kind == kernel::EventKind::SyscallEntry && hasStackContext(each);
                               }) &&
                               !has([](const kernel::EventType& each) {
                                   return each.kind == kernel::EventKind::Switch && stackContexts(each) == 2;
                               });
        m_hasSamples = has([](const kernel::EventType& each) { return each.isSample; });
        m_timerIrqsHaveStacks =
            has([](const kernel::EventType& each) { return isTimerIrq(each) && hasStackContext(each); });
    }
    const auto wantStacks = [&] {
        return StackKeys{events.array("context.callstack_kernel"), events.array("context.callstack_user"),
                         events.text("context.callstack_functions")};
    };
    const bool isTick = m_hasSamples            ? type.isSample
                        : m_timerIrqsHaveStacks ? isTimerIrq(type)
                                                : type.kind == kernel::EventKind::TimerEntry;
    if (type.kind == kernel::EventKind::Switch && (m_syscallsHaveStacks || hasStackContext(type))) {
        events.onEach([this, keys = wantStacks()](const kernel::TrackedEvent& event) { onSwitch(event, keys); });
    } else if (type.kind == kernel::EventKind::SyscallEntry && m_syscallsHaveStacks) {
        events.onEach([this, keys = wantStacks()](const kernel::TrackedEvent& event) {
            if (!isThread(event.thread))
                return;
            const SiteStack user = userStack(event, keys.user);
            m_syscallStacks[event.thread] = {user, withKernelStack(user, event, keys)};
        });
    } else if (type.kind == kernel::EventKind::SyscallExit && m_syscallsHaveStacks) {
        events.onEach([this](const kernel::TrackedEvent& event) { m_syscallStacks.erase(event.thread); });
    } else if (isTick && hasStackContext(type)) {
        const auto top = m_hasSamples ? symbols::AddressRole::Running : symbols::AddressRole::Return;
        events.onEach([this, top, keys = wantStacks()](const kernel::TrackedEvent& event) {
            if (isThread(event.thread))
                m_ticks.add(
                    {event.time, 1, event.thread, withKernelStack(userStack(event, keys.user), event, keys, top)});
        });
    }
}

void StackContextTracker::onSwitch(const kernel::TrackedEvent& event, StackKeys keys)
{
    if (!isThread(event.thread))
        return;
    if (event.array(keys.kernel).size() > 0 && m_firstSwitchStacks[event.host].empty())
        m_firstSwitchStacks[event.host] = addresses(event, keys.kernel);
    const auto found = m_syscallStacks.find(event.thread);
    const SyscallStack call = found == m_syscallStacks.end() ? SyscallStack() : found->second;
    const SiteStack user = event.has(keys.user) ? userStack(event, keys.user) : call.user;
    const bool hasOwnStack = event.has(keys.kernel) || event.has(keys.user);
    if (const SiteStack stack = hasOwnStack ? withKernelStack(user, event, keys) : call.whole; stack != SiteStack::None)
        m_switches.add({event.time, 0, event.thread, stack});
}

const std::vector<symbols::CodeAddress>& StackContextTracker::addresses(const kernel::TrackedEvent& event,
                                                                        kernel::FieldKey key)
{
    m_addresses.clear();
    const kernel::IntegerArray recorded = event.array(key);
    // LTTng ends a stack that did not fit with all ones.
    for (std::size_t i = 0; i < recorded.size(); ++i) {
        if (recorded[i] != 0 && recorded[i] != ~std::uint64_t{0} && recorded[i] != ~std::uint32_t{0})
            m_addresses.push_back(recorded[i]);
    }
    return m_addresses;
}

SiteStack StackContextTracker::userStack(const kernel::TrackedEvent& event, kernel::FieldKey key)
{
    const std::vector<symbols::CodeAddress>& frames = addresses(event, key);
    if (frames.empty())
        return SiteStack::None;
    symbols::CodeSites& sites = m_code.sitesOn(event.host);
    const kernel::LiveThread& thread = m_trace.thread(event.thread);
    const Tid process = event.pid == Tid::Unknown ? thread.tid : event.pid;
    sites.adoptMaps(process, thread.rawName, frames);
    SiteStack stack = SiteStack::None;
    for (std::size_t i = frames.size(); i-- > 0;)
        stack = m_code.call(
            stack, event.host,
            sites.inProcess(process, frames[i], i == 0 ? symbols::AddressRole::Running : symbols::AddressRole::Return));
    return stack;
}

SiteStack StackContextTracker::withKernelStack(SiteStack user, const kernel::TrackedEvent& event, StackKeys keys,
                                               symbols::AddressRole top)
{
    const std::vector<symbols::CodeAddress>& frames = addresses(event, keys.kernel);
    if (!frames.empty())
        m_firstSwitchStacks.try_emplace(event.host);
    SiteStack stack = user;
    for (std::string_view lines = event.text(keys.functions); lines.ends_with('\n');) {
        lines.remove_suffix(1);
        const std::size_t begin = lines.rfind('\n') + 1;
        stack = m_code.call(stack, event.host, m_code.sitesOn(event.host).named(lines.substr(begin)));
        lines = lines.substr(0, begin);
    }
    for (std::size_t i = frames.size(); i-- > 0;)
        stack =
            m_code.call(stack, event.host,
                        m_code.sitesOn(event.host).inKernel(frames[i], i == 0 ? top : symbols::AddressRole::Return));
    return stack;
}

void StackContextTracker::finish(Time end)
{
    for (const auto& [host, stack] : m_firstSwitchStacks)
        m_code.checkKernelSymbols(host, stack);
    std::map<ThreadId, Track> tracks;
    m_switches.publish(SampleSet::Kind::OffCpu, SampleSet::Unit::Nanoseconds, [&](const SiteSample& sample) {
        const auto [track, isNew] = tracks.try_emplace(sample.thread);
        if (kernel::LiveThread& thread = m_trace.threads[indexOf(sample.thread)]; isNew)
            track->second = thread.states.snapshot(thread.diedAt.value_or(end));
        return Sample{sample.time, waitFrom(track->second, sample.time).count(), sample.thread,
                      m_code.named(sample.stack)};
    });
    m_ticks.publish(SampleSet::Kind::Cpu, SampleSet::Unit::Samples, [&](const SiteSample& sample) {
        // perf's stacks begin where its interrupt came, so any other in them is real work.
        const StackId stack = m_hasSamples ? m_code.named(sample.stack) : m_code.namedAsInterrupted(sample.stack);
        return Sample{sample.time, 1, sample.thread,
                      stack == StackId::None ? m_trace.stacks.call(stack, m_trace.words.name("[user space]")) : stack};
    });
}

} // namespace stallview::trackers
