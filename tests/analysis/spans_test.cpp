#include "core/analysis/latency.h"
#include "core/model/java_events.h"
#include "core/report/span_tables.h"
#include "tests/support/span_trace.h"
#include "tests/support/test_registry.h"

#include <map>
#include <random>

using namespace stallview;

class SpansTest : public QObject {
    Q_OBJECT

    static constexpr Time origin = test::SpanTraceBuilder::origin;
    static constexpr TimeRange everything{origin, origin + 1h};

    struct Planted {
        Span span;
        int tid = 0;
        QString name;
        QString kind;

        bool isInstant() const { return span.range.empty() && span.ends == Span::Ends::Whole; }
    };

    /// Three threads with two lanes each, whose spans overlap at will. No two of a thread begin together.
    static TracePtr randomTrace(std::mt19937_64& random, std::vector<Planted>& planted)
    {
        test::SpanTraceBuilder builder;
        for (int tid = 10; tid < 13; ++tid) {
            const ThreadId thread = builder.thread(tid, "worker-" + QString::number(tid));
            const std::array lanes{&builder.lane(thread), &builder.lane(thread)};
            builder.lane(thread, LaneInfo::Content::System).add({everything, builder.name("a:one")});
            for (Time time = origin; time < origin + 4000ns; time += Duration(1 + random() % 20)) {
                const QString name = QStringList{"a:one", "a:two", "b[*]"}[qsizetype(random() % 3)];
                const QString kind = QStringList{"", "browse", "pay"}[qsizetype(random() % 3)];
                const auto extent = static_cast<Span::Ends>(random() % 10 == 0 ? 1 + random() % 2 : 0);
                const Span span{
                    {time, time + Duration(random() % (1U << random() % 10))}, builder.name(name), {}, extent};
                SpanLaneBuilder& lane = *lanes.at(random() % 2);
                std::vector fields{Field::integer(builder.name("id"), std::ssize(planted))};
                if (!kind.isEmpty())
                    fields.push_back(random() % 2 == 0 ? Field::text(builder.name("kind"), builder.name(kind))
                                                       : lane.keepText(builder.name("kind"), kind.toStdString()));
                lane.add(span, fields);
                planted.push_back({span, tid, name, kind});
            }
        }
        return builder.finish(5000ns);
    }

    static bool reachesInto(TimeRange span, TimeRange range)
    {
        return span.empty() ? range.contains(span.begin) : span.overlaps(range);
    }

    static TimeRange someRange(std::mt19937_64& random)
    {
        const Time begin = origin + Duration(random() % 2000);
        return {begin, begin + Duration(1500 + random() % 2000)};
    }

    static report::Cell cellAt(const std::vector<report::TableColumn>& columns, const report::TableRow& row,
                               const QString& key)
    {
        return row.cells.at(std::ranges::find(columns, key, &report::TableColumn::key) - columns.begin());
    }

private slots:
    void theListIsInOrderWithTheDepthOfBruteForce()
    {
        std::mt19937_64 random(1);
        for (int round = 0; round < 6; ++round) {
            std::vector<Planted> planted;
            const TracePtr trace = randomTrace(random, planted);
            analysis::SpanQuery query{someRange(random), {"a:*"}};
            query.threads.tid = round % 2 == 0 ? std::optional(Tid{11}) : std::nullopt;
            std::map<std::int64_t, std::size_t> expected;
            for (const Planted& one : planted) {
                const auto holdsIt = [&](const Planted& other) {
                    const TimeRange outer = other.span.range;
                    return other.tid == one.tid && outer.begin < one.span.range.begin &&
                           outer.end >= one.span.range.end && outer.end > one.span.range.begin;
                };
                if (reachesInto(one.span.range, query.range) && one.name.startsWith("a:") &&
                    (round % 2 == 1 || one.tid == 11))
                    expected[&one - planted.data()] = std::ranges::count_if(planted, holdsIt);
            }
            std::map<std::int64_t, std::size_t> found;
            std::vector<Time> begins;
            analysis::forEachSpanInOrder(*trace, query, [&](const analysis::FoundSpan& one, std::size_t depth) {
                found[analysis::fieldNamed(*trace, one, u"id").bits] = depth;
                begins.push_back(one.span->range.begin);
                return true;
            });
            QVERIFY(expected.size() > 50 && std::ranges::is_sorted(begins));
            QCOMPARE(begins.size(), expected.size());
            QVERIFY(found == expected);
        }
    }

