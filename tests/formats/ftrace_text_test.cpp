#include "core/analysis/missing_data.h"
#include "core/load/bookmark_anchor.h"
#include "core/load/syscall_details.h"
#include "core/load/trace_formats.h"
#include "core/model/memory_store.h"
#include "tests/formats/format_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/random_schedule.h"
#include "tests/support/test_registry.h"

#include <QJsonObject>
#include <QStringEncoder>

using namespace stallview;
using namespace stallview::test;

/// Scripted ftrace text. ftrace_recordings_test.cpp has real files.
class FtraceTextTest : public QObject {
    Q_OBJECT

    ScratchTraces m_files;

    /// The time is in nanoseconds after the first second.
    static QByteArray line(qint64 ns, int cpu, int tid, const QByteArray& event)
    {
        return QByteArray(('t' + QByteArray::number(tid)).rightJustified(16) + '-' + QByteArray::number(tid)) +
               QString::asprintf("   [%03d] d..2. %lld.%09lld: ", cpu, 1 + ns / 1'000'000'000, ns % 1'000'000'000)
                   .toUtf8() +
               event + '\n';
    }
    static QByteArray turn(qint64 ns, int cpu, int from, int to, const QString& state = "R")
    {
        return line(ns, cpu, from,
                    QString("sched_switch: prev_comm=t%1 prev_pid=%1 prev_prio=120 prev_state=%3 ==> next_comm=t%2 "
                            "next_pid=%2 next_prio=120")
                        .arg(from)
                        .arg(to)
                        .arg(state)
                        .toUtf8());
    }
    static QByteArray turns(int count)
    {
        QByteArray text = "# tracer: nop\n#\n";
        for (int i = 0; i < count; ++i) {
            const qint64 ns = qint64{1000} * (i / 2);
            text += turn(ns, 0, 10 + i % 2, 11 - i % 2) + line(ns, 0, 11 - i % 2, "own: n=" + QByteArray::number(i));
        }
        return text;
    }
    static QStringList spansOf(const Trace& trace, const QString& title)
    {
        QStringList all;
        for (const Lane& lane : trace.lanes) {
            for (std::size_t level = 0; lane.info.title == title && level < lane.spans()->levels.size(); ++level) {
                const Column<Span>& spans = lane.spans()->levels[level].spans;
                for (std::size_t i = 0; i < spans.size(); ++i)
                    all << QString("%1 %2-%3%4")
                               .arg(trace.name(spans[i].name))
                               .arg((spans[i].range.begin - trace.extent.begin).count())
                               .arg((spans[i].range.end - trace.extent.begin).count())
                               .arg(spans[i].ends == Span::Ends::Whole ? "" : "?");
            }
        }
        return all;
    }
    /// As the kernel would print an event of simulateSchedule().
    static QByteArray printed(const EventRecord& event, Time begin)
    {
        const QJsonObject fields = QJsonDocument::fromJson(QByteArray::fromStdString(event.fields)).object();
        static const std::map<QString, QString> layouts{
            {"sched_switch", "sched_switch: prev_comm={prev_comm} prev_pid={prev_tid} prev_prio=120 prev_state={state} "
                             "==> next_comm={next_comm} next_pid={next_tid} next_prio=120"},
            {"sched_process_fork", "sched_process_fork: comm=x pid=1 child_comm={child_comm} child_pid={child_tid}"},
            {"sched_waking", "sched_waking: comm={comm} pid={tid} prio=120 target_cpu=00{target_cpu}"},
            {"sched_wakeup_new", "sched_wakeup_new: comm={comm} pid={tid} prio=120 target_cpu=00{target_cpu}"},
            {"irq_softirq_entry", "softirq_entry: vec={vec} [action=ANY]"},
            {"irq_softirq_exit", "softirq_exit: vec=1 [action=ANY]"},
            {"irq_handler_entry", "irq_handler_entry: irq={irq} name={name}"},
            {"irq_handler_exit", "irq_handler_exit: irq=4 ret=handled"},
            {"syscall_entry_read", "sys_enter: NR 0 (3, 7f0000001000, 40, 0, 0, 0)"},
            {"syscall_exit_read", "sys_exit: NR 0 = 0"}};
        static const std::map<int, QString> states{{0, "R"}, {1, "S"}, {16, "X"}, {256, "R+"}};
        QString text = layouts.at(event.name);
        text.replace("{state}", states.at(fields["prev_state"].toInt()));
        for (const QString& key : fields.keys())
            text.replace('{' + key + '}', fields[key].toVariant().toString());
        return line((event.time - begin).count(), event.cpuNumber.value(), valueOf(event.tid), text.toUtf8());
    }

private slots:
    void givesTheSameStatesAsCtf()
    {
        const QTemporaryDir folder;
        CtfWriter writer({.cpus = 3});
        simulateSchedule(writer, {.steps = 1500}, 1);
        writer.write(folder.path());
        const TracePtr ctf = test::load({folder.path()});
        QByteArray text;
        for (const EventRecord& event : allEventsOf(ctf, FieldStyle::Json))
            text += printed(event, ctf->extent.begin);
        const TracePtr ours = m_files.open(text);
        QCOMPARE(warningsOf(*ours), "");
        QCOMPARE(ours->threads.size(), ctf->threads.size());
        for (std::size_t i = 0; i < ctf->threads.size(); ++i) {
            QCOMPARE(ours->threads[i].name, ctf->threads[i].name);
            QCOMPARE(told(*ours, ours->threads[i].states), told(*ctf, ctf->threads[i].states));
        }
        for (std::size_t i = 0; i < ctf->cpus.size(); ++i)
            QCOMPARE(told(*ours, ours->cpus.at(i).states), told(*ctf, ctf->cpus[i].states));
    }

