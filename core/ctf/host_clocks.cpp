#include "core/ctf/host_clocks.h"

#include "core/ctf/event_merger.h"
#include "core/ctf/packets/cut_mark.h"
#include "core/model/recordable.h"
#include "core/source/clock_fit.h"
#include "core/trackers/segment_matcher.h"

#include <set>

namespace stallview::ctf {
namespace {

/// Decodes the TCP segments of all hosts, each on its own clock.
class SegmentReader {
public:
    explicit SegmentReader(Recording recording) : m_recording(std::move(recording))
    {
        for (Source& source : m_recording.sources)
            subscribe(source);
    }

    std::size_t hostsWithHeaders() const { return m_hosts.size(); }

    Result<std::vector<source::Crossing>> read(int jobs, const std::stop_token& stop) const
    {
        std::map<trackers::FlowKey, ConnectionId> connections;
        std::vector<trackers::SeenSegment> sends;
        std::vector<trackers::SeenSegment> arrivals;
        EventMerger merger(m_recording, allTime, {.jobs = jobs, .tracked = m_tracked}, stop);
        for (const MergedEvent* item = merger.next(); item; item = merger.next()) {
            const std::optional<trackers::PacketFields>& fields = m_fields[item->source][item->event.type];
            if (!fields)
                continue;
            const HostId host = m_recording.sources[item->source].host;
            const auto headers = fields->headers(kernel::EventValues(item->texts + item->event.text), host);
            if (!headers || !headers->segment || headers->flow.isLoopback())
                continue;
            const ConnectionId id =
                connections.try_emplace(headers->flow, static_cast<ConnectionId>(connections.size())).first->second;
            (fields->direction() == PacketDirection::Sent ? sends : arrivals)
                .push_back({item->event.time, *headers->segment, headers->payloadBytes, id, ThreadId::Unknown, host});
        }
        if (stop.stop_requested())
            return Error::cancelled();
        if (const std::optional<Error>& error = merger.finish().pool().error())
            return *error;

        std::vector<source::Crossing> crossings;
        trackers::SegmentMatcher(std::move(sends), std::move(arrivals))
            .forEachCertainPair([&](const trackers::SeenSegment& sent, const trackers::SeenSegment& arrived) {
                crossings.push_back({sent.host, arrived.host, sent.time, arrived.time});
            });
        return crossings;
    }

private:
    /// Also drops the streams that hold no packets.
    void subscribe(Source& source)
    {
        std::vector<kernel::EventType> types = eventTypes(source.metadata);
        const kernel::EventOrigin origin{source.host};
        std::vector<kernel::EventHandler> noHandlers;
        std::set<std::uint64_t> channels;
        auto& fields = m_fields.emplace_back(types.size());
        TrackedFields& tracked = m_tracked.emplace_back(types.size());
        for (std::size_t i = 0; i < types.size(); ++i) {
            if (!trackers::PacketFields::hasHeaders(types[i]))
                continue;
            kernel::Subscription events(types[i], origin, types, noHandlers);
            fields[i].emplace(events);
            tracked[i] = types[i].trackedFields;
            channels.insert(types[i].channel);
            m_hosts.insert(source.host);
        }
        std::erase_if(source.streams, [&](const Stream& stream) { return !channels.contains(stream.streamClass); });
    }

    Recording m_recording;
    /// By source and type.
    std::vector<std::vector<std::optional<trackers::PacketFields>>> m_fields;
    std::vector<TrackedFields> m_tracked;
    std::set<HostId> m_hosts;
};

Result<std::map<HostId, Duration>> manualOffsets(const Recording& recording, const trackers::TrackerSettings& settings)
{
    QStringList names;
    for (const kernel::HostSetup& host : recording.hosts)
        names << host.name;
    std::map<HostId, Duration> offsets;
    for (const auto& [name, offset] : settings.hostOffsets) {
        const qsizetype host = names.indexOf(name);
        if (host < 0)
            return Error{"No host is named \"" + name + "\". The hosts are: " + names.join(", ") + '.'};
        if (host == 0)
            return Error{name + " is the first host, whose clock the timeline has. Give the others an offset."};
        for (const Source& source : recording.sources) {
            const bool fits = offset >= allTime.begin - source.time.begin && offset < allTime.end - source.time.end;
            if (source.host == static_cast<HostId>(host) && !fits)
                return Error{"That offset puts " + name + " outside the years 1970 to 2116."};
        }
        offsets[static_cast<HostId>(host)] = offset;
    }
    return offsets;
}

} // namespace

Result<std::vector<HostClock>> findHostClocks(const Recording& recording, const source::SourceOptions& options,
                                              const std::stop_token& stop)
{
    const Result<std::map<HostId, Duration>> manual = manualOffsets(recording, options.tracking);
    if (!manual)
        return manual.error();
    // A cut holds too few packets for as good a fit.
    if (std::vector<HostClock> marked = markedClocks(recording); !marked.empty() && manual->empty())
        return marked;
    const std::size_t hosts = recording.hosts.size();
    Result<std::vector<source::Crossing>> crossings = std::vector<source::Crossing>();
    if (manual->size() + 1 < hosts) {
        const SegmentReader reader(recording);
        const std::size_t needed = recording.unlessLinked && manual->empty() ? hosts : 2;
        if (reader.hostsWithHeaders() >= needed)
            crossings = reader.read(options.jobs, stop);
    }
    if (!crossings)
        return crossings.error();

    std::vector<TimeRange> recorded(hosts);
    for (const Source& source : recording.sources)
        recorded[indexOf(source.host)] = recorded[indexOf(source.host)].united(source.time);
    std::vector<HostClock> clocks = source::fitHostClocks(recorded, std::move(*crossings), *manual);
    if (recording.unlessLinked && std::ranges::count(clocks, HostClock::Method::None, &HostClock::method) > 0)
        return *recording.unlessLinked;
    return clocks;
}

void correctClocks(Recording& recording, const std::vector<HostClock>& clocks)
{
    for (Source& source : recording.sources) {
        if (indexOf(source.host) >= clocks.size() || clocks[indexOf(source.host)].correction == ClockCorrection())
            continue;
        const ClockCorrection& correction = clocks[indexOf(source.host)].correction;
        source.metadata.clock.correction = correction;
        source.time = correction.placed(source.time);
        for (Stream& stream : source.streams) {
            for (Packet& packet : stream.packets)
                packet.time = {correction.placed(packet.time.begin),
                               packet.isOpen() ? packet.time.end : correction.placed(packet.time.end)};
        }
    }
    for (std::size_t host = 0; host < clocks.size(); ++host) {
        if (clocks[host].method == HostClock::Method::None)
            recording.diagnostics.push_back(
                {Diagnostic::Kind::Inconsistent,
                 "The clocks of " + recording.hosts.front().name + " and " + recording.hosts[host].name +
                     " are not synchronised, since no recorded TCP packets link them. Events of the two may be shown "
                     "in the wrong order.",
                 howToRecord({Recordable::Packets})});
    }
}

} // namespace stallview::ctf