    void theSummaryIsThatOfSorting()
    {
        std::mt19937_64 random(2);
        for (const QString field : {"", "kind", "id"}) {
            std::vector<Planted> planted;
            const TracePtr trace = randomTrace(random, planted);
            const analysis::SpanQuery query{someRange(random)};
            std::map<std::pair<QString, QString>, std::vector<Duration>> lengths;
            std::map<std::pair<QString, QString>, std::int64_t> incomplete;
            for (const Planted& one : planted) {
                const std::pair key(one.name, field == "kind" ? one.kind : QString());
                if (!reachesInto(one.span.range, query.range) || one.isInstant())
                    continue;
                if (one.span.ends == Span::Ends::Whole)
                    lengths[key].push_back(one.span.range.length());
                else
                    ++incomplete[key];
            }
            const analysis::SpanSummary summary = analysis::summariseSpans(*trace, query, field);
            QCOMPARE(summary.groups.size(), lengths.size());
            QCOMPARE(summary.splittingFields, QStringList{"kind"});
            QCOMPARE(summary.unsplitNames.size(), field == "id" ? 3 : 0);
            for (const analysis::SpanGroup& group : summary.groups) {
                const std::pair key(group.key.name, group.key.value.text);
                std::vector<Duration>& all = lengths.at(key);
                std::ranges::sort(all);
                const analysis::LatencyStatistics& found = group.statistics;
                QCOMPARE(std::pair(found.count, group.incomplete),
                         std::pair(std::int64_t(all.size()), incomplete[key]));
                QCOMPARE((std::array{found.min, found.p50, found.max, found.total, group.example.span->range.length()}),
                         (std::array{all.front(), all[(all.size() - 1) / 2], all.back(),
                                     std::accumulate(all.begin(), all.end(), 0ns), all.back()}));
                const analysis::SpanGroupDetail detail = analysis::spanGroupDetail(*trace, query, group.key, 10'000);
                QCOMPARE(std::ssize(detail.slowest), found.count + group.incomplete);
                QCOMPARE(std::ranges::find_if(detail.slowest, &analysis::FoundSpan::isTimed)->span->range.length(),
                         all.back());
            }
            const auto isInside = [&](const Planted& one) {
                return one.span.ends == Span::Ends::Whole && !one.isInstant() &&
                       one.span.range.begin >= query.range.begin && one.span.range.end < query.range.end;
            };
            const analysis::Latencies asLatency =
                analysis::latencies(*trace, analysis::LatencyKind::Span, query.range, 0);
            QCOMPARE(asLatency.all.count, std::ranges::count_if(planted, isInside));
            QCOMPARE(asLatency.bySubject.size(), std::size_t{3});
        }
    }

    void whatIsNotKnownIsNull()
    {
        test::SpanTraceBuilder builder;
        builder.lane(builder.thread(5, "main"))
            .add({{origin, origin + 9ms}, builder.name("hung"), {}, Span::Ends::EndMissing});
        const TracePtr trace = builder.finish(9ms);
        const analysis::SpanSummary summary = analysis::summariseSpans(*trace, {everything});
        const report::Table table = report::spanSummaryTable(*trace, summary);
        QVERIFY(cellAt(table.columns, table.rows.at(0), "count") == report::Cell(report::Count{0}));
        QVERIFY(cellAt(table.columns, table.rows.at(0), "max_ns") == report::Cell());
        const report::TableRow row = report::spanRow(*trace, summary.groups.at(0).example, 0);
        QVERIFY(cellAt(report::spanColumns(), row, "begin_ns") == report::Cell(origin));
        QVERIFY(cellAt(report::spanColumns(), row, "end_ns") == report::Cell() &&
                cellAt(report::spanColumns(), row, "duration_ns") == report::Cell());
        QVERIFY(cellAt(report::spanColumns(), row, "extent") == report::Cell(QString("end-missing")));
    }

    void deepRecursionCountsEveryCall()
    {
        constexpr std::size_t deepest = 10'000;
        test::SpanTraceBuilder builder;
        SpanLaneBuilder& calls = builder.lane(builder.thread(5, "main"), LaneInfo::Content::Calls);
        const NameId name = builder.name("descend");
        // The clock never ticks.
        for (std::size_t i = 0; i < deepest; ++i)
            calls.begin({{origin, origin}, name});
        for (std::size_t i = 0; i < deepest; ++i)
            calls.end(origin);
        const TracePtr trace = builder.finish(1ms);
        std::size_t inPlace = 0;
        analysis::forEachSpanInOrder(*trace, {everything},
                                     [&](const analysis::FoundSpan&, std::size_t depth) { return depth == inPlace++; });
        QCOMPARE(inPlace, deepest);
        QCOMPARE(analysis::summariseSpans(*trace, {everything}).groups.at(0).statistics.count, std::int64_t{deepest});
    }

    void virtualThreadsDoNotNestInEachOther()
    {
        test::SpanTraceBuilder builder;
        const ThreadId all = builder.thread(valueOf(Tid::Unknown), "Virtual threads");
        SpanLaneBuilder& requests = builder.lane(all);
        const auto add = [&](SpanLaneBuilder& lane, Duration begin, Duration end, int thread) {
            lane.add({{origin + begin, origin + end}, builder.name("span")},
                     std::array{Field::integer(builder.name(virtualThreadField), thread)});
        };
        add(requests, 0ms, 9ms, 1);
        add(requests, 1ms, 8ms, 2);
        add(builder.lane(all), 2ms, 3ms, 2);
        std::vector<std::size_t> depths;
        analysis::forEachSpanInOrder(*builder.finish(9ms), {everything},
                                     [&](const analysis::FoundSpan&, std::size_t depth) {
                                         depths.push_back(depth);
                                         return true;
                                     });
        QCOMPARE(depths, (std::vector<std::size_t>{0, 0, 1}));
    }

    void theScatterHasADotNearEveryCase()
    {
        std::mt19937_64 random(3);
        const TimeRange range{origin, origin + 10s};
        analysis::LatencyScatter scatter(range);
        std::vector<TimeRange> rare;
        for (int i = 0; i < 300'000; ++i) {
            const Time begin = origin + Duration(random() % range.length().count());
            const bool isRare = i % 1000 == 0;
            const TimeRange one{
                begin, begin + (isRare ? Duration(random() >> (24 + random() % 40)) : 1us + Duration(random() % 9000))};
            scatter.add({one});
            if (isRare)
                rare.push_back(one);
        }
        const std::vector<analysis::LatencyCase> dots = scatter.take();
        QVERIFY(dots.size() < 6000);
        for (const TimeRange one : rare) {
            QVERIFY(std::ranges::any_of(dots, [&](const analysis::LatencyCase& dot) {
                return abs(dot.range.begin - one.begin) <= range.length() / analysis::LatencyScatter::columns &&
                       dot.range.length() >= one.length() && dot.range.length() <= one.length() * 5 / 4 + 1ns;
            }));
        }
    }

    void aLocksWaitsGoToWhoKeptTheQueueWaiting()
    {
        test::SpanTraceBuilder builder;
        const ThreadId hog = builder.thread(2, "hog");
        const ThreadId first = builder.thread(3, "first");
        const ThreadId second = builder.thread(4, "second");
        const auto wait = [&](ThreadId thread, Duration begin, Duration end, ThreadId owner, std::uint64_t address) {
            builder.lane(thread).add(
                {{origin + begin, origin + end}, builder.name("jdk.JavaMonitorEnter"), Category::Lock},
                std::array{Field::text(builder.name("monitorClass"), builder.name("Stock")),
                           Field::thread(builder.name("previousOwner"), owner),
                           Field::address(builder.name("address"), address)});
        };
        const auto park = [&](const QString& parkedClass, Category category, Duration length) {
            builder.lane(hog).add({{origin, origin + length}, builder.name("jdk.ThreadPark"), category},
                                  std::array{Field::text(builder.name("parkedClass"), builder.name(parkedClass))});
        };
        wait(second, 10ms, 110ms, first, 0x10);
        wait(first, 50ms, 100ms, hog, 0x10);
        wait(hog, 500ms, 520ms, second, 0x20);
        park("ReentrantLock$Sync", Category::Lock, 30ms);
        park("java.util.concurrent.Semaphore$NonfairSync", Category::Sleep, 800ms);
        park("ConditionObject", Category::Sleep, 900ms);
        const TracePtr trace = builder.finish(1s);
        const auto told = [&](TimeRange range, const QString& filter) {
            const report::Table table =
                report::locksTable(*trace, analysis::contendedLocks(*trace, range, {analysis::ThreadFilter(filter)}));
            QStringList rows;
            for (const report::TableRow& row : table.rows) {
                QStringList cells;
                for (const char* key : {"class", "address", "count", "total_ns", "holders"})
                    cells << report::cellText(cellAt(table.columns, row, key), origin);
                rows << cells.join('|');
            }
            return rows;
        };
        QCOMPARE(told(everything, ""),
                 (QStringList{"Stock|0x10|2|150 ms|hog 93.3 %, first 6.7 %", "ReentrantLock$Sync|–|1|30.0 ms|–",
                              "Stock|0x20|1|20.0 ms|second 100.0 %"}));
        // The waits that are left out still tell who had the lock.
        const QStringList ofSecond{"Stock|0x10|1|100 ms|hog 90.0 %, first 10.0 %"};
        QCOMPARE(told(everything, "second"), ofSecond);
        QCOMPARE(told({origin + 105ms, origin + 200ms}, ""), ofSecond);
    }
};

STALLVIEW_TEST(SpansTest)
#include "spans_test.moc"
