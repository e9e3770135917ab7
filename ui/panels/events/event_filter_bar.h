#pragma once

#include "core/model/event_record.h"
#include "core/model/trace.h"

#include <QTimer>
#include <QWidget>

class QLineEdit;
class QStringListModel;

namespace stallview::ui {

/// The boxes in which the user narrows the events.
class EventFilterBar : public QWidget {
    Q_OBJECT

public:
    EventFilterBar();

    EventFilter filter() const;
    void setFilter(const EventFilter& filter);
    /// The names to offer while the user types.
    void setNames(const std::vector<EventCount>& counts);
    /// Whether the user is still typing, and changed() is yet to come.
    bool isChanging() const { return m_pause.isActive(); }

signals:
    void changed();

private:
    QLineEdit* addBox(const QString& name, const QString& placeholder, const QString& help, int stretch);
    void announce();

    QTimer m_pause;
    QStringListModel* m_knownNames;
    QLineEdit* m_names = nullptr;
    QLineEdit* m_tid = nullptr;
    QLineEdit* m_cpu = nullptr;
    QLineEdit* m_text = nullptr;
};

} // namespace stallview::ui
