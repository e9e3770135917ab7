#include "core/analysis/heap_regions.h"

namespace stallview::analysis {

HeapRegions::HeapRegions(const Jvm& jvm) : m_regions(jvm.regionCount)
{
    std::vector<std::optional<RegionKind>> kindOfText(static_cast<std::size_t>(jvm.texts.size()));
    for (const RegionEvent& event : jvm.regionEvents) {
        for (const RegionType type : {event.type, event.previousType})
            kindOfText[indexOf(type.name)] = type.kind;
        m_regionBytes = std::max<std::int64_t>(m_regionBytes, event.used);
    }
    m_regionBytes = jvm.regionBytes.value_or(m_regionBytes);
    std::vector<std::pair<QString, std::size_t>> names;
    for (std::size_t text = 1; text < kindOfText.size(); ++text) {
        if (kindOfText[text])
            names.emplace_back(jvm.texts[static_cast<qsizetype>(text)], text);
    }
    std::sort(names.begin(), names.end());
    std::vector<std::uint32_t> typeOfText(kindOfText.size());
    for (const auto& name : names) {
        typeOfText[name.second] = static_cast<std::uint32_t>(m_types.size());
        m_types.append(name.first);
        m_kinds.push_back(kindOfText[name.second].value_or(RegionKind::Other));
    }

    for (const RegionEvent& event : jvm.regionEvents) {
        if (event.type.isKnown())
            replay(event, typeOfText);
    }
    const bool hasChanges = std::any_of(jvm.regionEvents.begin(), jvm.regionEvents.end(),
                                        [](const RegionEvent& event) { return event.previousType.isKnown(); });
    for (std::vector<RegionState>& states : m_regions) {
        // Where changes are recorded, a region that a snapshot shows first has had its type all along.
        if (hasChanges && !states.empty() && states.front().time != Time::min() &&
            states.front().typedSince == Time::min()) {
            const std::uint32_t type = states.front().type;
            states.insert(states.begin(), {Time::min(), Time::min(), isFree(m_kinds[type]) ? 0 : -1, -1, 0, type});
        }
        std::int32_t peak = -1;
        for (RegionState& state : states)
            state.peakUsed = peak = std::max(peak, state.used);
    }
    for (const Collection& collection : jvm.collections)
        m_collectionEnds.push_back(collection.range.end);
    std::sort(m_collectionEnds.begin(), m_collectionEnds.end());
}

void HeapRegions::replay(const RegionEvent& event, const std::vector<std::uint32_t>& typeOfText)
{
    std::vector<RegionState>& states = m_regions[event.region];
    const auto used =
        static_cast<std::int32_t>(std::min<std::uint32_t>(event.used, std::numeric_limits<std::int32_t>::max()));
    std::uint32_t type = typeOfText[indexOf(event.type.name)];
    if (event.previousType.isKnown()) {
        const std::uint32_t previous = typeOfText[indexOf(event.previousType.name)];
        if (states.empty())
            states.push_back({Time::min(), Time::min(), isFree(m_kinds[previous]) ? 0 : -1, -1, 0, previous});
        // JDK 25 has the two types the wrong way round when it makes a young region old in place.
        else if (type == states.back().type)
            type = previous;
    }
    if (states.empty()) {
        states.push_back(
            {event.time, event.isSnapshot ? Time::min() : event.time, isFree(m_kinds[type]) ? 0 : used, -1, 0, type});
        return;
    }
    RegionState& last = states.back();
    // A region is reported empty when it is taken, and is then filled without a word. The next report tells how far.
    if (last.used < 0 && used > 0 && !isFree(m_kinds[last.type]) && (type == last.type || !event.isSnapshot))
        last.used = used;
    const bool isChange = type != last.type;
    const std::int32_t now = isFree(m_kinds[type]) ? 0 : used > 0 ? used : -1;
    if (isChange || now != last.used)
        states.push_back(
            {event.time, isChange ? event.time : last.typedSince, now, -1, last.changes + (isChange ? 1 : 0), type});
}

HeapTile HeapRegions::tileAt(std::size_t region, Time time) const
{
    const std::vector<RegionState>& states = m_regions[region];
    const auto next = std::partition_point(states.begin(), states.end(),
                                           [time](const RegionState& state) { return state.time <= time; });
    if (next == states.begin())
        return {};
    const RegionState& state = *(next - 1);
    const auto known = [](std::int32_t size) { return size < 0 ? HeapTile::Value() : HeapTile::Value(size); };
    const auto endedBy = [&](Time moment) {
        return std::upper_bound(m_collectionEnds.begin(), m_collectionEnds.end(), moment);
    };
    return {state.type, known(state.used), known(state.peakUsed), state.changes,
            isFree(m_kinds[state.type]) ? 0 : endedBy(time) - endedBy(state.typedSince)};
}

std::vector<HeapTile> HeapRegions::tilesAt(Time time, std::size_t stride) const
{
    std::vector<HeapTile> tiles;
    for (std::size_t region = 0; region < count(); region += stride)
        tiles.push_back(tileAt(region, time));
    return tiles;
}

bool HeapStep::isFull() const
{
    return collection->isGlobal && collection->longestPause.value_or(0ns) > collection->range.length() / 10 * 9;
}

std::vector<HeapStep> heapSteps(const Jvm& jvm, TimeRange range)
{
    std::vector<HeapStep> steps;
    for (const Collection& collection : jvm.collections) {
        for (const HeapStep step : {HeapStep{collection.range.begin - 1ns, &collection, false},
                                    HeapStep{collection.range.end, &collection, true}}) {
            if (range.contains(step.time))
                steps.push_back(step);
        }
    }
    std::stable_sort(steps.begin(), steps.end(),
                     [](const HeapStep& left, const HeapStep& right) { return left.time < right.time; });
    // One moment is one step, or stepping by time would stick there.
    for (std::size_t i = 1; i < steps.size(); ++i)
        steps[i].time = std::max(steps[i].time, steps[i - 1].time + 1ns);
    return steps;
}

} // namespace stallview::analysis
