#pragma once

#include "core/model/jvm.h"

namespace stallview::analysis {

/// One region at one moment. A value is absent where the recording does not say.
struct HeapTile {
    using Value = std::optional<std::int64_t>;

    /// A position in HeapRegions::types().
    Value type;
    Value used;
    Value peakUsed;
    Value changes;
    /// The collections that have ended since it took its type. Zero while it is free.
    Value age;
};

/// The state of every region at any time, replayed from a JVM's region events.
class HeapRegions {
public:
    explicit HeapRegions(const Jvm& jvm);

    std::size_t count() const { return m_regions.size(); }
    /// As recorded, or else the most that any region held.
    std::int64_t regionBytes() const { return m_regionBytes; }
    /// Those that occur, in alphabetical order.
    const QStringList& types() const { return m_types; }
    /// Of each of the types.
    const std::vector<RegionKind>& kinds() const { return m_kinds; }

    HeapTile tileAt(std::size_t region, Time time) const;
    /// Every `stride`th region.
    std::vector<HeapTile> tilesAt(Time time, std::size_t stride = 1) const;

private:
    /// Holds from its time until the region's next. A negative size is unknown.
    struct RegionState {
        Time time;
        Time typedSince;
        std::int32_t used = -1;
        std::int32_t peakUsed = -1;
        std::uint32_t changes = 0;
        std::uint32_t type = 0;
    };

    void replay(const RegionEvent& event, const std::vector<std::uint32_t>& typeOfText);

    std::vector<std::vector<RegionState>> m_regions;
    std::vector<Time> m_collectionEnds;
    QStringList m_types;
    std::vector<RegionKind> m_kinds;
    std::int64_t m_regionBytes = 1;
};

/// A moment to look at the heap: just before or just after a collection.
struct HeapStep {
    Time time;
    const Collection* collection = nullptr;
    bool isAfter = false;

    /// Whether the collection went through the whole heap in one pause.
    bool isFull() const;
};

/// Those in the range, in order of time.
std::vector<HeapStep> heapSteps(const Jvm& jvm, TimeRange range);

} // namespace stallview::analysis
