#include "core/load/syscall_details.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

class SyscallDetailsTest : public QObject {
    Q_OBJECT

    /// Thread 10 runs from time 10.
    static load::SyscallDetails detailsAt(const QString& script, Duration time)
    {
        const QTemporaryDir folder;
        const TracePtr trace = test::load(test::writeScript(
            folder.path(), "0 0 run 0; 1 0 lttng_statedump_process_state tid=10 pid=10 name=t10 status=5 cpu=0;"
                           "10 0 run 10; 1000 0 end;" +
                               script));
        const std::optional<load::SyscallPlace> call =
            load::syscallAt(*trace, test::threadWithTid(*trace, 10), trace->extent.begin + time);
        return call ? *load::readSyscall(*load::EventReader::open(trace), *call) : load::SyscallDetails();
    }

private slots:
    void everyPieceOfACallTellsOfTheWhole()
    {
        const QString script = "20 0 syscall_entry_openat filename=\"/a <b>\"; 21 0 syscall_exit_openat ret=3;"
                               "22 0 syscall_entry_read fd=3 count=9; 23 0 syscall_exit_read ret=1;"
                               "30 0 syscall_entry_read fd=3 count=64; 30 0 irq_handler_entry irq=1 name=a; 34 0 "
                               "irq_handler_exit irq=1 ret=1;"
                               "40 0 io; 50 0 wake 10@0; 60 0 run 10; 70 0 syscall_exit_read ret=-5 buf=0x10";
        for (const Duration time : {35ns, 45ns, 55ns, 65ns})
            QCOMPARE(detailsAt(script, time).text(),
                     "read /a <b> = -5 EIO (Input/output error)  ·  fd=3, count=64  ·  returned buf=0x10");
        QCOMPARE(detailsAt(script, 22ns).result, "1");
        QCOMPARE(detailsAt(script, 32ns).name, "");
        QCOMPARE(detailsAt(script, 80ns).name, "");
    }

    void resultsAreNamed()
    {
        const auto resultOf = [](const QString& value) {
            return detailsAt("20 0 syscall_entry_mmap; 30 0 syscall_exit_mmap ret=" + value, 25ns).result;
        };
        QCOMPARE(resultOf("0xfffffffffffffff4"), "-12 ENOMEM (Cannot allocate memory)");
        QCOMPARE(resultOf("0x7f0000001000"), "0x7f0000001000");
        QCOMPARE(resultOf("-512"), "-512 ERESTARTSYS (Interrupted by a signal)");
    }

    void aCallIsNotPairedAcrossALoss()
    {
        const load::SyscallDetails details = detailsAt(
            "20 0 syscall_entry_read fd=3; 25 0 sleep; 30 0 loss 40; 50 0 run 10; 60 0 syscall_exit_read ret=7", 22ns);
        QCOMPARE(details.text(), "read, with no recorded result  ·  fd=3");
    }

    void recordedCallsAreFoundFromTheirLastMoment()
    {
        const TracePtr trace = test::load({test::recording("chain")});
        const Result<load::EventReader> reader = load::EventReader::open(trace);
        std::map<ThreadId, Time> entries;
        int checked = 0;
        int wrong = 0;
        const auto check = [&](const EventRecord& event) {
            if (!isThread(event.thread))
                return true;
            if (event.name.startsWith("syscall_entry_")) {
                entries[event.thread] = event.time;
            } else if (const auto entry = entries.extract(event.thread)) {
                const std::optional<load::SyscallPlace> call = load::syscallAt(*trace, event.thread, event.time - 1ns);
                checked += call ? 1 : 0;
                wrong += call && (call->entered != entry.mapped() || call->returned != event.time) ? 1 : 0;
            }
            return true;
        };
        QVERIFY(!reader->read({trace->extent, {.names = {"syscall_*"}}}, {check}));
        QVERIFY(checked > 100);
        QCOMPARE(wrong, 0);
    }

    void connectNamesItsAddress()
    {
        const auto addressOf = [](const QString& fields) {
            return detailsAt("20 0 syscall_entry_connect dport=443 " + fields + "; 30 0 syscall_exit_connect ret=0",
                             25ns)
                .address;
        };
        QCOMPARE(addressOf("v6addr={0x2001,0xdb8,0x0,0x0,0x0,0x0,0x0,0x1}"), "[2001:db8::1]:443");
        QCOMPARE(addressOf("v4addr={0xa,0x7,0x0,0x2}"), "10.7.0.2:443");
    }
};

STALLVIEW_TEST(SyscallDetailsTest)
#include "syscall_details_test.moc"
