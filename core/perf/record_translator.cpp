#include "core/perf/record_translator.h"

#include "core/kernel/prev_state.h"

namespace stallview::perf {

Time timeOnTrace(const PerfHeader& header, Duration recorded)
{
    if (recorded == 0ns || recorded == Duration::max())
        return recorded == 0ns ? Time() : tracepoints::latestTime;
    return std::clamp(Time(recorded + header.toTimeOfDay.value_or(0ns)), Time(), tracepoints::latestTime);
}

bool RecordTranslator::add(const PerfRecord& record)
{
    switch (record.head.type) {
    case PERF_RECORD_SAMPLE:
        return record.time == 0ns || addSample(record);
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        return !m_formats.switches || record.time == 0ns || !record.isEvent() || addSwitch(record);
    case PERF_RECORD_COMM:
        return addName(record);
    case PERF_RECORD_FORK:
        return addFork(record);
    case PERF_RECORD_EXIT:
        addExit(record);
        return true;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        return addMapping(record);
    default:
        return true;
    }
}

tracepoints::Record& RecordTranslator::begin(const PerfRecord& record, const tracepoints::Format& format)
{
    constexpr int absent = kernel::Event::absent;
    m_record.format = &format;
    m_record.time = timeOnTrace(m_header, record.time);
    m_record.cpu = !format.isSideband && record.cpu >= 0 && record.cpu < kernel::maxCpus ? record.cpu : absent;
    m_record.tid = format.isSideband ? absent : m_file.rootTid(record.tid);
    m_record.pid = format.isSideband ? absent : m_file.rootTid(record.pid);
    m_record.missingFields = 0;
    m_record.isNarrow = false;
    m_record.kernelStack = {};
    m_record.userStack = {};
    return m_record;
}

std::string_view RecordTranslator::payloadOf(std::initializer_list<std::int64_t> words)
{
    return m_payload.assign(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(std::int64_t));
}

[[gnu::flatten]] bool RecordTranslator::addSample(const PerfRecord& sample)
{
    const Attr& attr = *sample.attr;
    tracepoints::Record& record = begin(sample, m_formats.ofAttrs[std::size_t(&attr - m_header.attrs.data())]);
    if (attr.isTracepoint()) {
        record.payload = sample.data;
        record.isNarrow = !m_file.narrowProcesses.empty() && m_file.narrowProcesses.contains(sample.pid);
        // The sample's own tid is that of perf's pid namespace, and is gone once the thread has exited.
        record.tid = tracepointTid(m_header, sample).value_or(record.tid);
    } else {
        record.payload =
            payloadOf({std::int64_t(sample.instruction), std::int64_t(sample.period), std::int64_t(sample.address)});
        record.missingFields = (attr.has(PERF_SAMPLE_IP) ? 0 : 1) | (attr.has(PERF_SAMPLE_PERIOD) ? 0 : 2) |
                               (attr.has(PERF_SAMPLE_ADDR) ? 0 : 4);
    }
    if (record.format->hasStacks) {
        splitCallChain(m_header, sample, m_kernelStack, m_userStack);
        record.kernelStack = m_kernelStack;
        record.userStack = m_userStack;
    }
    return m_sink.take(record);
}

bool RecordTranslator::addSwitch(const PerfRecord& record)
{
    const bool isOut = (record.head.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;
    const bool namesOther = record.head.type == PERF_RECORD_SWITCH_CPU_WIDE;
    // Each switch of a CPU is recorded as it leaves one thread, and again as it enters the next.
    if (isOut ? m_formats.areSwitchesInOnly : namesOther)
        return true;
    tracepoints::Record& result = begin(record, *m_formats.switches);
    ByteCursor fields = m_header.cursor(record.data);
    fields.i32();
    const int next = !isOut ? result.tid : namesOther ? m_file.rootTid(fields.i32()) : kernel::Event::absent;
    constexpr int runnable = 0;
    constexpr int dead = 16;
    // A thread that has been reaped has no tid any more.
    const int state = (record.head.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0 || record.tid == 0 ? runnable
                      : record.tid < 0                                                                 ? dead
                                       : kernel::PrevStateDecoder::blockedSomehow;
    result.payload = payloadOf({result.tid, next, state});
    result.missingFields = (isOut && result.tid >= 0 ? 0 : 1) | (next >= 0 ? 0 : 2) | (isOut ? 0 : 4);
    return m_sink.take(result);
}

bool RecordTranslator::addName(const PerfRecord& record)
{
    constexpr std::size_t longestName = 64;
    ByteCursor fields = m_header.cursor(record.data);
    const int pid = m_file.rootTid(fields.i32());
    const int ownTid = fields.i32();
    const int tid = m_file.rootTid(ownTid);
    const std::string& name = m_names[ownTid] = fields.text(fields.left()).substr(0, longestName);
    m_sink.identify(
        {.tid = tid, .pid = pid, .name = name, .namespaceTid = tid == ownTid ? kernel::Event::absent : ownTid});
    if ((record.head.misc & PERF_RECORD_MISC_COMM_EXEC) == 0)
        return true;
    tracepoints::Record& exec = begin(record, m_formats.newProcess);
    exec.payload = payloadOf({pid, kernel::Event::absent});
    return m_sink.take(exec);
}

bool RecordTranslator::addFork(const PerfRecord& record)
{
    ByteCursor fields = m_header.cursor(record.data);
    const int pid = m_file.rootTid(fields.i32());
    const int parent = m_file.rootTid(fields.i32());
    const int ownTid = fields.i32();
    const int tid = m_file.rootTid(ownTid);
    const auto forker = m_names.find(fields.i32());
    const std::string& name = m_names[ownTid] = forker == m_names.end() ? std::string() : forker->second;
    m_sink.identify({.tid = tid,
                     .pid = pid,
                     .name = name,
                     .namespaceTid = tid == ownTid ? kernel::Event::absent : ownTid,
                     .parent = parent != pid ? parent : kernel::Event::absent});
    // A process from before the recording has its own mappings listed.
    if (pid != tid || record.time == 0ns)
        return true;
    tracepoints::Record& fork = begin(record, m_formats.newProcess);
    fork.payload = payloadOf({pid, parent});
    return m_sink.take(fork);
}

void RecordTranslator::addExit(const PerfRecord& record)
{
    ByteCursor fields = m_header.cursor(record.data);
    fields.u64();
    m_names.erase(fields.i32());
}

bool RecordTranslator::addMapping(const PerfRecord& record)
{
    constexpr std::size_t longestId = 20;
    ByteCursor fields = m_header.cursor(record.data);
    const int pid = m_file.rootTid(fields.i32());
    fields.i32();
    const std::array place{std::int64_t(fields.u64()), std::int64_t(fields.u64()), std::int64_t(fields.u64())};
    std::int64_t inode = 0;
    QByteArray buildId;
    if (record.head.type == PERF_RECORD_MMAP2) {
        const std::string_view file = fields.take(24);
        fields.u64();
        if (ByteCursor in = m_header.cursor(file); (record.head.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) == 0) {
            in.u64();
            inode = std::int64_t(in.u64());
        } else if (!file.empty()) {
            buildId = QByteArray(&file[4], qsizetype(std::min<std::size_t>(std::uint8_t(file[0]), longestId))).toHex();
        }
    }
    const std::string_view path = fields.text(fields.left());
    const unsigned mode = record.head.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    const bool isWanted = mode == PERF_RECORD_MISC_USER
                              ? pid > 0
                              : mode == PERF_RECORD_MISC_KERNEL && path.starts_with("[kernel.kallsyms]_");
    if (!isWanted || path.empty() || (record.head.misc & PERF_RECORD_MISC_MMAP_DATA) != 0)
        return true;
    if (const auto listed = m_header.buildIds.find(path); buildId.isEmpty() && listed != m_header.buildIds.end())
        buildId = listed->second;
    tracepoints::Record& mapping = begin(record, m_formats.mapping);
    payloadOf({mode == PERF_RECORD_MISC_USER ? pid : 0, place[0], place[1], place[2], inode});
    mapping.payload = m_payload.append(buildId.leftJustified(2 * longestId, '\0').toStdString()).append(path);
    return m_sink.take(mapping);
}

} // namespace stallview::perf
