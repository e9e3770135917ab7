#include "tests/jvm/scripted_log.h"
#include "tests/support/test_registry.h"

#include <QDir>

#include <map>

using namespace stallview;
using namespace stallview::test;

namespace {

/// The logs' lines in order of time, each behind its log's prefix.
QByteArray interleavedLogs(const std::vector<ScriptedLog>& logs, const QByteArrayList& prefixes = {})
{
    std::multimap<qint64, QByteArray> lines;
    for (qsizetype log = 0; log < std::ssize(logs); ++log) {
        const ScriptedLog& one = logs[static_cast<std::size_t>(log)];
        for (qsizetype i = 0; i < one.lines.size(); ++i)
            lines.emplace(one.times[static_cast<std::size_t>(i)], prefixes.value(log) + one.lines[i]);
    }
    QByteArray text;
    for (const auto& line : lines)
        text += line.second + '\n';
    return text;
}

/// Writes the lines as a rotated set that has gone round, and has perhaps lost its first file.
QStringList writeRotatedSet(const QString& path, const QByteArrayList& lines, QRandomGenerator& random)
{
    QDir().mkpath(QFileInfo(path).path());
    QStringList files;
    const int firstNumber = random.bounded(5);
    constexpr qsizetype linesPerFile = 10;
    for (qsizetype from = linesPerFile * random.bounded(3); from < lines.size(); from += linesPerFile) {
        const bool isLast = from + linesPerFile >= lines.size();
        files << (isLast ? path : path + '.' + QString::number((firstNumber + files.size()) % 5));
        writeFile(files.back(), lines.mid(from, linesPerFile).join('\n') + '\n');
    }
    return files;
}

QStringList figuresByJvm(const Trace& trace)
{
    QStringList figures;
    for (const auto& jvm : trace.jvms) {
        QStringList files = jvm->files;
        files.sort();
        QString text = files.join(' ') + QString(" %1 %2 %3 %4:")
                                             .arg(jvm->collections.size())
                                             .arg(toNs(jvm->extent.begin))
                                             .arg(toNs(jvm->extent.end))
                                             .arg(jvm->recorded.isIncomplete);
        for (const GcPause& pause : jvm->pauses)
            text += QString(" %1-%2").arg(toNs(pause.range.begin)).arg(toNs(pause.range.end));
        figures << text;
    }
    figures.sort();
    return figures;
}

} // namespace

