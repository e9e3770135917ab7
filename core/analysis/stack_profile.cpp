#include "core/analysis/stack_profile.h"

#include "core/analysis/thread_choice.h"
#include "core/model/saturated_sum.h"

#include <limits>

namespace stallview::analysis {
namespace {

using Index = CallTree::Index;

StackMeasure measureOf(const SampleSet& set)
{
    switch (set.kind) {
    case SampleSet::Kind::OffCpu:
        return {StackKind::OffCpu, set.unit};
    case SampleSet::Kind::Allocation:
        return {StackKind::Allocation, set.unit};
    case SampleSet::Kind::Lock:
        return {StackKind::Lock, set.unit};
    case SampleSet::Kind::Unfreed:
        return {StackKind::Unfreed, set.unit};
    case SampleSet::Kind::Cpu:
        break;
    }
    return {StackKind::Cpu, set.unit};
}

bool holdsCalls(const Lane& lane)
{
    return lane.info.content == LaneInfo::Content::Calls && lane.spans() && !lane.spans()->levels.empty();
}

/// Calls `visit(const Sample&, TimeRange, std::int64_t weight)` with the part of each sample that the query covers.
template <class Visit>
void forEachSample(const Trace& trace, const StackQuery& query, Visit visit)
{
    ChosenThreads threads(trace, {query.filter, query.tid});
    const TimeRange range = query.range;
    // A wait lasts from its time for as long as its weight, so one that began earlier can reach into the range.
    const bool areWaits = query.measure.unit == SampleSet::Unit::Nanoseconds &&
                          (query.measure.kind == StackKind::OffCpu || query.measure.kind == StackKind::Lock);
    const SampleSet* taken = nullptr;
    for (std::size_t position = trace.sampleSets.size(); position-- > 0;) {
        const SampleSet& set = trace.sampleSets[position];
        if (measureOf(set) != query.measure)
            continue;
        // Two sets with one thread tell of the same time. The later is a JVM's, which knows its frames' names.
        if (const SampleSet* later = std::exchange(taken, &set)) {
            for (std::size_t i = 0; i < later->samples.size(); ++i)
                threads.drop(later->samples[i].thread);
        }
        const std::size_t end = set.samples.firstFrom(range.end);
        for (std::size_t i = areWaits ? 0 : set.samples.firstFrom(range.begin); i < end; ++i) {
            const Sample& sample = set.samples[i];
            if (sample.weight <= 0 || !threads.has(sample.thread))
                continue;
            if (!areWaits) {
                visit(sample, {sample.time, sample.time}, sample.weight);
                continue;
            }
            const Time over = timeFromNs(saturatedSum(toNs(sample.time), sample.weight));
            if (const TimeRange part = TimeRange{sample.time, over}.clippedTo(range); !part.empty())
                visit(sample, part, part.length().count());
        }
    }
}

struct Call {
    const Span* span = nullptr;
    /// What the visitor returned for it.
    Index node = CallTree::root;
};

/// Calls `visit(ThreadId, const Span&, const Call& caller)`, which returns an Index, for each traced call that the
/// query covers. A caller comes before its callees. The outermost calls get an empty Call.
template <class Visit>
void forEachCall(const Trace& trace, const StackQuery& query, const std::stop_token& stop, Visit visit)
{
    const ChosenThreads threads(trace, {query.filter, query.tid});
    for (const Lane& lane : trace.lanes) {
        if (!holdsCalls(lane) || !threads.has(lane.info.thread))
            continue;
        std::vector<Call> callers;
        std::vector<Call> calls;
        for (const SpanLevel& level : lane.spans()->levels) {
            if (stop.stop_requested())
                return;
            auto caller = callers.cbegin();
            level.forEach(query.range, [&](const Span& span) {
                while (caller != callers.cend() && caller->span->range.end < span.range.end)
                    ++caller;
                const bool isInside = caller != callers.cend() && caller->span->range.begin <= span.range.begin;
                calls.push_back({&span, visit(lane.info.thread, span, isInside ? *caller : Call())});
            });
            callers.swap(calls);
            calls.clear();
        }
    }
}

StackProfile profileOfCalls(const Trace& trace, const StackQuery& query, const std::stop_token& stop)
{
    CallTreeBuilder builder;
    std::int64_t incomplete = 0;
    forEachCall(trace, query, stop, [&](ThreadId, const Span& span, const Call& caller) {
        const Index node = builder.child(caller.node, span.name);
        const std::int64_t length = span.range.clippedTo(query.range).length().count();
        if (span.ends == Span::Ends::Whole)
            builder.add(node, length, 1);
        else
            ++incomplete;
        if (caller.span && caller.span->ends == Span::Ends::Whole)
            builder.add(caller.node, -length);
        return node;
    });
    return {builder.finish(), incomplete};
}

StackProfile profileOfSamples(const Trace& trace, const StackQuery& query)
{
    const std::size_t count = trace.stacks.nodes.size() + 1;
    std::vector<std::int64_t> weights(count);
    forEachSample(trace, query, [&](const Sample& sample, TimeRange, std::int64_t weight) {
        weights[indexOf(sample.stack)] = saturatedSum(weights[indexOf(sample.stack)], weight);
    });
    // The trace's stacks are a tree already, of which this is the part in use.
    std::vector<bool> isUsed(count);
    for (std::size_t id = count - 1; id > 0; --id) {
        if (isUsed[id] || weights[id] > 0)
            isUsed[id] = isUsed[indexOf(trace.stacks.node(static_cast<StackId>(id)).caller)] = true;
    }
    CallTreeBuilder builder;
    builder.add(CallTree::root, weights[indexOf(StackId::None)]);
    std::vector<Index> nodes(count, CallTree::root);
    for (std::size_t id = 1; id < count; ++id) {
        if (!isUsed[id])
            continue;
        const StackNode& stack = trace.stacks.node(static_cast<StackId>(id));
        nodes[id] = builder.newChild(nodes[indexOf(stack.caller)], stack.frame);
        builder.add(nodes[id], weights[id]);
    }
    return {builder.finish()};
}

/// Follows a stack from its root, a frame at a time, to tell whether it passes through one of some nodes.
class NodeFinder {
public:
    static constexpr Index inside = std::numeric_limits<Index>::max();
    static constexpr Index outside = inside - 1;

