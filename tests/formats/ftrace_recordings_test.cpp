#include "core/analysis/findings.h"
#include "core/analysis/why.h"
#include "tests/formats/format_helpers.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

#include <QRegularExpression>

#include <set>

using namespace stallview;
using namespace stallview::test;

/// Real ftrace text and trace.dat files, against what trace-cmd and the traced programs say of them.
class FtraceRecordingsTest : public QObject {
    Q_OBJECT

    static void addNativeRecordings()
    {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("file");
        QTest::newRow("trace.dat") << recording("native-trace-cmd") << "/trace.dat";
        QTest::newRow("report") << recording("native-trace-cmd") << "/report.txt";
        QTest::newRow("tracefs") << recording("native-ftrace") << "/trace.txt";
    }
    static QRegularExpressionMatchIterator truthOf(const QString& folder, const QString& pattern)
    {
        return QRegularExpression(pattern).globalMatch(QString::fromUtf8(readFile(folder + "/truth.txt")));
    }
    static Time timeIn(const QRegularExpressionMatch& match, int group)
    {
        return timeFromNs(match.captured(group).toLongLong());
    }

private slots:
    void runAndWaitTimesMeetSchedstat_data() { addNativeRecordings(); }
    void runAndWaitTimesMeetSchedstat()
    {
        QFETCH(QString, folder);
        QFETCH(QString, file);
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder + file});
        QCOMPARE(warningsOf(*trace), "");
        QCOMPARE(firstInconsistency(*trace), "");
        std::map<int, std::vector<QRegularExpressionMatch>> readings;
        for (const QRegularExpressionMatch& match :
             truthOf(folder, R"(tid=(\d+) .* schedstat \w+ at=(\d+) run_ns=(\d+) wait_ns=(\d+))"))
            readings[match.captured(1).toInt()].push_back(match);
        QCOMPARE(readings.size(), 6U);
        for (const auto& [tid, pair] : readings) {
            const StateTotals totals =
                trace->thread(threadWithTid(*trace, tid)).states.totals({timeIn(pair.at(0), 2), timeIn(pair.at(1), 2)});
            for (const auto& [ours, group] : {std::pair(totals.onCpu(), 3), std::pair(totals[State::WaitCpu], 4)}) {
                const Duration truth = timeIn(pair[1], group) - timeIn(pair[0], group);
                QVERIFY2(std::chrono::abs(ours - truth) <= std::max<Duration>(6ms, truth * 3 / 100),
                         qPrintable(QString("tid %1: %2 against %3").arg(tid).arg(ours.count()).arg(truth.count())));
            }
        }
    }

    void analysesTellWhatWasPlanted_data() { addNativeRecordings(); }
    void analysesTellWhatWasPlanted()
    {
        QFETCH(QString, folder);
        QFETCH(QString, file);
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder + file});
        const QString finding = analysis::findStalls(*trace, trace->extent).list.at(0).sentence;
        QVERIFY2(finding.contains("db-scan") && finding.contains("CPU 1"), qPrintable(finding));

        int rounds = 0;
        for (const QRegularExpressionMatch& round :
             truthOf(folder, R"(tid=(\d+) comm=player round n=(\d) begin=(\d+) end=(\d+))")) {
            const QString sentence = analysis::explain(*trace, threadWithTid(*trace, round.captured(1).toInt()),
                                                       {timeIn(round, 3), timeIn(round, 4)})
                                         .sentence;
            const QString work =
                truthOf(folder, "work round=" + round.captured(2) + R"( doing=(\w+))").next().captured(1);
            const QString root = work == "sleep"  ? "slept in clock_nanosleep"
                                 : work == "disk" ? "waited in pread64 on 254:48"
                                                  : "was running";
            QVERIFY2(sentence.contains("in read for demuxer, which waited in futex for segment-io, which " + root),
                     qPrintable(sentence));
            ++rounds;
        }
        QCOMPARE(rounds, 6);

        // The slow disk takes 30 ms a request.
        const Disk& disk = *std::ranges::find(trace->io.disks, "254:48", &Disk::name);
        QCOMPARE(disk.requests.size(), 9U);
        QVERIFY(disk.longest > 30ms && disk.longest < 33ms);
    }

    void theReportAgreesWithItsTraceDat()
    {
        const QString folder = recording("native-trace-cmd");
        SKIP_WITHOUT(folder);
        const TracePtr binary = test::load({folder + "/trace.dat"});
        const TracePtr text = test::load({folder + "/report.txt"});
        QCOMPARE(text->tracer, Tracer::TraceCmd);
        QVERIFY(text->eventCounts == binary->eventCounts);
        QCOMPARE(text->threads.size(), binary->threads.size());
        for (std::size_t i = 0; i < text->threads.size(); ++i) {
            QCOMPARE(text->threads[i].name, binary->threads[i].name);
            QCOMPARE(told(*text, text->threads[i].states), told(*binary, binary->threads[i].states));
        }
        QVERIFY(allEventsOf(text, FieldStyle::None) == allEventsOf(binary, FieldStyle::None));
    }

    void aCutRecordingKeepsItsFirstCpus()
    {
        const QString folder = recording("native-trace-cmd");
        SKIP_WITHOUT(folder);
        const TracePtr whole = test::load({folder + "/trace.dat"});
        ScratchTraces files;
        const TracePtr cut = files.open(readFile(folder + "/trace.dat").chopped(4000));
        for (int cpu = 0; cpu < 3; ++cpu)
            QCOMPARE(eventsOf(readerOf(cut), {wholeOf(*whole), {.cpu = cpu}}).size(),
                     eventsOf(readerOf(whole), {wholeOf(*whole), {.cpu = cpu}}).size());
        QVERIFY(cut->cpus.at(1).gaps.empty() && cut->cpus.at(3).gaps.size() == 1);
    }

    void publicFilesGiveTheirListedValues_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"dat6-arm64", "ftrace-report-text", "ftrace-waking", "ftrace-android-irq", "atrace"})
            QTest::newRow(name) << name;
    }
    void publicFilesGiveTheirListedValues()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(recording(name));
        const TracePtr trace = test::load({recording(name)});
        const QList<TsvRow> rows = readTsv(referencePath("formats/ORIGINS.tsv"));
        const QString known =
            std::ranges::find(rows, name, [](const TsvRow& row) { return row["name"]; })->value("known values");
        const std::vector<EventRecord> events = allEventsOf(trace, FieldStyle::None);
        std::set<int> cpus;
        std::map<int, Time> firstSwitches;
        for (const EventRecord& event : events) {
            cpus.insert(event.cpuNumber.value());
            if (event.name == "sched_switch")
                firstSwitches.try_emplace(*event.cpuNumber, event.time);
        }
        int values = 0;
        for (const QRegularExpressionMatch& pair : QRegularExpression(R"((\w+)=(\d+))").globalMatch(known)) {
            const QString key = pair.captured(1);
            QCOMPARE(key == "events" ? events.size()
                     : key == "cpus" ? cpus.size()
                                     : countOfEvents(*trace, key),
                     pair.captured(2).toULong());
            ++values;
        }
        // The listed times are those between two switches.
        for (const QRegularExpressionMatch& pair : QRegularExpression(R"( (\d+):(\d+))").globalMatch(known)) {
            Duration onCpu{};
            for (const Cpu& cpu : trace->cpus) {
                for (std::size_t i = 0; i + 1 < cpu.turns.size(); ++i) {
                    if (valueOf(cpu.turns[i].tid) == pair.captured(1).toInt() &&
                        cpu.turns[i].time >= firstSwitches[cpu.number])
                        onCpu += trace->thread(cpu.turns[i].thread)
                                     .states.totals({cpu.turns[i].time, cpu.turns[i + 1].time})
                                     .onCpu();
                }
            }
            QCOMPARE(onCpu.count(), pair.captured(2).toLongLong());
            ++values;
        }
        QVERIFY(values >= 6);
        QCOMPARE(firstInconsistency(*trace), "");
    }

    void tellsHowToConvertPerfetto()
    {
        SKIP_WITHOUT(recording("perfetto-sched"));
        QVERIFY(load::loadTrace({{recording("perfetto-sched")}}).error().message.contains("traceconv systrace"));
    }
};

STALLVIEW_TEST(FtraceRecordingsTest)
#include "ftrace_recordings_test.moc"
