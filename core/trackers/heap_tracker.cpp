#include "core/trackers/heap_tracker.h"

namespace stallview::trackers {
namespace {

/// No address space holds more, so such a size is damage, and sums of the others cannot overflow soon.
constexpr std::uint64_t largestAllocation = std::uint64_t{1} << 47U;

} // namespace

HeapTracker::HeapTracker(kernel::LiveTrace& trace, CodeTracker& code, CallTracker& calls)
    : kernel::Tracker(trace), m_code(code), m_calls(calls)
{
    code.execListeners.emplace_back([this](HostId host, Tid pid, Time time) {
        if (const auto heap = m_heaps.find({host, pid}); heap != m_heaps.end() && heap->second.bytes) {
            heap->second.blocks.clear();
            heap->second.bytes->add(time, -heap->second.bytes->value());
        }
    });
}

void HeapTracker::subscribe(kernel::Subscription& events)
{
    constexpr std::string_view provider = "lttng_ust_libc:";
    if (!events.type().name.starts_with(provider))
        return;
    const std::string call = events.type().name.substr(provider.size());
    const bool hasFrees = std::ranges::count(events.siblings(), "lttng_ust_libc:free", &kernel::EventType::name) > 0;
    const kernel::FieldKey pointer = events.integer(call == "posix_memalign" ? "out_ptr" : "ptr");
    if (call == "free") {
        events.onEach([=, this](const kernel::TrackedEvent& event) {
            release(event, heapOf(event, true), event.bits(pointer), false);
        });
        return;
    }
    const kernel::FieldKey size = events.integer("size");
    const kernel::FieldKey count = events.integer("nmemb");
    const kernel::FieldKey oldPointer = events.integer("in_ptr");
    const kernel::FieldKey error = events.integer("result");
    // The wrapper puts its caller's address in this context.
    const kernel::FieldKey caller = events.integer("context.ip");
    events.onEach([=, this](const kernel::TrackedEvent& event) {
        Heap& heap = heapOf(event, hasFrees);
        const std::uint64_t bytes = event.bits(size) * (event.has(count) ? event.bits(count) : 1);
        const bool succeeded = event.bits(pointer) != 0 && event.bits(error) == 0;
        // A realloc that fails keeps the old block, and one to no bytes frees it.
        if (event.has(oldPointer) && (succeeded || bytes == 0))
            release(event, heap, event.bits(oldPointer), true);
        if (succeeded && bytes <= largestAllocation)
            allocate(event, heap, event.bits(pointer), bytes, event.bits(caller));
    });
}

HeapTracker::Heap& HeapTracker::heapOf(const kernel::TrackedEvent& event, bool hasFrees)
{
    Heap& heap = m_heaps[{event.host, event.pid}];
    if (!heap.bytes && hasFrees) {
        const QString key = QStringLiteral("heap/%1/%2").arg(indexOf(event.host)).arg(valueOf(event.pid));
        const LaneGroupId group = m_trace.lanes.addGroup(
            {.key = key,
             .title = event.pid == Tid::Unknown ? QStringLiteral("Heap of all traced processes")
                                                : QStringLiteral("Heap of process %1").arg(valueOf(event.pid)),
             .explanation = "What was allocated during the recording and not yet freed",
             .host = event.host});
        heap.bytes = &m_trace.lanes.addCounter({.key = key + "/bytes", .title = "Allocated", .group = group},
                                               {.unit = CounterStyle::Unit::Bytes, .category = Category::Memory});
        heap.bytes->set(event.time, m_losses.isInGap(event) ? CounterPoint::unknown : 0);
    }
    return heap;
}

void HeapTracker::allocate(const kernel::TrackedEvent& event, Heap& heap, std::uint64_t pointer, std::uint64_t size,
                           symbols::CodeAddress caller)
{
    SiteStack stack = m_calls.stackOf(event.thread);
    if (stack == SiteStack::None && caller != 0)
        stack = m_code.call(stack, event.host,
                            m_code.sitesOn(event.host).inProcess(event.pid, caller, symbols::AddressRole::Return));
    const SiteSample allocation{event.time, static_cast<std::int64_t>(size), event.thread, stack};
    m_allocations.add(allocation);
    if (!heap.bytes || m_losses.isInGap(event))
        return;
    const auto [entry, isNew] = heap.blocks.try_emplace(pointer, Block{{.weight = 0}});
    heap.bytes->add(event.time, static_cast<double>(allocation.weight - entry->second.allocation.weight));
    entry->second = {allocation, !isNew};
}

void HeapTracker::release(const kernel::TrackedEvent& event, Heap& heap, std::uint64_t pointer, bool isRealloc)
{
    const auto found = heap.blocks.find(pointer);
    if (found == heap.blocks.end())
        return;
    Block& block = found->second;
    // A realloc is recorded once it is over, and by then another thread may have been given the old address.
    if (std::exchange(block.displacedAnother, false) && isRealloc && block.allocation.thread != event.thread)
        return;
    heap.bytes->add(event.time, -static_cast<double>(block.allocation.weight));
    heap.blocks.erase(found);
}

void HeapTracker::noteGap(const kernel::EventGap& gap)
{
    m_losses.add(gap);
    for (auto& [process, heap] : m_heaps) {
        if (process.first == gap.host && heap.bytes) {
            // Any of them may have been freed unseen.
            heap.blocks.clear();
            heap.bytes->set(gap.range.begin, CounterPoint::unknown);
        }
    }
}

void HeapTracker::finish(Time /*end*/)
{
    if (m_allocations.size() == 0)
        return;
    const StackId unknownCaller = m_trace.stacks.call(StackId::None, m_trace.words.name("[unknown caller]"));
    const auto named = [&](const SiteSample& sample) {
        return Sample{sample.time, sample.weight, sample.thread,
                      sample.stack == SiteStack::None ? unknownCaller : m_code.named(sample.stack)};
    };
    m_allocations.publish(SampleSet::Kind::Allocation, SampleSet::Unit::Bytes, named);

    std::vector<Sample> held;
    for (const auto& [process, heap] : m_heaps) {
        for (const auto& [pointer, block] : heap.blocks)
            held.push_back(named(block.allocation));
    }
    if (std::ranges::none_of(m_heaps, [](const auto& entry) { return entry.second.bytes != nullptr; }))
        return;
    std::ranges::stable_sort(held, {}, &Sample::time);
    kernel::LiveSamples& unfreed =
        m_trace.sampleSets.emplace_back(kernel::LiveSamples{SampleSet::Kind::Unfreed, SampleSet::Unit::Bytes});
    for (const Sample& sample : held)
        unfreed.samples.append(sample, m_trace.store);
    if (!m_losses.isEmpty())
        m_trace.diagnostics.push_back({Diagnostic::Kind::Lost,
                                       "Frees may have been lost, so a heap's size is unknown from the first loss on, "
                                       "and only allocations after the last can count as never freed."});
}

} // namespace stallview::trackers
