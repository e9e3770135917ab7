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

inline void clickRow(QTableView& table, int row)
{
    const QModelIndex index = table.model()->index(row, 0);
    table.scrollTo(index);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(index).center());
}

} // namespace stallview::test
