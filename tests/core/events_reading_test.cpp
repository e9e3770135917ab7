#include "core/ctf/worker/protocol.h"
#include "core/load/event_index.h"
#include "core/report/event_tables.h"
#include "tests/support/event_helpers.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDataStream>
#include <QTemporaryDir>

#include <random>

using namespace stallview;

class EventsReadingTest : public QObject {
    Q_OBJECT

private slots:
    void filtersAgreeWithBruteForce_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"with-ust", "perf-sched", "tid-reuse", "lossy", "chain-ctf2"})
            QTest::newRow(name) << name;
    }

    void filtersAgreeWithBruteForce()
    {
        QFETCH(QString, name);
        const TracePtr trace = test::load({test::recording(name)});
        const load::EventReader reader = test::readerOf(trace);
        const std::vector<EventRecord> all = test::eventsOf(reader, {test::wholeOf(*trace), {}, FieldStyle::Text});
        QCOMPARE(all.size(), trace->events);
        load::EventCounter counter;
        for (std::size_t i = 0; i < all.size(); ++i) {
            counter.add(all[i]);
            QVERIFY(i % Trace::eventTimeStep != 0 || all[i].time == trace->eventTimes[i / Trace::eventTimeStep]);
        }
        QVERIFY(counter.counts() == trace->eventCounts);

        std::mt19937 random(4);
        for (unsigned parts = 0; parts < 16; parts += 1 + parts / 4) {
            const std::size_t at = random() % all.size();
            const EventRecord& sample = all[at];
            const QString prefix = sample.name.left(5);
            EventQuery query{{all[random() % (at + 1)].time, all[at + random() % (all.size() - at)].time + 1ns},
                             {},
                             FieldStyle::Text,
                             int(1 + parts % 3)};
            EventFilter& filter = query.filter;
            filter.names = parts & 1 ? QStringList{"nothing", prefix + '*'} : QStringList();
            filter.tid = parts & 2 && sample.tid != Tid::Unknown ? std::optional(sample.tid) : std::nullopt;
            filter.cpu = parts & 4 ? sample.cpuNumber : std::nullopt;
            filter.text = parts & 8 ? QString::fromStdString(sample.fields).right(6).toUpper() : QString();
            std::vector<EventRecord> expected;
            std::ranges::copy_if(all, std::back_inserter(expected), [&](const EventRecord& event) {
                return query.range.contains(event.time) && (filter.names.isEmpty() || event.name.startsWith(prefix)) &&
                       (!filter.tid || event.tid == filter.tid) && (!filter.cpu || event.cpuNumber == filter.cpu) &&
                       (filter.text.isEmpty() || report::fieldsText(event).contains(filter.text, Qt::CaseInsensitive));
            });
            QVERIFY(!expected.empty());
            QVERIFY2(test::eventsOf(reader, query) == expected, qPrintable(QString::number(parts)));
        }
    }

    /// The contexts tell the thread independently of the context switches.
    void threadIsTheOneThatTheTracerSaw()
    {
        const TracePtr trace = test::load({test::recording("with-ust")});
        int userEvents = 0;
        std::uint64_t unknown = 0;
        for (const EventRecord& event :
             test::eventsOf(test::readerOf(trace), {test::wholeOf(*trace), {}, FieldStyle::Json})) {
            if (event.tid == Tid::Unknown) {
                QVERIFY(event.name != "sched_switch");
                ++unknown;
                continue;
            }
            const QJsonDocument context = QJsonDocument::fromJson(event.context.c_str());
            // A thread in the last steps of its exit has given up its vtid.
            if (context["vtid"] != 0 || context["procname"].toString().startsWith("swapper"))
                QCOMPARE(context["vtid"].toInt(), valueOf(event.tid));
            QVERIFY(!isThread(event.thread) || trace->thread(event.thread).tid == event.tid);
            userEvents += event.name.contains(':') ? 1 : 0;
        }
        std::size_t marks = 0;
        for (const Lane& lane : trace->lanes) {
            if (lane.info.content == LaneInfo::Content::Application)
                marks += lane.spans()->levels.at(0).spans.size();
        }
        QCOMPARE(std::size_t(userEvents), marks);
        QVERIFY(userEvents > 0 && unknown < trace->events / 4);
    }

    void eventsAtTheTimeOfASwitchKeepTheirSide()
    {
        const QTemporaryDir folder;
        test::writeFile(folder.filePath("metadata"), test::plainMetadata("le") + R"(
event { name = sched_switch; id = 0; fields := struct { u32 _prev_tid; u32 _next_tid; }; };
event { name = tick; id = 1; };)");
        QByteArray content;
        QDataStream out(&content, QIODevice::WriteOnly);
        out.setByteOrder(QDataStream::LittleEndian);
        const auto tick = [&](quint64 time) { out << quint8(1) << time; };
        const auto change = [&](quint64 time, quint32 from, quint32 to) { out << quint8(0) << time << from << to; };
        tick(5), change(10, 7, 8), tick(20), change(20, 8, 9), tick(20), change(20, 9, 0), tick(20), tick(30);
        test::writeFile(folder.filePath("channel_0"), test::plainPacket(0, 0, 40, content));

        const TracePtr trace = test::load({folder.path()});
        const load::EventReader reader = test::readerOf(trace);
        QList<int> tids;
        for (const EventRecord& event : test::eventsOf(reader, {test::wholeOf(*trace)}))
            tids << valueOf(event.tid);
        QCOMPARE(tids, QList({-1, 7, 8, 8, 9, 9, 0, 0}));
        QCOMPARE(test::eventsOf(reader, {test::wholeOf(*trace), {.tid = Tid{9}}}).size(), 2U);
    }

    void anyRowsCanBeRead_data()
    {
        QTest::addColumn<int>("eventsPerTime");
        QTest::newRow("fine clock") << 1;
        QTest::newRow("coarse clock") << 50;
    }

    void anyRowsCanBeRead()
    {
        QFETCH(int, eventsPerTime);
        constexpr int events = 150'000;
        const QTemporaryDir folder;
        test::writeNumberedTrace(folder.path(), events, eventsPerTime);
        const load::EventReader reader = test::readerOf(test::load({folder.path()}));
        // All events, and then every third.
        for (const int step : {1, 3}) {
            const Result<load::EventIndex> index =
                step == 1 ? *load::indexOfAllEvents(reader.trace())
                          : load::searchEvents(reader, {{"third"}}, [](const load::EventIndex&) {}, {});
            QVERIFY(index && !index->searchedUntil);
            QCOMPARE(index->rows, std::uint64_t(events / step));
            for (const std::uint64_t row : {0, 1024, 32'767, 32'800, 41'000, events / step - 1}) {
                const Result<load::EventBlock> block =
                    (row % 2 ? load::readRowsAround : load::readRows)(reader, *index, row, row + 20, {});
                QVERIFY(block && block->at(row));
                for (std::size_t i = 0; i < block->events.size(); ++i)
                    QVERIFY(block->events[i].fields == "n=" + std::to_string((block->firstRow + i) * step));
            }
        }
    }

    /// A packet that fails is tried again from its start, past the events that were dropped as well.
    void damageRepeatsNoEvent()
    {
        const QTemporaryDir folder;
        test::writeNumberedTrace(folder.path(), 60'000);
        QByteArray stream = test::readFile(folder.filePath("channel_0"));
        constexpr int soundEvents = 10'000;
        stream[44 + 13 * soundEvents] = 99;
        test::writeFile(folder.filePath("channel_0"), stream);
        const TracePtr trace = test::load({folder.path()});
        const auto events =
            test::eventsOf(test::readerOf(trace), {test::wholeOf(*trace), {{"third"}}, FieldStyle::Text});
        QCOMPARE(events.size(), trace->eventCounts.back().count);
        QVERIFY(events.size() > 18'000 && events.size() < 20'000);
        QVERIFY(std::ranges::adjacent_find(events, std::greater_equal(), &EventRecord::time) == events.end());
    }

    void filesThatChangedAreAnError()
    {
        const QTemporaryDir folder;
        test::writeNumberedTrace(folder.path(), 5000);
        const TracePtr trace = test::load({folder.path()});
        const load::EventReader reader = test::readerOf(trace);
        QVERIFY(QFile::remove(folder.filePath("channel_1")));
        const Result<load::EventBlock> block = load::readRows(reader, *load::indexOfAllEvents(*trace), 0, 10, {});
        QVERIFY(!block && block.error().message.contains("channel_1"));
        QVERIFY(QFile::remove(folder.filePath("metadata")));
        QVERIFY(!load::EventReader::open(trace));
    }

    /// Else the watchdog would end the worker, and the merge would pile up the other streams.
    void progressIsHeardWhileNothingMatches()
    {
        const QTemporaryDir folder;
        test::writeNumberedTrace(folder.path(), 100'000);
        const TracePtr trace = test::load({folder.path()});
        std::vector<Time> reached;
        int matches = 0;
        const EventVisitor visitor{[&](const EventRecord&) { return ++matches > 0; },
                                   [&](Time time) { reached.push_back(time); }};
        QVERIFY(!test::readerOf(trace).read({test::wholeOf(*trace), {.text = "absent"}}, visitor));
        QCOMPARE(matches, 0);
        QVERIFY(reached.size() >= trace->events / ctf::eventsPerBatch && std::ranges::is_sorted(reached));
    }
};

STALLVIEW_TEST(EventsReadingTest)
#include "events_reading_test.moc"
