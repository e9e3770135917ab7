#include "core/load/syscall_details.h"

#include "core/kernel/event_names.h"
#include "core/model/text.h"

#include <QRegularExpression>

#include <cstring>
#include <map>

#include <arpa/inet.h>

namespace stallview::load {
namespace {

bool isInterrupt(State state)
{
    return state == State::Irq || state == State::Softirq;
}

/// Interrupts come between the pieces of a call.
bool continuesCall(const Activity& activity, NameId call)
{
    return isInterrupt(activity.state) || activity.name == call;
}

bool entersCall(const Activity& activity)
{
    return activity.state == State::Syscall && activity.edge == Edge::Entry;
}

void addFiles(const Trace& trace, SyscallPlace& call, Time time)
{
    const Column<FileCall>& calls = trace.io.fileCalls;
    for (std::size_t i = call.returned ? calls.firstFrom(*call.returned) : calls.size();
         i < calls.size() && calls[i].time == call.returned; ++i) {
        if (calls[i].thread == call.thread && calls[i].entered <= time && calls[i].file != NameId::None)
            call.files << trace.name(calls[i].file);
    }
    call.files.removeDuplicates();
}

/// The fields of the thread's entry or exit at exactly that time.
Result<std::optional<QString>> fieldsAt(const EventReader& reader, ThreadId thread, std::optional<Time> time,
                                        kernel::EventKind kind, const std::stop_token& stop)
{
    std::optional<QString> fields;
    if (!time)
        return fields;
    const auto take = [&](const EventRecord& event) {
        // ftrace leaves out an event's system, without which these would be old LTTng's entries.
        const bool isBareExit = event.name == "sys_exit" || event.name.startsWith("sys_exit_");
        if (event.thread != thread ||
            (isBareExit && reader.trace().tracer != Tracer::Lttng
                 ? kernel::EventKind::SyscallExit
                 : kernel::classifyKernelEvent(event.name.toStdString(), kernel::Tracepoints::Lttng).kind) != kind)
            return true;
        fields = QString::fromStdString(event.fields);
        // A coarse clock gives several calls one time. The last entry and the first exit are those of the long one.
        return kind == kernel::EventKind::SyscallEntry;
    };
    const EventQuery query{.range = {*time, *time + 1ns}, .style = FieldStyle::Text, .jobs = 1};
    if (const std::optional<Error> error = reader.read(query, {take}, stop))
        return *error;
    return fields;
}

QString errorName(int number)
{
    // The kernel restarts such a call, or makes it EINTR, before the program sees it.
    static const std::map<int, const char*> restarts{
        {512, "ERESTARTSYS"}, {513, "ERESTARTNOINTR"}, {514, "ERESTARTNOHAND"}, {516, "ERESTART_RESTARTBLOCK"}};
    if (const auto restart = restarts.find(number); restart != restarts.end())
        return restart->second + QStringLiteral(" (Interrupted by a signal)");
    const char* const name = strerrorname_np(number);
    return name ? QStringLiteral("%1 (%2)").arg(name, strerrordesc_np(number)) : QString();
}

QString resultText(const QString& number)
{
    constexpr std::int64_t lastError = 4095;
    // mmap's result is unsigned, and its errors are the highest addresses.
    const std::int64_t value =
        number.startsWith('-') ? number.toLongLong() : static_cast<std::int64_t>(number.toULongLong(nullptr, 0));
    return value < 0 && value >= -lastError ? (QString::number(value) + ' ' + errorName(int(-value))).trimmed()
                                            : number;
}

/// LTTng copies the peer's port and address into the events of connect and accept.
QString addressIn(const QString& fields)
{
    static const QRegularExpression pattern(R"(\b[ds]port=(\d+), .*?\bv([46])addr=\[([^\]]+)\])");
    const QRegularExpressionMatch match = pattern.match(fields);
    const QStringList parts = match.captured(3).split(", ");
    const bool isV6 = match.captured(2) == "6";
    if (parts.size() != (isV6 ? 8 : 4))
        return {};
    QByteArray bytes;
    for (const QString& part : parts) {
        const unsigned value = part.toUInt(nullptr, 0);
        if (isV6)
            bytes += char(value >> 8U);
        bytes += char(value);
    }
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(isV6 ? AF_INET6 : AF_INET, bytes.constData(), text.data(), text.size());
    return QString(isV6 ? "[%1]:%2" : "%1:%2").arg(text.data(), match.captured(1));
}

} // namespace

bool isInSyscall(const Activity& activity)
{
    return !isInterrupt(activity.state) && activity.name != NameId::None;
}

std::optional<SyscallPlace> syscallAt(const Trace& trace, ThreadId id, Time time, const std::stop_token& stop)
{
    const Thread& thread = trace.thread(id);
    const std::optional<Interval> clicked = thread.states.at(time);
    if (!clicked || !isInSyscall(trace.activity(clicked->label)))
        return {};
    SyscallPlace call{id, trace.activity(clicked->label).name};
    const auto noteFile = [&](const Interval& piece) {
        if (piece.state() != State::Blocked || !call.files.isEmpty())
            return;
        if (const SchedMark* block = thread.markAt(SchedMark::Kind::Block, piece.range.begin))
            call.files << trace.name(block->name());
    };
    for (std::optional<Interval> piece = clicked; piece && !stop.stop_requested();
         piece = thread.states.at(piece->range.begin - 1ns)) {
        if (!continuesCall(trace.activity(piece->label), call.name))
            break;
        noteFile(*piece);
        // The piece that entered it is empty if the next event has the same time.
        thread.states.forEach({piece->range.begin, piece->range.begin + 1ns}, [&](const Interval& each) {
            if (const Activity activity = trace.activity(each.label);
                entersCall(activity) && activity.name == call.name)
                call.entered = each.range.begin;
            return true;
        });
        if (call.entered)
            break;
    }
    thread.states.forEach({clicked->range.end, Time::max()}, [&](const Interval& piece) {
        const Activity activity = trace.activity(piece.label);
        if (continuesCall(activity, call.name) && !entersCall(activity)) {
            noteFile(piece);
            return !stop.stop_requested();
        }
        if (activity.state == State::Running && activity.edge == Edge::Return)
            call.returned = piece.range.begin;
        return false;
    });
    addFiles(trace, call, time);
    return call;
}

Result<SyscallDetails> readSyscall(const EventReader& reader, const SyscallPlace& call, const std::stop_token& stop)
{
    const auto entry = fieldsAt(reader, call.thread, call.entered, kernel::EventKind::SyscallEntry, stop);
    const auto exit = fieldsAt(reader, call.thread, call.returned, kernel::EventKind::SyscallExit, stop);
    if (!entry || !exit)
        return entry ? exit.error() : entry.error();
    SyscallDetails details{.name = printable(reader.trace().name(call.name)), .file = printable(call.files.join(", "))};
    if (*entry)
        details.arguments = printable(**entry);

    // It comes before any text that could pass for it.
    static const QRegularExpression result(R"((?:^|, )ret=([-\w]+))");
    const QString exitFields = printable(exit->value_or(QString()));
    if (const QRegularExpressionMatch match = result.match(exitFields); match.hasMatch()) {
        details.result = resultText(match.captured(1));
        details.outputs = exitFields.mid(match.capturedEnd() + 2);
    }
    if (details.name == "connect" || details.name.startsWith("accept"))
        details.address = addressIn(details.name == "connect" ? entry->value_or(QString()) : exitFields);
    return details;
}

QString SyscallDetails::text() const
{
    QString line = name;
    if (!file.isEmpty() || !address.isEmpty())
        line += ' ' + (address.isEmpty() ? file : address);
    line += result.isEmpty() ? ", with no recorded result" : " = " + result;
    if (!arguments || !arguments->isEmpty())
        line += "  ·  " + arguments.value_or("its arguments were not recorded");
    return outputs.isEmpty() ? line : line + "  ·  returned " + outputs;
}

} // namespace stallview::load
