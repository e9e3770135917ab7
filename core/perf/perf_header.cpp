#include "core/perf/perf_header.h"

#include "core/perf/perf_record.h"

#include <array>

// tools/perf/Documentation/perf.data-file-format.txt in the kernel's source describes all this.

namespace stallview::perf {
namespace {

enum Feature : std::uint8_t {
    TracingData = 1,
    BuildIds = 2,
    HostName = 3,
    OsRelease = 4,
    Machine = 6,
    CpuCounts = 7,
    EventNames = 12,
    ClockData = 29,
};

} // namespace

bool Attr::isTracepoint() const
{
    return type == PERF_TYPE_TRACEPOINT;
}

bool Attr::isDummy() const
{
    return type == PERF_TYPE_SOFTWARE && config == PERF_COUNT_SW_DUMMY;
}

bool Attr::isCpuProfile() const
{
    if (type == PERF_TYPE_SOFTWARE)
        return config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK;
    // On a hybrid CPU the upper half tells the kind of core.
    if (const auto counter = std::uint32_t(config); type == PERF_TYPE_HARDWARE)
        return counter == PERF_COUNT_HW_CPU_CYCLES || counter == PERF_COUNT_HW_REF_CPU_CYCLES;
    return !isTracepoint() &&
           (name.find("/cycles") != std::string::npos || name.find("cpu-cycles") != std::string::npos);
}

void PerfHeader::addAttr(std::string_view bytes, std::string_view ids)
{
    isTooLarge |= attrs.size() == maxAttrs || counters.size() + ids.size() / 8 > maxCounterIds;
    if (isTooLarge)
        return;
    ByteCursor in = cursor(bytes);
    Attr& attr = attrs.emplace_back(Attr{in.u32()});
    in.u32();
    attr.config = in.u64();
    const std::uint64_t period = in.u64();
    attr.sampleType = in.u64();
    attr.readFormat = in.u64();
    // These are C bit fields, which a big-endian compiler lays out from the top.
    const auto isSet = [this, flags = in.u64()](unsigned bit) {
        return (flags >> (isBigEndian ? 63 - bit : bit) & 1U) != 0;
    };
    constexpr unsigned byFrequency = 10;
    constexpr unsigned sampleIdAll = 18;
    constexpr unsigned writeBackward = 27;
    // The kernel passes on every hit of a tracepoint that records its period.
    attr.isSampled = isSet(byFrequency) || (period > 1 && !attr.has(PERF_SAMPLE_PERIOD));
    attr.hasSampleIds = isSet(sampleIdAll);
    attr.isBackward = isSet(writeBackward);
    for (ByteCursor each = cursor(ids); each.left() >= 8;) {
        const std::uint64_t id = each.u64();
        counters[id] = {static_cast<std::uint16_t>(attrs.size() - 1)};
        m_quickCounters[id % quickCounters] = {id, &counters[id]};
    }
}

bool PerfHeader::wantsFeature(std::uint64_t feature)
{
    constexpr std::array wanted{TracingData, BuildIds, HostName, OsRelease, Machine, CpuCounts, EventNames, ClockData};
    return std::ranges::find(wanted, feature) != wanted.end();
}

void PerfHeader::addFeature(std::uint64_t feature, std::string_view bytes)
{
    constexpr std::size_t longestFact = 256;
    ByteCursor in = cursor(bytes);
    const auto fact = [&] { return in.sizedText().substr(0, longestFact); };
    switch (feature) {
    case TracingData:
        // In the pipe form this is empty, and a record of its own has the data.
        if (!bytes.empty())
            tracingData = bytes;
        break;
    case BuildIds:
        while (in.left() > 0) {
            const RecordHead head = readRecordHead(in);
            addBuildId(head.misc, in.take(head.size - recordHeadSize));
        }
        break;
    case HostName:
        hostName = fact();
        break;
    case OsRelease:
        kernelRelease = fact();
        break;
    case CpuCounts:
        in.u32();
        onlineCpus = in.i32();
        break;
    case Machine:
        machine = fact();
        break;
    case EventNames:
        addEventNames(in);
        break;
    case ClockData: {
        const std::uint32_t version = in.u32();
        in.u32();
        const std::uint64_t timeOfDay = in.u64();
        const std::uint64_t own = in.u64();
        if (version == 1 && in.isWhole() && timeOfDay < latestRecordTime && own < latestRecordTime)
            toTimeOfDay = Duration(std::int64_t(timeOfDay) - std::int64_t(own));
        break;
    }
    default:
        break;
    }
}

void PerfHeader::addEventNames(ByteCursor in)
{
    const std::uint32_t count = in.u32();
    const std::uint32_t attrSize = in.u32();
    for (std::size_t i = 0; i < count && i < attrs.size(); ++i) {
        in.take(attrSize);
        const std::uint32_t ids = in.u32();
        attrs[i].name = in.sizedText();
        in.takeArray(ids, 8);
    }
}

void PerfHeader::addBuildId(std::uint16_t misc, std::string_view body)
{
    constexpr std::size_t longestId = 20;
    constexpr unsigned statesSize = 1U << 15U;
    ByteCursor in = cursor(body);
    in.i32();
    const std::string_view id = in.take(24);
    const std::string_view path = in.text(in.left());
    if (!in.isWhole() || (misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
        return;
    // Before Linux 5.11 a shorter id was filled up with zeros.
    std::size_t size =
        (misc & statesSize) != 0 ? std::min<std::size_t>(std::uint8_t(id[longestId]), longestId) : longestId;
    while ((misc & statesSize) == 0 && size > 8 && id.substr(size - 4, 4) == std::string_view("\0\0\0\0", 4))
        size -= 4;
    buildIds[std::string(path)] = QByteArray(id.data(), qsizetype(size)).toHex();
}

void PerfHeader::addRecord(std::uint32_t type, std::uint16_t misc, std::string_view body)
{
    ByteCursor in = cursor(body);
    if (type == ToolRecord::HeaderAttr) {
        in.u32();
        const std::size_t size = std::min<std::size_t>(in.u32(), body.size());
        addAttr(body.substr(0, size), body.substr(size));
    } else if (type == ToolRecord::HeaderFeature) {
        const std::uint64_t feature = in.u64();
        addFeature(feature, in.take(in.left()));
    } else if (type == ToolRecord::BuildId) {
        addBuildId(misc, body);
    } else if (type == ToolRecord::IdIndex) {
        for (std::uint64_t count = in.u64(); count > 0 && in.left() >= 32; --count) {
            const auto counter = counters.find(in.u64());
            in.u64();
            const auto cpu = static_cast<int>(in.u64());
            in.u64();
            if (counter != counters.end())
                counter->second.cpu = cpu;
        }
    } else if (type == ToolRecord::ThreadMap) {
        followsSomeThreads = in.u64() > 0 && static_cast<int>(in.u64()) != -1;
    }
}

} // namespace stallview::perf
