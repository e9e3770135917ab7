#include "tests/jvm/scripted_log.h"
#include "tests/support/test_registry.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace stallview;
using namespace stallview::test;

namespace {

/// A way of collecting logs: what it makes of a line that the named process wrote.
struct LogCollector {
    const char* name;
    std::function<QByteArray(const QByteArray& line, const QByteArray& writer)> wrap;
    bool namesWriter = true;
    QByteArray header;
};

QByteArray asJsonLine(const QJsonObject& object)
{
    // As Go's encoder does.
    return QJsonDocument(object).toJson(QJsonDocument::Compact).replace('<', "\\u003c").replace('>', "\\u003e");
}

QByteArray asCsvField(QByteArray text)
{
    return text.contains(',') || text.contains('"') || text.contains('\n') ? '"' + text.replace('"', "\"\"") + '"'
                                                                           : text;
}

std::vector<LogCollector> logCollectors()
{
    using Text = const QByteArray&;
    static const QByteArray time = "2027-01-04T13:11:02.123456789Z ";
    const auto prefixed = [](const char* name, const QByteArray& prefix) {
        return LogCollector{name,
                            [=](Text line, Text writer) { return QByteArray(prefix).replace("%w", writer) + line; },
                            prefix.contains("%w")};
    };
    return {
        {"Docker",
         [](Text line, Text) {
             return asJsonLine({{"log", QString(line + '\n')}, {"stream", "stdout"}, {"time", QString(time)}});
         },
         false},
        prefixed("CRI", time + "stdout F "),
        {"CRI in parts",
         [](Text line, Text) { return time + "stdout P " + line.left(30) + '\n' + time + "stdout F " + line.mid(30); },
         false},
        prefixed("kubectl --timestamps", time),
        prefixed("kubectl --prefix", "[pod/%w/app] "),
        prefixed("kubectl with both", "[pod/%w/app] " + time),
        prefixed("compose", "%w  | "),
        prefixed("compose in colour", "\x1b[36m%w  | \x1b[0m" + time),
        prefixed("journald short", "Jan 04 13:11:02 %w java[231]: "),
        prefixed("journald short-iso", "2027-01-04T13:11:02+0000 %w java[231]: "),
        prefixed("journald short-full", "Mon 2027-01-04 13:11:02 UTC %w java[231]: "),
        prefixed("journald short-monotonic", "[  812.123456] %w java[231]: "),
        prefixed("journald short-unix", "1799068262.123456 %w java[231]: "),
        prefixed("syslog", "Jan  4 13:11:02 %w shop: "),
        prefixed("RFC 5424", "<14>1 " + time + "%w java 231 - - "),
        {"journald JSON",
         [](Text line, Text writer) {
             return asJsonLine({{"MESSAGE", QString(line)}, {"_HOSTNAME", QString(writer)}, {"_PID", "231"}});
         }},
        {"Fluent Bit",
         [](Text line, Text writer) {
             return asJsonLine({{"log", QString(time + "stdout F " + line)},
                                {"kubernetes", QJsonObject{{"pod_name", QString(writer)}}}});
         }},
        {"indented JSON",
         [](Text line, Text) {
             return QJsonDocument(QJsonObject{{"message", QString(line)}, {"time", 1}}).toJson();
         },
         false},
        {"CSV with a header", [](Text line, Text writer) { return "1799068262000," + asCsvField(line) + ',' + writer; },
         true, "@timestamp,@message,@logStream\n"},
        {"CSV with newlines", [](Text line, Text) { return "1799068262000," + asCsvField(line + '\n'); }, false,
         "timestamp,message\n"},
        {"CSV without a header",
         [](Text line, Text) { return "1799068262000,\"" + QByteArray(line).replace('"', "\"\"") + '"'; }, false},
    };
}

QByteArrayList linesOfSample(const QString& name)
{
    return readFile(sourcePath("tests/data/" + name)).trimmed().split('\n');
}

/// The three grammars.
std::vector<QByteArrayList> sampleLogs()
{
    return {readFile(recording("jvm-g1") + "/gc.log").split('\n').mid(0, 120), linesOfSample("jvm/jdk8-cms.log"),
            linesOfSample("jvm/openj9-global.xml")};
}

QByteArray eachLineOf(const QByteArrayList& lines, const std::function<QByteArray(const QByteArray&)>& change)
{
    QByteArray text;
    for (const QByteArray& line : lines)
        text += change(line) + '\n';
    return text;
}

QString figuresOfLog(const QByteArray& log)
{
    const Trace trace = withJvmContents({log});
    QStringList figures{QString::number(anyIsIncomplete(trace))};
    for (const auto& jvm : trace.jvms) {
        figures << QString("%1 with %2 heap samples").arg(jvm->collectorName()).arg(jvm->heap.size());
        for (const JvmStop& stop : jvm->stops)
            figures << QString("%1-%2 ").arg(toNs(stop.range.begin)).arg(toNs(stop.range.end)) + jvm->stopName(stop);
        for (const Collection& collection : jvm->collections)
            figures << collection.kind +
                           QString::number(collection.statistics.value(GcStatistic::MarkTime).value_or(0));
    }
    return figures.join('\n');
}

} // namespace

