#include "core/jvm/logs/log_records.h"

#include "core/jvm/logs/log_format.h"
#include "core/jvm/logs/log_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <span>

namespace stallview::jvm {
namespace {

// The names that Docker, journald, Fluent Bit, Elasticsearch, Loki, Splunk and the cloud services give their fields.
constexpr std::string_view messageFields[]{"log",  "message", "@message", "msg",     "textpayload",
                                           "line", "_raw",    "body",     "content", "logmessage"};
constexpr std::string_view sourceFields[]{"host",           "hostname",     "_hostname",      "host.name",
                                          "_pid",           "pod",          "pod_name",       "podname",
                                          "pod.name",       "container",    "container_name", "containername",
                                          "container.name", "container_id", "containerid",    "container.id",
                                          "logstream",      "@logstream",   "logstreamname",  "instance_id"};

/// Whether a path such as "kubernetes.pod_name" ends with one of the names.
bool isFieldOf(const QString& path, std::span<const std::string_view> names)
{
    return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
        const auto length = static_cast<qsizetype>(name.size());
        return path.endsWith(QLatin1String(name.data(), length), Qt::CaseInsensitive) &&
               (path.size() == length || path[path.size() - length - 1] == '.');
    });
}

class JsonRecord {
public:
    explicit JsonRecord(const LogRecordVisitor& visit) : m_visit(visit) {}

    void take(const QJsonValue& value)
    {
        read({}, value);
        // Docker cuts lines at 16 KiB, and ends the others with a newline.
        const bool isPartial = value[u"log"].isString() && m_message.size() >= 16 << 10 && !m_message.ends_with('\n');
        if (!m_message.empty())
            m_visit({m_message, m_source, isPartial});
    }

private:
    void read(const QString& path, const QJsonValue& value)
    {
        if (value.isObject()) {
            const QJsonObject object = value.toObject();
            for (auto member = object.begin(); member != object.end(); ++member)
                read(path + '.' + member.key(), member.value());
        } else if (value.isArray()) {
            readArray(path, value.toArray());
        } else if (value.isString() && isFieldOf(path, sourceFields)) {
            m_source.append(m_source.empty() ? "" : " ").append(value.toString().toStdString());
        } else if (value.isString()) {
            offer(value.toString().toStdString(), isFieldOf(path, messageFields));
        }
    }

    void readArray(const QString& path, const QJsonArray& array)
    {
        // journald gives a message with control characters as its bytes.
        std::string bytes;
        for (const QJsonValue item : array) {
            if (item.isDouble())
                bytes += static_cast<char>(item.toInt());
            else
                JsonRecord(m_visit).take(item);
        }
        if (isFieldOf(path, messageFields))
            offer(std::move(bytes), true);
    }

    /// A GC line is taken from a field of any name.
    void offer(std::string text, bool isMessageField)
    {
        constexpr std::size_t shortestGcLine = 32;
        const bool takes = isMessageField && m_message.empty();
        if (takes ||
            (text.size() >= shortestGcLine && holdsGcLine(text) && (isMessageField || !holdsGcLine(m_message))))
            m_message = std::move(text);
    }

    const LogRecordVisitor& m_visit;
    std::string m_message;
    std::string m_source;
};

std::vector<std::string> csvFields(std::string_view row, char separator)
{
    std::vector<std::string> fields(1);
    bool isQuoted = false;
    for (std::size_t at = 0; at < row.size(); ++at) {
        if (isQuoted && row.substr(at, 2) == "\"\"")
            fields.back() += row[at++];
        else if (row[at] == '"' && (isQuoted || fields.back().empty()))
            isQuoted = !isQuoted;
        else if (row[at] == separator && !isQuoted)
            fields.emplace_back();
        else
            fields.back() += row[at];
    }
    return fields;
}

} // namespace

bool readJsonRecords(std::string_view line, const LogRecordVisitor& visit)
{
    const bool isMember = line.starts_with('"');
    if (!isMember && !line.starts_with("{\"") && !line.starts_with("{ \"") && !line.starts_with("[{"))
        return false;
    if (line.ends_with(','))
        line.remove_suffix(1);
    const QByteArray text(line.data(), static_cast<qsizetype>(line.size()));
    const QJsonDocument document = QJsonDocument::fromJson(isMember ? '{' + text + '}' : text);
    if (document.isNull())
        return false;
    JsonRecord(visit).take(document.isArray() ? QJsonValue(document.array()) : QJsonValue(document.object()));
    return true;
}

std::optional<CsvLayout> CsvLayout::of(std::string_view start)
{
    const std::string_view header =
        trimmedText(start.substr(0, std::min(start.find_first_of("\r\n"), std::size_t{4096})));
    for (const char separator : {',', ';', '\t'}) {
        CsvLayout layout;
        layout.m_separator = separator;
        const std::vector<std::string> names = csvFields(header, separator);
        bool hasMessage = false;
        for (std::size_t column = 0; column < names.size() && names.size() > 1; ++column) {
            const QString name = logString(names[column]).replace(' ', '_');
            if (isFieldOf(name, sourceFields))
                layout.m_sources.push_back(column);
            else if (isFieldOf(name, messageFields) && !std::exchange(hasMessage, true))
                layout.m_message = column;
        }
        if (hasMessage)
            return layout;
    }

    for (std::string_view rest = start; !rest.empty();) {
        const std::string_view row = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), row.size() + 1));
        if (!holdsText(row, "\"") || !holdsGcLine(row))
            continue;
        if (trimmedText(row).starts_with('{') || holdsText(row, "\": \"") || holdsText(row, "\":\""))
            break;
        for (const char separator : {',', ';', '\t'}) {
            const std::vector<std::string> fields = csvFields(row, separator);
            const auto message = std::find_if(fields.begin(), fields.end(), holdsGcLine);
            if (message == fields.end())
                continue;
            const std::string quoted = '"' + message->substr(0, message->find('"'));
            if (message == fields.begin() ? row.starts_with(quoted) && (fields.size() > 1 || separator == '\t')
                                          : holdsText(row, separator + quoted)) {
                CsvLayout layout;
                layout.m_separator = separator;
                layout.m_message = static_cast<std::size_t>(message - fields.begin());
                return layout;
            }
        }
        break;
    }
    return std::nullopt;
}

void CsvLayout::read(std::string_view row, const LogRecordVisitor& visit) const
{
    const std::vector<std::string> fields = csvFields(row, m_separator);
    // A row whose message was not quoted as it should be, or that is no row, is taken whole.
    if (m_message >= fields.size() || (!holdsGcLine(fields[m_message]) && holdsGcLine(row)))
        return visit({row});
    std::string source;
    for (const std::size_t column : m_sources) {
        if (column < fields.size())
            source.append(source.empty() ? "" : " ").append(fields[column]);
    }
    visit({fields[m_message], source});
}

} // namespace stallview::jvm
