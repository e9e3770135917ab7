#include "core/analysis/jit_summary.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QDirIterator>

using namespace stallview;
using namespace stallview::test;

namespace {

/// "G1Full=2;G1New=30", or "-".
QString tallyText(const std::map<QString, std::int64_t>& counts)
{
    QStringList parts;
    for (const auto& entry : counts)
        parts << entry.first + '=' + QString::number(entry.second);
    return parts.isEmpty() ? "-" : parts.join(';');
}

QString flightRecordingNamed(const QString& name)
{
    const QString set = name.startsWith("big")                                    ? "big"
                        : name.contains(QRegularExpression("^(jdk\\d+-|killed)")) ? "recorded"
                                                                                  : "public";
    return QDirIterator(jvmReference(set), {name.section('/', -1)}, QDir::Files, QDirIterator::Subdirectories).next();
}

QHash<QString, qint64> flightFigures(const Trace& trace)
{
    const Jvm& jvm = *trace.jvms.front();
    const analysis::GcSummary gc = gcOf(trace);
    analysis::JitSummary jit = analysis::summariseJit(analysis::jvmScopes(trace, trace.extent));
    QHash<QString, qint64> figures{
        {"gc_count", gc.collections},
        {"pause_events", std::ssize(gc.pauseLengths)},
        {"pause_events_sum_ns", gc.pausesRecorded ? nsOf(gc.pauseTotal) : 0},
        {"pause_events_max_ns", gc.pausesRecorded ? nsOf(gc.longestPause) : 0},
        {"compilations", jit.total.compilations},
        {"osr", jit.total.osr},
        {"failed", jit.total.failed},
        {"code_size", jit.total.codeBytes},
        {"inlined_bytes", jit.total.inlinedBytes},
        {"compile_ns", jit.total.time.count()},
        {"failure_events", jit.failureEvents},
        {"deoptimizations", jit.deoptimizations},
        {"class_unloads", gc.statistics.value(GcStatistic::ClassesUnloaded).value_or(0)},
        {"region_snapshots", 0},
        {"region_changes", 0},
        {"sum_of_pauses_ns", 0},
        {"longest_pause_ns", 0},
    };
    for (int level = 0; level <= 4; ++level)
        figures["level" + QString::number(level)] = jit.byLevel[level].compilations;
    for (const RegionEvent& event : jvm.regionEvents)
        ++figures[event.isSnapshot ? "region_snapshots" : "region_changes"];
    for (const analysis::CollectionGroup& group : gc.groups) {
        figures["sum_of_pauses_ns"] += nsOf(group.pauseTotal);
        figures["longest_pause_ns"] = std::max(figures["longest_pause_ns"], nsOf(group.longestPause));
    }
    return figures;
}

qint64 pausedByKinds(const analysis::GcSummary& gc)
{
    qint64 total = 0;
    for (const analysis::CollectionGroup& group : gc.groups)
        total += group.pauseTotal.value_or(0ns).count();
    return total;
}

qint64 pausedForCollections(const Trace& trace)
{
    qint64 total = 0;
    for (const auto& jvm : trace.jvms) {
        for (const GcPause& pause : jvm->pauses)
            total += pause.name == "exclusive access" ? 0 : pause.range.length().count();
    }
    return total;
}

QHash<QString, double> assertedFigures(const Trace& trace)
{
    const Jvm& jvm = *trace.jvms.front();
    const analysis::GcSummary gc = gcOf(trace);
    const auto micros = [](Duration length) { return static_cast<double>(length.count()) / 1000; };
    const auto named = [&](const QString& part) {
        return static_cast<double>(std::count_if(jvm.pauses.begin(), jvm.pauses.end(),
                                                 [&](const GcPause& pause) { return pause.name.contains(part); }));
    };
    const auto first = [&](const QString& part) {
        const auto found = std::find_if(jvm.pauses.begin(), jvm.pauses.end(),
                                        [&](const GcPause& pause) { return pause.name.contains(part); });
        return found == jvm.pauses.end() ? -1 : micros(found->range.length());
    };
    const auto explicitOnes =
        static_cast<double>(std::count_if(jvm.collections.begin(), jvm.collections.end(),
                                          [](const Collection& one) { return one.cause == "System.gc()"; }));
    const double others = named("") - named("Full");
    return {{"collections", static_cast<double>(gc.collections)},
            {"first_pause_us", first("")},
            {"young_pause_us", first("Young")},
            {"full_pause_us", first("Full")},
            {"pause_sum_us", micros(gc.pauseTotal.value_or(0ns))},
            {"full_pauses", named("Full")},
            {"non_full_pauses", others},
            {"non_full_pauses_plus_3_to_space_exhausted_lines", others + 3},
            {"young", named("Young") - named("Concurrent Start")},
            {"concurrent_start", named("Concurrent Start")},
            {"remark", named("Remark")},
            {"cleanup", named("Cleanup")},
            {"system_gc", explicitOnes},
            {"model_events", static_cast<double>(jvm.pauses.size() + jvm.concurrentPhases.size())}};
}

} // namespace

