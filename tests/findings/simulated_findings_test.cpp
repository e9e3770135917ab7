#include "core/analysis/findings.h"
#include "core/analysis/habit.h"
#include "core/model/text.h"
#include "core/report/finding_tables.h"
#include "tests/support/kernel_script.h"
#include "tests/support/span_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <random>

using namespace stallview;

namespace {

/// t10 serves 80 rounds on CPU 0, of about a hundredth of the scale. It idles between them, now and then for many
/// times the scale. Some rounds, at first two, are held for the scale by the cause, which is t20's doing where it is a
/// thread's.
class SimulatedServer {
public:
    SimulatedServer(Duration scale, std::optional<analysis::Cause> cause, unsigned seed, int every = 25)
        : m_random(seed)
    {
        for (const char* step : {"0 run 10", "1 run 0", "0 syscall_entry_epoll_wait"})
            add(step);
        for (const int tid : {10, 20})
            add(QStringLiteral("0 lttng_statedump_process_state tid=%1 pid=10 name=t%1 status=5 cpu=0").arg(tid));
        for (int round = 0; round < 80; ++round) {
            add("0 sleep");
            pass(round % 17 == 5 ? scale * 3 : scale / 5);
            for (const char* step : {"0 tick 10@0", "0 run 10", "0 syscall_exit_epoll_wait ret=1"})
                add(step);
            pass(scale / 100);
            if (cause && round > 10 && round % every == 5 % every)
                hold(*cause, scale);
            add("0 syscall_entry_epoll_wait");
        }
    }

    TracePtr trace() const { return test::traceOfScript(m_script); }
    const std::vector<TimeRange>& planted() const { return m_planted; }

private:
    void add(const QString& step)
    {
        m_now += 10ns;
        m_script += QString::number(m_now.count()) + ' ' + step + '\n';
    }

    void pass(Duration about) { m_now += about * std::uniform_int_distribution(50, 150)(m_random) / 100; }

    void hold(analysis::Cause cause, Duration length)
    {
        QStringList before;
        QStringList after;
        if (cause == analysis::Cause::CpuContention) {
            before = {"0 tick 20@0", "0 run 20"};
            after = {"0 sleep 10"};
        } else if (cause == analysis::Cause::Interrupts) {
            before = {"0 irq_handler_entry irq=9 name=eth0"};
            after = {"0 irq_handler_exit irq=9 ret=1"};
        } else if (cause == analysis::Cause::Lock) {
            before = {"1 tick 20@1", "1 run 20", "0 syscall_entry_futex uaddr=0x1000 op=128 val=2", "0 sleep"};
            after = {"1 syscall_entry_futex uaddr=0x1000 op=129 val=1",
                     "1 wake 10@0",
                     "1 syscall_exit_futex ret=1",
                     "1 sleep",
                     "0 run 10",
                     "0 syscall_exit_futex ret=0"};
        } else if (cause == analysis::Cause::Disk) {
            before = {"0 syscall_entry_fsync fd=3", "0 io"};
            after = {"0 irq_softirq_entry vec=4", "0 wake 10@0", "0 irq_softirq_exit vec=4", "0 run 10",
                     "0 syscall_exit_fsync ret=0"};
        }
        for (const QString& step : before)
            add(step);
        const Time begin = test::CtfWriter::Options().origin + m_now;
        m_planted.push_back({begin, begin + length});
        m_now += length;
        for (const QString& step : after)
            add(step);
    }

    std::mt19937 m_random;
    Duration m_now{};
    QString m_script;
    std::vector<TimeRange> m_planted;
};

constexpr std::array<Duration, 6> scales{100us, 1ms, 10ms, 100ms, 1s, 10s};

analysis::Findings findingsOfScript(const std::vector<int>& sleepers, const QString& script)
{
    const TracePtr trace = test::scriptedTrace(2, sleepers, script);
    return analysis::findStalls(*trace, trace->extent);
}

} // namespace

class SimulatedFindingsTest : public QObject {
    Q_OBJECT

private slots:
    void aStallThatHoldsHundredsOfRequestsDoesNotHideTheOthers()
    {
        test::SpanTraceBuilder builder;
        const NameId request = builder.name("request");
        const Time origin = test::SpanTraceBuilder::origin;
        SpanLaneBuilder& steady = builder.lane(builder.thread(1, "worker"));
        for (int i = 0; i < 900; ++i) {
            const Time begin = origin + i * 1s;
            steady.add({{begin, begin + (i % 300 == 100 ? 200ms : 1ms)}, request});
        }
        for (int i = 0; i < 200; ++i)
            builder.lane(builder.thread(2 + i, "worker")).add({{origin + 950s + i * 1ms, origin + 951s}, request});
        const TracePtr trace = builder.finish(1000s);
        const std::vector<analysis::Finding> findings = analysis::findStalls(*trace, trace->extent).list;
        QCOMPARE(findings.size(), 1U);
        QVERIFY2(findings[0].sentence.startsWith("request stalled"), qPrintable(findings[0].sentence));
        QCOMPARE(findings[0].cases.back(), (TimeRange{origin + 950s, origin + 951s}));
        QCOMPARE(findings[0].cases.size(), 4U);
    }

