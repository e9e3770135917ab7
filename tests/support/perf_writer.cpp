#include "tests/support/perf_writer.h"

#include <QtEndian>

#include <algorithm>
#include <array>
#include <memory>

#include <linux/perf_event.h>
#include <zstd.h>

namespace stallview::test {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

constexpr uint32_t perfAttrSize = 128;
/// By PerfWriter::Attr.
constexpr std::array<uint64_t, 6> perfConfigs{314, 317, 346, 345, PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_DUMMY};
constexpr uint64_t placeFields =
    PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
constexpr uint64_t tracepointFields = placeFields | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
constexpr std::array<uint64_t, 6> perfLayouts{tracepointFields | PERF_SAMPLE_CALLCHAIN,
                                              tracepointFields,
                                              tracepointFields,
                                              tracepointFields,
                                              placeFields | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN,
                                              placeFields};

uint64_t counterId(int attr, int cpu)
{
    return 10 * (uint64_t(attr) + 1) + uint64_t(cpu);
}

QByteArray paddedTo(const QByteArray& bytes, qsizetype multiple)
{
    return bytes.leftJustified((bytes.size() + multiple - 1) / multiple * multiple, '\0');
}

QByteArray commOf(int tid)
{
    return paddedTo(tid == 0 ? "swapper" : 't' + QByteArray::number(tid), 16);
}

/// Each field is "declaration/size".
QByteArray formatText(const QByteArray& name, uint64_t id, const QByteArrayList& own)
{
    const QByteArrayList common{"unsigned short common_type/2", "unsigned char common_flags/1",
                                "unsigned char common_preempt_count/1", "int common_pid/4"};
    QByteArray text = "name: " + name + "\nID: " + QByteArray::number(qulonglong{id}) + "\nformat:\n";
    int offset = 0;
    for (const QByteArrayList& fields : {common, own}) {
        for (const QByteArray& field : fields) {
            const QByteArrayList parts = field.split('/');
            text += "\tfield:" + parts[0] + ";\toffset:" + QByteArray::number(offset) + ";\tsize:" + parts[1] +
                    ";\tsigned:" + (field.startsWith("unsigned") ? "0" : "1") + ";\n";
            offset += parts[1].toInt();
        }
        text += '\n';
    }
    return text + "print fmt: \"tid=%d\", REC->common_pid\n";
}

} // namespace

