#include "ui/panels/parts/jump_table.h"

#include "ui/focus_ring.h"
#include "ui/widgets.h"

#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>

namespace stallview::ui {

JumpTable::JumpTable(ViewState& view, const QString& name) : m_view(view)
{
    setAccessibleName(name);
    addFocusRing(*this);
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    horizontalHeader()->setHighlightSections(false);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (!(QGuiApplication::keyboardModifiers() & (Qt::ShiftModifier | Qt::ControlModifier)))
            jumpTo(index);
    });
}

void JumpTable::addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act)
{
    addKeyCommand(*this, text, key, act);
}

void JumpTable::offerWhy()
{
    // The key is the window's.
    addCommand("&Why?\tY", {}, [this] {
        m_view.jumpTo(currentPlace());
        emit m_view.whyWanted(currentPlace());
    });
}

report::Place JumpTable::currentPlace() const
{
    return currentIndex().data(placeRole).value<report::Place>();
}

void JumpTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        jumpTo(currentIndex());
    } else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        horizontalScrollBar()->triggerAction(event->key() == Qt::Key_Left ? QScrollBar::SliderSingleStepSub
                                                                          : QScrollBar::SliderSingleStepAdd);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void JumpTable::focusInEvent(QFocusEvent* event)
{
    QTableView::focusInEvent(event);
    // Qt makes a row the current one without showing which.
    if (cameByKeyboard(*event) && currentIndex().isValid() && !selectionModel()->hasSelection())
        selectionModel()->select(currentIndex(), QItemSelectionModel::Select | QItemSelectionModel::Rows);
}

void JumpTable::jumpTo(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    m_view.jumpTo(index.data(placeRole).value<report::Place>());
    emit jumped(index);
}

} // namespace stallview::ui
