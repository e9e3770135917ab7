#include "core/load/event_index.h"

#include "tests/jvm/jvm_helpers.h"
#include "tests/jvm/scripted_flight.h"
#include "tests/support/event_helpers.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

#include <random>

using namespace stallview;

class FlightEventsTest : public QObject {
    Q_OBJECT

    static std::vector<EventRecord> allEvents(const load::EventReader& reader, FieldStyle style,
                                              const EventFilter& filter = {})
    {
        return test::eventsOf(reader, {reader.summary().range, filter, style});
    }

    static QJsonObject jsonOf(const std::string& text)
    {
        return QJsonDocument::fromJson(QByteArray::fromStdString(text)).object();
    }

    QString saved(const QString& name, const QByteArray& bytes) const
    {
        test::writeFile(m_folder.filePath(name), bytes);
        return m_folder.filePath(name);
    }

    QTemporaryDir m_folder;

private slots:
    void countsAndTotalsAreTheJdksOwn()
    {
        const QString truth = test::referencePath("stalls/jfr-events.tsv");
        SKIP_WITHOUT(truth);
        std::map<QString, load::EventReader> readers;
        for (const test::TsvRow& row : test::readTsv(truth)) {
            const QString recording = row["recording"];
            if (!readers.contains(recording))
                readers.emplace(recording, test::readerOf(test::load({test::recording(recording) + "/app.jfr"})));
            const bool isOfFrame = row["what"].startsWith("top frame ");
            const EventFilter filter{.names = {isOfFrame ? "jdk.ExecutionSample" : row["what"]}};
            qint64 count = 0;
            qint64 total = 0;
            for (const EventRecord& event : allEvents(readers.at(recording), FieldStyle::Json, filter)) {
                const QString top = jsonOf(event.context)["stackTrace"].toArray().at(0).toString().section(':', 0, 0);
                count += !isOfFrame || top == row["what"].section(' ', 2) ? 1 : 0;
                total += jsonOf(event.fields)["duration"].toInteger();
            }
            const QByteArray what = (recording + ' ' + row["what"]).toUtf8();
            QVERIFY2(count == row["count"].toLongLong(), what);
            // The JDK rounds the begin and the end of an event, rather than its length.
            QVERIFY2(std::abs(total - row["total_ns"].toLongLong()) <= count, what);
        }
        QVERIFY(!readers.empty());
    }

    void anyRangeAndAnyRowsAgreeWithSorting()
    {
        std::mt19937 random(7);
        test::ScriptedFlight flight(1s);
        flight.addThread(41, "even");
        flight.addThread(42, "odd");
        std::vector<std::pair<Duration, qint64>> expected;
        for (qint64 n = 0; n < 5'000; ++n) {
            // Many share a time.
            expected.emplace_back(random() % 900 * 1ms, n);
            flight.add("shop.Step", expected.back().first, 1ms, {{"eventThread", 41 + n % 2}, {"n", n}});
        }
        std::ranges::sort(expected);
        // Two dumps of one recording hold the same chunk.
        const TracePtr trace = test::load({saved("a.jfr", flight.bytes()), saved("b.jfr", flight.bytes())});
        const load::EventReader reader = test::readerOf(trace);
        const std::vector<EventRecord> all = allEvents(reader, FieldStyle::Text);
        QCOMPARE(all.size(), expected.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            QCOMPARE(all[i].time, trace->extent.begin + expected[i].first);
            QVERIFY(all[i].fields.ends_with(", n=" + std::to_string(expected[i].second)));
            QCOMPARE(all[i].threadName, expected[i].second % 2 == 0 ? "even" : "odd");
        }

        const Result<load::EventIndex> index = load::searchEvents(reader, {}, [](const load::EventIndex&) {}, {});
        load::EventIndex withoutHead = *index;
        withoutHead.head.reset();
        for (int round = 0; round < 10; ++round) {
            const Time begin = all[random() % all.size()].time;
            const EventQuery query{
                {begin, begin + random() % 400 * 1ms}, {.tid = Tid{42}, .text = " N=1"}, FieldStyle::Text};
            std::vector<EventRecord> wanted = all;
            std::erase_if(wanted, [&](const EventRecord& event) {
                return !query.range.contains(event.time) || event.threadName != "odd" ||
                       event.fields.find(" n=1") == std::string::npos;
            });

            QVERIFY(test::eventsOf(reader, query) == wanted);

            const auto first = std::ptrdiff_t(random() % (all.size() - 50));
            QVERIFY(load::readRows(reader, withoutHead, first, first + 50, {})->events ==
                    std::vector(all.begin() + first, all.begin() + first + 50));
        }
    }

