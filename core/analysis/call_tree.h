#pragma once

#include "core/model/ids.h"

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

// Stacks can be thousands of frames deep, so nothing here calls itself.

namespace stallview::analysis {

/// Call stacks merged from the root in, with what each cost.
struct CallTree {
    /// A position in `nodes`.
    using Index = std::uint32_t;
    static constexpr Index root = 0;

    struct Node {
        /// None at the root, unless the tree is about one function.
        NameId frame = NameId::None;
        Index parent = root;
        /// Just past its last descendant, where its next sibling is if it has one.
        Index end = 1;
        std::uint32_t depth = 0;
        /// Where it begins in a flame graph that is as wide as the root's total.
        std::int64_t offset = 0;
        std::int64_t total = 0;
        std::int64_t self = 0;
        /// Zero unless calls were traced.
        std::int64_t calls = 0;
    };

    /// Each node is followed by its descendants, the largest child first.
    std::vector<Node> nodes{Node()};

    const Node& operator[](Index index) const { return nodes[index]; }
    Index size() const { return static_cast<Index>(nodes.size()); }
    std::int64_t total() const { return nodes.front().total; }
    /// The frames below the root, down to the node.
    std::vector<NameId> pathTo(Index index) const;
    std::optional<Index> find(std::span<const NameId> path, Index from = root) const;
};

class CallTreeBuilder {
public:
    /// Its indices are not those of the finished tree, but for the root's.
    using Index = CallTree::Index;

    explicit CallTreeBuilder(NameId rootFrame = NameId::None) : m_nodes{{rootFrame}} {}

    /// Adds the child unless it is there.
    Index child(Index parent, NameId frame);
    /// Quicker, for a child that is known to be new. child() does not find it.
    Index newChild(Index parent, NameId frame);
    void add(Index node, std::int64_t self, std::int64_t calls = 0);
    CallTree finish();

private:
    struct Node {
        NameId frame = NameId::None;
        Index parent = CallTree::root;
        std::int64_t self = 0;
        std::int64_t calls = 0;
    };

    std::vector<Node> m_nodes;
    std::unordered_map<std::uint64_t, Index> m_children;
};

/// A key for a hash map of children.
constexpr std::uint64_t childKey(CallTree::Index parent, NameId frame)
{
    return std::uint64_t{parent} << 32U | valueOf(frame);
}

struct FunctionTotals {
    NameId frame = NameId::None;
    std::int64_t self = 0;
    /// A stack counts once, however often the function is in it.
    std::int64_t total = 0;
    /// Recursive ones too.
    std::int64_t calls = 0;

    bool operator==(const FunctionTotals&) const = default;
};

/// The largest self value first.
std::vector<FunctionTotals> functionTotals(const CallTree& tree);

/// The nodes whose frame is wanted, less those that lie below another such.
std::vector<CallTree::Index> outermostNodes(const CallTree& tree, const std::function<bool(NameId)>& isWanted);

/// The stacks through one function, seen from its outermost call in each.
struct FunctionFocus {
    enum class Side : std::uint8_t { Callers, Callees };
    static constexpr std::uint32_t mostCallers = 256;

    NameId function = NameId::None;
    Side side = Side::Callees;

    bool operator==(const FunctionFocus&) const = default;
};

/// A tree with the function at its root, and below that its callees, or else its callers and theirs.
CallTree focusedTree(const CallTree& tree, FunctionFocus focus);
/// The nodes of the whole tree whose totals make up that of the focused tree's node at the path.
std::vector<CallTree::Index> nodesBehind(const CallTree& tree, FunctionFocus focus, std::span<const NameId> path);

} // namespace stallview::analysis
