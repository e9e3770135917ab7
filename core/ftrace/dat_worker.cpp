#include "core/ftrace/dat_worker.h"

#include "core/files/child_process.h"
#include "core/files/folders.h"
#include "core/ftrace/dat_mending.h"
#include "core/ftrace/dat_protocol.h"
#include "core/ftrace/dat_stream.h"
#include "core/ftrace/libtracecmd.h"
#include "core/ftrace/stack_joiner.h"
#include "core/model/text.h"
#include "core/tracepoints/tep_format.h"

#include <QFile>

#include <csignal>
#include <queue>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

namespace stallview::ftrace {
namespace {

constexpr std::size_t bytesPerWrite = 128 << 10;
constexpr int mostInstances = 256;

/// libtracecmd 3.1 keeps every chunk that it has unpacked until the file is closed, and searches them all for each
/// page.
constexpr std::size_t mostKeptBytes = 48 << 20;

std::size_t bytesOnHeap()
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/// The process ends if it runs on a CPU for so long before the next call.
void allowCpuTime(std::chrono::seconds limit)
{
    const itimerval timer{{}, {limit.count(), 0}};
    setitimer(ITIMER_PROF, &timer, nullptr);
}

/// Null if the library cannot read it. tracecmd_open() would crash in closing a file that is cut.
tracecmd_input* openDat(int descriptor)
{
    const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
    tracecmd_input* const input = tracecmd_open_head(path.c_str(), TRACECMD_FL_LOAD_NO_PLUGINS);
    return input && tracecmd_init_data(input) == 0 ? input : nullptr;
}

/// Mends a copy of the file, which it writes to the descriptor.
std::optional<DatFault> mendCopyOf(QFile& file, int descriptor)
{
    QFile copy;
    if (descriptor < 0 || !copy.open(descriptor, QIODevice::ReadWrite | QIODevice::Unbuffered))
        return std::nullopt;
    for (QByteArray block = file.read(1 << 20); !block.isEmpty(); block = file.read(1 << 20)) {
        if (copy.write(block) != block.size())
            return std::nullopt;
    }
    return mendDat(copy);
}

class DatWorker {
public:
    /// The library prints some of its complaints, so messages need a descriptor of their own.
    DatWorker() : m_out(dup(STDOUT_FILENO)) { dup2(STDERR_FILENO, STDOUT_FILENO); }

    [[noreturn]] void run(const char* path)
    {
        if (const QString refusal = openFile(path); !refusal.isEmpty()) {
            send(DatMessage::Kind::Refusal, refusal.toUtf8());
            flush();
            _exit(0);
        }
        for (DatRequest request; read(STDIN_FILENO, &request, sizeof request) == sizeof request; flush()) {
            send(DatMessage::Kind::Begin, {});
            if (sendRecords(request.from))
                send(DatMessage::Kind::End, {});
        }
        _exit(0);
    }

private:
    /// Returns why it cannot be opened, if so.
    QString openFile(const char* path)
    {
        QFile file;
        m_file = files::FileDescriptor(open(path, O_RDONLY));
        if (m_file.get() < 0 || !file.open(m_file.get(), QIODevice::ReadOnly | QIODevice::Unbuffered))
            return "cannot be read (" + qt_error_string(errno) + ").";
        allowCpuTime(5s + std::chrono::seconds(file.size() >> 20));
        tracecmd_input* top = openDat(m_file.get());
        if (!top) {
            files::FileDescriptor copy = files::namelessFile();
            const std::optional<DatFault> fault = mendCopyOf(file, copy.get());
            m_file = std::move(copy);
            m_isCut = fault == DatFault::Cut;
            top = fault ? openDat(m_file.get()) : nullptr;
        }
        if (!top)
            return "trace-cmd's library cannot open it. It is damaged, cut before its first event, newer than "
                   "version 7, a latency tracer's, or compressed in a way that the library lacks.";
        useInput(top);
        for (std::size_t buffer = 0; buffer < m_inputs.size(); ++buffer) {
            tracecmd_input* const input = m_inputs[buffer];
            m_unreadInstances += input ? 0 : 1;
            for (int cpu = 0; input && cpu < std::min(tracecmd_cpus(input), kernel::maxCpus); ++cpu)
                m_streams.emplace_back(input, std::uint16_t(buffer), cpu);
        }
        m_unreadInstances += std::max(tracecmd_buffer_instances(top) - mostInstances, 0);
        m_cpus = std::clamp(tep_get_cpus(m_tep), 0, kernel::maxCpus);
        send(DatMessage::Kind::Facts, encodeFacts({tracecmd_get_uname(top), tracecmd_get_trace_clock(top), m_cpus}));
        flush();
        return {};
    }

