#include "ui/panels/events/event_model.h"

#include "core/model/text.h"
#include "core/report/event_tables.h"
#include "ui/panels/parts/jump_table.h"
#include "ui/theme.h"
#include "ui/widgets.h"

namespace stallview::ui {
namespace {

/// Laying out more would take longer than a frame. Copies are whole.
constexpr qsizetype longestShownText = 1500;

QString shortened(const QString& text)
{
    return text.size() > longestShownText ? text.left(longestShownText) + "…" : text;
}

/// A line for each few fields.
QString wrappedFields(const QString& fields)
{
    constexpr qsizetype lineLength = 90;
    QStringList lines{QString()};
    for (const QString& part : fields.split(' ')) {
        if (!lines.back().isEmpty() && lines.back().size() + part.size() > lineLength)
            lines << QString();
        lines.back() += part + ' ';
    }
    return lines.join('\n');
}

} // namespace

QString eventColumnTitle(int column)
{
    return QStringList{"Time", "Since previous", "CPU", "Thread", "Event", "Fields"}.value(column);
}

QString eventCellText(const Trace& trace, const EventRecord& event, const EventRecord* previous, int column,
                      TimeMode timeMode)
{
    switch (column) {
    case EventModel::TimeColumn:
        return formatTime(event.time, trace.extent.begin, timeMode);
    case EventModel::SincePreviousColumn:
        return previous ? formatDuration(event.time - previous->time) : QString();
    case EventModel::CpuColumn:
        return (trace.hosts.size() > 1 ? printable(trace.hosts.value(valueOf(event.host))) + " · " : QString()) +
               report::cellText(report::cellOf(std::optional<std::int64_t>(event.cpuNumber)), {});
    case EventModel::ThreadColumn:
        if (!event.threadName.isEmpty())
            return printable(event.threadName) +
                   (event.tid == Tid::Unknown ? QString() : QStringLiteral(" (%1)").arg(valueOf(event.tid)));
        return event.thread == ThreadId::Unknown ? report::cellText(report::cellOf(event.tid), {})
                                                 : printable(trace.threadName(event.thread));
    case EventModel::NameColumn:
        return printable(event.name);
    default:
        return report::fieldsText(event);
    }
}

EventModel::EventModel(const ViewState& view, const EventRows& rows, QObject* parent)
    : QAbstractTableModel(parent), m_view(view), m_rows(rows)
{
}

int EventModel::rowsInWindow() const
{
    return int(std::clamp<qint64>(m_rows.count() - m_base, 0, windowRows));
}

void EventModel::setBase(qint64 base)
{
    beginResetModel();
    m_base = base;
    m_rowCount = rowsInWindow();
    endResetModel();
}

void EventModel::catchUp()
{
    if (rowsInWindow() > m_rowCount) {
        beginInsertRows({}, m_rowCount, rowsInWindow() - 1);
        m_rowCount = rowsInWindow();
        endInsertRows();
    }
    if (m_rowCount > 0)
        emit dataChanged(index(0, 0), index(m_rowCount - 1, ColumnCount - 1));
}

QVariant EventModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    const EventRecord* event = m_rows.at(m_base + index.row());
    if (role == Qt::ForegroundRole)
        return !event || index.column() <= SincePreviousColumn ? theme().mutedText : QVariant();
    if (!event)
        return role == Qt::DisplayRole && index.column() == TimeColumn ? QStringLiteral("…") : QVariant();
    if (role == JumpTable::placeRole)
        return QVariant::fromValue(report::Place{TimeRange{event->time, event->time + 1ns}, event->thread, event->cpu});
    if (role != Qt::DisplayRole && (role != Qt::ToolTipRole || index.column() < ThreadColumn))
        return {};
    const EventRecord* previous = m_base + index.row() > 0 ? m_rows.at(m_base + index.row() - 1) : nullptr;
    const QString text = shortened(eventCellText(*m_rows.trace(), *event, previous, index.column(), m_view.timeMode()));
    return role == Qt::DisplayRole || text.isEmpty() ? text : plainToolTip(wrappedFields(text));
}

QVariant EventModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignVCenter | (section <= CpuColumn ? Qt::AlignRight : Qt::AlignLeft));
    return role == Qt::DisplayRole ? eventColumnTitle(section) : QVariant();
}

} // namespace stallview::ui