class JvmLogLinesTest : public QObject {
    Q_OBJECT

private slots:
    void collectingChangesNothing()
    {
        for (const QByteArrayList& lines : sampleLogs()) {
            const QString clean = figuresOfLog(lines.join('\n') + '\n');
            QVERIFY(clean.count('\n') > 3);
            for (const LogCollector& collector : logCollectors()) {
                const QByteArray log =
                    eachLineOf(lines, [&](const QByteArray& line) { return collector.wrap(line, "shop-0"); });
                QVERIFY2(figuresOfLog(collector.header + log) == clean, collector.name + (": " + log.left(300)));
            }
        }
    }

    void collectorsTellJvmsApart()
    {
        for (const QByteArrayList& lines : sampleLogs()) {
            // A second JVM that is at the same moments in the same collections, with other lengths.
            const QByteArray second = QString(lines.join('\n') + '\n')
                                          .replace(QRegularExpression(R"( (\d+)\.\d(\d\dms))"), " 1\\1.0\\2")
                                          .replace(QRegularExpression(R"((, 0\.\d\d\d)\d)"), "\\17")
                                          .replace(QRegularExpression(R"((durationms=.\d+\.)\d)"), "\\17")
                                          .toUtf8();
            std::vector<std::vector<Duration>> alone{pausesByJvm(withJvmContents({lines.join('\n') + '\n'})).front(),
                                                     pausesByJvm(withJvmContents({second})).front()};
            std::ranges::sort(alone);
            const QByteArrayList secondLines = second.split('\n');
            for (const LogCollector& collector : logCollectors()) {
                QByteArray log = collector.header;
                for (qsizetype i = 0; i < lines.size(); ++i)
                    log += collector.wrap(lines[i], "shop-0") + '\n' + collector.wrap(secondLines[i], "shop-1") + '\n';
                QVERIFY2(!collector.namesWriter || pausesByJvm(withJvmContents({log})) == alone,
                         collector.name + (": " + log.left(300)));
            }
        }
    }

    void textAfterALineChangesNothing()
    {
        for (const QByteArrayList& lines : sampleLogs()) {
            for (const char* tail : {" host=a", "\tstdout", ",shop-0", "\x1b[0m"}) {
                QCOMPARE(figuresOfLog(eachLineOf(lines, [&](const QByteArray& line) { return line + tail; })),
                         figuresOfLog(lines.join('\n') + '\n'));
            }
        }
        const ScriptedLog log({});
        QCOMPARE(pausesByJvm(withJvmContents({log.text().replace("ms\n", "ms took 12.5ms\n")})), pausesByJvm({log}));
    }

    void wrappingChangesNothing()
    {
        for (const QByteArrayList& lines : sampleLogs()) {
            for (const qsizetype width : {60, 80, 97}) {
                const QByteArray wrapped = eachLineOf(lines, [&](QByteArray line) {
                    for (qsizetype at = width; at < line.size(); at += width + 1)
                        line.insert(at, '\n');
                    return line;
                });
                QCOMPARE(figuresOfLog(wrapped), figuresOfLog(lines.join('\n') + '\n'));
            }
        }
    }

    void repeatedLinesCountOnce()
    {
        for (const QByteArrayList& lines : sampleLogs()) {
            QCOMPARE(figuresOfLog(eachLineOf(lines, [](const QByteArray& line) { return line + '\n' + line; })),
                     figuresOfLog(lines.join('\n') + '\n'));
        }
        const ScriptedLog log({.collections = 20});
        const Trace resent = withJvmContents({(log.lines.mid(0, 31) + log.lines.mid(21)).join('\n') + '\n'});
        QCOMPARE(pausesByJvm(resent), pausesByJvm({log}));
        QCOMPARE(warningsOf(resent), "");
    }