    NodeFinder(const CallTree& tree, std::span<const Index> nodes)
    {
        for (Index node : nodes) {
            m_steps[childKey(tree[node].parent, tree[node].frame)] = inside;
            do
                node = tree[node].parent;
            while (node != CallTree::root &&
                   m_steps.try_emplace(childKey(tree[node].parent, tree[node].frame), node).second);
        }
    }

    Index step(Index from, NameId frame) const
    {
        if (from >= outside)
            return from;
        const auto found = m_steps.find(childKey(from, frame));
        return found == m_steps.end() ? outside : found->second;
    }

private:
    std::unordered_map<std::uint64_t, Index> m_steps;
};

} // namespace

std::vector<StackMeasure> recordedMeasures(const Trace& trace)
{
    std::vector<StackMeasure> measures;
    for (const SampleSet& set : trace.sampleSets) {
        if (!set.samples.empty() && std::ranges::find(measures, measureOf(set)) == measures.end())
            measures.push_back(measureOf(set));
    }
    if (std::ranges::any_of(trace.lanes, holdsCalls))
        measures.push_back({StackKind::Calls, SampleSet::Unit::Nanoseconds});
    // Within a kind, bytes and time come before a bare count.
    std::ranges::sort(measures, [](StackMeasure left, StackMeasure right) {
        return std::tie(left.kind, right.unit) < std::tie(right.kind, left.unit);
    });
    return measures;
}

StackProfile stackProfile(const Trace& trace, const StackQuery& query, const std::stop_token& stop)
{
    if (query.range.empty())
        return {};
    return query.measure.kind == StackKind::Calls ? profileOfCalls(trace, query, stop) : profileOfSamples(trace, query);
}

std::vector<Highlight> timesInNodes(const Trace& trace, const StackQuery& query, const CallTree& tree,
                                    std::span<const Index> nodes, const std::stop_token& stop)
{
    const NodeFinder finder(tree, nodes);
    std::vector<Highlight> times;
    if (query.measure.kind == StackKind::Calls) {
        forEachCall(trace, query, stop, [&](ThreadId thread, const Span& span, const Call& caller) {
            const Index node = finder.step(caller.node, span.name);
            if (node == NodeFinder::inside && caller.node != NodeFinder::inside)
                times.push_back({span.range.clippedTo(query.range), thread});
            return node;
        });
        return times;
    }
    std::vector<Index> reached(trace.stacks.nodes.size() + 1, CallTree::root);
    for (std::size_t id = 1; id < reached.size(); ++id) {
        const StackNode& stack = trace.stacks.node(static_cast<StackId>(id));
        reached[id] = finder.step(reached[indexOf(stack.caller)], stack.frame);
    }
    forEachSample(trace, query, [&](const Sample& sample, TimeRange part, std::int64_t) {
        if (reached[indexOf(sample.stack)] == NodeFinder::inside)
            times.push_back({part, sample.thread});
    });
    return times;
}

} // namespace stallview::analysis