    void mergesWithTheKernelsOnTheFittedClock()
    {
        const QString folder = test::recording("jvm-pidns");
        SKIP_WITHOUT(folder);
        const TracePtr trace = test::load({folder});
        const load::EventReader reader = test::readerOf(trace);
        const std::vector<EventRecord> all = allEvents(reader, FieldStyle::None);
        QVERIFY(std::ranges::is_sorted(all, {}, &EventRecord::time));
        const load::EventReader alone = test::readerOf(test::load({folder + "/app.jfr"}));
        QCOMPARE(all.size(), trace->events + allEvents(alone, FieldStyle::None).size());
        load::EventCounter counter;
        for (const EventRecord& event : all)
            counter.add(event);
        QVERIFY(counter.counts() == *reader.count({reader.summary().range}));

        const Result<load::EventIndex> index = load::searchEvents(reader, {}, [](const load::EventIndex&) {}, {});
        QVERIFY(!index->head);
        QCOMPARE(index->rows, all.size());
        for (const load::EventIndex::Page& page : index->pages)
            QCOMPARE(page.begin, all.at(page.firstRow).time);
        for (const std::size_t row : {std::size_t{0}, all.size() / 3, all.size() - 1}) {
            const Result<load::EventBlock> block = load::readRowsAround(reader, *index, row, row + 1, {});
            QVERIFY(block && block->at(row));
            for (std::size_t i = 0; i < block->events.size(); ++i)
                QVERIFY(block->events[i].time == all[block->firstRow + i].time &&
                        block->events[i].name == all[block->firstRow + i].name);
        }

        const Jvm& jvm = *trace->jvms.front();
        std::size_t inTrace = 0;
        for (const EventRecord& event : allEvents(reader, FieldStyle::None, {.names = {"jdk.GCPhasePause"}})) {
            QVERIFY(std::ranges::any_of(jvm.pauses, [&](const GcPause& pause) {
                return std::chrono::abs(pause.range.begin - event.time) < 10ns;
            }));
            if (trace->extent.contains(event.time)) {
                QCOMPARE(event.tid, trace->thread(event.thread).tid);
                QCOMPARE(trace->thread(event.thread).states.totals({event.time, event.time + 1ns})[State::Blocked],
                         0ns);
                ++inTrace;
            }
        }
        QVERIFY(inTrace > 0);

        for (const std::size_t limit : {std::size_t{1}, all.size() / 2}) {
            std::size_t taken = 0;
            QVERIFY(!reader.read({reader.summary().range}, {[&](const EventRecord&) { return ++taken < limit; }}));
            QCOMPARE(taken, limit);
        }
    }

    void everyJdksFieldsAreJson()
    {
        const QString folder = test::jvmReference("recorded/jfr");
        SKIP_WITHOUT(folder);
        for (const QFileInfo& file : QDir(folder).entryInfoList({"jdk8*.jfr", "jdk17-s*.jfr", "jdk21*.jfr"})) {
            const load::EventReader reader = test::readerOf(test::load({file.filePath()}));
            QCOMPARE(reader.warning(), QString());
            QVERIFY(reader.summary().counts.size() > 10);
            for (const EventRecord& event : allEvents(reader, FieldStyle::Json))
                QVERIFY2(
                    QJsonDocument::fromJson(QByteArray::fromStdString('[' + event.fields + ',' + event.context + ']'))
                        .isArray(),
                    event.fields.c_str());
        }
    }

    void aChangedFileIsNamed()
    {
        test::ScriptedFlight flight(1s);
        flight.add("shop.Step", 1ms, 1ms, {});
        const TracePtr trace = test::load({saved("cut.jfr", flight.bytes())});
        saved("cut.jfr", flight.bytes().chopped(9));
        QVERIFY(load::EventReader::open(trace).error().message.contains("cut.jfr: has changed"));
    }

    void impossibleTimesAreCounted()
    {
        test::ScriptedFlight flight(1s);
        flight.add("shop.Step", 1ms, 1ms, {});
        flight.add("shop.Step", 50h, 1ms, {});
        const load::EventReader reader = test::readerOf(test::load({saved("late.jfr", flight.bytes())}));
        QCOMPARE(allEvents(reader, FieldStyle::None).size(), 1);
        QCOMPARE(reader.warning(), "1 JFR event with impossible times left out");
    }
};

STALLVIEW_TEST(FlightEventsTest)
#include "flight_events_test.moc"
