#pragma once

#include "core/load/event_reader.h"

namespace stallview::load {

/// Events in FieldStyle::Text that follow one another among the rows of an index.
struct EventBlock {
    std::uint64_t firstRow = 0;
    std::vector<EventRecord> events;

    const EventRecord* at(std::uint64_t row) const
    {
        return row >= firstRow && row - firstRow < events.size() ? &events[row - firstRow] : nullptr;
    }
};

/// Numbers the events that pass a filter, so that any row can be decoded without those before it.
struct EventIndex {
    static constexpr std::size_t pageRows = Trace::eventTimeStep;

    EventFilter filter;
    std::uint64_t rows = 0;
    /// The first row of a page. It has `pageRows` rows, or some more where JFR events come between the kernel's.
    struct Page {
        Time begin;
        std::uint64_t firstRow = 0;
    };
    std::vector<Page> pages;
    Time lastRowTime;
    std::vector<EventCount> counts;
    /// Set while the search goes on: there may be more rows from here on.
    std::optional<Time> searchedUntil;
    /// A filter's first rows, kept because finding a few rare events again would take another whole search.
    std::shared_ptr<const EventBlock> head;

    /// The first row of the page in which, or right after which, the first event from this time on lies.
    std::uint64_t pageBefore(Time time) const;
    std::size_t pageOf(std::uint64_t row) const;
    /// Past the last page, these give the end of the rows and the last one's time.
    std::uint64_t firstRowOf(std::size_t page) const { return page < pages.size() ? pages[page].firstRow : rows; }
    Time beginOf(std::size_t page) const { return page < pages.size() ? pages[page].begin : lastRowTime; }
};

/// Of every event, without decoding any. Nothing with a flight recording, whose events the load does not number.
std::optional<EventIndex> indexOfAllEvents(const Trace& trace);

/// Searches the whole trace, though without a filter it spares decoding the kernel's events.
/// `publish` gets the index so far several times a second.
Result<EventIndex> searchEvents(const EventReader& reader, const EventFilter& filter,
                                const std::function<void(const EventIndex&)>& publish, const std::stop_token& stop);

/// Decodes the rows from `first` up to, but without, `end`.
Result<EventBlock> readRows(const EventReader& reader, const EventIndex& index, std::uint64_t first, std::uint64_t end,
                            const std::stop_token& stop);

/// As readRows(), with as many rows on either side as cost little beside finding these. The library cannot seek
/// within a packet, so the way there is the dear part.
Result<EventBlock> readRowsAround(const EventReader& reader, const EventIndex& index, std::uint64_t first,
                                  std::uint64_t end, const std::stop_token& stop);

} // namespace stallview::load