class SeveralJvmsTest : public QObject {
    Q_OBJECT

private slots:
    void anyMixOfRotatedLogsGivesEachJvmItsOwnFigures()
    {
        const QStringList layouts{"%1/gc.log", "gc-%1.log", "gc.log.10%1", "host/%1/logs/gc"};
        for (quint32 seed = 0; seed < 150; ++seed) {
            QRandomGenerator random(seed);
            const QTemporaryDir folder;
            const QString& layout = layouts[random.bounded(layouts.size())];
            QStringList all;
            QStringList alone;
            for (int jvm = random.bounded(2, 6); jvm > 0; --jvm) {
                ScriptedLog::Options options{.seed = random.generate(), .collections = random.bounded(16, 28)};
                // Replicas may start in the same millisecond, and have the same pid.
                if (random.bounded(2) == 0)
                    options.start = random.bounded(2) == 0 ? random.bounded(3) : random.bounded(3'000);
                options.numbers =
                    QByteArrayList{"", "[1]", "[1][7]", "[23" + QByteArray::number(jvm) + "][7]"}.at(random.bounded(4));
                const QStringList files =
                    writeRotatedSet(folder.filePath(layout.arg(jvm)), ScriptedLog(options).lines, random);
                const Trace own = withJvmFiles(files);
                QVERIFY2(own.jvms.size() == 1 && warningsOf(own).isEmpty(), QByteArray::number(seed));
                alone += figuresByJvm(own);
                all += files;
            }
            std::shuffle(all.begin(), all.end(), random);
            alone.sort();
            QVERIFY2(figuresByJvm(withJvmFiles(all)) == alone, QByteArray::number(seed));
        }
    }

    void jvmsOfOneStreamAreToldApart_data()
    {
        QTest::addColumn<QByteArrayList>("numbers");
        QTest::addColumn<QByteArrayList>("prefixes");
        QTest::addColumn<qint64>("secondStart");
        QTest::newRow("pid") << QByteArrayList{"[231]", "[232]"} << QByteArrayList() << qint64{-1};
        QTest::newRow("pid and time") << QByteArrayList{"[231]", "[232]"} << QByteArrayList() << qint64{0};
        QTest::newRow("pid and tid") << QByteArrayList{"[231][7]", "[232][7]"} << QByteArrayList() << qint64{-1};
        QTest::newRow("start") << QByteArrayList() << QByteArrayList() << qint64{40};
        QTest::newRow("one pid") << QByteArrayList{"[1][7]", "[1][7]"} << QByteArrayList() << qint64{40};
        QTest::newRow("unknown prefix") << QByteArrayList() << QByteArrayList{"shop-0 app ", "shop-1 app "}
                                        << qint64{-1};
    }
    void jvmsOfOneStreamAreToldApart()
    {
        QFETCH(QByteArrayList, numbers);
        QFETCH(QByteArrayList, prefixes);
        QFETCH(qint64, secondStart);
        const auto startAt = [&](qint64 start) { return secondStart < 0 ? std::nullopt : std::optional(start); };
        const std::vector logs{ScriptedLog({.seed = 1, .start = startAt(0), .numbers = numbers.value(0)}),
                               ScriptedLog({.seed = 2, .start = startAt(secondStart), .numbers = numbers.value(1)})};
        const Trace trace = withJvmContents({interleavedLogs(logs, prefixes)});
        QCOMPARE(pausesByJvm(trace), pausesByJvm(logs));
        QCOMPARE(warningsOf(trace), "");
    }

    void jvmsThatCannotBeToldApartAreIncomplete()
    {
        const Trace trace = withJvmContents({interleavedLogs({ScriptedLog({.seed = 1}), ScriptedLog({.seed = 2})})});
        QVERIFY2(warningsOf(trace).contains("cannot be told apart"), qPrintable(warningsOf(trace)));
        QVERIFY(anyIsIncomplete(trace));
    }

    void threadsOfOneJvmStayTogether()
    {
        const ScriptedLog log({.numbers = "[240]"});
        QByteArrayList lines = log.lines;
        lines[0].replace("[240]", "[232]");
        lines.insert(3, lines[2].left(8) + "[238][info][gc] GC(0) Concurrent Mark 1.000ms");
        const Trace trace = withJvmContents({lines.join('\n') + '\n'});
        QCOMPARE(pausesByJvm(trace), pausesByJvm({log}));
        QCOMPARE(trace.jvms.front()->pid, Tid::Unknown);
    }

    void uptimeOrdersARunWhoseTimeOfDayIsSet()
    {
        for (const qint64 step : {-3'600'000, 3'600'000}) {
            const ScriptedLog after({.collections = 12, .start = step});
            const QByteArrayList lines =
                ScriptedLog({.collections = 12, .start = 0}).lines.mid(0, 11) + after.lines.mid(11);
            const Trace steady = withJvmContents({after.text()});
            // In one file, and rotated before, at and after the step.
            for (const qsizetype cut : {25, 7, 11, 17}) {
                QByteArrayList files{lines.mid(0, cut).join('\n') + '\n'};
                if (cut < lines.size())
                    files << lines.mid(cut).join('\n') + '\n';
                const Trace trace = withJvmContents(files);
                QCOMPARE(pausesByJvm(trace), pausesByJvm({after}));
                QCOMPARE(trace.extent, steady.extent);
                QCOMPARE(gcOf(trace).throughput, gcOf(steady).throughput);
                QCOMPARE(warningsOf(trace).count("the time of day jumps"), 1);
            }
        }
    }

    void missingRotatedFileMakesTheFiguresIncomplete()
    {
        const QByteArrayList lines = ScriptedLog({.collections = 20}).lines;
        for (const qsizetype next : {11, 13, 31}) {
            const Trace trace =
                withJvmContents({lines.mid(0, 11).join('\n') + '\n', lines.mid(next).join('\n') + '\n'});
            QCOMPARE(trace.jvms.size(), 1U);
            QCOMPARE(anyIsIncomplete(trace), next != 11);
        }
    }

    void stopsWithoutStampsAreNoSecondJvm()
    {
        const QByteArray stop = "Total time for which application threads were stopped: 0.0900000 seconds\n";
        const Trace trace = withJvmContents({stop + "11.067: [GC 7864K->556K(61603K), 0.0875470 secs]\n" + stop});
        QCOMPARE(trace.jvms.size(), 1U);
        QVERIFY(trace.jvms.front()->clock.isPlaced());
    }
};

STALLVIEW_TEST(SeveralJvmsTest)
#include "several_jvms_test.moc"
