#pragma once

#include "ui/panels/parts/panel.h"
#include "ui/panels/parts/table_view.h"

#include <QLabel>
#include <QTest>

namespace stallview::test {

/// Shows the panel and waits until it describes the view.
[[nodiscard]] inline bool settle(ui::Panel& panel)
{
    panel.show();
    return QTest::qWaitFor([&] { return panel.isUpToDate(); }, 20'000);
}

/// The child that assistive tools know by the name, or null.
template <class Widget>
Widget* findNamed(const QWidget& parent, const QString& accessibleName)
{
    for (QWidget* child : parent.findChildren<QWidget*>()) {
        if (auto* widget = dynamic_cast<Widget*>(child); widget && child->accessibleName() == accessibleName)
            return widget;
    }
    return nullptr;
}

/// The headline of the panel's notice, or nothing while it shows its content.
inline QString emptyHeadline(const ui::Panel& panel)
{
    const auto* headline = panel.findChild<QLabel*>("emptyHeadline");
    return headline && headline->isVisible() ? headline->text() : QString();
}

/// With plain spaces between numbers and their units.
inline QString textOfLabel(const QWidget& parent, const char* objectName)
{
    return parent.findChild<QLabel*>(objectName)->text().replace(u'\u00a0', ' ');
}

/// The titles of the columns whose title or first cells are cut short, or out of sight.
inline QStringList cutColumns(const QTableView& table)
{
    constexpr int padding = 14;
    QStringList cut;
    const QAbstractItemModel& model = *table.model();
    for (int column = 0; column < model.columnCount(); ++column) {
        const QString title = model.headerData(column, Qt::Horizontal, Qt::EditRole).toString();
        int width = table.fontMetrics().horizontalAdvance(title);
        for (int row = 0; row < std::min(model.rowCount(), 20); ++row)
            width = std::max(width, table.fontMetrics().horizontalAdvance(model.index(row, column).data().toString()));
        if (width + padding >
            std::min(table.columnWidth(column), table.viewport()->width() - table.columnViewportPosition(column)))
            cut << title;
    }
    return cut;
}

inline void clickRow(QTableView& table, int row)
{
    const QModelIndex index = table.model()->index(row, 0);
    table.scrollTo(index);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(index).center());
}

} // namespace stallview::test