class JvmExpectedTest : public QObject {
    Q_OBJECT

    static void addRowsOf(const QStringList& tables)
    {
        QTest::addColumn<TsvRow>("expected");
        for (const QString& table : tables) {
            for (const TsvRow& row : readTsv(referencePath("jvm/expected/" + table)))
                QTest::addRow("%s", qPrintable((row["file"] + ' ' + row["measure"]).trimmed())) << row;
        }
    }

private slots:
    void initTestCase() { SKIP_WITHOUT(referencePath("jvm/expected")); }

    void flightRecordings_data() { addRowsOf({"jfr-recorded.tsv", "jfr-public.tsv"}); }
    void flightRecordings()
    {
        QFETCH(TsvRow, expected);
        const Trace trace = withJvmFiles({flightRecordingNamed(expected["file"])});
        // That one's two chunks were recorded two years apart.
        QCOMPARE(trace.jvms.size(), expected["file"] == "jdk15.jfr" ? 2U : 1U);
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(brokenPromiseOf(jvm), "");
        QVERIFY2(warningsOf(trace).isEmpty() || expected["file"].endsWith("23_55.jfr"), qPrintable(warningsOf(trace)));

        const QHash<QString, qint64> figures = flightFigures(trace);
        for (auto figure = figures.begin(); figure != figures.end(); ++figure)
            QCOMPARE(figure.key() + ' ' + QString::number(*figure), figure.key() + ' ' + expected[figure.key()]);
        // A G1 recording has the phases of every cycle that unloads, so each class is in exactly one.
        if (expected["file"].contains("jdk25-g1-regions")) {
            qint64 claimed = 0;
            for (const Collection& collection : jvm.collections)
                claimed += collection.statistics.value(GcStatistic::ClassesUnloaded).value_or(0);
            QCOMPARE(claimed, expected["class_unloads"].toLongLong());
        }
        std::map<QString, std::int64_t> kinds;
        std::map<QString, std::int64_t> compilers;
        std::map<QString, std::int64_t> messages;
        for (const analysis::CollectionGroup& group : gcOf(trace).groups)
            kinds[group.kind] += group.count;
        for (const auto& entry : analysis::summariseJit(analysis::jvmScopes(trace, trace.extent)).byCompiler)
            compilers[entry.first] = entry.second.compilations;
        for (const CompilationFailure& failure : jvm.compilationFailures)
            ++messages[jvm.text(failure.message)];
        QCOMPARE(tallyText(kinds), expected["gc_by_name"]);
        QCOMPARE(tallyText(compilers), expected["by_compiler"]);
        QCOMPARE(tallyText(messages), expected["failure_messages"]);
    }

    void unifiedLogs_data() { addRowsOf({"unified-scanned.tsv"}); }
    void unifiedLogs()
    {
        QFETCH(TsvRow, expected);
        const Trace trace = withJvmFiles({jvmReference(expected["file"])});
        QVERIFY2(trace.jvms.size() == 1, qPrintable(QString::number(trace.jvms.size()) + warningsOf(trace)));
        const Jvm& jvm = *trace.jvms.front();
        QCOMPARE(brokenPromiseOf(jvm), "");
        const analysis::GcSummary gc = gcOf(trace);
        QCOMPARE(std::ssize(gc.pauseLengths), expected["pause_lines"].toLongLong());
        // There full pauses run inside young ones. The plain sum of the lines has them twice.
        const qint64 countedTwice = expected["file"].contains("serial-gc-all_safepoint") ? 6987
                                    : expected["file"].contains("serial-gc-defaults")    ? 7097 + 6775 + 3942
                                                                                         : 0;
        QCOMPARE(gc.pauseTotal.value_or(0ns).count(), (expected["pause_sum_us"].toLongLong() - countedTwice) * 1000);
        QCOMPARE(gc.longestPause.value_or(0ns).count(), expected["pause_max_us"].toLongLong() * 1000);
        QCOMPARE(pausedByKinds(gc), pausedForCollections(trace));
        // The reader adds an event, with the type before, where an old JDK frees a region without a line.
        QCOMPARE(std::count_if(jvm.regionEvents.begin(), jvm.regionEvents.end(),
                               [](const RegionEvent& event) { return !event.previousType.isKnown(); }),
                 expected["region_lines"].toLongLong());
    }

