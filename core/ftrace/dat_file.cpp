#include "core/ftrace/dat_file.h"

#include "core/files/child_process.h"
#include "core/ftrace/dat_mending.h"
#include "core/ftrace/dat_protocol.h"
#include "core/ftrace/stack_joiner.h"
#include "core/ftrace/surveyor.h"
#include "core/kernel/event_names.h"
#include "core/model/clock_time.h"
#include "core/tracepoints/tracepoint_source.h"

#include <QFile>

#include <cstring>
#include <set>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace stallview::ftrace {
namespace {

/// The first word of the index. Any others are the format and buffer of events that are left out.
enum DatIndexFlag : std::uint8_t { HasStacks = 1, CannotSeek = 2 };

std::uint64_t formatInBuffer(const DatMessage& record)
{
    return std::uint64_t{record.format} << 16U | record.buffer;
}

void describeMachine(tracepoints::Survey& survey, const DatFacts& facts)
{
    const QStringList uname = facts.uname.split(' ');
    survey.tracer = Tracer::TraceCmd;
    survey.hostName = uname.value(1);
    survey.kernel = QVersionNumber::fromString(uname.value(2));
    survey.architecture = kernel::architectureNamed(uname.value(3).toStdString());
    survey.cpus = facts.cpus;
    if (QStringList{"counter", "uptime", "x86-tsc", "ppc-tb", "s390-tod"}.contains(facts.clock))
        survey.clock = TraceClock::Counter;
    // After trace-cmd record --date. Atomic time is about half a minute off.
    else if (isTimeOfDay(survey.span.begin) && facts.clock != "tai")
        survey.clock = TraceClock::TimeOfDay;
}

class DatFile : public tracepoints::TracepointFile {
public:
    explicit DatFile(QString path) : m_path(std::move(path)) {}

    Result<tracepoints::Survey> survey(const std::function<void(double)>& /*progress*/,
                                       const std::stop_token& stop) override
    {
        Surveyor surveyor;
        std::vector<Diagnostic>& diagnostics = surveyor.survey.diagnostics;
        std::set<std::uint64_t> repeated;
        bool isDamaged = false;
        const auto take = [&](const DatMessage& message, std::string_view bytes) {
            if (message.kind == DatMessage::Kind::Loss && bytes.size() == sizeof(tracepoints::Loss)) {
                tracepoints::Loss& loss = surveyor.survey.losses.emplace_back();
                std::memcpy(static_cast<void*>(&loss), bytes.data(), sizeof loss);
                isDamaged |= loss.cause == tracepoints::Loss::Cause::Unreadable;
            } else if (message.kind == DatMessage::Kind::Warning) {
                diagnostics.push_back({Diagnostic::Kind::Skipped, aboutFile(bytes)});
            } else if (KnownFormat* known = formatOf(message)) {
                known->firstBuffer = known->firstBuffer.value_or(message.buffer);
                if (known->bearsOnStates && known->firstBuffer != message.buffer)
                    repeated.insert(formatInBuffer(message));
                else
                    surveyor.noteEvent(known->format, message.time, message.cpu);
                if (known->isRawCall && m_facts.uname.isEmpty() && surveyor.evidence.wantsMore())
                    surveyor.evidence.note(recordOf(message, bytes, known->format));
            }
            return true;
        };
        if (const std::optional<Error> error = request(Time::min(), take, stop))
            return *error;
        if (m_hasDied && surveyor.survey.formats.empty())
            return Error{aboutFile("it is damaged: trace-cmd's library crashed or hung on it.")};
        if (m_hasDied)
            diagnostics.push_back({Diagnostic::Kind::Skipped,
                                   aboutFile("trace-cmd's library crashed or hung on it, so its end is missing.")});
        if (!repeated.empty())
            diagnostics.push_back({Diagnostic::Kind::Skipped,
                                   aboutFile("several instances recorded the same events. Each kind is taken from the "
                                             "first instance that has it.")});
        describeMachine(surveyor.survey, m_facts);
        tracepoints::Survey survey = surveyor.finish();
        // The search for a time trusts every page.
        survey.index = {
            std::uint64_t((surveyor.hasStacks() ? HasStacks : 0) | (isDamaged || m_hasDied ? CannotSeek : 0))};
        survey.index.insert(survey.index.end(), repeated.begin(), repeated.end());
        return survey;
    }

    std::optional<Error> read(Time from, std::span<const std::uint64_t> index, tracepoints::RecordSink& sink,
                              const std::stop_token& stop) override
    {
        const std::uint64_t flags = index.empty() ? 0 : index.front();
        const std::span<const std::uint64_t> repeated = index.subspan(index.empty() ? 0 : 1);
        StackJoiner joiner(sink);
        tracepoints::RecordSink& next = (flags & HasStacks) != 0 ? joiner : sink;
        const auto take = [&](const DatMessage& message, std::string_view bytes) {
            const KnownFormat* known = formatOf(message);
            return !known || std::ranges::binary_search(repeated, formatInBuffer(message)) ||
                   next.take(recordOf(message, bytes, known->format));
        };
        std::optional<Error> error = request((flags & CannotSeek) != 0 ? Time::min() : from, take, stop);
        joiner.finish();
        if (!error && m_hasDied && (flags & CannotSeek) == 0)
            return Error{aboutFile("its reader died. Has it changed since it was opened?")};
        return error;
    }

