#include "core/jvm/jfr/field_writer.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/jvm/jfr/numbers.h"
#include "core/jvm/jfr/stacks.h"
#include "core/model/quoted.h"
#include "core/model/text.h"

#include <QtEndian>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace stallview::jvm {
namespace {

/// Constants can refer to each other without end.
constexpr int deepestJfrValue = 6;
constexpr std::size_t longestJfrValue = 64 << 10;
constexpr std::size_t mostRememberedBytes = 8 << 20;
/// As many as the JDK's `jfr print` shows.
constexpr std::size_t framesInText = 5;
constexpr std::string_view cutMark = "\"…\"";

template <class Real>
void writeJfrReal(FileBytes stored, bool isJson, std::string& out)
{
    const auto value = qFromBigEndian<Real>(stored.data());
    // JSON has no numbers for these.
    const char* quote = isJson && !std::isfinite(value) ? "\"" : "";
    std::array<char, 32> digits;
    out.append(quote).append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr).append(quote);
}

} // namespace

QString jfrThreadLabel(const JfrThread& thread)
{
    return thread.name.isEmpty() && thread.javaId > 0 ? '#' + QString::number(thread.javaId) : thread.name;
}

std::string_view jfrThreadField(const JfrType& event)
{
    for (const std::string_view name : {"sampledThread", "eventThread", "thread"}) {
        const auto field = std::ranges::find(event.fields, name, &JfrField::name);
        if (field != event.fields.end() && field->isKey && field->type->name == "java.lang.Thread")
            return name;
    }
    return {};
}

void JfrFieldWriter::write(const JfrObject& event, FieldStyle style, EventRecord& record)
{
    m_isJson = style == FieldStyle::Json;
    record.fields.clear();
    record.context.clear();
    if (!m_jvmName.empty()) {
        beginMember("jvm", true, record.context);
        appendQuoted(record.context, m_jvmName);
    }
    const std::string_view threadField = event.type ? jfrThreadField(*event.type) : std::string_view();
    // The first field is the event's time.
    for (std::size_t i = 1; event.type && i < event.fields.size() && record.fields.size() < longestJfrValue; ++i) {
        const JfrField& field = event.type->fields[i];
        const bool isStack = field.isKey && field.name == "stackTrace";
        if (field.name == threadField || isSecretJfrField(event.type->name, field.name) ||
            (isStack && JfrCursor(event.fields[i]).varint() == 0))
            continue;
        std::string& out = isStack ? record.context : record.fields;
        beginMember(field.name, out.empty(), out);
        writeRemembered(event, i, out);
    }
    record.labels.clear();
    for (std::string* part : {&record.fields, &record.context, &record.labels}) {
        if (m_isJson)
            part->insert(0, 1, '{').push_back('}');
    }
}

void JfrFieldWriter::beginMember(std::string_view name, bool isFirst, std::string& out) const
{
    if (!isFirst)
        out += m_isJson ? "," : ", ";
    out += m_isJson ? "\"" : "";
    appendEscaped(out, name);
    out += m_isJson ? "\":" : "=";
}

void JfrFieldWriter::writeRemembered(const JfrObject& event, std::size_t index, std::string& out)
{
    const JfrField& field = event.type->fields[index];
    if (!field.isKey || field.isArray)
        return writeField(event, index, 0, out);
    if (m_constantBytes > mostRememberedBytes) {
        m_constants.clear();
        m_methods.clear();
        m_constantBytes = 0;
    }
    const auto [known, isNew] =
        m_constants.try_emplace({field.type, JfrCursor(event.fields[index]).varint(), m_isJson});
    if (isNew) {
        writeField(event, index, 0, known->second);
        m_constantBytes += known->second.size() + sizeof *known;
    }
    out += known->second;
}

void JfrFieldWriter::writeField(const JfrObject& owner, std::size_t index, int depth, std::string& out)
{
    using Storage = JfrType::Storage;
    const JfrField& field = owner.type->fields[index];
    const FileBytes stored = owner.fields[index];
    const Storage storage = field.type->storage;
    // Only stacks have arrays, and only strings and structures are pooled.
    if (field.isArray || (field.isKey && storage != Storage::Fields && storage != Storage::String))
        out += cutMark;
    else if (storage == Storage::Fields)
        writeObject(m_chunk.object(owner, field.name), depth, out);
    else if (storage == Storage::String && stored.front() == std::byte{0})
        out += "null";
    else if (storage == Storage::String)
        appendQuoted(out, m_chunk.text(owner, field.name).toStdString());
    else if (storage == Storage::Float)
        writeJfrReal<float>(stored, m_isJson, out);
    else if (storage == Storage::Double)
        writeJfrReal<double>(stored, m_isJson, out);
    else
        writeInteger(field, stored, out);
}