    void verboseGcLogs_data() { addRowsOf({"verbosegc-scanned.tsv"}); }
    void verboseGcLogs()
    {
        QFETCH(TsvRow, expected);
        const Trace trace = withJvmFiles({jvmReference(expected["file"])});
        QCOMPARE(trace.jvms.size(), expected["file"].contains("two-runs") ? 2U : 1U);
        QCOMPARE(warningsOf(trace).contains("cut short"), expected["file"].contains("cut-mid-tag"));
        const analysis::GcSummary gc = gcOf(trace);
        const auto total = [&](GcStatistic statistic) { return gc.statistics.value(statistic).value_or(0); };
        QHash<QString, qint64> figures{
            {"gc_end", gc.collections},
            {"global", gc.globalCollections},
            {"scavenge", gc.collections - gc.globalCollections},
            {"pauses", std::ssize(gc.pauseLengths)},
            {"pause_sum_us", nsOf(gc.pauseTotal) / 1000},
            {"pause_max_us", nsOf(gc.longestPause) / 1000},
            {"objects_marked", total(GcStatistic::ObjectsMarked)},
            {"moved_bytes", total(GcStatistic::BytesMoved)},
            {"classes_unloaded", total(GcStatistic::ClassesUnloaded)},
            {"fixups", total(GcStatistic::Fixups)},
            {"fixup_us", total(GcStatistic::FixupTime) / 1000},
            {"gc_end_sum_us", total(GcStatistic::CollectorTime) / 1000},
        };
        const std::pair<QString, GcStatistic> operations[]{{"mark", GcStatistic::MarkTime},
                                                           {"sweep", GcStatistic::SweepTime},
                                                           {"compact", GcStatistic::CompactTime},
                                                           {"classunload", GcStatistic::ClassUnloadTime}};
        for (const auto& operation : operations) {
            figures[operation.first + "_us"] = total(operation.second) / 1000;
            for (const auto& jvm : trace.jvms) {
                figures[operation.first + "_ops"] +=
                    std::count_if(jvm->collections.begin(), jvm->collections.end(), [&](const Collection& one) {
                        return one.statistics.value(operation.second).has_value();
                    });
            }
        }
        for (auto figure = figures.begin(); figure != figures.end(); ++figure)
            QCOMPARE(figure.key() + ' ' + QString::number(*figure), figure.key() + ' ' + expected[figure.key()]);
        const std::optional<std::int64_t> stall = gc.statistics.value(GcStatistic::StallTime);
        QCOMPARE(stall ? QString::number(*stall / 1000) : "-", expected["stall_us"]);
        for (const auto& jvm : trace.jvms)
            QCOMPARE(brokenPromiseOf(*jvm), "");
        // There the clock steps back, and the JVM gives a pause of 0 around 8.285 ms of work.
        const qint64 unreported = expected["file"].contains("websphere-healthcenter") ? 8'285'000 : 0;
        // The last cycle of a cut log has no pause.
        if (!warningsOf(trace).contains("cut short"))
            QCOMPARE(pausedByKinds(gc), pausedForCollections(trace) + unreported);
    }

    void upstreamAssertions_data() { addRowsOf({"upstream-assertions.tsv"}); }
    void upstreamAssertions()
    {
        QFETCH(TsvRow, expected);
        const Trace trace = withJvmFiles({jvmReference(expected["file"])});
        QVERIFY2(trace.jvms.size() == 1, qPrintable(QString::number(trace.jvms.size()) + warningsOf(trace)));
        QCOMPARE(assertedFigures(trace).value(expected["measure"], -1), expected["value"].toDouble());
    }
};

STALLVIEW_TEST(JvmExpectedTest)
#include "expected_test.moc"
