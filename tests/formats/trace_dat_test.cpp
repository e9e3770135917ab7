#include "tests/formats/format_helpers.h"
#include "tests/support/dat_writer.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

using namespace stallview;
using namespace stallview::test;

/// Scripted trace.dat files. ftrace_recordings_test.cpp has real ones.
class TraceDatTest : public QObject {
    Q_OBJECT

    ScratchTraces m_files;

    static std::vector<EventRecord> eventsOnCpu(const TracePtr& trace, int cpu)
    {
        std::vector<EventRecord> events = eventsOf(readerOf(trace), {wholeOf(*trace), {.cpu = cpu}, FieldStyle::Text});
        for (EventRecord& event : events)
            event = {.time = event.time, .name = event.name, .fields = event.fields};
        return events;
    }

private slots:
    void readsEitherByteOrderAndMachine()
    {
        for (const DatWriter::Options& options :
             {DatWriter::Options{}, {.isBigEndian = true}, {.uname = "Linux box 6.1.0 aarch64"}, {.uname = ""}}) {
            const TracePtr trace = m_files.open(datOfTurns(3, options).finish());
            QCOMPARE(warningsOf(*trace), "");
            QCOMPARE(trace->tracer, Tracer::TraceCmd);
            QVERIFY(trace->hosts.at(0).endsWith(options.uname.isEmpty() ? "trace" : "box"));
            QCOMPARE(toldOfTid(*trace, 11),
                     "0 unknown; 100000 running; 110000 syscall read; 130000 running; 200000 wait-cpu preempted");
            const std::string fields = allEventsOf(trace).at(2).fields;
            QVERIFY2(fields.find("(read), fd=3, buf=0x7f0000001000, count=1, args=[0x3, ") != std::string::npos,
                     fields.c_str());
        }
        QCOMPARE(m_files.open(datOfTurns(1, {.clock = "x86-tsc"}).finish())->clock, TraceClock::Counter);
    }

    void missedEventsLeaveAGap()
    {
        DatWriter writer({});
        writer.addSwitch(1000, 0, 0, 7, 0);
        writer.add(1010, 0, 7, "irq:irq_handler_entry", {{"irq", 4}, {"name", "ttyS0"}});
        writer.add(1015, 0, 7, "irq:irq_handler_exit", {{"irq", 4}, {"ret", 1}});
        writer.lose(0, 17);
        writer.addSwitch(1030, 0, 9, 7, 0);
        writer.lose(1, 5);
        writer.addSwitch(1040, 1, 8, 0, 1);
        const TracePtr trace = m_files.open(writer.finish());
        QCOMPARE(toldOfTid(*trace, 7), "0 running; 10 irq ttyS0; 15 unknown; 30 running");
        QCOMPARE(trace->lostEvents, 22U);
        QVERIFY2(warningsOf(*trace).contains("CPU 0: the tracer discarded 17 events") &&
                     warningsOf(*trace).contains("CPU 1: it begins late"),
                 qPrintable(warningsOf(*trace)));
    }

