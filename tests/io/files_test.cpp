#include "tests/io/io_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class FilesTest : public QObject {
    Q_OBJECT

    /// Process 10 has a file and a socket from before, and opens another file.
    static TracePtr server()
    {
        return test::scriptedTrace(
            1, {10, 11, 20},
            "1 0 lttng_statedump_file_descriptor pid=10 fd=3 filename=\"/log\";"
            "1 0 lttng_statedump_file_descriptor pid=10 fd=4 filename=\"socket:[7]\";"
            "5 0 run 10; 10 0 syscall_entry_openat filename=\"/page\"; 11 0 syscall_exit_openat ret=5;"
            "20 0 syscall_entry_write fd=3; 21 0 syscall_exit_write ret=100;"
            "22 0 syscall_entry_write fd=3; 23 0 syscall_exit_write ret=-28;"
            "30 0 syscall_entry_read fd=4; 31 0 sleep 11;"
            "40 0 syscall_entry_sendfile64 out_fd=4 in_fd=5; 41 0 syscall_exit_sendfile64 ret=3000;"
            "50 0 syscall_entry_fsync fd=3; 51 0 io 20; 81 0 waking 11@0; 90 0 run 11; 91 0 syscall_exit_fsync ret=0;"
            "300 0 waking 10@0; 301 0 run 10; 302 0 syscall_exit_read ret=7;"
            "310 0 run 20; 311 0 syscall_entry_read fd=0; 312 0 syscall_exit_read ret=1;"
            "313 0 syscall_entry_read fd=0; 314 0 syscall_exit_read ret=2");
    }

private slots:
    void processesCountEveryCall()
    {
        QCOMPARE(test::toldCells(report::ioByProcess, *server(),
                                 {"name", "read_bytes", "write_bytes", "reads", "writes", "syncs", "waited_ns",
                                  "disk_write_bytes"}),
                 "t10 3007 3100 2 3 1 30000000 null; t20 3 0 2 0 0 0 null");
    }

    void filesFollowTheRangeAndTheFilter()
    {
        const TracePtr trace = server();
        const QStringList keys{"name", "read_bytes", "write_bytes", "syncs", "waited_ns"};
        QCOMPARE(test::toldCells(report::ioByFile, *trace, keys), "/page 3000 0 0 0; /log 0 100 1 30000000");
        QCOMPARE(test::toldCells(report::ioByFile, *trace, keys, {}, "t10"), "/log 0 100 0 0");
        const TimeRange withinTheSync{trace->extent.begin + 60ms, trace->extent.begin + 70ms};
        QCOMPARE(test::toldCells(report::ioByFile, *trace, keys, withinTheSync), "/log 0 0 0 10000000");
    }

    void callsThatWereNotRecordedAreNull()
    {
        const TracePtr trace =
            test::scriptedTrace(1, {10}, "5 0 run 10; 20 0 syscall_entry_write fd=3; 21 0 syscall_exit_write ret=100");
        QCOMPARE(test::toldCells(report::ioByProcess, *trace, {"read_bytes", "write_bytes", "syncs"}), "null 100 null");
        QCOMPARE(report::ioByProcess.notRecorded(*trace).at(0).events, Recordable::Syscalls);
    }

    void aLockCallDuringAHeldBackSwitchHasNoFile()
    {
        const TracePtr trace = test::traceOfScript("0 0 run 10; 100 1 run 10; 110 1 syscall_entry_flock fd=3 cmd=2;"
                                                   "120 1 syscall_exit_flock ret=0; 130 0 sleep; 200 1 sleep");
        QCOMPARE(trace->lockCalls.size(), 1U);
        QCOMPARE(trace->lockCalls[0].file(), NameId::None);
    }
};

STALLVIEW_TEST(FilesTest)
#include "files_test.moc"