    void plantedStallsAreFoundAtEveryScale_data()
    {
        QTest::addColumn<int>("scale");
        QTest::addColumn<int>("cause");
        QTest::addColumn<QString>("culprit");
        const std::pair<analysis::Cause, const char*> causes[] = {{analysis::Cause::CpuContention, "t20"},
                                                                  {analysis::Cause::Interrupts, "eth0"},
                                                                  {analysis::Cause::Lock, "t20"},
                                                                  {analysis::Cause::Disk, ""},
                                                                  {analysis::Cause::OwnWork, ""}};
        for (int scale = 0; scale < std::ssize(scales); ++scale) {
            for (const auto& [cause, culprit] : causes)
                QTest::newRow(
                    qPrintable(analysis::causeName(cause) + ' ' + formatDuration(scales.at(std::size_t(scale)))))
                    << scale << int(cause) << culprit;
        }
    }

    void plantedStallsAreFoundAtEveryScale()
    {
        QFETCH(int, scale);
        QFETCH(int, cause);
        QFETCH(QString, culprit);
        const Duration length = scales.at(std::size_t(scale));
        const SimulatedServer server(length, analysis::Cause(cause), unsigned(scale * 100 + cause));
        const TracePtr trace = server.trace();
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY2(findings.list.size() == 1, qPrintable(report::findingsText(*trace, findings)));
        const analysis::Finding& found = findings.list.front();
        QCOMPARE(found.victim, "t10");
        QCOMPARE(analysis::causeName(found.worst.cause()), analysis::causeName(analysis::Cause(cause)));
        QVERIFY2(found.worst.culprit().name.contains(culprit), qPrintable(found.sentence));
        QCOMPARE(found.cases.size(), 2U);
        for (std::size_t i = 0; i < 2; ++i)
            QCOMPARE(found.cases[i].clippedTo(server.planted()[i]).length(), length);
        QVERIFY(std::chrono::abs(found.lost - 2 * length) < length / 20);
    }

    void whatIsCommonCountsOnlyIfOthersCauseIt()
    {
        const TracePtr held = SimulatedServer(10ms, analysis::Cause::Lock, 1, 5).trace();
        const analysis::Findings findings = analysis::findStalls(*held, held->extent);
        QCOMPARE(findings.list.size(), 1U);
        QCOMPARE(findings.list.front().cases.size(), 13U);
        for (const analysis::Cause own : {analysis::Cause::OwnWork, analysis::Cause::Disk}) {
            const TracePtr working = SimulatedServer(10ms, own, 1, 5).trace();
            QCOMPARE(analysis::findStalls(*working, working->extent).list.size(), 0U);
        }
    }

    void calmSchedulesHaveNone()
    {
        unsigned seed = 0;
        for (const Duration scale : scales) {
            const TracePtr trace = SimulatedServer(scale, std::nullopt, ++seed).trace();
            const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
            QVERIFY2(findings.list.empty(), qPrintable(report::findingsText(*trace, findings)));
            QVERIFY(findings.blindSpots.join(' ').contains("disk"));
        }
    }

    void spansAreComparedWithTheirKind()
    {
        test::SpanTraceBuilder builder;
        const NameId request = builder.name("request");
        const NameId park = builder.name("park");
        const NameId kind = builder.name("kind");
        const std::array kinds{builder.name("browse"), builder.name("report")};
        SpanLaneBuilder& lane = builder.lane(builder.thread(10, "worker"));
        const auto rangeOf = [](int second, Duration length) {
            return TimeRange{test::SpanTraceBuilder::origin + second * 1s,
                             test::SpanTraceBuilder::origin + second * 1s + length};
        };
        for (int i = 0; i < 200; ++i) {
            const bool isReport = i % 25 == 3;
            const std::array fields{Field::text(kind, kinds.at(isReport ? 1 : 0))};
            lane.add({rangeOf(2 * i, isReport ? 400ms : i == 100 ? 300ms : 2ms), request}, fields);
            lane.add({rangeOf(2 * i + 1, i == 50 ? 900ms : 2ms), park, Category::Sleep}, {});
        }
        const TracePtr trace = builder.finish(400s);
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QVERIFY2(findings.list.size() == 1, qPrintable(report::findingsText(*trace, findings)));
        QCOMPARE(findings.list.front().victim, "request");
        QVERIFY(findings.list.front().cases == std::vector{rangeOf(200, 300ms)});
        QVERIFY(findings.list.front().worst.cause() == analysis::Cause::Unknown);
    }