    void useInput(tracecmd_input* top)
    {
        m_tep = tracecmd_get_tep(top);
        m_inputs = {top};
        for (int instance = 0; instance < std::min(tracecmd_buffer_instances(top), mostInstances); ++instance)
            m_inputs.push_back(tracecmd_buffer_instance_handle(top, instance));
        m_heapWhenOpened = bytesOnHeap();
    }

    void reopenIfGrown()
    {
        if (bytesOnHeap() < m_heapWhenOpened + mostKeptBytes)
            return;
        for (DatStream& stream : m_streams)
            stream.letGo();
        std::for_each(m_inputs.rbegin(), m_inputs.rend(), tracecmd_close);
        tracecmd_input* const top = openDat(m_file.get());
        if (!top)
            _exit(1);
        useInput(top);
        for (DatStream& stream : m_streams) {
            if (!stream.resumeIn(m_inputs.at(stream.buffer())))
                _exit(1);
        }
    }

    /// False if another request has come meanwhile.
    bool sendRecords(Time from)
    {
        using Next = std::pair<Time, std::size_t>;
        std::priority_queue<Next, std::vector<Next>, std::greater<>> queue;
        std::optional<std::size_t> lastWithRecords;
        for (std::size_t i = 0; i < m_streams.size(); ++i) {
            // What a cut has taken is told at the end.
            if (const auto loss = m_streams[i].seek(from); m_streams[i].record() || !m_isCut)
                sendLoss(loss);
            if (m_streams[i].record())
                queue.emplace(m_streams[i].time(), *(lastWithRecords = i));
        }
        m_lastTids.assign(kernel::maxCpus, kernel::Event::absent);
        m_unknownRecords = 0;
        m_unknownIds.clear();
        while (!queue.empty()) {
            const std::size_t number = queue.top().second;
            queue.pop();
            DatStream& stream = m_streams[number];
            do {
                const std::optional<tracepoints::Loss> loss = stream.advance(!sendRecord(stream));
                if (stream.record() || !m_isCut || number != lastWithRecords)
                    sendLoss(loss);
                if (m_unsent.size() >= bytesPerWrite) {
                    flush();
                    reopenIfGrown();
                    if (pollfd request{STDIN_FILENO, POLLIN, 0}; poll(&request, 1, 0) > 0)
                        return false;
                }
            } while (stream.record() && (queue.empty() || Next(stream.time(), number) < queue.top()));
            if (stream.record())
                queue.emplace(stream.time(), number);
        }
        sendDamage(lastWithRecords);
        return true;
    }

    void sendDamage(std::optional<std::size_t> lastWithRecords)
    {
        const auto warn = [&](const QString& text) { send(DatMessage::Kind::Warning, text.toUtf8()); };
        if (m_unknownRecords > 0)
            warn(counted(m_unknownRecords, "event") + " of no known format left out.");
        if (m_unreadInstances > 0)
            warn(counted(m_unreadInstances, "instance") + " cannot be read.");
        if (!m_isCut)
            return;
        warn("the file is cut. Its CPUs lie one after another, so the last ones are missing.");
        if (!lastWithRecords)
            return;
        const DatStream& last = m_streams[*lastWithRecords];
        for (int cpu = last.cpu(); cpu < std::max(m_cpus, last.cpu() + 1); ++cpu)
            sendLoss(tracepoints::Loss{tracepoints::Loss::Cause::Unreadable,
                                       cpu,
                                       {cpu == last.cpu() ? last.time() : Time(), tracepoints::latestTime}});
    }

    /// False if it is damaged.
    bool sendRecord(const DatStream& stream)
    {
        tep_record* const record = stream.record();
        // The fields that all events have.
        constexpr int commonBytes = 8;
        const bool isSound =
            record->size >= commonBytes && record->offset % stream.pageSize() + record->size <= stream.pageSize();
        const auto id = std::uint16_t(isSound ? tep_read_number(m_tep, record->data, 2) : 0);
        const tracepoints::Format* format = isSound ? formatOf(id) : nullptr;
        if (!format) {
            ++m_unknownRecords;
            // An id that keeps coming is that of a real event, whose format was not saved.
            return id != 0 && ++m_unknownIds[id] > 2;
        }
        const tracepoints::Record raw{.format = format,
                                      .payload = {static_cast<const char*>(record->data), std::size_t(record->size)}};
        const auto tid = static_cast<int>(raw.integer(m_commonPid).value_or(0));
        std::string_view comm;
        if (std::exchange(m_lastTids[stream.cpu()], tid) != tid && tep_is_pid_registered(m_tep, tid))
            comm = std::string_view(tep_data_comm_from_pid(m_tep, tid)).substr(0, 64);
        const std::string_view payload = isStack(*format) ? framesOf(raw) : raw.payload;
        append({.commSize = std::uint8_t(comm.size()),
                .buffer = stream.buffer(),
                .format = std::uint16_t(format->id),
                .cpu = std::int16_t(stream.cpu()),
                .tid = tid,
                .size = std::uint32_t(comm.size() + payload.size()),
                .time = stream.time()});
        m_unsent.append(comm).append(payload);
        return true;
    }

