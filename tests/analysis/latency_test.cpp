#include "core/analysis/exact_ranks.h"
#include "core/analysis/latency.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <map>
#include <random>
#include <set>

using namespace stallview;

class LatencyTest : public QObject {
    Q_OBJECT

    /// "read 20+30": the subject, the begin and the length.
    static QString casesIn(const QString& script, analysis::LatencyKind kind, Duration from = 0ms, Duration to = 2s)
    {
        const TracePtr trace = test::scriptedTrace(2, {10, 11}, script);
        const Time origin = trace->extent.begin;
        QStringList parts;
        analysis::forEachLatency(*trace, kind, {origin + from, origin + to}, [&](const analysis::LatencyCase& one) {
            parts << analysis::latencySubjectName(*trace, kind, one.subject) +
                         QStringLiteral(" %1+%2").arg((one.range.begin - origin) / 1ms).arg(one.range.length() / 1ms);
        });
        return parts.join("; ");
    }

    static void compareWorst(const std::vector<analysis::LatencyCase>& worst, std::vector<Duration> all)
    {
        std::ranges::sort(all, std::greater());
        QCOMPARE(worst.size(), std::min<std::size_t>(all.size(), 10));
        for (std::size_t i = 0; i < worst.size(); ++i)
            QCOMPARE(worst[i].range.length(), all[i]);
    }