    bool isRepeatable() const override { return !m_hasEverDied; }
    bool isSlowToOpen() const override { return true; }

private:
    struct KnownFormat {
        tracepoints::Format format;
        bool bearsOnStates = false;
        bool isRawCall = false;
        std::optional<std::uint16_t> firstBuffer;
    };

    QString aboutFile(std::string_view text) const
    {
        return m_path + ": " + QString::fromUtf8(text.data(), qsizetype(text.size()));
    }

    /// Null for any message but a sound record.
    KnownFormat* formatOf(const DatMessage& message)
    {
        const bool isSound = message.kind == DatMessage::Kind::Record && message.format < m_formats.size() &&
                             message.commSize <= message.size && message.cpu >= 0 && message.cpu < kernel::maxCpus;
        return isSound ? m_formats[message.format].get() : nullptr;
    }

    static tracepoints::Record recordOf(const DatMessage& message, std::string_view bytes,
                                        const tracepoints::Format& format)
    {
        return {.format = &format,
                .time = message.time,
                .cpu = message.cpu,
                .tid = message.tid,
                .comm = bytes.substr(0, message.commSize),
                .payload = bytes.substr(message.commSize)};
    }

    void addFormat(const tracepoints::Format& format)
    {
        const auto id = static_cast<std::uint16_t>(format.id);
        m_formats.resize(std::max<std::size_t>(m_formats.size(), id + 1));
        const kernel::EventKind kind =
            kernel::classifyKernelEvent(format.system + ':' + format.name, kernel::Tracepoints::Kernel).kind;
        // A worker that takes another's place sends them again.
        if (!m_formats[id])
            m_formats[id] = std::make_unique<KnownFormat>(
                KnownFormat{format, kernel::bearsOnStates(kind), tracepoints::isRawSyscallEntry(format)});
    }

    /// Calls `take(message, bytes)` for each record, loss and warning, until it returns false.
    template <class Take>
    std::optional<Error> request(Time from, Take take, const std::stop_token& stop)
    {
        if (!m_worker) {
            auto started = files::ChildProcess::start({datWorkerOption, QFile::encodeName(m_path)}, {});
            if (!started)
                return started.error();
            m_worker = std::move(*started);
            m_rest = {};
            m_unanswered = 0;
        }
        const DatRequest request{from};
        send(m_worker->input(), &request, sizeof request, MSG_NOSIGNAL);
        ++m_unanswered;
        m_hasDied = false;
        for (DatMessage message; receive(sizeof message, stop);) {
            std::memcpy(static_cast<void*>(&message), m_rest.data(), sizeof message);
            if (message.size > DatMessage::largest || !receive(sizeof message + message.size, stop))
                break;
            const std::string_view bytes = m_rest.substr(sizeof message, message.size);
            m_rest.remove_prefix(sizeof message + message.size);
            using enum DatMessage::Kind;
            if (message.kind == Refusal)
                return Error{aboutFile(bytes)};
            if (message.kind == Facts)
                m_facts = decodeFacts(QByteArray(bytes.data(), message.size));
            else if (message.kind == Format)
                addFormat(decodeFormat(QByteArray(bytes.data(), message.size)));
            else if (message.kind == Begin)
                --m_unanswered;
            else if (m_unanswered == 0 && (message.kind == End || !take(message, bytes)))
                return std::nullopt;
        }
        if (stop.stop_requested())
            return Error::cancelled();
        m_worker.reset();
        m_hasDied = m_hasEverDied = true;
        return std::nullopt;
    }

    /// Waits until so many bytes are there. False if the worker ends first, or a stop is requested.
    bool receive(std::size_t bytes, const std::stop_token& stop)
    {
        while (m_rest.size() < bytes) {
            if (!m_rest.empty())
                std::memmove(m_buffer.data(), m_rest.data(), m_rest.size());
            const std::size_t room = std::max<std::size_t>(bytes, 1 << 18) - m_rest.size();
            const ssize_t count = ::read(m_worker->output(), m_buffer.data() + m_rest.size(), room);
            m_rest = {m_buffer.data(), m_rest.size() + std::size_t(std::max<ssize_t>(count, 0))};
            if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR) || stop.stop_requested())
                return false;
            if (pollfd readable{m_worker->output(), POLLIN, 0}; count < 0)
                poll(&readable, 1, 20);
        }
        return true;
    }

    QString m_path;
    std::unique_ptr<files::ChildProcess> m_worker;
    std::string m_buffer = std::string(sizeof(DatMessage) + DatMessage::largest, '\0');
    std::string_view m_rest;
    /// The requests that the worker has not yet begun to answer. Until then it is answering an earlier one.
    int m_unanswered = 0;
    /// During the last request, and during any.
    bool m_hasDied = false;
    bool m_hasEverDied = false;
    DatFacts m_facts;
    /// By id.
    std::vector<std::unique_ptr<KnownFormat>> m_formats;
};

bool beginsLikeDat(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(datMagic.size()).startsWith(datMagic);
}

Result<std::unique_ptr<tracepoints::TracepointFile>> openDatFile(const QString& path)
{
    return std::unique_ptr<tracepoints::TracepointFile>(std::make_unique<DatFile>(path));
}

} // namespace

const source::TraceFormat datTraceFormat{.recognises = beginsLikeDat, .open = [](TraceFileSet files) {
                                             return tracepoints::sourceOfTracepoints(std::move(files), openDatFile);
                                         }};

} // namespace stallview::ftrace