    void everyGrammarOfAFileIsRead()
    {
        QByteArray all = "2027-01-04 13:11:01 [main][gc] scheduler ready\n";
        std::vector<std::vector<Duration>> alone;
        for (const QByteArrayList& lines : sampleLogs()) {
            all += QByteArray("an application's line\n").repeated(15'000) + lines.join('\n') + '\n';
            alone.push_back(pausesByJvm(withJvmContents({lines.join('\n') + '\n'})).front());
        }
        std::ranges::sort(alone);
        QCOMPARE(pausesByJvm(withJvmContents({all})), alone);
    }

    void oldLogsAreRecognised()
    {
        const Trace trace = withJvmContents(
            {"1.100: [GC 1.100: [ParNew: 8000K->800K(9000K), 0.0020000 secs] 9000K->1800K(30000K), 0.0025000 secs]\n"});
        QCOMPARE(gcOf(trace).pauseLengths, std::vector{Duration(2500us)});
        const Trace rockit = withJvmContents({"[INFO ][memory ] [YC#1] 1.5-1.6: YC 9KB->2KB (64KB), 0.1 s\n"
                                              "[INFO ][gcpause] [YC#1] [---] 9.1 ms (1.5-1.6) YC\n"});
        QVERIFY(rockit.jvms.empty() && warningsOf(rockit).contains("JRockit GC log, which is not read"));
    }

    void outputThatEndsInACrashIsStillALog()
    {
        const ScriptedLog log({});
        const QByteArray crash = "#\n# A fatal error has been detected by the Java Runtime Environment:\n#\n";
        QCOMPARE(pausesByJvm(withJvmContents({log.text() + crash})), pausesByJvm({log}));
        QVERIFY(withJvmContents({crash + log.text()}).jvms.empty());
    }

    void lostLinesAreNamed_data()
    {
        QTest::addColumn<QByteArray>("line");
        QTest::addColumn<QString>("warning");
        // Line 7 is the last of GC(2).
        const QByteArray whole = ScriptedLog({}).lines[6];
        QTest::newRow("cut") << whole.chopped(4) << "line 7";
        QTest::newRow("broken at a word") << QByteArray(whole).replace(" 24M", "\n24M") << "line 7";
        QTest::newRow("gone") << QByteArray("served") << "line 6";
        QTest::newRow("no decorators") << "x: " + whole.mid(whole.indexOf("GC(")) << "2 GC records";
        QTest::newRow("safepoint") << whole + "\n[0.3s][info][safepoint] Safepoint \"A\", Time since last: 3 ns, Rea"
                                   << "line 8";
        QTest::newRow("async") << whole + "\n[0.3s][warning][  ]    154 messages dropped due to async logging"
                               << "dropped 154 lines, first at line 8";
        QTest::newRow("overlong") << whole + QByteArray(100'000, 'x') << "line 6";
    }
    void lostLinesAreNamed()
    {
        QFETCH(QByteArray, line);
        QFETCH(QString, warning);
        ScriptedLog log({});
        QVERIFY(!anyIsIncomplete(withJvmContents({log.text()})));
        log.lines[6] = line;
        const Trace trace = withJvmContents({log.text()});
        QVERIFY2(warningsOf(trace).contains(warning) && warningsOf(trace).contains("gc.log.0: "),
                 qPrintable(warningsOf(trace)));
        QVERIFY(anyIsIncomplete(trace));
    }

    void verboseGcPauseWithoutItsEndIsNamed()
    {
        QByteArray log = readFile(sourcePath("tests/data/jvm/openj9-global.xml"));
        const Trace trace = withJvmContents({log.replace(log.indexOf("<exclusive-end"), 1, "?")});
        QVERIFY(warningsOf(trace).contains("the GC record at line") && anyIsIncomplete(trace));
    }

    void linesThatLostTheirNewlinesAreRead()
    {
        const ScriptedLog log({});
        const QByteArray joined = QString(log.text()).split('\n').filter("ms").join(' ').toUtf8();
        QCOMPARE(pausesByJvm(withJvmContents({joined + '\n'})), pausesByJvm({log}));
    }
};

STALLVIEW_TEST(JvmLogLinesTest)
#include "log_lines_test.moc"