    const tracepoints::Format* formatOf(std::uint16_t id)
    {
        if (const auto known = m_formats.find(id); known != m_formats.end())
            return &known->second;
        const tep_event* event = tep_find_event(m_tep, id);
        if (!event)
            return nullptr;
        tracepoints::Format& format = m_formats[id] = tracepoints::formatOf(*event);
        format.id = id;
        send(DatMessage::Kind::Format, encodeFormat(format));
        return &format;
    }

    /// The file's own kallsyms name the functions.
    std::string_view framesOf(const tracepoints::Record& stack)
    {
        constexpr std::size_t mostFrames = 1024;
        m_frames.clear();
        const tracepoints::FormatField* declared = stack.format->field("caller");
        if (!declared)
            return m_frames;
        // Its format declares a few frames, and the record holds as many as there are.
        tracepoints::FormatField callers = *declared;
        callers.storage = tracepoints::FormatField::Storage::Rest;
        const std::string_view bytes = stack.bytes(callers).value_or("");
        const tracepoints::FormatField* size = stack.format->field("size");
        const std::size_t count = std::min({bytes.size() / callers.width, mostFrames,
                                            std::size_t(size ? stack.integer(*size).value_or(0) : mostFrames)});
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t address = stack.element(callers, bytes, i);
            if (address == 0 || address == ~std::uint64_t{0} || address == ~std::uint32_t{0})
                break;
            // A return address may already be in the next function.
            const char* name = stack.format->name == kernelStackName ? tep_find_function(m_tep, address - 1) : nullptr;
            m_frames += name ? std::string_view(name).substr(0, 256)
                             : "0x" + QByteArray::number(qulonglong(address), 16).toStdString();
            m_frames += '\n';
        }
        return m_frames;
    }

    void sendLoss(const std::optional<tracepoints::Loss>& loss)
    {
        if (loss)
            send(DatMessage::Kind::Loss, {reinterpret_cast<const char*>(&*loss), sizeof *loss});
    }

    void append(const DatMessage& message) { m_unsent.append(reinterpret_cast<const char*>(&message), sizeof message); }

    void send(DatMessage::Kind kind, QByteArrayView bytes)
    {
        append({.kind = kind, .size = std::uint32_t(bytes.size())});
        m_unsent.append(bytes.data(), bytes.size());
    }

    void flush()
    {
        if (!m_out.writeAll({std::as_bytes(std::span(m_unsent))}))
            _exit(0);
        m_unsent.clear();
        allowCpuTime(5s);
    }

    files::FileDescriptor m_out;
    std::string m_unsent;
    /// The trace.dat, or its mended copy.
    files::FileDescriptor m_file;
    /// By buffer. Null for an instance that cannot be read.
    std::vector<tracecmd_input*> m_inputs;
    std::size_t m_heapWhenOpened = 0;
    tep_handle* m_tep = nullptr;
    /// In the order in which they lie in the file.
    std::vector<DatStream> m_streams;
    std::unordered_map<std::uint16_t, tracepoints::Format> m_formats;
    const tracepoints::FormatField m_commonPid = tracepoints::commonPidField();
    /// By CPU. A thread's name is sent only when it changes.
    std::vector<int> m_lastTids;
    std::string m_frames;
    int m_cpus = 0;
    bool m_isCut = false;
    std::int64_t m_unreadInstances = 0;
    std::int64_t m_unknownRecords = 0;
    std::unordered_map<std::uint16_t, std::int64_t> m_unknownIds;
};

} // namespace

bool isDatWorker(int argc, char** argv)
{
    return argc == 3 && std::string_view(argv[1]) == datWorkerOption;
}

void runDatWorker(const char* path)
{
    files::limitWorkerResources();
    std::signal(SIGPROF, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    tracecmd_set_loglevel(TEP_LOG_NONE);
    DatWorker().run(path);
}

} // namespace stallview::ftrace
