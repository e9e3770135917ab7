#include "tests/support/dat_writer.h"

#include "tests/support/test_data.h"

#include <QStandardPaths>

namespace stallview::test {
namespace {

constexpr qsizetype datPageBytes = 4096;

QByteArray datFieldLine(const QByteArray& declaration, qsizetype offset, qsizetype size, bool isSigned)
{
    return "\tfield:" + declaration + ";\toffset:" + QByteArray::number(offset) +
           ";\tsize:" + QByteArray::number(size) + ";\tsigned:" + (isSigned ? "1" : "0") + ";\n";
}

} // namespace

QByteArray DatWriter::number(std::uint64_t value, int bytes) const
{
    QByteArray out;
    for (int i = 0; i < bytes; ++i)
        out += char(value >> 8 * (m_options.isBigEndian ? bytes - 1 - i : i));
    return out;
}

void DatWriter::add(std::int64_t ns, int cpu, int tid, const QByteArray& event, const Fields& fields)
{
    const QByteArrayList names = event.split(':');
    Format& format = m_formats[names[0]][names[1]];
    format.id = format.id > 0 ? format.id : ++m_lastId;
    QByteArray record = number(format.id, 2) + number(0, 2) + number(tid, 4);
    QByteArray lines = datFieldLine("unsigned short common_type", 0, 2, false) +
                       datFieldLine("unsigned char common_flags", 2, 1, false) +
                       datFieldLine("unsigned char common_preempt_count", 3, 1, false) +
                       datFieldLine("int common_pid", 4, 4, true) + '\n';
    std::map<qsizetype, QByteArray> located;
    for (const auto& [name, value] : fields) {
        const qsizetype at = record.size();
        if (const auto* integer = std::get_if<std::int64_t>(&value)) {
            record += number(*integer, 8);
            lines += datFieldLine("long " + name, at, 8, true);
        } else if (const auto* array = std::get_if<std::vector<std::uint64_t>>(&value)) {
            for (const std::uint64_t element : *array)
                record += number(element, 8);
            lines += datFieldLine("unsigned long " + name + '[' + QByteArray::number(qsizetype(array->size())) + ']',
                                  at, record.size() - at, false);
        } else if (name.endsWith("comm")) {
            record += std::get<QByteArray>(value).leftJustified(16, '\0', true);
            lines += datFieldLine("char " + name + "[16]", at, 16, true);
        } else if (name == "buf") {
            record += std::get<QByteArray>(value) + '\0';
            lines += datFieldLine("char buf[]", at, 0, true);
        } else {
            record += number(0, 4);
            located[at] = std::get<QByteArray>(value) + '\0';
            lines += datFieldLine("__data_loc char[] " + name, at, 4, true);
        }
    }
    for (const auto& [at, text] : located) {
        record.replace(at, 4, number(text.size() << 16 | record.size(), 4));
        record += text;
    }
    record += QByteArray(-record.size() & 3, '\0');
    format.text = "name: " + names[1] + "\nID: " + QByteArray::number(format.id) + "\nformat:\n" + lines +
                  "\nprint fmt: \"pid %d\", REC->common_pid\n";

    // An event's header has 27 bits for the time since the last, beside 5 that are zero where its length follows.
    std::vector<Page>& pages = m_pages[m_buffer][cpu];
    if (pages.empty() ||
        (!pages.back().events.isEmpty() &&
         (ns - pages.back().last >= 1 << 27 || pages.back().events.size() + record.size() > datPageBytes - 32)))
        pages.emplace_back();
    Page& page = pages.back();
    if (page.events.isEmpty())
        page.begin = page.last = ns;
    page.events +=
        number((ns - page.last) << (m_options.isBigEndian ? 0 : 5), 4) + number(record.size() + 4, 4) + record;
    page.last = ns;
}

void DatWriter::addSwitch(std::int64_t ns, int cpu, int from, int to, int state)
{
    add(ns, cpu, from, "sched:sched_switch",
        {{"prev_comm", 't' + QByteArray::number(from)},
         {"prev_pid", from},
         {"prev_prio", 120},
         {"prev_state", state},
         {"next_comm", 't' + QByteArray::number(to)},
         {"next_pid", to},
         {"next_prio", 120}});
}

void DatWriter::lose(int cpu, std::uint64_t events)
{
    m_pages[m_buffer][cpu].push_back({.lostBefore = events});
}

QByteArray DatWriter::headers() const
{
    const QByteArray page = datFieldLine("u64 timestamp", 0, 8, false) + datFieldLine("local_t commit", 8, 8, true) +
                            datFieldLine("int overwrite", 8, 1, true) +
                            datFieldLine("char data", 16, datPageBytes - 16, true);
    QByteArray file = QByteArray("\x17\x08\x44tracing6") + '\0' + char(m_options.isBigEndian) + char(8) +
                      number(datPageBytes, 4) + "header_page" + '\0' + sized(page, 8) + "header_event" + '\0' +
                      sized("# compressed entry header\n", 8) + number(0, 4) + number(m_formats.size(), 4);
    for (const auto& [system, formats] : m_formats) {
        file += system + '\0' + number(formats.size(), 4);
        for (const auto& [name, format] : formats)
            file += sized(format.text, 8);
    }
    return file + sized(m_options.kallsyms, 4) + sized("", 4) + sized("10 t10\n", 8) + number(m_options.cpus, 4);
}

void DatWriter::appendBuffer(QByteArray& file, int buffer)
{
    constexpr std::uint64_t hasLostCount = 3U << 30U;
    const QByteArray clock = sized('[' + m_options.clock + "]\n", 8);
    file += QByteArray("flyrecord") + '\0';
    const qsizetype begin =
        (file.size() + 16 * qsizetype{m_options.cpus} + clock.size() + datPageBytes) / datPageBytes * datPageBytes;
    QByteArray pages;
    for (int cpu = 0; cpu < m_options.cpus; ++cpu) {
        file += number(begin + pages.size(), 8) + number(m_pages[buffer][cpu].size() * datPageBytes, 8);
        for (const Page& page : m_pages[buffer][cpu])
            pages += QByteArray(number(page.begin, 8) +
                                number(page.events.size() | (page.lostBefore > 0 ? hasLostCount : 0), 8) + page.events +
                                number(page.lostBefore, 8))
                         .leftJustified(datPageBytes, '\0');
    }
    file = QByteArray(file + clock).leftJustified(begin, '\0') + pages;
}

QByteArray DatWriter::finish()
{
    enum Option : std::uint8_t { Done = 0, CpuStats = 2, Buffer = 3, Clock = 4, Uname = 5 };
    const auto option = [&](Option id, const QByteArray& bytes) { return number(id, 2) + sized(bytes + '\0', 4); };
    QByteArray file = headers() + "options  " + '\0' + option(Clock, '[' + m_options.clock + "]\n");
    if (!m_options.uname.isEmpty())
        file += option(Uname, m_options.uname);
    m_pages.try_emplace(0);
    std::map<int, qsizetype> links;
    for (auto& [buffer, cpus] : m_pages) {
        const QByteArray name = "instance" + QByteArray::number(buffer);
        if (buffer > 0) {
            links[buffer] = file.size() + 6;
            file += option(Buffer, number(0, 8) + name) + option(CpuStats, "\nBuffer: " + name + "\n\n");
        }
        for (int cpu = 0; cpu < m_options.cpus; ++cpu)
            file += option(CpuStats, "CPU: " + QByteArray::number(cpu) + "\nentries: 0\noverrun: 0\nread events: " +
                                         QByteArray::number(qsizetype(cpus[cpu].size())) + '\n');
    }
    file += number(Done, 2);
    for (const auto& [buffer, cpus] : m_pages) {
        if (buffer > 0)
            file.replace(links[buffer], 8, number(file.size(), 8));
        appendBuffer(file, buffer);
    }
    return file;
}

DatWriter datOfTurns(int turns, DatWriter::Options options)
{
    const std::int64_t read = options.uname.endsWith("aarch64") ? 63 : 0;
    DatWriter writer(std::move(options));
    for (int turn = 0; turn < turns; ++turn) {
        for (int cpu = 0; cpu < 2; ++cpu) {
            const std::int64_t ns = 1'000'000'000 + turn * std::int64_t{100'000} + cpu;
            const int tid = 10 * (cpu + 1) + turn % 2;
            writer.addSwitch(ns, cpu, turn == 0 ? 0 : tid ^ 1, tid, turn == 0 ? 0 : 256);
            writer.add(ns + 10'000, cpu, tid, "raw_syscalls:sys_enter",
                       {{"id", read}, {"args", std::vector<std::uint64_t>{3, 0x7f0000001000, 1, 0, 0, 0}}});
            writer.add(ns + 30'000, cpu, tid, "raw_syscalls:sys_exit", {{"id", read}, {"ret", 1}});
        }
    }
    return writer;
}

QByteArray datAsVersion7(const QByteArray& version6, const QString& compression)
{
    if (QStandardPaths::findExecutable("trace-cmd").isEmpty())
        return {};
    const QTemporaryDir folder;
    writeFile(folder.filePath("6"), version6);
    runProgram("trace-cmd", {"convert", "-i", folder.filePath("6"), "-o", folder.filePath("7"), "--file-version", "7",
                             "--compression", compression});
    return readFile(folder.filePath("7"));
}

} // namespace stallview::test