    void eachSpanOfAStalledPoolCounts()
    {
        test::SpanTraceBuilder builder;
        const NameId request = builder.name("request");
        for (int tid = 10; tid < 15; ++tid) {
            SpanLaneBuilder& lane = builder.lane(builder.thread(tid, "worker"));
            for (int second = 0; second < 40; ++second) {
                const Time begin = test::SpanTraceBuilder::origin + second * 1s + tid * 1ms;
                lane.add({{begin, begin + (second == 20 ? 400ms : 1ms)}, request});
            }
        }
        const TracePtr trace = builder.finish(40s);
        const analysis::Finding found = analysis::findStalls(*trace, trace->extent).list.at(0);
        QCOMPARE(found.cases.size(), 1U);
        QVERIFY(std::chrono::abs(found.lost - 5 * 399ms) < 1ms);
        QVERIFY2(found.sentence.contains("At least 5 threads stalled at once"), qPrintable(found.sentence));
    }

    void interruptStormIsFound()
    {
        QString script;
        for (int time = 100; time < 700; time += 4)
            script += QStringLiteral("%1 1 irq_handler_entry irq=9 name=eth0; %2 1 irq_handler_exit irq=9 ret=1;")
                          .arg(time)
                          .arg(time + 3);
        const analysis::Findings findings = findingsOfScript({}, script);
        QCOMPARE(findings.list.size(), 1U);
        QVERIFY(findings.list.front().worst.culprit().name.contains("eth0"));
        QVERIFY(std::chrono::abs(findings.list.front().lost - 600ms) < 20ms);
    }

    void forkStormIsFound()
    {
        const auto forksEvery = [](int us) {
            QString script = "1 0 tick 10@0; 2 0 run 10;";
            for (int i = 0; i < 600; ++i) {
                script += QStringLiteral("%1us 0 wakeup_new %2@1; %3us 1 run %2; %4us 1 sleep;")
                              .arg(3000 + i * us)
                              .arg(100 + i)
                              .arg(3010 + i * us)
                              .arg(3020 + i * us);
            }
            return findingsOfScript({10}, script).list;
        };
        QCOMPARE(forksEvery(1500).size(), 0U);
        const std::vector<analysis::Finding> storm = forksEvery(500);
        QCOMPARE(storm.size(), 1U);
        QVERIFY2(storm.front().sentence.contains("started 600"), qPrintable(storm.front().sentence));
    }

    void diskQueueIsFullOnlyIfRequestsWait()
    {
        const auto withIssuesAt = [](int time) {
            QString script = "1 0 tick 10@0; 2 0 run 10;";
            for (const auto& [when, step] : {std::pair(100, "insert"), {time, "issue"}, {700, "complete"}}) {
                for (int i = 0; i < 8; ++i)
                    script += QStringLiteral("%1 0 block_rq_%2 dev=8388608 sector=%3 nr_sector=8 rwbs=1;")
                                  .arg(when)
                                  .arg(step)
                                  .arg(i * 64);
            }
            return findingsOfScript({10}, script).list;
        };
        QCOMPARE(withIssuesAt(101).size(), 0U);
        const std::vector<analysis::Finding> full = withIssuesAt(690);
        QCOMPARE(full.size(), 1U);
        QCOMPARE(full.front().worst.culprit().name, "t10");
    }

    void tracerIsNamedAsSuch()
    {
        const TracePtr trace =
            test::traceOfScript("0 0 run 10; 0 1 run 0; 10ms 0 tick 20@0; 11ms 0 run 20; 400ms 0 sleep 10; 5s 0 sleep",
                                {}, {{20, "lttng-consumerd"}});
        const analysis::Findings findings = analysis::findStalls(*trace, trace->extent);
        QCOMPARE(findings.list.size(), 1U);
        QVERIFY2(findings.list.front().sentence.contains("the tracer's own lttng-consumerd"),
                 qPrintable(findings.list.front().sentence));
    }

    void aLaterLossIsToldInARangeThatLacksTheFirst()
    {
        const TracePtr trace = test::scriptedTrace(1, {}, "100 0 loss 110; 200 0 run 0; 500 0 loss 550; 600 0 run 0");
        const Time begin = trace->extent.begin;
        const analysis::Findings findings = analysis::findStalls(*trace, {begin + 400ms, begin + 800ms});
        QCOMPARE(findings.list.size(), 1U);
        QVERIFY(findings.list.front().sentence.startsWith("The tracer lost 2 events"));
        QCOMPARE(findings.list.front().worst.range, (TimeRange{begin + 500ms, begin + 550ms}));

        Trace uncounted = *trace;
        uncounted.countsLostEvents = false;
        QVERIFY(analysis::findStalls(uncounted, trace->extent).list.at(0).sentence.contains("lost at least 2 events"));
    }

    void roughQuantilesAreWithinASixteenth()
    {
        std::mt19937_64 random(1);
        for (unsigned bits = 1; bits < 62; ++bits) {
            analysis::RoughLengths rough;
            std::vector<Duration> exact;
            for (int i = 0; i < 101; ++i)
                rough.add(exact.emplace_back(random() >> (64 - bits)));
            std::ranges::sort(exact);
            QVERIFY(std::chrono::abs(rough.quantile(0.5) - exact[50]) <= exact[50] / 16);
        }
    }
};

STALLVIEW_TEST(SimulatedFindingsTest)
#include "simulated_findings_test.moc"
