#include "core/perf/perf_record.h"

#include <bit>

namespace stallview::perf {
namespace {

constexpr std::uint64_t sampleIdFields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                         PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

std::size_t bytesOfFields(std::uint64_t present, std::uint64_t wanted)
{
    return 8 * std::size_t(std::popcount(present & wanted));
}

/// perf sees to it that the id lies at the same place whatever the attr. Zero if there is none.
std::uint64_t idOf(const PerfHeader& header, std::string_view body, bool isSample)
{
    const Attr& first = header.attrs.front();
    if (!first.has(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID) || (!isSample && !first.hasSampleIds))
        return 0;
    const std::uint64_t between = first.has(PERF_SAMPLE_IDENTIFIER) ? 0
                                  : isSample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR
                                             : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    const std::size_t distance = between == 0 ? 0 : bytesOfFields(first.sampleType, between);
    ByteCursor in = header.cursor(body);
    in.take(isSample ? distance : body.size() - distance - 8);
    return in.u64();
}

void skipCounterValues(ByteCursor& in, std::uint64_t format)
{
    constexpr std::uint64_t lostFormat = 1U << 4U;
    const std::uint64_t count = (format & PERF_FORMAT_GROUP) != 0 ? in.u64() : 1;
    in.take(bytesOfFields(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    in.takeArray(count, 8 + bytesOfFields(format, PERF_FORMAT_ID | lostFormat));
}

/// A sample begins, and any other record ends, with these fields in this order.
bool readPlace(ByteCursor& in, std::uint64_t fields, PerfRecord& record)
{
    const auto word = [&](std::uint64_t field) { return (fields & field) != 0 ? in.u64() : 0; };
    if ((fields & PERF_SAMPLE_TID) != 0) {
        record.pid = in.i32();
        record.tid = in.i32();
    }
    const std::uint64_t time = word(PERF_SAMPLE_TIME);
    record.time = Duration(std::int64_t(time));
    record.address = word(PERF_SAMPLE_ADDR);
    word(PERF_SAMPLE_ID);
    word(PERF_SAMPLE_STREAM_ID);
    if ((fields & PERF_SAMPLE_CPU) != 0) {
        record.cpu = in.i32();
        in.u32();
    }
    return time < latestRecordTime;
}

} // namespace

[[gnu::flatten]] bool parseRecord(const PerfHeader& header, std::string_view bytes, PerfRecord& record)
{
    ByteCursor in = header.cursor(bytes);
    record = {readRecordHead(in)};
    if (header.attrs.empty() || !in.isWhole())
        return false;
    if (const std::uint64_t id = idOf(header, bytes.substr(recordHeadSize), record.isSample()); id != 0) {
        record.counter = header.counterWith(id);
        if (!record.counter && header.attrs.size() > 1)
            return false;
    }
    const Attr& attr = *(record.attr = &header.attrs[record.counter ? record.counter->attr : 0]);
    record.cpu = record.counter ? record.counter->cpu : -1;

    if (!record.isSample()) {
        const std::uint64_t fields = attr.hasSampleIds ? attr.sampleType & sampleIdFields : 0;
        record.data = in.take(in.left() - bytesOfFields(fields, sampleIdFields));
        return readPlace(in, fields, record) && in.isWhole();
    }
    in.take(attr.has(PERF_SAMPLE_IDENTIFIER) ? 8 : 0);
    record.instruction = attr.has(PERF_SAMPLE_IP) ? in.u64() : 0;
    const bool hasSoundTime = readPlace(in, attr.sampleType, record);
    record.period = attr.has(PERF_SAMPLE_PERIOD) ? in.u64() : 0;
    if (attr.has(PERF_SAMPLE_READ))
        skipCounterValues(in, attr.readFormat);
    if (attr.has(PERF_SAMPLE_CALLCHAIN))
        record.callChain = in.takeArray(in.u64(), 8);
    if (attr.has(PERF_SAMPLE_RAW))
        record.data = in.take(in.u32());
    return hasSoundTime && in.isWhole();
}

void splitCallChain(const PerfHeader& header, const PerfRecord& sample, std::vector<std::uint64_t>& kernel,
                    std::vector<std::uint64_t>& user)
{
    kernel.clear();
    user.clear();
    // A guest's or a hypervisor's addresses mean nothing among this machine's symbols.
    std::vector<std::uint64_t>* frames = nullptr;
    for (ByteCursor in = header.cursor(sample.callChain); in.left() > 0;) {
        if (const std::uint64_t entry = in.u64(); entry >= PERF_CONTEXT_MAX)
            frames = entry == PERF_CONTEXT_KERNEL ? &kernel : entry == PERF_CONTEXT_USER ? &user : nullptr;
        else if (frames)
            frames->push_back(entry);
    }
    const unsigned mode = sample.head.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (kernel.empty() && user.empty() && !sample.attr->isTracepoint() && sample.instruction != 0 &&
        (mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_USER))
        (mode == PERF_RECORD_MISC_KERNEL ? kernel : user).push_back(sample.instruction);
}

} // namespace stallview::perf