void JfrFieldWriter::writeObject(const JfrObject& object, int depth, std::string& out)
{
    if (!object.type || depth >= deepestJfrValue) {
        out += object.type ? cutMark : "null";
        return;
    }
    const std::string& type = object.type->name;
    if (type == "jdk.types.StackTrace")
        return writeStack(object, out);
    if (type == "java.lang.Thread")
        return appendQuoted(out, jfrThreadLabel(JfrThread::of(m_chunk, object)).toStdString());
    if (type == "java.lang.Class" || type == "jdk.types.Package")
        return appendQuoted(out, m_chunk.text(object, "name").replace('/', '.').toStdString());
    if (type == "jdk.types.Method")
        return appendQuoted(out, methodNameIn(object).toStdString());
    // A module's location is a piece of the JVM's arguments.
    if (type == "jdk.types.Module")
        return appendQuoted(out, m_chunk.text(object, "name").toStdString());
    if (object.fields.size() == 1)
        return writeField(object, 0, depth + 1, out);

    out += '{';
    for (std::size_t i = 0; i < object.fields.size() && out.size() < longestJfrValue; ++i) {
        beginMember(object.type->fields[i].name, i == 0, out);
        writeField(object, i, depth + 1, out);
    }
    out += '}';
}

void JfrFieldWriter::writeStack(const JfrObject& stack, std::string& out)
{
    const std::vector<JfrRecord> frames = JfrChunk::elements(stack, "frames");
    const char* separator = m_isJson ? "," : ", ";
    JfrObject frame;
    std::size_t written = 0;
    out += '[';
    for (; written < frames.size() && (m_isJson || written < framesInText) && out.size() < longestJfrValue; ++written) {
        m_chunk.locate(frames[written], frame);
        const auto [method, isNew] = m_methods.try_emplace(frame.integer("method").value_or(0));
        if (isNew) {
            appendEscaped(method->second, methodNameIn(m_chunk.object(frame, "method")).toStdString());
            m_constantBytes += method->second.size() + sizeof *method;
        }
        out.append(written > 0 ? separator : "").append(1, '"').append(method->second);
        if (const auto line = std::int32_t(frame.integer("lineNumber").value_or(0)); line > 0)
            out.append(1, ':').append(std::to_string(line));
        out += '"';
    }
    if (written < frames.size() || stack.integer("truncated").value_or(0) != 0)
        out.append(written > 0 ? separator : "").append(cutMark);
    out += ']';
}

void JfrFieldWriter::writeInteger(const JfrField& field, FileBytes stored, std::string& out) const
{
    using enum JfrField::Unit;
    using Limits = std::numeric_limits<std::int64_t>;
    const std::int64_t value = jfrIntegerOf(field, stored);
    const auto bits = std::uint64_t(value);
    if (field.type->name == "boolean") {
        out += value != 0 ? "true" : "false";
    } else if (field.type->name == "char") {
        appendQuoted(out, QString(QChar(char16_t(value))).toStdString());
    } else if (field.unit == None || field.unit == Bytes) {
        out += field.isUnsigned ? std::to_string(bits) : std::to_string(value);
    } else if (field.unit == Address) {
        out += m_isJson ? std::to_string(bits) : "0x" + QByteArray::number(qulonglong{bits}, 16).toStdString();
    } else if (field.unit == TimeInTicks) {
        const std::optional<Time> time = m_clock.timeOf(value);
        out += time ? std::to_string(toNs(*time)) : "null";
    } else if (field.unit == TimeInMillis) {
        out += value == Limits::min() ? "null" : std::to_string(value);
    } else if (const std::optional<Duration> length = jfrLengthOf(value, field.unit, m_clock)) {
        out += m_isJson ? std::to_string(length->count()) : formatDuration(*length).toStdString();
    } else {
        out += value == Limits::max() ? "\"forever\"" : "null";
    }
}

QString JfrFieldWriter::methodNameIn(const JfrObject& method)
{
    const QString owner = jfrClassName(m_chunk, method, "type");
    const QString name = m_chunk.text(method, "name");
    return owner.isEmpty() ? name : owner + '.' + name;
}

} // namespace stallview::jvm
