#include "core/analysis/processes.h"
#include "core/tracepoints/open_files.h"
#include "core/tracepoints/tep_format.h"
#include "tests/formats/format_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/perf_writer.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>
#include <QRegularExpression>
#include <QtEndian>

#include <random>

#include <dlfcn.h>
#include <sys/stat.h>

using namespace stallview;
using namespace stallview::test;

Q_DECLARE_METATYPE(PerfForm)

/// Scripted perf.data files. perf_recordings_test.cpp has the real ones.
class PerfTest : public QObject {
    Q_OBJECT

    ScratchTraces m_files{"perf.data"};

    static const Thread& threadOf(const Trace& trace, int tid) { return trace.thread(threadWithTid(trace, tid)); }
    static State stateAt(const Trace& trace, int tid, std::int64_t time)
    {
        return threadOf(trace, tid).states.at(timeFromNs(time)).value_or(Interval()).state();
    }

private slots:
    void aDamagedFieldOfAFormatIsLeftOut()
    {
        const std::optional<tracepoints::Format> format =
            tracepoints::parseFormat("name: sched_process_fork\nID: 308\nformat:\n"
                                     "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
                                     "\tfield:char parent_comm[\xcf\xc9set:8;\tsize:16;\tsigned:1;\n"
                                     "\tfield:pid_t parent_pid;\toffset:24;\tsize:4;\tsigned:1;\n"
                                     "\tfield:pid_t child_pid;\to",
                                     "sched", false);
        QVERIFY(format);
        QCOMPARE(format->fields.size(), 1U);
        QCOMPARE(format->fields[0].name, "parent_pid");
    }

    void givesStatesAndStacks()
    {
        const TracePtr trace = m_files.open(smallPerfData());
        QCOMPARE(firstInconsistency(*trace), "");
        QCOMPARE(warningsOf(*trace), "");
        QCOMPARE(trace->events, 320U);
        QCOMPARE(trace->hosts, QStringList{"box"});
        QCOMPARE(trace->clock, TraceClock::SinceBoot);
        const Thread& thread = threadOf(*trace, 11);
        QCOMPARE(thread.pid, Tid{11});
        QCOMPARE(thread.parent, Tid{1});
        const StateTotals totals = thread.states.totals(trace->extent);
        QCOMPARE(totals.onCpu(), 20 * 100us);
        QCOMPARE(totals[State::WaitCpu], 20 * 20us);
        QCOMPARE(foldedStacksOf(*trace, SampleSet::Kind::Cpu),
                 (QStringList{"program+0x1020;0xffffffff81000110 80", "program+0x1800;program+0x1010 80"}));
    }