template <class... Numbers>
QByteArray PerfWriter::packed(Numbers... numbers) const
{
    QByteArray bytes;
    const auto add = [&](auto number) {
        number = m_form.isBigEndian ? qToBigEndian(number) : qToLittleEndian(number);
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    (add(numbers), ...);
    return bytes;
}

QByteArray PerfWriter::record(uint32_t type, uint16_t misc, const QByteArray& body) const
{
    return packed(type, misc, uint16_t(8 + body.size())) + body;
}

QByteArray PerfWriter::sizedText(const QByteArray& text) const
{
    return packed(uint32_t(paddedTo(text + '\0', 64).size())) + paddedTo(text + '\0', 64);
}

void PerfWriter::addSample(Attr attr, std::int64_t time, int cpu, int tid, const Frames& kernel, const Frames& user,
                           const QByteArray& fields)
{
    const uint64_t ip = !kernel.empty() ? kernel.front() : !user.empty() ? user.front() : 0;
    QByteArray body = packed(counterId(attr, cpu), ip, tid, tid, time, cpu, 0, uint64_t{1});
    if ((perfLayouts[attr] & PERF_SAMPLE_CALLCHAIN) != 0) {
        QByteArray chain;
        for (const auto& [context, frames] :
             {std::pair(PERF_CONTEXT_KERNEL, kernel), std::pair(PERF_CONTEXT_USER, user)}) {
            chain += frames.empty() ? QByteArray() : packed(uint64_t(context));
            for (const uint64_t frame : frames)
                chain += packed(frame);
        }
        body += packed(uint64_t(chain.size() / 8)) + chain;
    }
    if (attr != Clock) {
        const QByteArray raw =
            paddedTo("size" + packed(uint16_t(perfConfigs[attr]), uint16_t{0}, tid) + fields, 8).mid(4);
        body += packed(uint32_t(raw.size())) + raw;
    }
    m_rings[cpu] << record(PERF_RECORD_SAMPLE,
                           attr == Clock && kernel.empty() ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL, body);
}

void PerfWriter::addSideband(uint32_t type, uint16_t misc, std::int64_t time, int cpu, int tid, const QByteArray& body)
{
    if (time == 0)
        m_processList += record(type, misc, paddedTo(body, 8) + QByteArray(32, '\0'));
    else
        m_rings[cpu] << record(type, misc, paddedTo(body, 8) + packed(tid, tid, time, cpu, 0, counterId(Dummy, cpu)));
}

void PerfWriter::switchTo(std::int64_t time, int cpu, int previous, int state, int next, const Frames& kernel)
{
    addSample(Switch, time, cpu, previous, kernel, {},
              commOf(previous) + packed(previous, 120, std::int64_t{state}) + commOf(next) + packed(next, 120));
}

void PerfWriter::wake(std::int64_t time, int cpu, int waker, int tid, int targetCpu)
{
    addSample(Waking, time, cpu, waker, {}, {}, commOf(tid) + packed(tid, 120, targetCpu));
}

void PerfWriter::enterSyscall(std::int64_t time, int cpu, int tid, std::int64_t number, std::int64_t firstArgument)
{
    addSample(Syscall, time, cpu, tid, {}, {}, packed(number, firstArgument) + QByteArray(40, '\0'));
}

void PerfWriter::exitSyscall(std::int64_t time, int cpu, int tid, std::int64_t number, std::int64_t result)
{
    addSample(SyscallExit, time, cpu, tid, {}, {}, packed(number, result));
}

void PerfWriter::sample(std::int64_t time, int cpu, int tid, const Frames& kernel, const Frames& user)
{
    addSample(Clock, time, cpu, tid, kernel, user, {});
}

void PerfWriter::contextSwitch(std::int64_t time, int cpu, int previous, bool isPreempted, int next)
{
    const auto misc = uint16_t(PERF_RECORD_MISC_SWITCH_OUT | (isPreempted ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0));
    addSideband(PERF_RECORD_SWITCH_CPU_WIDE, misc, time, cpu, previous, packed(next, next));
    addSideband(PERF_RECORD_SWITCH_CPU_WIDE, 0, time + 1, cpu, next, packed(previous, previous));
}

void PerfWriter::name(std::int64_t time, int tid, const QByteArray& name, bool isExec)
{
    addSideband(PERF_RECORD_COMM, isExec ? PERF_RECORD_MISC_COMM_EXEC : 0, time, 0, tid,
                packed(tid, tid) + name + '\0');
}

void PerfWriter::listThread(int pid, int tid, const QByteArray& name)
{
    addSideband(PERF_RECORD_COMM, 0, 0, 0, tid, packed(pid, tid) + name + '\0');
}

void PerfWriter::fork(std::int64_t time, int parent, int child)
{
    addSideband(PERF_RECORD_FORK, 0, time, 0, parent, packed(child, parent, child, parent, time));
}

void PerfWriter::map(std::int64_t time, int pid, uint64_t begin, uint64_t size, uint64_t offset, const QByteArray& path,
                     uint64_t inode)
{
    const QByteArray place = packed(pid, std::max(pid, 0), begin, size, offset);
    if (pid < 0)
        addSideband(PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL, time, 0, 0, place + path + '\0');
    else
        addSideband(PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, time, 0, pid,
                    place + packed(8, 1, inode, uint64_t{0}, 5, 2) + path + '\0');
}

void PerfWriter::lose(std::int64_t time, int cpu, uint64_t count)
{
    addSideband(PERF_RECORD_LOST, 0, time, cpu, 0, packed(counterId(Dummy, cpu), count));
}

void PerfWriter::endRound()
{
    QByteArray round;
    for (QByteArrayList& ring : m_rings) {
        if (m_form.isBackward)
            std::ranges::reverse(ring);
        round += std::exchange(ring, {}).join();
    }
    m_rounds << round;
}

std::vector<PerfWriter::Attr> PerfWriter::attrs() const
{
    if (m_form.hasSyscalls)
        return {Switch, Waking, Syscall, SyscallExit, Clock, Dummy};
    return m_form.hasTracepoints ? std::vector{Switch, Waking, Clock, Dummy} : std::vector{Clock, Dummy};
}

QByteArray PerfWriter::attrBytes(Attr attr) const
{
    const auto flag = [&](unsigned bit) { return uint64_t{1} << (m_form.isBigEndian ? 63 - bit : bit); };
    const uint64_t flags = flag(18) | (attr == Clock ? flag(10) : 0) | (m_form.isBackward ? flag(27) : 0);
    return paddedTo(packed(uint32_t(attr < Clock ? PERF_TYPE_TRACEPOINT : PERF_TYPE_SOFTWARE), perfAttrSize,
                           perfConfigs[attr], uint64_t(attr == Clock ? 99 : 1), perfLayouts[attr],
                           uint64_t{PERF_FORMAT_ID}, flags),
                    perfAttrSize);
}

QByteArray PerfWriter::idBytes(Attr attr) const
{
    return packed(counterId(attr, 0), counterId(attr, 1)).left(8 * qsizetype{m_form.recordedCpus});
}

QByteArray PerfWriter::tracingData() const
{
    const auto sized = [&](const QByteArray& text) { return packed(uint64_t(text.size())) + text; };
    const QByteArray page = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                            "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                            "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                            "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n";
    return QByteArray("\x17\x08\x44tracing0.6") + '\0' + char(m_form.isBigEndian) + '\x08' + packed(4096) +
           "header_page" + '\0' + sized(page) + "header_event" + '\0' + sized("# compressed entry header\n") +
           packed(0, 2) + "raw_syscalls" + '\0' + packed(2) +
           sized(formatText("sys_exit", perfConfigs[SyscallExit], {"long id/8", "long ret/8"})) +
           sized(formatText("sys_enter", perfConfigs[Syscall], {"long id/8", "unsigned long args[6]/48"})) + "sched" +
           '\0' + packed(2) +
           sized(formatText("sched_switch", perfConfigs[Switch],
                            {"char prev_comm[16]/16", "pid_t prev_pid/4", "int prev_prio/4", "long prev_state/8",
                             "char next_comm[16]/16", "pid_t next_pid/4", "int next_prio/4"})) +
           sized(formatText("sched_waking", perfConfigs[Waking],
                            {"char comm[16]/16", "pid_t pid/4", "int prio/4", "int target_cpu/4"})) +
           packed(0, 0, uint64_t{0});
}

QByteArray PerfWriter::dataSection() const
{
    QByteArray data =
        record(73, 0, packed(uint64_t{1}, std::int64_t{m_form.pid}) + QByteArray(16, '\0')) + m_processList;
    const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> packer(ZSTD_createCCtx(), ZSTD_freeCCtx);
    for (const QByteArray& round : m_rounds) {
        // A compressed record ends wherever the ring does, even within one of the kernel's.
        constexpr qsizetype piece = 1000;
        for (qsizetype at = 0; m_form.isCompressed && at < round.size(); at += piece) {
            QByteArray bytes(2 * piece, '\0');
            ZSTD_inBuffer in{round.constData() + at, std::size_t(std::min(piece, round.size() - at)), 0};
            ZSTD_outBuffer out{bytes.data(), std::size_t(bytes.size()), 0};
            ZSTD_compressStream2(packer.get(), &out, &in, ZSTD_e_flush);
            data += record(81, 0, bytes.left(qsizetype(out.pos)));
        }
        data += (m_form.isCompressed ? QByteArray() : round) + record(68, 0, {});
    }
    return data;
}

std::vector<std::pair<uint64_t, QByteArray>> PerfWriter::features() const
{
    std::vector<std::pair<uint64_t, QByteArray>> all{
        {3, sizedText("box")},
        {4, sizedText("6.1.0-9-amd64")},
        {6, sizedText("x86_64")},
        {7, packed(2, 2)},
        {11, packed(2) + sizedText("perf") + sizedText("--password=hunter2")}};
    if (m_form.hasTracepoints && !m_form.isPipe)
        all.insert(all.begin(), {1, tracingData()});
    if (m_form.isCompressed)
        all.emplace_back(27, packed(0, 1, 1, 4, 1 << 20));
    if (constexpr std::int64_t own = 1000; m_form.toTimeOfDay)
        all.emplace_back(29, packed(1, 1, own + *m_form.toTimeOfDay, own));
    return all;
}

QByteArray PerfWriter::finish()
{
    endRound();
    const QByteArray magic = m_form.isBigEndian ? "2ELIFREP" : "PERFILE2";
    const QByteArray data = dataSection();
    if (m_form.isPipe) {
        QByteArray pipe = magic + packed(uint64_t{16});
        for (const Attr attr : attrs())
            pipe += record(64, 0, attrBytes(attr) + idBytes(attr));
        for (const auto& [feature, bytes] : features())
            pipe += record(80, 0, packed(feature) + bytes);
        if (const QByteArray formats = paddedTo(tracingData(), 8); m_form.hasTracepoints)
            pipe += record(66, 0, packed(uint32_t(formats.size()))) + formats;
        return pipe + data;
    }
    constexpr uint64_t headerSize = 104;
    QByteArray ids;
    QByteArray attrSection;
    for (const Attr attr : attrs()) {
        attrSection += attrBytes(attr) + packed(headerSize + ids.size(), uint64_t(idBytes(attr).size()));
        ids += idBytes(attr);
    }
    const uint64_t dataOffset = headerSize + ids.size() + attrSection.size();
    uint64_t bitmap = 0;
    QByteArray table;
    QByteArray contents;
    for (const auto& [feature, bytes] : features()) {
        bitmap |= uint64_t{1} << feature;
        table += packed(dataOffset + data.size() + 16 * features().size() + contents.size(), uint64_t(bytes.size()));
        contents += bytes;
    }
    const QByteArray header =
        magic + packed(headerSize, uint64_t{perfAttrSize + 16}, headerSize + ids.size(), uint64_t(attrSection.size()),
                       dataOffset, uint64_t(m_form.isUnfinished ? 0 : data.size()), uint64_t{0}, uint64_t{0}, bitmap);
    return paddedTo(header, headerSize) + ids + attrSection + data +
           (m_form.isUnfinished ? QByteArray() : table + contents);
}

QByteArray smallPerfData(PerfForm form, int turns)
{
    PerfWriter out(form);
    out.map(0, -1, 0xffffffff81000000, 0x1000000, 0xffffffff81000000, "[kernel.kallsyms]_text");
    for (int tid = 10; tid < 14; ++tid) {
        out.fork(0, 1, tid);
        out.name(0, tid, 't' + QByteArray::number(tid));
        out.map(0, tid, 0x401000, 0x1000, 0x1000, "/no/such/program");
    }
    for (int turn = 0; turn < turns; ++turn) {
        for (int cpu = 0; cpu < form.recordedCpus; ++cpu) {
            const std::int64_t time = 1'000'000'000 + std::int64_t{turn} * 100'000 + std::int64_t{cpu} * 7'000;
            const int running = 10 + 2 * cpu + turn % 2;
            const int other = 10 + 2 * cpu + (turn + 1) % 2;
            out.sample(time, cpu, running, {}, {0x401010, 0x401800});
            if (!form.hasTracepoints)
                continue;
            out.wake(time + 30'000, cpu, running, other, cpu);
            // Two events of one time, whose order must hold.
            out.sample(time + 50'000, cpu, running, {0xffffffff81000110}, {0x401020});
            out.switchTo(time + 50'000, cpu, running, 1, other, {0xffffffff81000210});
        }
        if (turn % (turns / 4) == 3 && !form.isBackward)
            out.endRound();
    }
    return out.finish();
}

} // namespace stallview::test
