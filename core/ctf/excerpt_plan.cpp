#include "core/ctf/excerpt_plan.h"

#include "core/ctf/event_merger.h"
#include "core/ctf/packets/cut_mark.h"
#include "core/model/trace.h"

#include <numeric>

namespace stallview::ctf {
namespace {

/// A statedump begins within this time of the trace's start, and is never silent for longer.
constexpr Duration statedumpPatience = 1s;

bool declaresNaming(const Source& source, Naming least)
{
    return std::ranges::any_of(source.metadata.events,
                               [&](const EventClass& event) { return namingOf(event.name) >= least; });
}

/// About when the trace reached that size, if each packet filled evenly.
Time timeAtSize(const Source& source, qint64 bytes)
{
    const auto sizeAt = [&](Time time) {
        double size = 0;
        for (const Stream& stream : source.streams) {
            for (const Packet& packet : stream.packets) {
                if (packet.time.begin >= time)
                    break;
                const TimeRange known{packet.time.begin, packet.lastKnownTime() + 1ns};
                size += double(packet.size) * std::min(1.0, toSeconds(time - known.begin) / toSeconds(known.length()));
            }
        }
        return size;
    };
    TimeRange around = source.time;
    if (sizeAt(around.end) <= double(bytes))
        return allTime.end;
    while (around.length() > 1ms) {
        const Time middle = around.begin + around.length() / 2;
        (sizeAt(middle) > double(bytes) ? around.end : around.begin) = middle;
    }
    return around.begin;
}

struct TraceHead {
    Time firstEvent = allTime.end;
    Time statedumpEnd = Time::min();
};

/// Decodes the first event and, if `searchEnd` is given, goes on to the end of a statedump that begins before that.
Result<TraceHead> readHead(const Source& source, std::optional<Time> searchEnd, int jobs, const std::stop_token& stop)
{
    const Recording alone{.sources = {source}};
    EventMerger merger(alone, allTime, {.jobs = jobs}, stop);
    TraceHead head;
    for (const MergedEvent* item = merger.next(); item; item = merger.next()) {
        const Time time = item->event.time;
        head.firstEvent = std::min(head.firstEvent, time);
        const std::string& name = source.metadata.events[item->event.type].name;
        if (namingOf(name) == Naming::Statedump)
            head.statedumpEnd = time + 1ns;
        if (!searchEnd || name == "lttng_statedump_end" ||
            time > std::max(*searchEnd, std::max(head.firstEvent, head.statedumpEnd) + statedumpPatience))
            break;
    }
    if (stop.stop_requested())
        return Error::cancelled();
    if (const std::optional<Error>& error = merger.finish().pool().error())
        return *error;
    return head;
}

Result<TimeRange> chosenRange(const Recording& recording, Time firstEvent, const source::RangeChoice& choice)
{
    Trace outline;
    outline.extent = {firstEvent, firstEvent};
    TimeRange available{firstEvent, allTime.end};
    Time end = firstEvent;
    for (const Source& source : recording.sources) {
        available = available.clippedTo(source.excerpt.range);
        end = std::max(end, source.time.end);
        for (const Stream& stream : source.streams)
            outline.extent.end = std::max(outline.extent.end, stream.packets.back().lastKnownTime());
    }
    Result<TimeRange> range = choice(timeContextOf(outline));
    if (!range)
        return range;
    available.end = std::min(available.end, end);
    if (const TimeRange inside = range->clippedTo(available); !inside.empty())
        return inside;
    return Error{"the range holds nothing of the trace, which is recorded from " +
                 formatOffset(available.begin - firstEvent, 3) + " to " +
                 formatOffset(std::min(available.end, outline.extent.end) - firstEvent, 3)};
}

void limitSource(Source& source, const Excerpt& excerpt)
{
    source.excerpt = excerpt;
    if (excerpt.isWhole())
        return;
    for (Stream& stream : source.streams) {
        for (StreamPacket& packet : stream.packets) {
            const bool isInRange = packet.mayHoldEventsOf(excerpt.range);
            packet.isLeftOut = !isInRange && !packet.mayHoldEventsOf({allTime.begin, excerpt.headEnd()});
            packet.endsPacketRun = !isInRange && packet.time.end >= excerpt.headEnd();
        }
    }
}

} // namespace

Result<std::vector<Excerpt>> planExcerpts(const Recording& recording, const source::RangeChoice& choice,
                                          NameSearch search, int jobs, const std::stop_token& stop)
{
    std::vector<std::size_t> earliestFirst(recording.sources.size());
    std::iota(earliestFirst.begin(), earliestFirst.end(), 0);
    std::ranges::sort(earliestFirst, {}, [&](std::size_t i) { return recording.sources[i].time.begin; });

    std::vector<Excerpt> excerpts(recording.sources.size());
    Time firstEvent = allTime.end;
    for (const std::size_t i : earliestFirst) {
        const Source& source = recording.sources[i];
        const bool isUserSpace = source.metadata.isUserSpace();
        const bool hasStatedump = declaresNaming(source, Naming::Statedump);
        Excerpt& excerpt = excerpts[i];
        if (declaresNaming(source, Naming::Change))
            excerpt.namesEnd = timeAtSize(source, isUserSpace ? search.userSpaceBytes : search.kernelBytes);
        // Each program writes one when it starts, or else when tracing does.
        if (isUserSpace && hasStatedump)
            excerpt.statedumpEnd = source.time.begin + statedumpPatience;
        const bool seeksStatedump = hasStatedump && !isUserSpace;
        if (!seeksStatedump && source.time.begin >= firstEvent)
            continue;
        const Result<TraceHead> head =
            readHead(source, seeksStatedump ? std::optional(excerpt.namesEnd) : std::nullopt, jobs, stop);
        if (!head)
            return head.error();
        firstEvent = std::min(firstEvent, head->firstEvent);
        excerpt.statedumpEnd = std::max(excerpt.statedumpEnd, head->statedumpEnd);
    }
    if (firstEvent == allTime.end)
        return Error{recording.sources.front().folders.front() + ": holds no event that can be decoded."};

    const Result<TimeRange> range = chosenRange(recording, firstEvent, choice);
    if (!range)
        return range.error();
    for (std::size_t i = 0; i < excerpts.size(); ++i) {
        Excerpt& excerpt = excerpts[i];
        excerpt.range = *range;
        excerpt.originEnd = firstEvent + 1ns;
        excerpt.namesEnd = std::min(std::max(excerpt.namesEnd, excerpt.statedumpEnd), range->begin);
        const Source& source = recording.sources[i];
        // A program that started after the range has nothing to name in it.
        if (source.metadata.isUserSpace() && source.time.begin >= range->end)
            excerpt.statedumpEnd = Time::min();
    }
    return excerpts;
}

std::optional<Time> earlyEndOfNames(const Recording& recording)
{
    std::optional<Time> earliest;
    for (const Source& source : recording.sources) {
        if (source.excerpt.namesEnd < source.excerpt.range.begin && declaresNaming(source, Naming::Change))
            earliest = std::min(earliest.value_or(Time::max()), source.excerpt.namesEnd);
    }
    return earliest;
}

void limitTo(Recording& recording, const std::vector<Excerpt>& excerpts)
{
    for (std::size_t i = 0; i < excerpts.size(); ++i)
        limitSource(recording.sources[i], excerpts[i]);
}

void limitAsMarked(Recording& recording)
{
    for (Source& source : recording.sources)
        limitSource(source, markedExcerpt(source.metadata));
}

} // namespace stallview::ctf