    void everyFormGivesTheSame_data()
    {
        QTest::addColumn<PerfForm>("form");
        for (unsigned bits = 1; bits < 8; ++bits)
            QTest::addRow("%s%s%s", bits & 1U ? "big-endian " : "", bits & 2U ? "pipe " : "",
                          bits & 4U ? "compressed" : "")
                << PerfForm{(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
    }
    void everyFormGivesTheSame()
    {
        QFETCH(PerfForm, form);
        const TracePtr plain = m_files.open(smallPerfData());
        const TracePtr other = m_files.open(smallPerfData(form));
        QCOMPARE(firstDifference(*plain, *other), "");
        QVERIFY(allEventsOf(plain) == allEventsOf(other));
    }

    void recordsComeInOrderFromAnyTime_data()
    {
        QTest::addColumn<bool>("isBackward");
        QTest::newRow("forwards") << false;
        QTest::newRow("backwards") << true;
    }
    void recordsComeInOrderFromAnyTime()
    {
        QFETCH(bool, isBackward);
        std::mt19937 random(5);
        PerfWriter out({.isBackward = isBackward, .hasTracepoints = false});
        std::vector<std::pair<Time, Tid>> written;
        std::int64_t time = 1000;
        for (int tid = 1, cpu = 0; tid <= 6000; ++tid) {
            // Many on one CPU have the same time.
            if (random() % 3 == 0) {
                time += 1 + std::int64_t(random() % 50);
                cpu = random() % 8 == 0 ? 1 : 0;
            }
            out.sample(time, cpu, tid, {}, {0x1000});
            written.emplace_back(timeFromNs(time), Tid{tid});
            if (!isBackward && random() % 1500 == 0)
                out.endRound();
        }
        const TracePtr trace = m_files.open(out.finish());
        for (const Time from : {written.front().first, written[3000].first, written.back().first}) {
            std::vector<std::pair<Time, Tid>> read;
            for (const EventRecord& event : eventsOf(readerOf(trace), {.range = {from, Time::max()}}))
                read.emplace_back(event.time, event.tid);
            QVERIFY(std::ranges::equal(
                read, std::span(std::ranges::lower_bound(written, std::pair(from, Tid{0})), written.end())));
        }
    }

    void recordsThatAreWrittenTwiceCountOnce()
    {
        for (const int turns : {3, 2000}) {
            PerfWriter out;
            for (int copy = 0; copy < 2; ++copy) {
                for (int turn = 1; turn <= turns; ++turn)
                    out.switchTo(turn * 1000L, 0, 10 + turn % 2, 0, 11 - turn % 2);
                out.endRound();
            }
            const TracePtr trace = m_files.open(out.finish());
            QCOMPARE(trace->events, std::uint64_t(turns));
            QCOMPARE(warningsOf(*trace), "");
        }
    }

    void clockDataGivesTheTimeOfDay()
    {
        constexpr std::int64_t toTimeOfDay = 1'700'000'000'000'000'000;
        const TracePtr trace = m_files.open(smallPerfData({.toTimeOfDay = toTimeOfDay}));
        QCOMPARE(trace->clock, TraceClock::TimeOfDay);
        QCOMPARE(toNs(trace->extent.begin), toTimeOfDay + 1'000'000'000);
        QCOMPARE(eventsOf(readerOf(trace), {.range = {trace->extent.end, Time::max()}}).size(), 2U);
    }

    void lostRecordsAreAGap()
    {
        PerfWriter out;
        out.switchTo(1000, 0, 0, 0, 10);
        out.switchTo(1000, 1, 0, 0, 11);
        out.wake(2000, 0, 10, 12, 0);
        out.lose(5000, 0, 7);
        out.switchTo(5000, 0, 12, 1, 10);
        out.switchTo(9000, 1, 11, 1, 0);
        const TracePtr trace = m_files.open(out.finish());
        QCOMPARE(trace->lostEvents, 7U);
        QVERIFY(trace->cpus[0].gaps == (std::vector<TimeRange>{{timeFromNs(2000), timeFromNs(5000)}}));
        QCOMPARE(stateAt(*trace, 10, 1500), State::Running);
        QCOMPARE(stateAt(*trace, 10, 3000), State::Unknown);
        QCOMPARE(stateAt(*trace, 10, 6000), State::Running);
        QCOMPARE(stateAt(*trace, 11, 3000), State::Running);
    }

    void timeInTwoLossesCountsOnce()
    {
        PerfWriter out;
        out.switchTo(2000, 0, 0, 0, 10);
        out.lose(5000, 0, 7);
        out.lose(6000, 0, 3);
        out.switchTo(9000, 0, 10, 1, 0);
        const QString warnings = warningsOf(*m_files.open(out.finish()));
        QVERIFY2(warnings.contains("10 events in 2 places; 4.00 µs are not covered"), qPrintable(warnings));
    }

    void overwrittenCpuBeginsLate()
    {
        PerfWriter out({.isBackward = true});
        out.switchTo(1000, 0, 0, 0, 10);
        out.switchTo(2000, 0, 10, 1, 0);
        // Meanwhile thread 10 was woken and ran on CPU 1, which no longer shows.
        out.switchTo(6000, 1, 0, 0, 11);
        out.wake(7000, 1, 11, 10, 1);
        out.switchTo(8000, 1, 11, 1, 10);
        out.switchTo(9000, 1, 10, 1, 0);
        const TracePtr trace = m_files.open(out.finish());
        QVERIFY(trace->cpus[0].gaps.empty());
        QVERIFY(trace->cpus[1].gaps == (std::vector<TimeRange>{{timeFromNs(1000), timeFromNs(6000)}}));
        QCOMPARE(stateAt(*trace, 10, 4000), State::Unknown);
        QCOMPARE(stateAt(*trace, 10, 7500), State::WaitCpu);
        QVERIFY2(warningsOf(*trace).contains("CPU 1: it begins late"), qPrintable(warningsOf(*trace)));
    }

    void cpuThatIsLeftOutIsUnknown()
    {
        const TracePtr trace = m_files.open(smallPerfData({.recordedCpus = 1}));
        QCOMPARE(trace->cpus.size(), 2U);
        QCOMPARE(trace->cpus[1].states.totals(trace->extent)[State::Unknown], trace->extent.length());
        QCOMPARE(threadOf(*trace, 11).states.totals(trace->extent).onCpu() > 0ns, true);
        QCOMPARE(warningsOf(*trace), "CPU 1: not recorded. What ran there is unknown.");
    }

    void threadsThatAreNotFollowedAreUnknown()
    {
        PerfWriter out({.pid = 10});
        out.wake(1000, 0, 10, 11, 0);
        out.switchTo(2000, 0, 10, 1, 11);
        out.switchTo(9000, 1, 10, 1, 0);
        out.sample(9500, 1, 10, {}, {0x1000});
        const TracePtr trace = m_files.open(out.finish());
        QCOMPARE(stateAt(*trace, 11, 5000), State::Unknown);
        QCOMPARE(stateAt(*trace, 10, 5000), State::Unknown);
        QCOMPARE(trace->cpus[1].states.totals(trace->extent)[State::Idle], 0ns);
        QVERIFY(warningsOf(*trace).contains("some processes"));
    }

    void contextSwitchRecordsGiveStates()
    {
        PerfWriter out({.hasTracepoints = false});
        out.contextSwitch(1000, 0, 0, false, 10);
        out.contextSwitch(2000, 0, 10, true, 11);
        out.contextSwitch(3000, 0, 11, false, 10);
        out.contextSwitch(4000, 0, 10, false, 0);
        const TracePtr trace = m_files.open(out.finish());
        QCOMPARE(trace->events, 4U);
        QCOMPARE(stateAt(*trace, 10, 1500), State::Running);
        QCOMPARE(stateAt(*trace, 10, 2500), State::WaitCpu);
        const Activity asleep = trace->activity(threadOf(*trace, 11).states.at(timeFromNs(3500))->label);
        QCOMPARE(asleep.state, State::Blocked);
        QCOMPARE(asleep.reason, Reason::None);
    }

    void samplesAloneGiveThreadsAndStacks()
    {
        PerfWriter out({.hasTracepoints = false});
        out.name(0, 10, "shell");
        out.map(0, 10, 0x1000, 0x1000, 0, "/no/shell");
        out.fork(1000, 10, 11);
        out.fork(1000, 10, 12);
        out.sample(2000, 0, 11, {}, {0x1010});
        out.name(3000, 12, "tool", true);
        out.map(3100, 12, 0x5000, 0x1000, 0x2000, "/no/tool");
        out.sample(4000, 1, 12, {}, {0x5020, 0x1010});
        out.sample(5000, 1, 0, {0xffffffff81000110}, {});
        const TracePtr trace = m_files.open(out.finish());
        QVERIFY(!trace->hasKernelTrace());
        QVERIFY(std::ranges::all_of(trace->lanes, [](const Lane& lane) { return isThread(lane.info.thread); }));
        QCOMPARE(threadOf(*trace, 11).name, "shell");
        QCOMPARE(threadOf(*trace, 12).name, "tool");
        QCOMPARE(foldedStacksOf(*trace, SampleSet::Kind::Cpu), (QStringList{"0x1010;tool+0x2020 1", "shell+0x10 1"}));
    }

    void aProcessHasTheNameOfAFirstThreadThatNeverRuns()
    {
        PerfWriter out;
        out.name(0, 10, "java");
        out.name(0, 20, "idle-daemon");
        out.listThread(10, 11, "worker");
        out.wake(1000, 0, 0, 11, 0);
        out.wake(2000, 0, 0, 12, 0);
        const TracePtr trace = m_files.open(out.finish());
        const ThreadId leader = analysis::Processes(*trace).leaderOf(threadWithTid(*trace, 11));
        QCOMPARE(trace->threadName(leader), "java (10)");
        QVERIFY(trace->threadsWithTid(Tid{20}).empty());
    }

    void mappedFileGivesNamesOnlyIfItIsTheSame()
    {
        const auto function =
            reinterpret_cast<std::uintptr_t>(dlsym(dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD), "getpwnam"));
        const QRegularExpressionMatch libc =
            QRegularExpression(R"((\w+)-(\w+) r-xp (\w+) \S+ (\d+) +(/\S+/libc\.so\.6))")
                .match(QString::fromUtf8(readFile("/proc/self/maps")));
        const auto hex = [&](int part) { return libc.captured(part).toULongLong(nullptr, 16); };
        // On an overlay, as in a container, the list of mappings may have another inode than the file.
        struct stat status = {};
        QCOMPARE(stat(qPrintable(libc.captured(5)), &status), 0);
        const auto nameWith = [&](std::uint64_t size, std::uint64_t inode) {
            constexpr std::uint64_t base = 0x7000'0000'0000;
            PerfWriter out({.hasTracepoints = false});
            out.map(0, 10, base, size, hex(3), libc.captured(5).toUtf8(), inode);
            out.sample(1000, 0, 10, {}, {base + function - hex(1)});
            return foldedStacksOf(*m_files.open(out.finish()), SampleSet::Kind::Cpu).value(0);
        };
        QCOMPARE(nameWith(hex(2) - hex(1), status.st_ino), "getpwnam 1");
        QVERIFY(nameWith(hex(2) - hex(1), status.st_ino + 1).startsWith("libc.so.6+0x"));
        QVERIFY(nameWith(hex(2) - hex(1) + 0x100000, status.st_ino).startsWith("libc.so.6+0x"));
    }

    void callsOfA32BitProgramStayNumbers()
    {
        PerfWriter out({.hasSyscalls = true});
        out.map(0, 10, 0x7fff'0000'0000, 0x2000, 0, "[vdso]");
        out.map(0, 11, 0xf7f0'0000, 0x2000, 0, "[vdso]");
        out.fork(500, 11, 12);
        for (const int tid : {10, 11, 12}) {
            out.switchTo(tid * 1000L, 0, tid == 10 ? 0 : tid - 1, 1, tid);
            out.enterSyscall(tid * 1000L + 100, 0, tid, 3);
        }
        out.switchTo(13'000, 0, 12, 1, 0);
        const TracePtr trace = m_files.open(out.finish());
        for (const int tid : {10, 11, 12})
            QCOMPARE(trace->detail(threadOf(*trace, tid).states.at(timeFromNs(tid * 1000L + 200))->label),
                     tid == 10 ? "close" : "syscall 3");
        QCOMPARE(std::ranges::count_if(
                     allEventsOf(trace),
                     [](const EventRecord& event) { return event.fields.find("close") != std::string::npos; }),
                 1);
    }

    void listedFilesAreNamedOnlyWhereThatIsSure()
    {
        enum Call : std::uint8_t { Open = 2, Close = 3, Dup2 = 33, Socket = 41, Fsync = 74 };
        // Descriptors 3 to 6 are synced three times. The files are listed from 50 to 60 us.
        const auto syncedFiles = [&](bool losesEvents, const std::optional<QByteArray>& otherList = {}) {
            PerfWriter out({.hasSyscalls = true, .toTimeOfDay = 1'000'000'000});
            const auto call = [&](std::int64_t us, Call number, int argument, int result = 0) {
                out.enterSyscall(us * 1000, 0, 10, number, argument);
                out.exitSyscall(us * 1000 + 100, 0, 10, number, result);
            };
            const auto syncAll = [&](std::int64_t us) {
                for (int descriptor = 3; descriptor <= 6; ++descriptor)
                    call(us + descriptor, Fsync, descriptor);
            };
            out.switchTo(1000, 0, 0, 0, 10);
            syncAll(10);
            if (losesEvents)
                out.lose(19'000, 0, 5);
            call(20, Close, 4);
            call(21, Open, 0, 4);
            call(22, Dup2, 9, 5);
            syncAll(30);
            call(55, Close, 6);
            call(56, Socket, 0, 6);
            call(61, Close, 4);
            call(62, Socket, 0, 4);
            syncAll(70);
            const QString path = m_files.pathOf(out.finish());
            writeFile(tracepoints::openFilesPath(path),
                      otherList.value_or(tracepoints::serializeOpenFiles(
                          {{timeFromNs(50'000), timeFromNs(60'000)},
                           {{10, 3, "/a"}, {10, 4, "/b"}, {10, 5, "/c"}, {10, 6, "/d"}, {11, 3, "/other"}}})));
            const TracePtr trace = test::load({path});
            QString told;
            for (const FileCall& each : trace->io.fileCalls.copyOf(0, 100))
                told += each.file == NameId::None ? "-" : trace->name(each.file).mid(1);
            return warningsOf(*trace).contains("files have no names") ? told + " warned" : told;
        };
        QCOMPARE(syncedFiles(false), "a---abc-a-c-");
        QCOMPARE(syncedFiles(true), "----abc-a-c-");
        QCOMPARE(syncedFiles(false, "{"), "------------ warned");
        QCOMPARE(syncedFiles(false, tracepoints::serializeOpenFiles({{Time(1s), Time(2s)}, {{10, 3, "/a"}}})),
                 "------------ warned");
    }

    void folderFormHasItsRecordsBeside()
    {
        const QByteArray whole = smallPerfData();
        const auto word = [&](qsizetype at) { return qFromLittleEndian<qint64>(whole.constData() + at); };
        writeFile(m_files.folder().filePath("threads/data"), PerfWriter().finish());
        writeFile(m_files.folder().filePath("threads/data.0"), whole.mid(word(40), word(48)));
        QVERIFY(allEventsOf(test::load({m_files.folder().filePath("threads")})) == allEventsOf(m_files.open(whole)));
    }

    void kallsymsMustBeOfTheSameBoot()
    {
        const QString path = m_files.folder().filePath("boot/perf.data");
        const QString kallsyms = m_files.folder().filePath("boot/kallsyms");
        writeFile(path, smallPerfData({}, 4));
        const QByteArray functions =
            "ffffffff81000100 T before\nffffffff81000110 T sampled\nffffffff81000200 T __schedule\n";
        writeFile(kallsyms, "ffffffff81000000 T _text\n" + functions);
        QVERIFY(foldedStacksOf(*test::load({path}), SampleSet::Kind::Cpu).contains("program+0x1020;sampled 8"));
        QVERIFY(foldedStacksOf(*test::load({path}), SampleSet::Kind::OffCpu).at(0).startsWith("__schedule "));
        writeFile(kallsyms, "ffffffff80ffff00 T _text\n" + functions);
        QVERIFY(warningsOf(*test::load({path})).contains("another boot"));
    }

    void unfinishedFileGivesTheSchedulersEvents()
    {
        const TracePtr whole = m_files.open(smallPerfData());
        const TracePtr trace = m_files.open(smallPerfData({.isUnfinished = true}));
        QCOMPARE(trace->events, whole->events);
        const TimeRange early{whole->extent.begin, whole->extent.begin + 3ms};
        QCOMPARE(threadOf(*trace, 12).states.totals(early).byState, threadOf(*whole, 12).states.totals(early).byState);
        QVERIFY2(warningsOf(*trace).contains("killed") && warningsOf(*trace).contains("inferred"),
                 qPrintable(warningsOf(*trace)));
    }

    void cutFileGivesWhatItHolds_data() { everyFormGivesTheSame_data(); }
    void cutFileGivesWhatItHolds()
    {
        QFETCH(PerfForm, form);
        const QByteArray bytes = smallPerfData(form, 200);
        const TracePtr whole = m_files.open(bytes);
        const TracePtr cut = m_files.open(bytes.left(bytes.size() * 3 / 4 + 1));
        QVERIFY(cut->events > 100 && cut->events < whole->events);
        QVERIFY2(warningsOf(*cut).contains("cut short"), qPrintable(warningsOf(*cut)));
        for (const Thread& thread : cut->threads) {
            for (const Interval& interval : intervalsOf(thread.states)) {
                const StateTotals truth = threadOf(*whole, valueOf(thread.tid)).states.totals(interval.range);
                QVERIFY(interval.state() == State::Unknown || truth[interval.state()] == interval.range.length());
            }
        }
    }

    void readingResumesAfterDamage()
    {
        QByteArray bytes = smallPerfData();
        bytes.replace(bytes.size() / 2, 500, QByteArray(503, '\0'));
        bytes.remove(bytes.size() / 2, 3);
        const TracePtr trace = m_files.open(bytes);
        QVERIFY(trace->events >= 312 && trace->events < 320);
        QVERIFY2(warningsOf(*trace).contains("is damaged"), qPrintable(warningsOf(*trace)));
        QVERIFY(!trace->cpus[0].gaps.empty() || !trace->cpus[1].gaps.empty());
    }

    void unusableFilesAreRefused()
    {
        QVERIFY(m_files.refusalOf(smallPerfData().left(200)).contains("perf.data: its header is cut short"));
        QVERIFY(m_files.refusalOf(PerfWriter().finish()).contains("perf.data: holds no events"));
    }

    void commandLineIsNeverKept()
    {
        QVERIFY(smallPerfData().contains("hunter2"));
        const Result<TracePtr> trace = load::loadTrace({{m_files.pathOf(smallPerfData())}});
        QVERIFY(trace);
        const QFileInfoList entries =
            QDir(qEnvironmentVariable("XDG_CACHE_HOME") + "/stallview").entryInfoList(QDir::Files);
        QVERIFY(!entries.isEmpty());
        for (const QFileInfo& entry : entries) {
            const QByteArray stored = readFile(entry.filePath()).replace('\0', "");
            QVERIFY(!stored.contains("hunter2"));
        }
    }
};

STALLVIEW_TEST(PerfTest)
#include "perf_test.moc"
