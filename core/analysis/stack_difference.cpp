#include "core/analysis/stack_difference.h"

#include <QHash>
#include <QRegularExpression>

#include <cmath>

namespace stallview::analysis {
namespace {

/// Without the numbers that a JVM gives the classes that it makes, which differ in each run.
QString lastingFrameName(QString frame)
{
    static const QRegularExpression numbers(
        R"((?:\$\$Lambda|LambdaForm\$[A-Z]+|\$Proxy|Generated\w+Accessor)\K(?:[$+/.]?(?:0x[0-9a-f]+|\d+))+)"
        R"(|[+/.]0x[0-9a-f]{8,}(?:\.\d+)?(?=\.[\w<])|(?:CGLIB|HibernateProxy|ByteBuddy)\K\$+\w+(?=\.))");
    return frame.remove(numbers);
}

/// Gives the frames of several traces ids in one list of names.
class SharedFrames {
public:
    NameId idOf(const QString& name)
    {
        auto found = m_ids.find(name);
        if (found == m_ids.end()) {
            const QString lasting = lastingFrameName(name);
            if (!m_ids.contains(lasting)) {
                m_ids.insert(lasting, static_cast<NameId>(m_names.size()));
                m_names << lasting;
            }
            found = m_ids.insert(name, m_ids.value(lasting));
        }
        return *found;
    }
    const QStringList& names() const { return m_names; }

private:
    QStringList m_names{QString()};
    QHash<QString, NameId> m_ids;
};

/// With shared frames. Two ids of one name become one node.
CallTree sharedTreeOf(const ComparedSide& side, StackMeasure measure, SharedFrames& frames, const std::stop_token& stop)
{
    const CallTree own = stackProfile(*side.trace, {measure, side.range, side.filter, {}}, stop).tree;
    CallTreeBuilder builder;
    std::vector<CallTree::Index> places(own.size(), CallTree::root);
    for (CallTree::Index i = 0; i < own.size(); ++i) {
        if (i != CallTree::root)
            places[i] = builder.child(places[own[i].parent], frames.idOf(side.trace->name(own[i].frame)));
        builder.add(places[i], own[i].self, own[i].calls);
    }
    return builder.finish();
}

void addScaled(CallTreeBuilder& builder, const CallTree& tree, double scale)
{
    constexpr double largest = 0x1p62;
    std::vector<CallTree::Index> places(tree.size(), CallTree::root);
    for (CallTree::Index i = 0; i < tree.size(); ++i) {
        if (i != CallTree::root)
            places[i] = builder.child(places[tree[i].parent], tree[i].frame);
        // Rounded up, so that no stack vanishes.
        const double value = std::ceil(std::min(largest, static_cast<double>(tree[i].self) * scale));
        builder.add(places[i], static_cast<std::int64_t>(value));
    }
}

} // namespace

std::vector<StackMeasure> sharedMeasures(const ComparedSides& sides)
{
    std::vector<StackMeasure> measures = recordedMeasures(*sides.after.trace);
    const std::vector<StackMeasure> before = recordedMeasures(*sides.before.trace);
    std::erase_if(measures, [&](StackMeasure one) { return std::ranges::find(before, one) == before.end(); });
    return measures;
}

StackDifference stackDifference(const ComparedSides& sides, StackMeasure measure, const std::stop_token& stop)
{
    SharedFrames frames;
    const CallTree before = sharedTreeOf(sides.before, measure, frames, stop);
    const CallTree after = sharedTreeOf(sides.after, measure, frames, stop);
    const auto secondsOf = [](const ComparedSide& side) { return toSeconds(std::max(side.range.length(), 1ns)); };

    CallTreeBuilder builder;
    addScaled(builder, before, secondsOf(sides.after) / secondsOf(sides.before));
    addScaled(builder, after, 1);
    const auto names = std::make_shared<Trace>();
    names->names = frames.names();
    StackDifference difference{measure, names, builder.finish(), {}};

    std::unordered_map<std::uint64_t, CallTree::Index> children;
    for (CallTree::Index i = 1; i < difference.tree.size(); ++i)
        children[childKey(difference.tree[i].parent, difference.tree[i].frame)] = i;
    difference.rates.resize(difference.tree.size());
    const auto enter = [&](const CallTree& tree, double seconds, double BeforeAndAfter<double>::*side) {
        std::vector<CallTree::Index> places(tree.size(), CallTree::root);
        for (CallTree::Index i = 0; i < tree.size(); ++i) {
            if (i != CallTree::root)
                places[i] = children.at(childKey(places[tree[i].parent], tree[i].frame));
            difference.rates[places[i]].total.*side = static_cast<double>(tree[i].total) / seconds;
            difference.rates[places[i]].self.*side = static_cast<double>(tree[i].self) / seconds;
        }
    };
    enter(before, secondsOf(sides.before), &BeforeAndAfter<double>::before);
    enter(after, secondsOf(sides.after), &BeforeAndAfter<double>::after);
    return difference;
}

} // namespace stallview::analysis
