#include "ui/panels/stacks/flame_graph.h"

#include "core/model/jvm_events.h"
#include "core/model/text.h"
#include "core/report/stack_tables.h"

namespace stallview {
namespace {

FlameRows rowsOf(const CallTree& tree, const std::function<bool(NameId)>& isWanted)
{
    FlameRows rows;
    for (CallTree::Index i = 0; i < tree.size(); ++i) {
        if (tree[i].total <= 0 || !isWanted(tree[i].frame))
            continue;
        rows.resize(std::max<std::size_t>(rows.size(), tree[i].depth + 1));
        rows[tree[i].depth].push_back(i);
    }
    return rows;
}

} // namespace

FlameGraph::FlameGraph(TracePtr ofTrace, StackMeasure ofMeasure, std::shared_ptr<const CallTree> ofTree)
    : trace(std::move(ofTrace)), measure(ofMeasure), tree(std::move(ofTree)),
      rows(rowsOf(*tree, [](NameId) { return true; }))
{
}

QString FlameGraph::nameOf(CallTree::Index index) const
{
    const NameId frame = node(index).frame;
    return index == CallTree::root && frame == NameId::None ? QStringLiteral("All") : frameText(*trace, frame);
}

QString FlameGraph::valueText(std::int64_t value) const
{
    return stackValueText(measure.unit, value) + "  ·  " + formatShare(shareOfTree(*tree, value).value);
}

std::span<const CallTree::Index>::iterator FlameGraph::firstPast(std::span<const CallTree::Index> row,
                                                                 double offset) const
{
    const auto isOver = [&](CallTree::Index index) {
        const CallTree::Node& each = node(index);
        return static_cast<double>(each.offset) + static_cast<double>(each.total) <= offset;
    };
    // A painter asks for the next pixel's node, which is near.
    std::size_t step = 1;
    for (; step <= row.size() && isOver(row[step - 1]); step *= 4)
        row = row.subspan(step);
    return std::ranges::partition_point(row.first(std::min(step - 1, row.size())), isOver);
}

FlameSearch FlameGraph::search(const QString& text) const
{
    if (text.isEmpty())
        return {};
    std::vector<std::optional<bool>> known(static_cast<std::size_t>(trace->names.size()));
    const auto matches = [&](NameId frame) {
        if (indexOf(frame) >= known.size())
            return false;
        std::optional<bool>& answer = known[indexOf(frame)];
        if (!answer)
            answer = trace->name(frame).contains(text, Qt::CaseInsensitive);
        return *answer;
    };
    FlameSearch found{text, rowsOf(*tree, matches), outermostNodes(*tree, matches)};
    std::erase_if(found.outermost, [this](CallTree::Index index) { return node(index).total <= 0; });
    for (const CallTree::Index index : found.outermost)
        found.value = saturatedSum(found.value, node(index).total);
    return found;
}

} // namespace stallview
