#include "core/analysis/span_summary.h"

#include "core/analysis/longest.h"

#include <QRegularExpression>

#include <map>
#include <unordered_map>
#include <utility>

namespace stallview::analysis {
namespace {

/// The position of the value, which is added if it is new.
std::size_t positionAmong(std::vector<FieldValue>& values, const FieldValue& value)
{
    const auto position = static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
    if (position == values.size())
        values.push_back(value);
    return position;
}

/// The values that one field has among the spans of one name, until there are too many.
struct FieldCensus {
    std::vector<FieldValue> values;
    std::size_t spans = 0;

    bool hasTooMany() const { return values.size() > mostSplitValues; }
    bool isWorthSplitting() const { return values.size() > 1 && !hasTooMany() && spans >= 2 * values.size(); }
};

/// By the span's name and the field's.
using FieldCensuses = std::map<std::pair<NameId, NameId>, FieldCensus>;

FieldCensuses takeCensus(const Trace& trace, const SpanQuery& query, SameNames& names, const std::stop_token& stop)
{
    FieldCensuses censuses;
    const auto count = [&](const FoundSpan& found) {
        if (found.isInstant || found.span->fieldCount == 0)
            return;
        const SpanLane& lane = *trace.lane(found.lane).spans();
        const NameId name = names.first(found.span->name);
        forEachField(lane, *found.span, [&](const Field& field) {
            FieldCensus& census = censuses[{name, names.first(field.name)}];
            ++census.spans;
            if (!census.hasTooMany())
                positionAmong(census.values, FieldValue::of(field, lane, trace));
        });
    };
    forEachSpan(trace, query, count, stop);
    return censuses;
}

struct GroupTally {
    SpanGroup group;
    LatencyTally tally;

    void add(const FoundSpan& found)
    {
        const auto rank = [](const FoundSpan& one) { return std::pair(one.isTimed(), one.span->range.length()); };
        if (!group.example.span || rank(found) > rank(group.example))
            group.example = found;
        if (found.isTimed())
            tally.add(found.asCase());
        else
            ++group.incomplete;
    }
};

struct NameTally {
    bool isSplit = false;
    /// One for each group.
    std::vector<FieldValue> values;
    std::vector<GroupTally> groups;
};

/// An idle pool's parks would otherwise come before the requests.
int shelfOf(const Trace& trace, const FoundSpan& found)
{
    if (trace.lane(found.lane).info.content == LaneInfo::Content::Calls)
        return 1;
    return found.span->category == Category::General ? 0 : 2;
}

std::vector<SpanGroup> finishInOrder(const Trace& trace, std::unordered_map<NameId, NameTally>& tallies)
{
    // By shelf, total and name.
    std::map<std::tuple<int, Duration, QString>, std::vector<SpanGroup>> ordered;
    for (auto& [name, tally] : tallies) {
        std::vector<SpanGroup> groups;
        Duration total{};
        for (GroupTally& each : tally.groups) {
            each.group.statistics = std::exchange(each.tally, {}).statistics();
            total += each.group.statistics.total;
            groups.push_back(std::move(each.group));
        }
        if (groups.empty())
            continue;
        std::ranges::stable_sort(groups, std::greater(), [](const SpanGroup& group) { return group.statistics.total; });
        const int shelf = shelfOf(trace, groups.front().example);
        ordered[{shelf, -total, trace.name(name)}] = std::move(groups);
    }
    std::vector<SpanGroup> all;
    for (auto& entry : ordered)
        std::ranges::move(entry.second, std::back_inserter(all));
    return all;
}

} // namespace

SpanSummary summariseSpans(const Trace& trace, const SpanQuery& query, const QString& splitField,
                           const std::stop_token& stop)
{
    SpanSummary summary;
    SameNames names(trace);
    QHash<QString, QStringList> splittingFields;
    std::unordered_map<NameId, NameTally> tallies;
    for (const auto& [key, census] : takeCensus(trace, query, names, stop)) {
        const QString field = trace.name(key.second);
        if (census.isWorthSplitting())
            splittingFields[trace.name(key.first)] << field;
        if (field == splitField && census.hasTooMany())
            summary.unsplitNames << trace.name(key.first);
        else if (field == splitField)
            tallies[key.first].isSplit = !field.isEmpty();
    }

    const auto count = [&](const FoundSpan& found) {
        if (found.isInstant)
            return;
        NameTally& tally = tallies[names.first(found.span->name)];
        const FieldValue value = tally.isSplit ? fieldNamed(trace, found, splitField) : FieldValue();
        const std::size_t position = positionAmong(tally.values, value);
        if (position == tally.groups.size())
            tally.groups.push_back({{{trace.name(found.span->name), tally.isSplit ? splitField : QString(), value}}});
        tally.groups[position].add(found);
    };
    forEachSpan(trace, query, count, stop);
    summary.groups = finishInOrder(trace, tallies);
    for (const SpanGroup& group : summary.groups)
        summary.splittingFields << splittingFields.take(group.key.name);
    summary.splittingFields.removeDuplicates();
    return summary;
}

void forEachSpanOfGroup(const Trace& trace, SpanQuery query, const SpanGroupKey& group,
                        const std::function<void(const FoundSpan&)>& visit, const std::stop_token& stop)
{
    // As a pattern that matches only itself.
    static const QRegularExpression special(R"(([*?[\\]))");
    query.names = QStringList{QString(group.name).replace(special, R"(\\1)")};
    const auto offer = [&](const FoundSpan& found) {
        if (!found.isInstant && (group.field.isEmpty() || fieldNamed(trace, found, group.field) == group.value))
            visit(found);
    };
    forEachSpan(trace, query, offer, stop);
}

SpanGroupDetail spanGroupDetail(const Trace& trace, const SpanQuery& query, const SpanGroupKey& group,
                                std::size_t slowest, const std::stop_token& stop)
{
    LatencyScatter scatter(query.range);
    Longest<RankedSpan> longest(slowest);
    const auto offer = [&](const FoundSpan& found) {
        longest.offer({found.span->range, found});
        if (found.isTimed())
            scatter.add(found.asCase());
    };
    forEachSpanOfGroup(trace, query, group, offer, stop);
    SpanGroupDetail detail{scatter.take()};
    for (const RankedSpan& each : longest.take())
        detail.slowest.push_back(each.found);
    return detail;
}

} // namespace stallview::analysis
