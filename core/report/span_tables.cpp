#include "core/report/span_tables.h"

#include "core/model/java_events.h"
#include "core/model/text.h"
#include "core/report/field_cells.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
namespace {

Cell valueCell(const Trace& trace, const analysis::FieldValue& value)
{
    return value.type == Field::Type::Text ? Cell(value.text)
                                           : cellOf(Field{.type = value.type, .bits = value.bits}, Lane(), trace);
}

QString extentName(const analysis::FoundSpan& found)
{
    if (found.span->ends == Span::Ends::Whole)
        return found.isInstant ? "instant" : "whole";
    return found.span->ends == Span::Ends::BeginMissing ? "begin-missing" : "end-missing";
}

/// For people it also tells of a missing end, since their tables have no column for that.
Nested fieldsCell(const Trace& trace, const analysis::FoundSpan& found)
{
    const Lane& lane = trace.lane(found.lane);
    QJsonObject object;
    QStringList texts;
    if (found.span->ends != Span::Ends::Whole)
        texts << extentName(found).replace('-', ' ') + " (" + formatDuration(found.span->range.length()) + " seen)";
    for (const Field& field : lane.spans()->fieldsOf(*found.span)) {
        const Cell cell = cellOf(field, lane, trace);
        object.insert(trace.name(field.name), cellJson(cell));
        if (field.type != Field::Type::Absent)
            texts << trace.name(field.name) + '=' + cellText(cell, trace.extent.begin);
    }
    return {object, texts.join(", ")};
}

const std::vector<TableColumn> lengthColumns{{"min_ns", "Min"},    {"p50_ns", "Median"}, {"p90_ns", "p90"},
                                             {"p99_ns", "p99"},    {"max_ns", "Max"},    {"mean_ns", "Mean"},
                                             {"total_ns", "Total"}};

void appendLengths(std::vector<Cell>& cells, const analysis::LatencyStatistics& of)
{
    for (const Duration length : {of.min, of.p50, of.p90, of.p99, of.max, of.mean(), of.total})
        cells.push_back(of.count > 0 ? Cell(length) : Cell());
}

/// Absent where no holder is known.
Cell lockHoldersCell(const Trace& trace, const analysis::ContendedLock& lock)
{
    constexpr qsizetype mostNamed = 3;
    constexpr double leastNamedShare = 0.02;
    QJsonArray objects;
    QStringList texts;
    for (const analysis::LockHolder& holder : lock.holders) {
        const double share = toSeconds(holder.waitedFor) / toSeconds(lock.waits.total);
        if (holder.owner.type == Field::Type::Absent || texts.size() == mostNamed ||
            (!texts.isEmpty() && share < leastNamedShare))
            continue;
        const auto thread =
            holder.owner.type == Field::Type::Thread ? static_cast<ThreadId>(holder.owner.bits) : ThreadId::Unknown;
        const QString name = isThread(thread) ? trace.thread(thread).name : holder.owner.text;
        objects.append(QJsonObject{{"name", name}, {"tid", cellJson(tidCell(trace, thread))}, {"share", share}});
        texts << name + ' ' + formatShare(share);
    }
    return texts.isEmpty() ? Cell() : Cell(Nested{objects, texts.join(", ")});
}

} // namespace

Place placeOf(const analysis::FoundSpan& found)
{
    return {found.span->range, found.thread, CpuId::Unknown, found.lane, found.level};
}

QString spanGroupTitle(const Trace& trace, const analysis::SpanGroupKey& group)
{
    if (group.field.isEmpty())
        return group.name;
    return group.name + ", " + group.field + '=' + cellText(valueCell(trace, group.value), trace.extent.begin);
}

QString lockTitle(const Trace& trace, const analysis::ContendedLock& lock)
{
    return shortClassName(lock.className) + " at " + cellText(valueCell(trace, lock.address), {});
}

std::vector<TableColumn> spanColumns()
{
    return {{"begin_ns", "Begin"}, {"end_ns", ""},       {"duration_ns", "Length"},
            {"tid", ""},           {"thread", "Thread"}, {"name", "Name"},
            {"depth", "Depth"},    {"extent", ""},       {"fields", "Fields"}};
}

TableRow spanRow(const Trace& trace, const analysis::FoundSpan& found, std::optional<std::size_t> depth)
{
    const Span& span = *found.span;
    return {{span.ends == Span::Ends::BeginMissing ? Cell() : Cell(span.range.begin),
             span.ends == Span::Ends::EndMissing ? Cell() : Cell(span.range.end),
             span.ends == Span::Ends::Whole ? Cell(span.range.length()) : Cell(), tidCell(trace, found.thread),
             isThread(found.thread) ? Cell(trace.thread(found.thread).name) : Cell(), trace.name(span.name),
             depth ? Cell(static_cast<std::int64_t>(*depth)) : Cell(), extentName(found), fieldsCell(trace, found)},
            placeOf(found)};
}

Table spansTable(const Trace& trace, std::span<const analysis::FoundSpan> spans)
{
    Table table{spanColumns()};
    for (const analysis::FoundSpan& found : spans)
        table.rows.push_back(spanRow(trace, found, std::nullopt));
    return table;
}

Table spanSummaryTable(const Trace& trace, const analysis::SpanSummary& summary)
{
    QString field;
    bool hasIncomplete = false;
    for (const analysis::SpanGroup& group : summary.groups) {
        field = field.isEmpty() ? group.key.field : field;
        hasIncomplete = hasIncomplete || group.incomplete > 0;
    }
    Table table{{{"name", "Name"},
                 {"value", printable(field)},
                 {"count", "Count"},
                 {"incomplete", hasIncomplete ? "Incomplete" : ""}}};
    table.columns.insert(table.columns.end(), lengthColumns.begin(), lengthColumns.end());
    for (const analysis::SpanGroup& group : summary.groups) {
        table.rows.push_back({{group.key.name, valueCell(trace, group.key.value), Count{group.statistics.count},
                               Count{group.incomplete}},
                              placeOf(group.example)});
        appendLengths(table.rows.back().cells, group.statistics);
    }
    return table;
}

Table locksTable(const Trace& trace, const std::vector<analysis::ContendedLock>& locks)
{
    Table table{{{"class", "Class"},
                 {"address", "Address"},
                 {"kind", "Kind"},
                 {"holders", "Held by"},
                 {"threads", "Threads"},
                 {"count", "Waits"}}};
    table.columns.insert(table.columns.end(), lengthColumns.begin(), lengthColumns.end());
    for (const analysis::ContendedLock& lock : locks) {
        table.rows.push_back(
            {{textCell(lock.className), valueCell(trace, lock.address),
              QString(lock.kind == analysis::ContendedLock::Kind::Monitor ? "monitor" : "lock"),
              lockHoldersCell(trace, lock), Count{std::int64_t(lock.waitingThreads)}, Count{lock.waits.count}},
             placeOf(lock.longestFirst.front())});
        appendLengths(table.rows.back().cells, lock.waits);
    }
    return table;
}

} // namespace stallview::report
