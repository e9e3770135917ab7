#include "core/report/event_tables.h"

#include "core/model/quoted.h"

#include <numeric>

namespace stallview::report {
namespace {

std::optional<QString> hostNameOf(const Trace& trace, const EventRecord& event)
{
    return trace.hosts.isEmpty() ? std::nullopt : std::optional(trace.hosts.value(valueOf(event.host)));
}

/// "idle" for the idle task.
std::optional<QString> threadNameOf(const Trace& trace, const EventRecord& event)
{
    if (!event.threadName.isEmpty())
        return event.threadName;
    if (event.thread == ThreadId::Unknown)
        return std::nullopt;
    return isThread(event.thread) ? trace.thread(event.thread).name : QStringLiteral("idle");
}

} // namespace

QString fieldsText(const EventRecord& event)
{
    if (event.context.empty())
        return QString::fromStdString(event.fields);
    return QString::fromStdString(event.fields + (event.fields.empty() ? "| " : " | ") + event.context);
}

Table eventCountsTable(const std::vector<EventCount>& counts)
{
    const double all = std::accumulate(counts.begin(), counts.end(), 0.0,
                                       [](double sum, const EventCount& each) { return sum + double(each.count); });
    Table table{{{"name", "Event"}, {"count", "Count"}, {"share", "Share"}}, {}};
    for (const EventCount& each : counts)
        table.rows.push_back({{each.name, Count{std::int64_t(each.count)}, Share{double(each.count) / all}}});
    return table;
}

EventWriter::EventWriter(QIODevice& out, Format format, const Trace& trace)
    : m_out(out), m_format(format), m_trace(trace)
{
    if (format == Format::Json) {
        out.write("[");
        return;
    }
    std::vector<TableColumn> columns{{"time_ns", "Time"},  {"host", trace.hosts.size() > 1 ? "Host" : ""},
                                     {"cpu", "CPU"},       {"tid", "TID"},
                                     {"thread", "Thread"}, {"name", "Event"},
                                     {"fields", "Fields"}};
    if (format == Format::Csv)
        columns.insert(columns.end(), {{"context", ""}, {"labels", ""}});
    m_table.emplace(out, format, std::move(columns), trace.extent.begin);
}

EventWriter::~EventWriter()
{
    if (m_format == Format::Json)
        m_out.write("\n]\n");
}

void EventWriter::add(const EventRecord& event)
{
    if (!m_table)
        return addJson(event);
    std::vector<Cell> cells{
        event.time,        cellOf(hostNameOf(m_trace, event)),   cellOf(std::optional<std::int64_t>(event.cpuNumber)),
        cellOf(event.tid), cellOf(threadNameOf(m_trace, event)), event.name};
    if (m_format == Format::Text) {
        cells.emplace_back(fieldsText(event));
    } else {
        for (const std::string* part : {&event.fields, &event.context, &event.labels})
            cells.emplace_back(QString::fromStdString(*part));
    }
    m_table->add(cells);
}

void EventWriter::addJson(const EventRecord& event)
{
    const auto addNumber = [&](const char* key, const std::optional<std::int64_t>& number) {
        m_line.append(key).append(number ? std::to_string(*number) : "null");
    };
    const auto addText = [&](const char* key, const std::optional<QString>& text) {
        m_line += key;
        if (text)
            appendQuoted(m_line, text->toStdString());
        else
            m_line += "null";
    };
    m_line = std::exchange(m_hasRows, true) ? ",\n" : "\n";
    addNumber("{\"time_ns\":", toNs(event.time));
    addText(",\"host\":", hostNameOf(m_trace, event));
    addNumber(",\"cpu\":", event.cpuNumber);
    addNumber(",\"tid\":", event.tid == Tid::Unknown ? std::nullopt : std::optional(valueOf(event.tid)));
    addText(",\"thread\":", threadNameOf(m_trace, event));
    addText(",\"name\":", event.name);
    m_line.append(",\"fields\":").append(event.fields).append(",\"context\":").append(event.context);
    m_line.append(",\"labels\":").append(event.labels).append("}");
    m_out.write(m_line.data(), qint64(m_line.size()));
}

} // namespace stallview::report
