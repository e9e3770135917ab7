#include "core/analysis/call_tree.h"

#include "core/model/saturated_sum.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace stallview::analysis {
namespace {

std::vector<CallTree::Index> outermostCalls(const CallTree& tree, NameId function)
{
    return outermostNodes(tree, [function](NameId frame) { return frame == function; });
}

void addCallers(CallTreeBuilder& builder, const CallTree& tree, CallTree::Index call)
{
    CallTree::Index into = CallTree::root;
    builder.add(into, 0, tree[call].calls);
    CallTree::Index caller = tree[call].parent;
    for (std::uint32_t count = 0; caller != CallTree::root && count < FunctionFocus::mostCallers; ++count) {
        into = builder.child(into, tree[caller].frame);
        builder.add(into, 0, tree[call].calls);
        caller = tree[caller].parent;
    }
    builder.add(into, tree[call].total);
}

void addCallees(CallTreeBuilder& builder, const CallTree& tree, CallTree::Index call)
{
    std::vector<CallTree::Index> merged(tree[call].end - call, CallTree::root);
    for (CallTree::Index i = call; i < tree[call].end; ++i) {
        if (i != call)
            merged[i - call] = builder.child(merged[tree[i].parent - call], tree[i].frame);
        builder.add(merged[i - call], tree[i].self, tree[i].calls);
    }
}

bool isCalledBy(const CallTree& tree, CallTree::Index node, std::span<const NameId> callers)
{
    return std::ranges::all_of(callers, [&](NameId caller) {
        node = tree[node].parent;
        return node != CallTree::root && tree[node].frame == caller;
    });
}

} // namespace

std::vector<NameId> CallTree::pathTo(Index index) const
{
    std::vector<NameId> path(nodes[index].depth);
    for (; index != root; index = nodes[index].parent)
        path[nodes[index].depth - 1] = nodes[index].frame;
    return path;
}

std::optional<CallTree::Index> CallTree::find(std::span<const NameId> path, Index from) const
{
    for (const NameId frame : path) {
        Index child = from + 1;
        while (child < nodes[from].end && nodes[child].frame != frame)
            child = nodes[child].end;
        if (child == nodes[from].end)
            return std::nullopt;
        from = child;
    }
    return from;
}

CallTreeBuilder::Index CallTreeBuilder::child(Index parent, NameId frame)
{
    const auto [entry, isNew] = m_children.try_emplace(childKey(parent, frame));
    if (isNew)
        entry->second = newChild(parent, frame);
    return entry->second;
}

CallTreeBuilder::Index CallTreeBuilder::newChild(Index parent, NameId frame)
{
    m_nodes.push_back({frame, parent});
    return static_cast<Index>(m_nodes.size() - 1);
}

void CallTreeBuilder::add(Index node, std::int64_t self, std::int64_t calls)
{
    m_nodes[node].self = saturatedSum(m_nodes[node].self, self);
    m_nodes[node].calls += calls;
}

CallTree CallTreeBuilder::finish()
{
    m_children = {};
    const std::size_t count = m_nodes.size();
    // A child comes after its parent, so one pass from the back sums up.
    std::vector<std::int64_t> totals(count);
    std::vector<Index> sizes(count, 1);
    for (std::size_t i = count; i-- > 0;) {
        totals[i] = saturatedSum(totals[i], m_nodes[i].self);
        if (i != CallTree::root) {
            totals[m_nodes[i].parent] = saturatedSum(totals[m_nodes[i].parent], totals[i]);
            sizes[m_nodes[i].parent] += sizes[i];
        }
    }
    std::vector<Index> order(count - 1);
    std::iota(order.begin(), order.end(), 1);
    std::ranges::sort(order, [&](Index left, Index right) {
        return std::tie(m_nodes[left].parent, totals[right], m_nodes[left].frame) <
               std::tie(m_nodes[right].parent, totals[left], m_nodes[right].frame);
    });

    CallTree tree;
    tree.nodes.resize(count);
    tree.nodes[0] = {m_nodes[0].frame, CallTree::root, sizes[0], 0, 0, totals[0], m_nodes[0].self, m_nodes[0].calls};
    std::vector<Index> places(count, CallTree::root);
    const CallTree::Node* before = nullptr;
    for (const Index i : order) {
        const Node& node = m_nodes[i];
        const Index parent = places[node.parent];
        const bool isFirst = !before || before->parent != parent;
        const Index place = places[i] = isFirst ? parent + 1 : before->end;
        const std::int64_t offset = isFirst ? tree[parent].offset : saturatedSum(before->offset, before->total);
        tree.nodes[place] = {node.frame, parent,    place + sizes[i], tree[parent].depth + 1,
                             offset,     totals[i], node.self,        node.calls};
        before = &tree[place];
    }
    return tree;
}

std::vector<FunctionTotals> functionTotals(const CallTree& tree)
{
    struct Counted {
        FunctionTotals totals;
        /// The nodes before this lie inside a call that is in the total already.
        CallTree::Index until = 0;
    };
    std::unordered_map<NameId, Counted> byFrame;
    for (CallTree::Index i = tree[CallTree::root].frame == NameId::None ? 1 : 0; i < tree.size(); ++i) {
        Counted& function = byFrame[tree[i].frame];
        function.totals.frame = tree[i].frame;
        function.totals.self = saturatedSum(function.totals.self, tree[i].self);
        function.totals.calls += tree[i].calls;
        if (i >= function.until) {
            function.totals.total = saturatedSum(function.totals.total, tree[i].total);
            function.until = tree[i].end;
        }
    }
    std::vector<FunctionTotals> functions;
    for (const auto& [frame, function] : byFrame) {
        if (function.totals.total > 0 || function.totals.calls > 0)
            functions.push_back(function.totals);
    }
    std::ranges::sort(functions, [](const FunctionTotals& left, const FunctionTotals& right) {
        return std::tie(right.self, right.total, left.frame) < std::tie(left.self, left.total, right.frame);
    });
    return functions;
}

std::vector<CallTree::Index> outermostNodes(const CallTree& tree, const std::function<bool(NameId)>& isWanted)
{
    std::vector<CallTree::Index> found;
    for (CallTree::Index i = tree[CallTree::root].frame == NameId::None ? 1 : 0; i < tree.size();) {
        const bool matches = isWanted(tree[i].frame);
        if (matches)
            found.push_back(i);
        i = matches ? tree[i].end : i + 1;
    }
    return found;
}

CallTree focusedTree(const CallTree& tree, FunctionFocus focus)
{
    CallTreeBuilder builder(focus.function);
    for (const CallTree::Index call : outermostCalls(tree, focus.function))
        (focus.side == FunctionFocus::Side::Callers ? addCallers : addCallees)(builder, tree, call);
    return builder.finish();
}

std::vector<CallTree::Index> nodesBehind(const CallTree& tree, FunctionFocus focus, std::span<const NameId> path)
{
    std::vector<CallTree::Index> found;
    for (const CallTree::Index call : outermostCalls(tree, focus.function)) {
        if (focus.side == FunctionFocus::Side::Callers) {
            if (isCalledBy(tree, call, path))
                found.push_back(call);
        } else if (const std::optional<CallTree::Index> callee = tree.find(path, call)) {
            found.push_back(*callee);
        }
    }
    return found;
}

} // namespace stallview::analysis
