#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "ui/panels/syscall_line.h"

#include <QLabel>

using namespace stallview;

class SyscallLineTest : public QObject {
    Q_OBJECT

private slots:
    void itFollowsTheSelectionAsPlainText()
    {
        const QTemporaryDir folder;
        const TracePtr trace = test::load(test::writeScript(
            folder.path(), "0 0 run 10; 20 0 syscall_entry_openat filename=\"<b>a\"; 30 0 io; 40 0 run 10;"
                           "50 0 syscall_exit_openat ret=-2; 60 0 end"));
        ui::ViewState view;
        view.setTrace(trace);
        ui::SyscallLine line(view);
        line.show();
        const auto select = [&](Duration time) {
            const ThreadId thread = test::threadWithTid(*trace, 10);
            view.setSelectedState(ui::SelectedState{
                ui::RowId::of(thread), trace->thread(thread).states.at(trace->extent.begin + time)->range});
        };
        const auto* label = line.findChild<QLabel*>("syscall");
        select(35ns);
        QTRY_COMPARE(label->text(), "openat = -2 ENOENT (No such file or directory)  ·  filename=\"<b>a\"");
        QCOMPARE(label->textFormat(), Qt::PlainText);
        select(55ns);
        QVERIFY(label->isHidden());
    }
};

STALLVIEW_TEST(SyscallLineTest)
#include "syscall_line_test.moc"