    static void compareWithSorting(const analysis::LatencyStatistics& found, std::vector<Duration> all)
    {
        std::ranges::sort(all);
        QCOMPARE(found.count, std::ssize(all));
        if (all.empty())
            return;
        const auto leastCovering = [&](std::size_t percent) {
            std::size_t covered = 1;
            while (covered * 100 < all.size() * percent)
                ++covered;
            return all[covered - 1];
        };
        QCOMPARE((std::array{found.min, found.p50, found.p90, found.p99, found.max, found.total}),
                 (std::array{all.front(), leastCovering(50), leastCovering(90), leastCovering(99), all.back(),
                             std::accumulate(all.begin(), all.end(), 0ns)}));
        auto next = all.begin();
        for (const analysis::LatencyBin& bin : found.histogram) {
            QVERIFY(*next >= bin.from);
            const auto end = std::ranges::lower_bound(all, bin.to);
            QCOMPARE(bin.count, end - next);
            QCOMPARE(bin.worst.range.length(), *(end - 1));
            next = end;
        }
        QVERIFY(next == all.end());
    }

private slots:
    void waitsEndWhenTheThreadRuns()
    {
        const QString script =
            "10 0 tick 10@0; 13 0 run 10; 20 0 wake 11@0; 25 0 run 11; 32 0 sleep 10; 40 0 wake 11@0";
        QCOMPARE(casesIn(script, analysis::LatencyKind::Wakeup), "t10 10+3; t11 20+5");
        QCOMPARE(casesIn(script, analysis::LatencyKind::CpuWait), "t10 10+3; t10 25+7; t11 20+5");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Wakeup, 11ms, 30ms), "t11 20+5");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Wakeup, 10ms, 24ms), "t10 10+3");
    }

    void theTimeInARunQueueBeginsAtSchedWakeup()
    {
        const QString script = "8 1 waking 10@0; 8 1 wakeup 10@0; 13 0 run 10; 20 1 waking 11@0; 22 0 wakeup 11@0;"
                               "25 0 run 11; 32 0 sleep 10; 40 1 waking 11@0; 45 0 sleep 11";
        // The last wait has no sched_wakeup, so when it entered the queue is not known.
        QCOMPARE(casesIn(script, analysis::LatencyKind::CpuWait), "t10 8+5; t10 25+7; t11 20+5; t11 40+5");
        QCOMPARE(casesIn(script, analysis::LatencyKind::RunQueue), "t10 8+5; t10 25+7; t11 22+3");
    }

    void aRunMarkKeepsThePriorityAndTheQueueing()
    {
        for (const int priority : {-101, -1, 0, 39}) {
            const auto kept = [&](std::optional<Duration> delay) {
                const SchedMark mark = SchedMark::run({}, {}, priority, delay);
                return mark.priority() == priority ? mark.queuedAfter() : Duration::min();
            };
            for (const Duration exact : {0ns, 1ns, 7'999'999ns, Duration(8ms), Duration(8s)})
                QVERIFY(kept(exact) == exact);
            QVERIFY(kept(8'001'999ns) == 8001us);
            QVERIFY(!kept(8s + 1ns) && !kept(std::nullopt));
        }
    }

    void aSystemCallSpansSleepsAndInterrupts()
    {
        QCOMPARE(casesIn("10 0 run 10; 15 0 syscall_exit_poll; 20 0 syscall_entry_read; 22 0 irq_handler_entry irq=1 "
                         "name=a; 23 0 irq_handler_exit;"
                         "25 0 sleep; 40 1 tick 10@1; 41 1 run 10; 50 1 syscall_exit_read; 60 1 irq_handler_entry "
                         "irq=1 name=a; 61 1 irq_handler_exit;"
                         "70 1 syscall_entry_write",
                         analysis::LatencyKind::Syscall),
                 "read 20+30");
    }

    void interruptsNest()
    {
        const QString script = "10 0 irq_softirq_raise vec=1; 11 0 irq_softirq_raise vec=1; 14 0 irq_softirq_entry "
                               "vec=1; 16 0 irq_handler_entry irq=1 name=eth0;"
                               "18 0 irq_handler_exit; 25 0 irq_softirq_exit; 30 0 irq_handler_exit";
        QCOMPARE(casesIn(script, analysis::LatencyKind::Irq), "eth0 16+2");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Softirq), "TIMER 14+11");
        QCOMPARE(casesIn(script, analysis::LatencyKind::SoftirqRaise), "TIMER 10+4");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Irq, 15ms), "eth0 16+2");
        QCOMPARE(casesIn(script, analysis::LatencyKind::Softirq, 15ms), "");
        QCOMPARE(casesIn(script, analysis::LatencyKind::SoftirqRaise, 11ms), "");
    }

    void lostEventsVoidACase()
    {
        const QString script =
            "5 0 run 10; 6 0 wake 11@0; 7 0 syscall_entry_read; 8 0 irq_softirq_entry vec=1; 9 0 irq_softirq_raise "
            "vec=3;"
            "10 0 irq_handler_entry irq=1 name=a; 20 0 loss 30; 40 0 irq_handler_exit; 41 0 irq_softirq_exit;"
            "42 0 syscall_exit_read; 50 0 sleep 11; 60 0 irq_softirq_entry vec=3";
        for (const analysis::LatencyKind kind : analysis::latencyKinds)
            QCOMPARE(casesIn(script, kind), "");
        QCOMPARE(casesIn("20 0 loss 30; 40 0 irq_handler_entry irq=1 name=a; 43 0 irq_handler_exit",
                         analysis::LatencyKind::Irq),
                 "a 40+3");
    }

    void ranksAreExactForManyValues()
    {
        std::mt19937_64 random(1);
        std::vector<Duration> all;
        analysis::ExactRanks whole;
        for (const int count : {1000, 300'000, 50'000}) {
            analysis::ExactRanks part;
            for (int i = 0; i < count; ++i)
                part.add(all.emplace_back(random() % (std::uint64_t{1} << random() % 30)));
            whole.add(part);
        }
        std::ranges::sort(all);
        for (std::int64_t rank = 0; rank < std::ssize(all); rank += 17'019) {
            QCOMPARE(whole.at(rank, Duration::min(), Duration::max()), all[rank]);
            const Duration least = all[rank] / 2;
            QCOMPARE(whole.at(rank - (std::ranges::lower_bound(all, least) - all.begin()), least, all[rank]),
                     all[rank]);
        }
        QCOMPARE(whole.at(std::ssize(all) - 1, 0ns, all.back()), all.back());
    }

    void theStatisticsOfManyRepeatedLengthsAreExact()
    {
        // Enough for short lengths to be only counted, in one part and in the whole.
        std::mt19937_64 random(1);
        std::vector<Duration> all;
        analysis::LatencyTally whole;
        for (const int count : {1000, 140'000, 20'000}) {
            analysis::LatencyTally part;
            for (int i = 0; i < count; ++i)
                part.add({{Time(), Time() + all.emplace_back(random() % (std::uint64_t{1} << random() % 20))}});
            whole.add(part);
        }
        compareWithSorting(whole.statistics(), all);
    }

    void eachLengthFallsBetweenTheEdgesOfItsBin()
    {
        const std::span<const Duration> edges = analysis::lengthBinEdges();
        for (std::size_t bin = 0; bin + 1 < edges.size(); ++bin) {
            for (const Duration length :
                 {edges[bin], edges[bin] + (edges[bin + 1] - edges[bin]) / 2, edges[bin + 1] - 1ns})
                QCOMPARE(analysis::lengthBinOf(length), bin);
        }
    }

    void anyNumberOfPartsScansTheSameCasesInTheSameOrder()
    {
        const TracePtr trace = test::load({test::recording("chain")});
        for (const analysis::LatencyKind kind : {analysis::LatencyKind::Syscall, analysis::LatencyKind::Irq}) {
            const auto casesIn = [&](std::size_t parts) {
                std::vector<TimeRange> cases;
                for (std::size_t part = 0; part < parts; ++part) {
                    analysis::forEachLatency(*trace, kind, trace->extent,
                                             [&](const analysis::LatencyCase& one) { cases.push_back(one.range); }, {},
                                             {}, {part, parts});
                }
                return cases;
            };
            QVERIFY(casesIn(1).size() > 100);
            for (const std::size_t parts : {2, 3, 16})
                QCOMPARE(casesIn(parts), casesIn(1));
        }
    }

    void statisticsAreThoseOfSortingAllCases()
    {
        std::set<analysis::LatencyKind> kindsSeen;
        std::vector traces{
            test::scriptedTrace(1, {10},
                                "4 0 wake 10@0; 5 0 run 10; 6 0 hrtimer_start hrtimer=1 softexpires=5; 7 0 sleep;"
                                "20 0 hrtimer_expire_entry hrtimer=1 now=9; 20 0 wake 10@0; 22 0 run 10")};
        for (const char* name : {"jvm-g1", "lossy", "snapshot"})
            traces.push_back(test::load({test::recording(name)}));
        for (const TracePtr& trace : traces) {
            for (const analysis::LatencyKind kind : analysis::latencyKinds) {
                std::vector<Duration> all;
                std::map<QString, std::vector<Duration>> bySubject;
                const auto keyOf = [&](std::uint32_t subject) {
                    const QString name = analysis::latencySubjectName(*trace, kind, subject);
                    return name == "unknown" || name.startsWith("syscall ") ? QString() : QString::number(subject);
                };
                analysis::forEachLatency(*trace, kind, trace->extent, [&](const analysis::LatencyCase& one) {
                    kindsSeen.insert(kind);
                    bySubject[keyOf(one.subject)].push_back(all.emplace_back(one.range.length()));
                });
                const analysis::Latencies found = analysis::latencies(*trace, kind, trace->extent, 10);
                compareWithSorting(found.all, all);
                compareWorst(found.worst, all);
                QCOMPARE(found.bySubject.size(), bySubject.size());
                for (const analysis::LatencyStatistics& each : found.bySubject) {
                    const analysis::ShownCases cases =
                        analysis::casesOfSubject(*trace, kind, trace->extent, each.subject, 10, {});
                    compareWithSorting(each, bySubject[keyOf(each.subject)]);
                    compareWorst(cases.worst, bySubject[keyOf(each.subject)]);
                }
            }
        }
        QCOMPARE(kindsSeen.size(), std::size(analysis::latencyKinds));
    }

    void systemCallsAreThoseOfTraceCompass()
    {
        const QString expected = test::referencePath("kernel/expected/arm32.syscalls.tracecompass.tsv");
        SKIP_WITHOUT(expected);
        const TracePtr trace = test::load({test::recording("arm32")});
        const analysis::Latencies found = analysis::latencies(*trace, analysis::LatencyKind::Syscall,
                                                              {trace->extent.begin, trace->extent.end + 1ns}, 0);
        QCOMPARE(found.all.count, 1801);
        QCOMPARE(found.bySubject.size(), std::size_t{55});
        QHash<QString, analysis::LatencyStatistics> byName{{"*", found.all}};
        for (const analysis::LatencyStatistics& each : found.bySubject)
            byName[analysis::latencySubjectName(*trace, found.kind, each.subject)] = each;
        for (const test::TsvRow& row : test::readTsv(expected)) {
            const analysis::LatencyStatistics ours = byName.take(row["syscall"]);
            QCOMPARE((QList<qint64>{ours.count, ours.min.count(), ours.max.count(), ours.total.count()}),
                     (QList{row["count"].toLongLong(), row["min_ns"].toLongLong(), row["max_ns"].toLongLong(),
                            row["total_ns"].toLongLong()}));
        }
        QVERIFY(byName.isEmpty());
    }
};

STALLVIEW_TEST(LatencyTest)
#include "latency_test.moc"
