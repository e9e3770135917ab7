#include "ui/panels/stacks/flame_graph.h"

#include "core/model/jvm_events.h"
#include "core/model/text.h"
#include "core/report/stack_tables.h"

#include <cmath>

namespace stallview::ui {
namespace {

FlameRows rowsOf(const analysis::CallTree& tree, const std::function<bool(NameId)>& isWanted)
{
    FlameRows rows;
    for (analysis::CallTree::Index i = 0; i < tree.size(); ++i) {
        if (tree[i].total <= 0 || !isWanted(tree[i].frame))
            continue;
        rows.resize(std::max<std::size_t>(rows.size(), tree[i].depth + 1));
        rows[tree[i].depth].push_back({i, static_cast<double>(tree[i].offset) + static_cast<double>(tree[i].total)});
    }
    return rows;
}

QString ratesText(SampleSet::Unit unit, analysis::BeforeAndAfter<double> rates)
{
    if (unit == SampleSet::Unit::Samples)
        return QString::asprintf("%.1f → %.1f samples/s", rates.before, rates.after);
    const auto text = [unit](double rate) { return report::stackValueText(unit, std::llround(rate)); };
    return text(rates.before) + " → " + text(rates.after) + " a second";
}

} // namespace

std::span<const FlameBar> barsPast(std::span<const FlameBar> row, double offset)
{
    return {std::ranges::upper_bound(row, offset, {}, &FlameBar::end), row.end()};
}

FlameGraph::FlameGraph(TracePtr ofTrace, analysis::StackMeasure ofMeasure,
                       std::shared_ptr<const analysis::CallTree> ofTree)
    : trace(std::move(ofTrace)), measure(ofMeasure), tree(std::move(ofTree)),
      rows(rowsOf(*tree, [](NameId) { return true; }))
{
}

FlameGraph::FlameGraph(analysis::StackDifference difference)
    : FlameGraph(difference.frames, difference.measure,
                 std::make_shared<analysis::CallTree>(std::move(difference.tree)))
{
    rates = std::move(difference.rates);
}

QString FlameGraph::nameOf(analysis::CallTree::Index index) const
{
    const NameId frame = node(index).frame;
    return index == analysis::CallTree::root && frame == NameId::None ? QStringLiteral("All")
                                                                      : report::frameText(*trace, frame);
}

QString FlameGraph::valueText(std::int64_t value) const
{
    return report::stackValueText(measure.unit, value) + "  ·  " + formatShare(report::shareOfTree(*tree, value).value);
}

QString FlameGraph::totalText(analysis::CallTree::Index index) const
{
    return isDifference() ? ratesText(measure.unit, rates[index].total) : valueText(node(index).total);
}

QString FlameGraph::selfText(analysis::CallTree::Index index) const
{
    return isDifference() ? ratesText(measure.unit, rates[index].self) : valueText(node(index).self);
}

double FlameGraph::growth(analysis::CallTree::Index index) const
{
    const auto [before, after] = rates[index].total;
    return before == after ? 0 : (after - before) / std::max(before, after);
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
    FlameSearch found{text, rowsOf(*tree, matches), analysis::outermostNodes(*tree, matches)};
    std::erase_if(found.outermost, [this](analysis::CallTree::Index index) { return node(index).total <= 0; });
    for (const analysis::CallTree::Index index : found.outermost)
        found.value = saturatedSum(found.value, node(index).total);
    return found;
}

} // namespace stallview::ui