    void readsEveryFormOfLine_data()
    {
        QTest::addColumn<QString>("start");
        QTest::addColumn<int>("pid");
        QTest::newRow("bare") << "              sh-12    [001]     5.000001: " << -1;
        QTest::newRow("flags") << "              sh-12    [001] d.h1  5.000001: " << -1;
        QTest::newRow("PREEMPT_RT") << "              sh-12    [001] dNL.211     5.000001: " << -1;
        QTest::newRow("tgid") << "              sh-12      (      9) [001] d..2.     5.000001: " << 9;
        QTest::newRow("no tgid") << "           <...>-12      (-------) [001] d..2.     5.000001: " << -1;
        QTest::newRow("instance") << "second:               sh-12    [001]     5.000001000: (+120)   " << -1;
        QTest::newRow("latency") << "      sh-12      1d.h1.     5.000001: " << -1;
        QTest::newRow("raw") << "              sh-12    [001]-0x1     5.000001: " << -1;
        QTest::newRow("odd name") << "  a-1 [002] (3)-12    (    9) [001] ....     5.000001: " << 9;
        QTest::newRow("unpadded") << "com.example.some.application-12 (    9) [001] d..5 5.000001: " << 9;
    }
    void readsEveryFormOfLine()
    {
        QFETCH(QString, start);
        const TracePtr trace = m_files.open(start.toUtf8() + "sched_switch: sh:12 [120] D ==> swapper/1:0 [120]\n");
        QCOMPARE(warningsOf(*trace), "");
        QCOMPARE(trace->extent.begin, timeFromNs(5'000'001'000));
        QCOMPARE(trace->clock, TraceClock::SinceBoot);
        QCOMPARE(allEventsOf(trace).at(0).cpuNumber, 1);
        QCOMPARE(allEventsOf(trace).at(0).tid, Tid{12});
        QTEST(int(valueOf(trace->threads.at(0).pid)), "pid");
    }

    void keepsOddNames()
    {
        for (const QByteArray name :
             {"Web Content", "a prev_pid=5", "x:1 [2] y", "kworker/0:1H", "==> b", "# tracer"}) {
            for (const QByteArray& body :
                 QByteArrayList{"prev_comm=" + name + " prev_pid=7 prev_prio=120 prev_state=S ==> next_comm=" + name +
                                    " next_pid=8 next_prio=120",
                                name + ":7 [120] S ==> " + name + ":8 [120]"}) {
                const TracePtr trace = m_files.open(name.rightJustified(16) + "-7 [000] 1.0: sched_switch: " + body);
                QCOMPARE(trace->thread(threadWithTid(*trace, 7)).name, name);
                QCOMPARE(trace->thread(threadWithTid(*trace, 8)).name, name);
            }
        }
    }

    void decodesTheLettersOfStates()
    {
        const auto after = [&](const char* letters) {
            const TracePtr trace =
                m_files.open(turn(0, 0, 0, 7) + line(1, 0, 7, "sched_process_exit: comm=x pid=9 prio=120") +
                             turn(10, 0, 7, 0, letters) + turn(20, 0, 0, 8));
            const std::optional<Interval> state =
                trace->thread(threadWithTid(*trace, 7)).states.at(trace->extent.begin + 15ns);
            return state ? std::optional(trace->activity(state->label).reason) : std::nullopt;
        };
        for (const auto& [letters, reason] :
             std::map<std::string, std::optional<Reason>>{{"R", Reason::Preempted},
                                                          {"R+", Reason::Preempted},
                                                          {"S", Reason::Sleeping},
                                                          {"D", Reason::Uninterruptible},
                                                          {"D|K", Reason::Uninterruptible},
                                                          {"D|N", Reason::IdleKernelThread},
                                                          {"I", Reason::IdleKernelThread},
                                                          {"W", Reason::IdleKernelThread},
                                                          {"T", Reason::Stopped},
                                                          {"t", Reason::Traced},
                                                          {"P", Reason::Parked},
                                                          {"Z", std::nullopt},
                                                          {"X", std::nullopt},
                                                          {"4096", Reason::Preempted}})
            QVERIFY2(after(letters.c_str()) == reason, letters.c_str());
    }

    void isTheSameHoweverItIsSaved()
    {
        const QByteArray plain = turns(20);
        const TracePtr expected = m_files.open(plain);
        const QByteArray windows = QByteArray(plain).replace('\n', "\r\n");
        const auto utf16 = [&](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(QString(windows)));
        };
        for (const QByteArray& saved :
             QByteArrayList{windows, "\xef\xbb\xbf" + plain, plain.chopped(1), QByteArray(plain).replace('\n', '\r'),
                            QByteArray(plain).replace('\n', " \n\n"), utf16(QStringConverter::Utf16LE),
                            utf16(QStringConverter::Utf16BE), "capturing trace... done\nTRACE:\n" + plain,
                            "TRACE:\n" + qCompress(plain).mid(4)}) {
            const TracePtr trace = m_files.open(saved);
            QCOMPARE(warningsOf(*trace), "");
            QCOMPARE(trace->tracer, saved.contains("TRACE:") ? Tracer::Atrace : Tracer::Tracefs);
            QCOMPARE(toldOfTid(*trace, 10), toldOfTid(*expected, 10));
            QVERIFY(allEventsOf(trace) == allEventsOf(expected));
        }
    }

    void lostEventsLeaveAGap()
    {
        for (const QByteArray notice :
             {"CPU:0 [LOST 17 EVENTS]\n", "CPU:0 [17 EVENTS DROPPED]\n", "CPU:0 [LOST EVENTS]\n"}) {
            const TracePtr trace =
                m_files.open(turn(0, 0, 0, 7) + turn(1, 1, 0, 8) + line(10, 0, 7, "own: x") + line(20, 1, 8, "own: x") +
                             notice + turn(30, 0, 9, 7) + turn(40, 0, 7, 0));
            QCOMPARE(toldOfTid(*trace, 7), "0 running; 10 unknown; 30 running");
            QCOMPARE(toldOfTid(*trace, 8), "0 unknown; 1 running");
            QCOMPARE(trace->countsLostEvents, notice.contains("17"));
            QCOMPARE(trace->lostEvents, notice.contains("17") ? 17U : 0U);
            QVERIFY2(warningsOf(*trace).startsWith("CPU 0: the tracer discarded"), qPrintable(warningsOf(*trace)));
        }
    }

    void everyLossCountsAsMissingData()
    {
        const QByteArray notice = "CPU:0 [LOST 17 EVENTS]\n";
        const TracePtr trace = m_files.open(turn(0, 0, 0, 7) + notice + turn(10, 0, 7, 0) + turn(50, 0, 0, 7) + notice +
                                            turn(60, 0, 7, 0));
        const auto missingIn = [&](int fromSixths, int toSixths) {
            const Duration sixth = trace->extent.length() / 6;
            return analysis::missingData(
                *trace, {trace->extent.begin + fromSixths * sixth, trace->extent.begin + toSixths * sixth});
        };
        QCOMPARE(missingIn(2, 4).size(), 0);
        QCOMPARE(missingIn(4, 6).size(), 1);
    }

    void anOverwrittenCpuIsUnknownUntilItBegins()
    {
        const QByteArray events =
            turn(0, 0, 0, 7) + turn(10, 0, 7, 0, "S") + turn(30, 1, 7, 0, "S") + turn(40, 0, 0, 8);
        const TracePtr trace = m_files.open("# entries-in-buffer/entries-written: 4/90   #P:2\n" + events);
        QVERIFY(trace->cpus.at(1).gaps == (std::vector{TimeRange{trace->extent.begin, trace->extent.begin + 30ns}}));
        QVERIFY2(warningsOf(*trace).startsWith("CPU 1: it begins late"), qPrintable(warningsOf(*trace)));
        QVERIFY(m_files.open("# entries-in-buffer/entries-written: 4/4   #P:2\n" + events)->cpus.at(1).gaps.empty());
    }

    void saysThatACounterIsNoTime()
    {
        const TracePtr trace = m_files.open("sh-12 [000] .... 7001: own: x\nsh-12 [000] .... 7005: own: y\n");
        QCOMPARE(trace->clock, TraceClock::Counter);
        QCOMPARE(trace->extent.length(), 4ns);
        QVERIFY(warningsOf(*trace).contains("counter"));
    }

    void namesSystemCalls_data()
    {
        QTest::addColumn<QByteArray>("entry");
        QTest::addColumn<QByteArray>("exit");
        QTest::addColumn<QString>("name");
        const auto add = [](const char* row, const char* entry, const char* exit, const char* name = "futex") {
            QTest::newRow(row) << QByteArray(entry) << QByteArray(exit) << name;
        };
        add("x86-64", "sys_enter: NR 202 (7f0000001000, 80, 2, 0, 0, 0)", "sys_exit: NR 202 = -11");
        add("arm64", "sys_enter: NR 98 (7f0000001000, 80, 2, 0, 0, 0)", "sys_exit: NR 98 = -11");
        add("32 bits", "sys_enter: NR 202 (afc96f90, 80, 2, 0, 0, 0)", "sys_exit: NR 202 = -11", "syscall 202");
        add("kernel", "sys_futex(uaddr: 7f0000001000, op: 80, val: 2, utime: 0, uaddr2: 0, val3: 0)",
            "sys_futex -> 0xfffffffffffffff5");
        add("trace-cmd",
            "sys_enter_futex: op=FUTEX_WAIT|FUTEX_PRIVATE_FLAG uaddr=0x7f0000001000 val=0x00000002 utime=0x0",
            "sys_exit_futex: 0xfffffffffffffff5");
    }
    void namesSystemCalls()
    {
        QFETCH(QByteArray, entry);
        QFETCH(QByteArray, exit);
        QFETCH(QString, name);
        QByteArray text = turn(0, 0, 0, 7);
        for (int at = 10; at <= 30; at += 10)
            text += line(at, 0, 7, entry) + line(at + 5, 0, 7, exit);
        const TracePtr trace = m_files.open(text);
        QVERIFY2(toldOfTid(*trace, 7).startsWith("0 running; 10 syscall " + name + "; 15 running"),
                 qPrintable(toldOfTid(*trace, 7)));
        const auto call = load::syscallAt(*trace, ThreadId{}, trace->extent.begin + 12ns, {});
        QVERIFY(load::readSyscall(readerOf(trace), call.value(), {})->result.startsWith("-11 EAGAIN"));
        QCOMPARE(trace->lockCalls.size(), name == "futex" ? 3U : 0U);
        if (name == "futex")
            QVERIFY(trace->lockCalls[0].kind == LockCall::Kind::MutexWait &&
                    allEventsOf(trace)[1].fields.find("uaddr=0x7f0000001000") != std::string::npos);
    }

    void aCallWithBothKindsOfEventCountsOnce()
    {
        QByteArray text = turn(0, 0, 0, 7);
        for (int at = 10; at <= 30; at += 10)
            text += line(at, 0, 7, "sys_enter: NR 0 (3, 7f0000001000, 9, 0, 0, 0)") +
                    line(at + 1, 0, 7, "sys_read(fd: 3, buf: 7f0000001000, count: 9)") +
                    line(at + 4, 0, 7, "sys_exit: NR 0 = 9") + line(at + 5, 0, 7, "sys_read -> 0x9");
        const TracePtr trace = m_files.open(text);
        QVERIFY(toldOfTid(*trace, 7).startsWith("0 running; 11 syscall read; 15 running; 21 syscall read"));
        QCOMPARE(allEventsOf(trace).at(2).fields, "fd=0x3, buf=0x7f0000001000, count=0x9");
    }

    void followsProcessesAndRenames()
    {
        const TracePtr trace =
            m_files.open(turn(0, 0, 0, 7) + line(1, 0, 7, "sched_process_exec: filename=/bin/a b pid=7 old_pid=7") +
                         line(2, 0, 7, "task_newtask: pid=8 comm=t7 clone_flags=3d0f00 oom_score_adj=0") +
                         line(3, 0, 7, "sched_process_fork: comm=t7 pid=7 child_comm=t7 child_pid=8") +
                         line(4, 0, 7, "task_newtask: pid=9 comm=t7 clone_flags=1200000 oom_score_adj=0") +
                         line(5, 0, 7, "sched_process_fork: comm=t7 pid=7 child_comm=t7 child_pid=9") +
                         line(6, 0, 7, "task_rename: pid=8 oldcomm=t7 newcomm=the worker oom_score_adj=0"));
        QCOMPARE(trace->thread(threadWithTid(*trace, 8)).pid, Tid{7});
        QCOMPARE(trace->thread(threadWithTid(*trace, 8)).name, "the worker");
        QCOMPARE(trace->thread(threadWithTid(*trace, 9)).pid, Tid{9});
        QCOMPARE(trace->thread(threadWithTid(*trace, 9)).parent, Tid{7});
    }

    void feedsTheTrackers()
    {
        const TracePtr trace = m_files.open(
            turn(0, 0, 0, 7) + line(1, 0, 7, "block_bio_queue: 8,16 WS 2048 + 8 [t7]") +
            line(2, 0, 7, "block_rq_issue: 8,16 WS 4096 () 2048 + 8 be,0,4 [t7]") +
            line(3, 0, 7, "net_dev_queue: dev=eth0 skbaddr=00000000a1b2c3d4 len=1500") +
            line(4, 0, 7, "cpu_frequency: state=2400000 cpu_id=0") +
            line(5, 0, 7, "mm_vmscan_direct_reclaim_begin: order=0 gfp_flags=GFP_KERNEL") +
            line(9, 0, 7, "mm_vmscan_direct_reclaim_end: nr_reclaimed=32") +
            line(10, 0, 7, "page_fault_user: address=0x7f00 ip=0x400 error_code=0x4") +
            line(11, 0, 7,
                 "hrtimer_start: hrtimer=00000000deadbeef function=hrtimer_wakeup expires=9050 softexpires=9000 "
                 "mode=REL") +
            turn(12, 0, 7, 0, "S") + line(13, 0, 0, "cpu_idle: state=1 cpu_id=0") +
            line(19, 0, 0, "cpu_idle: state=4294967295 cpu_id=0") + line(20, 0, 0, "local_timer_entry: vector=236") +
            line(21, 0, 0, "hrtimer_expire_entry: hrtimer=00000000deadbeef function=hrtimer_wakeup now=9004") +
            line(22, 0, 0, "sched_waking: comm=t7 pid=7 prio=120 target_cpu=000") +
            line(23, 0, 0, "hrtimer_expire_exit: hrtimer=00000000deadbeef") +
            line(24, 0, 0, "local_timer_exit: vector=236") +
            line(30, 0, 0, "block_rq_complete: 8,16 WS () 2048 + 8 be,0,4 [0]"));
        QCOMPARE(warningsOf(*trace), "");
        const Time begin = trace->extent.begin;
        QCOMPARE(trace->io.disks.at(0).name, "8:16");
        const DiskRequest request = trace->io.disks[0].requests[0];
        QVERIFY(request.kind == DiskRequest::Kind::Write && request.asker == ThreadId{} &&
                request.range().end == begin + 30ns);
        QCOMPARE(spansOf(*trace, "Memory stalls").size(), 1);
        QCOMPARE(spansOf(*trace, "CPU 0 idle state"), QStringList{"state 1 13-19"});
        QCOMPARE(spansOf(*trace, "IRQ local_timer"), QStringList{"CPU 0 20-24"});
        QCOMPARE(trace->memory.events.size(), 1U);
        QCOMPARE(trace->threads.at(0).markAt(SchedMark::Kind::Due, begin + 22ns)->dueTime(), begin + 17ns);
        std::map<QString, double> most;
        for (const Lane& lane : trace->lanes)
            most[lane.info.title] = lane.counter() ? lane.counter()->allTotals().most : 0;
        QCOMPARE(most["CPU 0 MHz"], 2400);
        QCOMPARE(most["eth0 sent"], 1500);
    }

    void markersBecomeSpansCountersAndMarks()
    {
        const auto marker = [](int at, const QByteArray& what) {
            return line(at, 0, 7, "tracing_mark_write: " + what);
        };
        QByteArray text;
        int time = 0;
        // Before any switch tells who runs.
        for (const char* what :
             {"E", "B|7|frame", "B|7|draw|x=1", "E|7", "S|7|fetch|1", "S|7|fetch|2", "E", "C|7|queue|4", "F|7|fetch|1",
              "C|7|queue|2.5", "I|7|tap", "hello | there", "B|7|never ends"})
            text += marker(time++, what);
        text += turn(20, 0, 7, 0);
        for (const QByteArray& form :
             {text, QByteArray(text).replace("tracing_mark_write:", "print:   tracing_mark_write:")}) {
            const TracePtr trace = m_files.open(form);
            QCOMPARE(spansOf(*trace, "Spans"), (QStringList{"frame 1-6", "never ends 12-20?", "draw 2-3"}));
            QCOMPARE(spansOf(*trace, "fetch"), (QStringList{"fetch 4-8", "fetch 5-20?"}));
            QCOMPARE(spansOf(*trace, "Marks"), (QStringList{"tap 10-10", "trace_marker 11-11"}));
            QCOMPARE(trace->threads.at(0).lanes.size(), 2U);
            const auto queue =
                std::ranges::find(trace->lanes, "queue", [](const Lane& lane) { return lane.info.title; });
            QVERIFY(queue->counter()->allTotals().least == 2.5 && queue->counter()->allTotals().most == 4);
        }
        const TracePtr lossy = m_files.open(turn(0, 0, 0, 7) + marker(1, "B|7|a") + marker(2, "B|7|b") +
                                            "CPU:0 [LOST 2 EVENTS]\n" + marker(9, "E"));
        QCOMPARE(spansOf(*lossy, "Spans"), (QStringList{"a 1-2?", "b 2-2?"}));
    }

    void stacksGoToTheEventBefore()
    {
        for (const QByteArray stack :
             {"<stack trace>\n => trace_event_raw_event_sched_switch\n => __schedule+0x5/0x90\n => pipe_read",
              "kernel_stack:   <stack trace >\n=> __schedule (ffffffff81000010)\n=> pipe_read (ffffffff81000110)"}) {
            const TracePtr trace = m_files.open(
                turn(0, 0, 0, 7) + turn(10, 0, 7, 0, "S") + turn(11, 1, 0, 8) + line(12, 0, 7, stack) +
                line(13, 0, 7, "<user stack trace>\n =>  <0000000000401000>") + turn(50, 0, 0, 7) + turn(60, 0, 7, 0));
            QCOMPARE(warningsOf(*trace), "");
            QCOMPARE(foldedStacksOf(*trace, SampleSet::Kind::OffCpu), QStringList{"0x401000;pipe_read;__schedule 40"});
            QCOMPARE(allEventsOf(trace).size(), 5U);
            QCOMPARE(allEventsOf(trace)[1].context,
                     R"(callstack_functions="__schedule pipe_read", callstack_user=[0x401000])");
        }
    }

    void listsAnyEventWithItsFields()
    {
        const TracePtr trace =
            m_files.open(line(0, 0, 7, "own: size=-5 at=0xff00 what=a <b> delay=7 [ns]") +
                         line(1, 0, 7, "own: something else") + line(2, 0, 7, "schedule <-pipe_read"));
        const std::vector<EventRecord> events = allEventsOf(trace);
        QCOMPARE(events.at(0).fields, R"(size=-5, at=0xff00, what="a <b>", delay=7)");
        QCOMPARE(allEventsOf(trace, FieldStyle::Json)[0].fields, R"({"size":-5,"at":65280,"what":"a <b>","delay":7})");
        QCOMPARE(events.at(1).fields, R"(text="something else")");
        QCOMPARE(events.at(2).name, "function");
        QCOMPARE(trace->threadName(events[2].thread), "t7 (7)");
    }

    void jumpsToAnyTime()
    {
        // It has several places in its index, and its last line alone would give n another type.
        const QByteArray text = turns(4000) + line(2'000'000, 0, 10, "own: n=word");
        const QString path = m_files.pathOf(text);
        for (const QString& each : {path, m_files.pathOf("TRACE:\n" + qCompress(text).mid(4))}) {
            static_cast<void>(load::loadTrace({{each}}));
            const TracePtr cached = *load::loadTrace({{each}});
            const std::vector<EventRecord> all = allEventsOf(cached);
            for (const std::size_t first : {1200U, 2800U, 5600U, 8000U}) {
                const auto some =
                    eventsOf(readerOf(cached), {{all[first].time, all[first].time + 1ns}, {}, FieldStyle::Text});
                QVERIFY(std::ranges::equal(some, std::span(all).subspan(first, first == 8000 ? 1 : 4)));
            }
            const EventQuery query{wholeOf(*cached), {.names = {"ow*"}, .tid = Tid{11}, .text = "N=399"}};
            QCOMPARE(eventsOf(readerOf(cached), query).size(), 5U);
        }
        const TracePtr trace = test::load({path});
        writeFile(path, text.left(1000));
        QVERIFY(readerOf(trace).read({wholeOf(*trace)}, {}).value().message.contains("has changed"));
    }

    void loadsProgressivelyAndCanBeCancelled()
    {
        // More than one NormalBlock holds.
        const QString path = m_files.pathOf(turns(16'800));
        const auto source = load::traceFormats().back()->open({{{path, {path}}}});
        std::vector<Trace> snapshots;
        std::stop_source stop;
        const auto takeAndStop = [&](Trace partial) {
            snapshots.push_back(std::move(partial));
            stop.request_stop();
        };
        QVERIFY(source->load(std::make_shared<MemoryStore>(), {}, {{}, takeAndStop, 0ns}, stop.get_token())
                    .error()
                    .isCancelled());
        QCOMPARE(snapshots.size(), 1U);
        QVERIFY(snapshots[0].loadedUntil < snapshots[0].extent.end && snapshots[0].threads.size() == 2);
    }

    void bookmarksStayWithTheRecording()
    {
        const TracePtr trace = m_files.open(turns(40));
        const TimeRange range{trace->extent.begin + 2us, trace->extent.begin + 3us};
        const auto anchors = load::anchorsFor(range, load::partGroupsOf(*trace));
        QVERIFY(load::locate(anchors, load::partGroupsOf(*m_files.open(turns(20)))) == range);
        QVERIFY(!load::locate(anchors, load::partGroupsOf(*m_files.open(turn(5, 0, 0, 7) + turn(9000, 0, 7, 0)))));
    }

    void givesWhatIsReadable()
    {
        const QByteArray whole = turns(10);
        const TracePtr cut = m_files.open(whole + turn(9000, 0, 10, 11).chopped(20));
        QCOMPARE(toldOfTid(*cut, 10), toldOfTid(*m_files.open(whole), 10));
        QVERIFY2(warningsOf(*cut).contains("1 line left out, whose fields are cut") &&
                     warningsOf(*cut).contains("line 23"),
                 qPrintable(warningsOf(*cut)));
        const TracePtr littered = m_files.open(whole + QByteArray(400'000, 'x') + '\n' +
                                               line(9000, 0, 10, "own: " + QByteArray(400'000, 'y')));
        QVERIFY(warningsOf(*littered).contains("1 line left out, which cannot be read"));
        QCOMPARE(littered->events, 21U);
        const QByteArray packed = qCompress(turns(400)).mid(4);
        QVERIFY(warningsOf(*m_files.open("TRACE:\n" + packed.left(packed.size() / 2)))
                    .contains("compressed text is damaged or cut"));
        QVERIFY(m_files.refusalOf("# tracer: nop\n#\n").endsWith("holds no events."));
        QVERIFY(
            m_files.refusalOf("# tracer: function_graph\n 0)   0.5 us |  schedule();\n").contains("function graphs"));
        QVERIFY(m_files.refusalOf("Notes\nwe saw\nthis line\nlast week:\n" + turn(0, 0, 0, 7)).contains("not a"));
    }
};

STALLVIEW_TEST(FtraceTextTest)
#include "ftrace_text_test.moc"
