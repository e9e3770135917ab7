#include "core/load/event_index.h"

#include "core/jvm/jfr/event_decoder.h"

namespace stallview::load {
namespace {

constexpr std::size_t pageRows = EventIndex::pageRows;
constexpr std::size_t headRows = 32 * pageRows;
constexpr std::size_t pagesOnEitherSide = 8;
constexpr std::size_t rowsOnEitherSide = pagesOnEitherSide * pageRows;
constexpr std::size_t longestPage = 16 * pageRows;
/// A filter's pages lie far apart. This bounds the events that are decoded in vain on either side.
constexpr std::size_t tracePagesOnEitherSide = 200;

std::size_t tracePageAt(const Trace& trace, Time time)
{
    return trace.eventTimes.partitionPoint(0, trace.eventTimes.size(), [time](Time begin) { return begin < time; });
}

/// The row of the first of the events, which are all those from a page's time on. Rows before the page can have
/// that same time, so the answer comes from a page that begins at a time of its own, or else from counting.
Result<std::uint64_t> firstRowOf(const std::vector<EventRecord>& events, const EventReader& reader,
                                 const EventIndex& index, std::size_t firstPage, const std::stop_token& stop)
{
    for (std::size_t page = firstPage; page < index.pages.size(); ++page) {
        const auto same = std::ranges::lower_bound(events, index.beginOf(page), {}, &EventRecord::time);
        if (same == events.end())
            break;
        if (same + 1 == events.end() || same[1].time > same->time)
            return index.firstRowOf(page) - std::uint64_t(same - events.begin());
    }
    const Result<std::vector<EventCount>> before =
        reader.count({{index.beginOf(0), index.beginOf(firstPage)}, index.filter}, stop);
    if (!before)
        return before.error();
    std::uint64_t rows = 0;
    for (const EventCount& each : *before)
        rows += each.count;
    return rows;
}

/// The load has numbered the kernel's events, so only the JFR events between its pages need counting. Nothing if
/// that fails or makes a page too long.
std::optional<EventIndex> indexAmongKernelPages(const EventReader& reader, const std::stop_token& stop)
{
    const Trace& trace = reader.trace();
    const Column<Time>& kernelPages = trace.eventTimes;
    EventIndex index{.lastRowTime = trace.extent.end, .counts = reader.summary().counts};
    std::size_t nextPage = 0;
    std::uint64_t flightRows = 0;
    // Among events of one time, the kernel's come first.
    const auto addKernelPagesUpTo = [&](Time time) {
        for (; nextPage < kernelPages.size() && kernelPages[nextPage] <= time; ++nextPage)
            index.pages.push_back({kernelPages[nextPage], nextPage * pageRows + flightRows});
    };
    bool isTooLong = false;
    const auto take = [&](const EventRecord& event) {
        addKernelPagesUpTo(event.time);
        if (nextPage == 0 || event.time >= trace.extent.end) {
            const std::uint64_t row = (nextPage == 0 ? 0 : trace.events) + flightRows;
            if (index.pages.empty() || row - index.pages.back().firstRow >= pageRows)
                index.pages.push_back({event.time, row});
        } else {
            isTooLong = nextPage * pageRows + flightRows - index.pages.back().firstRow > longestPage;
        }
        ++flightRows;
        index.lastRowTime = std::max(index.lastRowTime, event.time);
        return !isTooLong;
    };
    if (reader.read({.range = reader.summary().range, .isFlightOnly = true}, {take}, stop) || isTooLong)
        return std::nullopt;
    addKernelPagesUpTo(Time::max());
    index.rows = trace.events + flightRows;
    return index;
}

} // namespace

std::uint64_t EventIndex::pageBefore(Time time) const
{
    const auto later = std::ranges::lower_bound(pages, time, {}, &Page::begin);
    return later == pages.begin() ? 0 : std::prev(later)->firstRow;
}

std::size_t EventIndex::pageOf(std::uint64_t row) const
{
    const auto later = std::size_t(std::ranges::upper_bound(pages, row, {}, &Page::firstRow) - pages.begin());
    return std::max<std::size_t>(later, 1) - 1;
}

std::optional<EventIndex> indexOfAllEvents(const Trace& trace)
{
    if (jvm::hasFlightEvents(trace))
        return std::nullopt;
    EventIndex index{.rows = trace.events, .lastRowTime = trace.extent.end, .counts = trace.eventCounts};
    for (std::size_t page = 0; page < trace.eventTimes.size(); ++page)
        index.pages.push_back({trace.eventTimes[page], page * pageRows});
    return index;
}

Result<EventIndex> searchEvents(const EventReader& reader, const EventFilter& filter,
                                const std::function<void(const EventIndex&)>& publish, const std::stop_token& stop)
{
    if (filter == EventFilter() && reader.trace().hasKernelTrace() && jvm::hasFlightEvents(reader.trace())) {
        if (std::optional<EventIndex> all = indexAmongKernelPages(reader, stop))
            return std::move(*all);
    }
    EventIndex index{.filter = filter};
    EventCounter counter;
    EventBlock head;
    const auto update = [&](std::optional<Time> reached) {
        index.searchedUntil = reached;
        index.counts = counter.counts();
        if (!index.head || index.head->events.size() != head.events.size())
            index.head = std::make_shared<const EventBlock>(head);
    };
    auto nextNotice = std::chrono::steady_clock::now();
    const auto reached = [&](Time time) {
        if (std::chrono::steady_clock::now() < nextNotice)
            return;
        update(time);
        publish(index);
        nextNotice = std::chrono::steady_clock::now() + 150ms;
    };

    EventQuery query{reader.summary().range, filter, FieldStyle::Text};
    std::optional<Time> headEnd;
    const auto take = [&](const EventRecord& event) {
        if (query.style == FieldStyle::Text) {
            if (index.rows >= headRows && event.time > index.lastRowTime) {
                headEnd = event.time;
                return false;
            }
            head.events.push_back(event);
        }
        if (index.rows % pageRows == 0)
            index.pages.push_back({event.time, index.rows});
        ++index.rows;
        index.lastRowTime = event.time;
        counter.add(event);
        return true;
    };
    std::optional<Error> error = reader.read(query, {take, reached}, stop);
    if (headEnd && !error) {
        query = {{*headEnd, query.range.end}, filter, FieldStyle::None};
        error = reader.read(query, {take, reached}, stop);
    }
    if (error)
        return *error;
    update(std::nullopt);
    return index;
}

Result<EventBlock> readRows(const EventReader& reader, const EventIndex& index, std::uint64_t first, std::uint64_t end,
                            const std::stop_token& stop)
{
    end = std::min(end, index.rows);
    if (first >= end)
        return EventBlock{first};
    if (index.head && index.head->at(end - 1)) {
        const auto rows = index.head->events.begin();
        return EventBlock{first, {rows + std::ptrdiff_t(first), rows + std::ptrdiff_t(end)}};
    }
    const std::size_t firstPage = index.pageOf(first);
    const std::size_t endPage = index.pageOf(end - 1) + 1;
    std::vector<EventRecord> events;
    events.reserve(index.firstRowOf(endPage) - index.firstRowOf(firstPage) + pageRows);
    const auto take = [&](const EventRecord& event) {
        events.push_back(event);
        return true;
    };
    const EventQuery query{{index.beginOf(firstPage), index.beginOf(endPage) + 1ns}, index.filter, FieldStyle::Text};
    if (const std::optional<Error> error = reader.read(query, {take}, stop))
        return *error;
    if (stop.stop_requested())
        return Error::cancelled();
    const Result<std::uint64_t> firstRow = firstRowOf(events, reader, index, firstPage, stop);
    if (!firstRow)
        return firstRow.error();
    if (*firstRow > first || *firstRow + events.size() < end)
        return changedSinceOpened(reader.trace().paths.value(0));
    events.resize(end - *firstRow);
    events.erase(events.begin(), events.begin() + std::ptrdiff_t(first - *firstRow));
    return EventBlock{first, std::move(events)};
}

Result<EventBlock> readRowsAround(const EventReader& reader, const EventIndex& index, std::uint64_t first,
                                  std::uint64_t end, const std::stop_token& stop)
{
    if (first >= std::min(end, index.rows))
        return EventBlock{first};
    const auto rowsBetween = [&](std::size_t from, std::size_t to) {
        return index.firstRowOf(to) - index.firstRowOf(from);
    };
    const auto tracePageOf = [&](std::size_t page) { return tracePageAt(reader.trace(), index.beginOf(page)); };
    const std::size_t firstPage = index.pageOf(first);
    const std::size_t endPage = index.pageOf(end - 1) + 1;
    std::size_t before = std::min(firstPage, pagesOnEitherSide);
    while (tracePageOf(firstPage) - tracePageOf(firstPage - before) > tracePagesOnEitherSide ||
           rowsBetween(firstPage - before, firstPage) > rowsOnEitherSide)
        --before;
    std::size_t after = pagesOnEitherSide;
    while (tracePageOf(endPage + after) - tracePageOf(endPage) > tracePagesOnEitherSide ||
           rowsBetween(endPage, endPage + after) > rowsOnEitherSide)
        --after;
    return readRows(reader, index, index.firstRowOf(firstPage - before), index.firstRowOf(endPage + after), stop);
}

} // namespace stallview::load
