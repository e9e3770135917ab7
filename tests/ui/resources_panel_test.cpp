#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/resources_panel.h"

#include <QTabBar>

using namespace stallview;

class ResourcesPanelTest : public QObject {
    Q_OBJECT

private slots:
    void itOpensOnWhatThereIsAndFollowsTheFilter()
    {
        ui::ViewState view;
        view.setTrace(test::scriptedTrace(1, {10, 20},
                                          "5 0 run 10; 6 0 syscall_entry_write fd=3; 7 0 syscall_exit_write ret=9;"
                                          "8 0 run 20; 9 0 syscall_entry_write fd=3; 10 0 syscall_exit_write ret=5"));
        ui::ResourcesPanel panel(view);
        QVERIFY(test::settle(panel));
        const auto* processes = test::findNamed<ui::TableView>(panel, "Processes");
        QVERIFY(processes->isVisible());
        QCOMPARE(processes->model()->rowCount(), 2);

        view.setFilter("t20");
        QVERIFY(test::settle(panel));
        QCOMPARE(processes->model()->rowCount(), 1);
        QCOMPARE(processes->model()->index(0, 0).data().toString(), "t20");

        test::findNamed<QTabBar>(panel, "Resource")->setCurrentIndex(0);
        QVERIFY(test::settle(panel));
        QVERIFY(!processes->isVisible());
        QCOMPARE(panel.findChild<QLabel*>("none")->text(), "Disk requests were not recorded.");
    }
};

STALLVIEW_TEST(ResourcesPanelTest)
#include "resources_panel_test.moc"
