#pragma once

#include "ui/view_state.h"

#include <QTableView>

namespace stallview::ui {

/// Rows in the window's look. A click or Enter on one jumps to its place on the timeline.
class JumpTable : public QTableView {
    Q_OBJECT

public:
    /// The model gives a row's Place under this role.
    static constexpr int placeRole = Qt::UserRole;

    /// The name is for assistive tools.
    JumpTable(ViewState& view, const QString& name);

    /// Adds an entry to the context menu, whose key works while the table has the focus.
    void addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act);
    /// Adds "Why?" to the context menu, for rows whose place is a range of a thread.
    void offerWhy();
    report::Place currentPlace() const;

signals:
    void jumped(const QModelIndex& index);

protected:
    ViewState& view() const { return m_view; }

    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    void jumpTo(const QModelIndex& index);

    ViewState& m_view;
};

} // namespace stallview::ui

Q_DECLARE_METATYPE(stallview::report::Place)
