#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/window_helpers.h"

#include <QLabel>

using namespace stallview;

class RangeDialogsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_home;
    QString m_trace = m_home.filePath("trace");

private slots:
    void initTestCase() { test::writeNumberedTrace(m_trace, 5000); }

    void savesTheSelectedRangeAndOpensOnIt()
    {
        ui::MainWindow window({.paths = {m_trace}, .useCache = false});
        QVERIFY(test::settle(window));
        QVERIFY(!window.findChild<QAction*>("saveRange")->isEnabled());
        const TimeRange range{window.view().trace()->eventTimes[2], window.view().trace()->eventTimes[3]};
        window.view().setSelectedRange(range);

        QString told;
        QTimer reader;
        connect(&reader, &QTimer::timeout, [&] {
            if (QWidget* dialog = QApplication::activeModalWidget(); dialog && dialog->windowTitle() == "Range Saved") {
                for (const QLabel* label : dialog->findChildren<QLabel*>())
                    told += label->text();
                dialog->close();
            }
        });
        reader.start(10);
        test::chooseFile(window, m_home.filePath("cut"));
        test::trigger(window, "saveRange");
        QVERIFY(told.contains("From outside the range"));

        window.open({m_home.filePath("cut")});
        QVERIFY(test::settle(window));
        QCOMPARE(window.view().trace()->events, Trace::eventTimeStep + 1);
        QCOMPARE(window.view().visibleRange().begin, range.begin);
        QCOMPARE(window.view().analysedRange().begin, range.begin);
    }

    void opensARangeAndThenTheWholeAgain()
    {
        ui::MainWindow window({.paths = {m_trace}, .useCache = false});
        QVERIFY(test::settle(window));
        const auto eventsFrom = [&](const QString& from) {
            test::answerDialog(window, [from](QDialog& dialog) {
                qobject_cast<QLineEdit*>(dialog.focusWidget())->setText(from);
                dialog.accept();
            });
            test::trigger(window, "openRange");
            return test::settle(window) ? window.view().trace()->events : 0;
        };
        QCOMPARE(eventsFrom(QString::number(toNs(window.view().trace()->eventTimes[4]))),
                 5000 - 4 * Trace::eventTimeStep + 1);
        QCOMPARE(eventsFrom(""), 5000);
    }
};

STALLVIEW_TEST(RangeDialogsTest)
#include "range_dialogs_test.moc"
