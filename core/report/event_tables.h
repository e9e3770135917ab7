#pragma once

#include "core/model/event_record.h"
#include "core/model/trace.h"
#include "core/report/table_writer.h"

namespace stallview::report {

/// The fields for people, with the context after a bar. The record must be in FieldStyle::Text.
QString fieldsText(const EventRecord& event);

Table eventCountsTable(const std::vector<EventCount>& counts);

/// Prints events as they come, in bounded memory.
class EventWriter {
public:
    EventWriter(QIODevice& out, Format format, const Trace& trace);
    EventWriter(const EventWriter&) = delete;
    EventWriter& operator=(const EventWriter&) = delete;
    ~EventWriter();

    /// What add() takes.
    FieldStyle style() const { return m_format == Format::Text ? FieldStyle::Text : FieldStyle::Json; }
    void add(const EventRecord& event);

private:
    void addJson(const EventRecord& event);

    QIODevice& m_out;
    Format m_format;
    const Trace& m_trace;
    /// Not for JSON, whose fields come as text already and whose numbers a table would round.
    std::optional<TableWriter> m_table;
    std::string m_line;
    bool m_hasRows = false;
};

} // namespace stallview::report
