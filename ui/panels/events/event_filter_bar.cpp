#include "ui/panels/events/event_filter_bar.h"

#include "core/model/text.h"

#include <QCompleter>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QStringListModel>

namespace stallview::ui {

EventFilterBar::EventFilterBar() : m_knownNames(new QStringListModel(this))
{
    (new QHBoxLayout(this))->setContentsMargins({});
    m_names = addBox("Event name filter", "Event, such as sched_*", "Names or patterns, with commas between them", 5);
    m_tid = addBox("TID filter", "TID", "The event's thread; 0 is idle", 2);
    m_cpu = addBox("CPU filter", "CPU", "The CPU's number", 2);
    m_text = addBox("Field filter", "Text in the fields",
                    "In either case. \"fd=3\" also finds fd=30, and \"fd=3,\" does not", 5);
    for (QLineEdit* box : {m_tid, m_cpu}) {
        box->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,9}"), box));
        box->setMaximumWidth(fontMetrics().averageCharWidth() * 14);
    }
    auto* completer = new QCompleter(m_knownNames, this);
    completer->setFilterMode(Qt::MatchContains);
    m_names->setCompleter(completer);

    m_pause.setInterval(250ms);
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &EventFilterBar::changed);
}

QLineEdit* EventFilterBar::addBox(const QString& name, const QString& placeholder, const QString& help, int stretch)
{
    auto* box = new QLineEdit;
    box->setAccessibleName(name);
    box->setPlaceholderText(placeholder);
    box->setToolTip(help);
    box->setClearButtonEnabled(true);
    connect(box, &QLineEdit::textChanged, this, [this] { m_pause.start(); });
    connect(box, &QLineEdit::returnPressed, this, &EventFilterBar::announce);
    static_cast<QHBoxLayout*>(layout())->addWidget(box, stretch);
    return box;
}

void EventFilterBar::announce()
{
    m_pause.stop();
    emit changed();
}

EventFilter EventFilterBar::filter() const
{
    EventFilter filter{.names = namePatterns(m_names->text()), .text = m_text->text()};
    if (!m_tid->text().isEmpty())
        filter.tid = static_cast<Tid>(m_tid->text().toInt());
    if (!m_cpu->text().isEmpty())
        filter.cpu = m_cpu->text().toInt();
    return filter;
}

void EventFilterBar::setFilter(const EventFilter& filter)
{
    m_names->setText(filter.names.join(", "));
    m_tid->setText(filter.tid ? QString::number(valueOf(*filter.tid)) : QString());
    m_cpu->setText(filter.cpu ? QString::number(*filter.cpu) : QString());
    m_text->setText(filter.text);
    announce();
}

void EventFilterBar::setNames(const std::vector<EventCount>& counts)
{
    QStringList names;
    for (const EventCount& each : counts)
        names << printable(each.name);
    names.sort();
    if (names != m_knownNames->stringList())
        m_knownNames->setStringList(names);
}

} // namespace stallview::ui