    void mergesInstances()
    {
        DatWriter writer = datOfTurns(3);
        const QString states = toldOfTid(*m_files.open(writer.finish()), 10);
        writer.useBuffer(1);
        writer.add(1'000'040'000, 0, 10, "ftrace:print", {{"ip", 0}, {"buf", "B|10|work\n"}});
        writer.add(1'000'050'000, 0, 10, "ftrace:print", {{"ip", 0}, {"buf", "E|10\n"}});
        writer.addSwitch(1'000'100'050, 0, 10, 11, 256);
        const TracePtr trace = m_files.open(writer.finish());
        QCOMPARE(toldOfTid(*trace, 10), states);
        QVERIFY(warningsOf(*trace).contains("several instances recorded the same events"));
        const Span span =
            trace->lane(trace->thread(threadWithTid(*trace, 10)).lanes.at(0)).spans()->levels.at(0).spans[0];
        QVERIFY(trace->name(span.name) == "work" && span.range.length() == 10us);
        QCOMPARE(allEventsOf(trace).size(), 20U);
    }

    void namesStacksByItsOwnKallsyms()
    {
        DatWriter writer(
            {.kallsyms = "ffffffff81000000 T __schedule\nffffffff81000100 t pipe_read\nffffffff81000200 T last\n"});
        writer.addSwitch(1000, 0, 7, 0, 1);
        writer.add(
            1002, 0, 7, "ftrace:kernel_stack",
            {{"size", 2},
             {"caller", std::vector<std::uint64_t>{0xffffffff81000010, 0xffffffff81000200, 0xffffffff81000020}}});
        writer.addSwitch(1040, 0, 0, 7, 0);
        writer.addSwitch(1050, 0, 7, 0, 0);
        QCOMPARE(foldedStacksOf(*m_files.open(writer.finish()), SampleSet::Kind::OffCpu),
                 QStringList{"pipe_read;__schedule 40"});
    }

    void jumpsToAnyTime()
    {
        const TracePtr trace = m_files.open(datOfTurns(600).finish());
        const load::EventReader reader = readerOf(trace);
        const std::vector<EventRecord> all = eventsOf(reader, {wholeOf(*trace), {}, FieldStyle::Text});
        QCOMPARE(all.size(), 3600U);
        // Each reading but the last ends before the worker's answer does.
        for (const std::size_t first : {1700U, 0U, 143U, 144U, 2900U, 1U, 3590U}) {
            const auto some = eventsOf(reader, {{all[first].time, all[first + 9].time + 1ns}, {}, FieldStyle::Text});
            QVERIFY(std::ranges::equal(some, std::span(all).subspan(first, 10)));
        }
    }

    void givesWhatIsLeftOfACutFile_data()
    {
        QTest::addColumn<QString>("compression");
        QTest::newRow("version 6") << "";
        QTest::newRow("version 7") << "none";
        QTest::newRow("version 7, compressed") << "zstd";
    }
    void givesWhatIsLeftOfACutFile()
    {
        QFETCH(QString, compression);
        const QByteArray version6 = datOfTurns(400).finish();
        const QByteArray bytes = compression.isEmpty() ? version6 : datAsVersion7(version6, compression);
        if (bytes.isEmpty())
            QSKIP("trace-cmd is not installed");
        const TracePtr whole = m_files.open(bytes);
        QCOMPARE(warningsOf(*whole), "");
        QCOMPARE(whole->events, 2400U);

        const TracePtr cut = m_files.open(bytes.chopped(compression == "zstd" ? 400 : 30'000));
        QVERIFY2(warningsOf(*cut).contains("the file is cut"), qPrintable(warningsOf(*cut)));
        QVERIFY(eventsOnCpu(cut, 0) == eventsOnCpu(whole, 0));
        const std::vector<EventRecord> left = eventsOnCpu(cut, 1);
        QVERIFY2(left.size() > 500 && left.size() < 1200, qPrintable(QString::number(left.size())));
        QVERIFY(std::equal(left.begin(), left.end(), eventsOnCpu(whole, 1).begin()));
        QVERIFY(cut->cpus.at(0).gaps.empty());
        QCOMPARE(cut->cpus.at(1).gaps.at(0).begin, left.back().time);
        QVERIFY(m_files.refusalOf(bytes.left(300)).contains("cut before its first event"));
    }

    void goesOnAfterDamage_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<int>("mostLost");
        const QByteArray sound = datOfTurns(300).finish();
        // In CPU 0's third page.
        for (const auto& [what, at] : {std::pair("time", 6), std::pair("size", 10), std::pair("an event's id", 24)})
            QTest::newRow(what) << QByteArray(sound).replace(3 * 4096 + at, 1, "\x1f") << 80;
        // The magic number of its second chunk, of ten pages.
        QByteArray packed = datAsVersion7(sound, "zstd");
        const QByteArray magic = "\x28\xb5\x2f\xfd";
        if (!packed.isEmpty())
            QTest::newRow("a chunk") << packed.replace(packed.indexOf(magic, packed.indexOf(magic, 4096) + 1), 1, "x")
                                     << 600;
    }
    void goesOnAfterDamage()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(int, mostLost);
        const TracePtr trace = m_files.open(bytes);
        QVERIFY2(warningsOf(*trace).contains("CPU 0: the file is damaged"), qPrintable(warningsOf(*trace)));
        QVERIFY(trace->events < 1800 && trace->events > 1800U - mostLost);
        QCOMPARE(trace->extent.length(), 299 * 100us + 30us + 1ns);
        QVERIFY(trace->cpus.at(1).gaps.empty());
        QCOMPARE(trace->cpus.at(0).gaps.size(), 1U);
        QCOMPARE(allEventsOf(trace).size(), trace->events);
        QCOMPARE(firstInconsistency(*trace), "");
    }

    void outlivesTheLibrary()
    {
        // The library divides by the page size, which follows the version and two bytes.
        QByteArray bytes = datOfTurns(1).finish();
        bytes.replace(14, 4, QByteArray(4, '\0'));
        QVERIFY2(m_files.refusalOf(bytes).contains("damaged"), qPrintable(m_files.refusalOf(bytes)));
    }

    void isPreferredToItsReport()
    {
        const QString folder = m_files.folder().filePath("several");
        writeFile(folder + "/trace", datOfTurns(2).finish());
        writeFile(folder + "/report.txt", "cpus=1\nsh-1 [000] 1.0: own: x\n");
        writeFile(folder + "/trace.old", datOfTurns(1).finish());
        const TracePtr trace = test::load({folder});
        QCOMPARE(trace->events, 12U);
        QVERIFY(warningsOf(*trace).contains("report.txt: another recording") &&
                warningsOf(*trace).contains("trace.old: another"));
        QCOMPARE(load::loadTrace({{folder + "/trace", folder + "/trace.old"}}).error().choices.size(), 2);
    }
};

STALLVIEW_TEST(TraceDatTest)
#include "trace_dat_test.moc"
