#include "core/symbols/demangle.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"
#include "tests/userspace/told_lanes.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include <sys/stat.h>

using namespace stallview;

/// Symbols, function tracing, the heap and call stack contexts.
class NativeCodeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_built;
    QByteArray m_library;
    /// A statedump of the library, and one call of its function.
    QString m_callScript;
    QString m_byOffset;
    static constexpr auto buildId = "0123456789abcdef";
    static constexpr auto byName = "15: shop::pay(int) 10-20";

    QByteArray tool(const QString& program, const QStringList& arguments, const QString& output)
    {
        const test::ProgramResult result = test::runProgram(program, arguments);
        if (result.status != 0)
            qFatal("%s: %s", qPrintable(program), result.err.constData());
        return output.isEmpty() ? result.out : test::readFile(output);
    }

    QByteArray compiled(const QString& name, const QString& id)
    {
        test::writeFile(
            m_built.filePath("a.cpp"),
            "namespace shop { int pay(int n) { return n + 1; } } int f() { return 1; } int g() { return 2; }");
        const QString path = m_built.filePath(name);
        return tool("g++",
                    {"-shared", "-fPIC", "-g", "-fvisibility=hidden", "-Wl,--build-id=0x" + id,
                     m_built.filePath("a.cpp"), "-o", path},
                    path);
    }

    QByteArray copied(const QString& option)
    {
        return tool("objcopy", {option, m_built.filePath("lib.so"), m_built.filePath("copy")},
                    m_built.filePath("copy"));
    }

    qulonglong offsetOf(const QString& symbol)
    {
        const QString symbols = tool("nm", {m_built.filePath("lib.so")}, {});
        return QRegularExpression("(\\w+) t " + symbol).match(symbols).captured(1).toULongLong(nullptr, 16);
    }

    /// "@15" stands for the contexts of thread 15. ">1" enters the function at 0x1000, and "<1" leaves it.
    static void write(const QTemporaryDir& folder, QString script)
    {
        script.replace(QRegularExpression("@(\\d+)"), "[vpid=10 vtid=\\1]")
            .replace(QRegularExpression(">(\\d)"), "lttng_ust_cyg_profile:func_entry addr=0x\\1#")
            .replace(QRegularExpression("<(\\d)"), "lttng_ust_cyg_profile:func_exit addr=0x\\1#")
            .replace("#", "000");
        test::writeScript(folder.filePath("session"), "user box;" + script);
    }

    static TracePtr opened(const QTemporaryDir& folder, const QStringList& symbolFolders = {})
    {
        return *load::loadTrace({.paths = {folder.filePath("session")}, .symbolFolders = symbolFolders});
    }

    static TracePtr traceOf(const QString& script)
    {
        const QTemporaryDir folder;
        write(folder, script);
        test::writeFile(folder.filePath("session/app.nm"), "00001000 T a\n00002000 T b\n00003000 t c\n00004000 D d\n");
        return opened(folder);
    }

    /// By frames, joined by semicolons.
    static QMap<QString, qint64> weightsOf(const Trace& trace, SampleSet::Kind kind)
    {
        QMap<QString, qint64> weights;
        for (const SampleSet& set : trace.sampleSets) {
            for (std::size_t i = 0; set.kind == kind && i < set.samples.size(); ++i) {
                QStringList frames;
                for (const NameId frame : trace.stacks.frames(set.samples[i].stack))
                    frames << trace.name(frame);
                weights[frames.join(';')] += set.samples[i].weight;
            }
        }
        return weights;
    }

private slots:
    void initTestCase()
    {
        m_library = compiled("lib.so", buildId);
        const qulonglong offset = offsetOf("_ZN4shop3payEi");
        m_byOffset = QStringLiteral("15: lib.so+0x%1 10-20").arg(offset, 0, 16);
        // The statedump comes after the entry, as when tracing begins in a running program.
        m_callScript = QStringLiteral("0 0 @16 lttng_ust_statedump:start;"
                                      "10 0 @15 lttng_ust_cyg_profile_fast:func_entry addr=0x%1;"
                                      "12 0 @16 lttng_ust_statedump:bin_info baddr=0x7000000 memsz=65536 "
                                      "path=\"RECORDED/lib.so\" has_build_id=1;"
                                      "14 0 @16 lttng_ust_statedump:build_id baddr=0x7000000 "
                                      "build_id={0x01,0x23,0x45,0x67,0x89,0xab,0xcd,0xef};"
                                      "20 0 @15 lttng_ust_cyg_profile_fast:func_exit")
                           .arg(0x7000000 + offset, 0, 16);
    }

    void namesFollowTheFilesThroughTheCache()
    {
        const QTemporaryDir folder;
        write(folder, QString(m_callScript).replace("RECORDED", folder.filePath("opt")));
        const auto told = [&](const QStringList& named = {}) { return test::toldLanes(*opened(folder, named)); };
        QCOMPARE(told(), m_byOffset);
        for (const char* place : {"opt/lib.so", "session/lib.so", "session/bin/lib.so"}) {
            test::writeFile(folder.filePath(place), m_library);
            QCOMPARE(told(), byName);
            QCOMPARE(told(), byName);
            QFile::remove(folder.filePath(place));
            QCOMPARE(told(), m_byOffset);
        }
        test::writeFile(folder.filePath("opt/lib.so"), copied("--strip-all"));
        QCOMPARE(told(), m_byOffset);
        test::writeFile(folder.filePath("debug/.build-id/01/23456789abcdef.debug"), copied("--only-keep-debug"));
        QCOMPARE(told({folder.filePath("debug")}), byName);
        QCOMPARE(told(), m_byOffset);
    }

    void wrongFilesGiveNoName()
    {
        const QTemporaryDir folder;
        write(folder, QString(m_callScript).replace("RECORDED", folder.filePath("opt")));
        QDir().mkdir(folder.filePath("opt"));
        QCOMPARE(mkfifo(qPrintable(folder.filePath("opt/lib.so")), 0600), 0);
        QCOMPARE(test::toldLanes(*opened(folder)), m_byOffset);
        const std::map<QString, QByteArray> faults{{"is not the build that was traced", compiled("other.so", "ff00")},
                                                   {"is cut short", m_library.left(m_library.size() / 2)},
                                                   {"is not an ELF file", "#!/bin/sh\n"}};
        for (const auto& [message, content] : faults) {
            test::writeFile(folder.filePath("session/lib.so"), content);
            const TracePtr trace = opened(folder);
            QCOMPARE(test::toldLanes(*trace), m_byOffset);
            QVERIFY2(test::warningsOf(*trace).contains("session/lib.so: " + message),
                     qPrintable(test::warningsOf(*trace)));
        }
    }

    void callAfterLongjmp()
    {
        const auto addressOf = [&](const QString& name) { return 0x7000000 + offsetOf(name); };
        const qulonglong outer = addressOf("_Z1fv");
        const qulonglong inner = addressOf("_Z1gv");
        const auto entry = [](int time, qulonglong function, qulonglong from) {
            return QStringLiteral("%1 0 @15 lttng_ust_cyg_profile:func_entry addr=%2 call_site=%3;")
                .arg(time)
                .arg(function)
                .arg(from);
        };
        // The third is inlined into the second, and the fourth is called by the first.
        const QTemporaryDir folder;
        write(folder, m_callScript + ';' + entry(30, outer, 1) + entry(31, inner, outer + 4) +
                          entry(32, inner, outer + 4) + entry(33, inner, outer + 8) + "40 0 @15 <1");
        test::writeFile(folder.filePath("session/lib.so"), m_library);
        const QString told = test::toldLanes(*opened(folder));
        QVERIFY2(told.contains(".f() 30-33?, ..g() 31-32?, ...g() 32-32?, ..g() 33-33?"), qPrintable(told));
    }

    void debuginfodIsNeverAsked()
    {
        const QTemporaryDir folder;
        write(folder, QString(m_callScript).replace("RECORDED", "/nowhere"));
        test::writeFile(folder.filePath("session/lib.so"), copied("--strip-all"));
        test::writeFile(folder.filePath(QStringLiteral("server/buildid/%1/debuginfo").arg(buildId)), m_library);
        qputenv("DEBUGINFOD_URLS", "file://" + folder.filePath("server").toUtf8());
        qputenv("DEBUGINFOD_CACHE_PATH", folder.filePath("fetched").toUtf8());
        const auto restore = qScopeGuard([] { qunsetenv("DEBUGINFOD_URLS"); });
        QCOMPARE(test::toldLanes(*opened(folder)), m_byOffset);
        QVERIFY(!QFileInfo::exists(folder.filePath("fetched")));
    }

    void explosiveNameStaysMangled()
    {
        std::string name = "_Z1f1a1bIS_S_E";
        for (int i = 1; i < 36; ++i) {
            const std::string earlier = 'S' + QString::number(i, 36).toUpper().toStdString() + '_';
            name.append("S0_I").append(earlier).append(earlier).append("E");
        }
        QCOMPARE(symbols::demangled(name), name);
        QCOMPARE(symbols::demangled("f"), "f");
    }

    void calls_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("told");
        QTest::newRow("threads") << "0 0 @15 >1; 1 0 @16 >3; 2 1 @15 >2; 3 0 @15 <2; 4 0 @15 <1"
                                 << "15: a 0-4, .b 2-3 | 16: c 1-4?";
        QTest::newRow("begun earlier") << "0 0 @15 >2; 1 0 @15 <2; 2 0 @15 <1"
                                       << "15: a ?0-2, .b 0-1";
        QTest::newRow("exit after longjmp") << "0 0 @15 >1; 1 0 @15 >2; 2 0 @15 >3; 5 0 @15 <1"
                                            << "15: a 0-5, .b 1-2?, ..c 2-2?";
        QTest::newRow("lost")
            << "0 0 @15 >1; 10 0 flush; 10 0 @16 app:mark; 20 0 lose; 30 0 @15 >2; 31 0 @15 <2; 40 0 @15 <1"
            << "15: a 0-10?, b 30-31, a ?40-40 | 16: app:mark 10";
        QTest::newRow("not a function") << "0 0 @15 >4; 1 0 @15 <4"
                                        << "15: 0x4000 0-1";
    }

    void calls()
    {
        QFETCH(QString, script);
        QTEST(test::toldLanes(*traceOf(script)), "told");
    }

    void deepRecursion()
    {
        constexpr int depth = 10'000;
        QString script;
        for (int i = 0; i < 2 * depth; ++i)
            script += QString::number(i) + (i < depth ? " 0 @15 >1;" : " 0 @15 <1;");
        const TracePtr trace = traceOf(script);
        const std::vector<SpanLevel>& levels = trace->lanes.at(0).spans()->levels;
        QCOMPARE(levels.size(), depth);
        for (int i = 0; i < depth; ++i)
            QCOMPARE(levels[i].spans[0].range.length(), Duration(2 * (depth - i) - 1));
    }

    void heap()
    {
        QString script = "0 0 @15 >1; 1 0 @15 ~malloc size=100 ptr=0x10; 2 0 @15 >2;"
                         "3 0 @15 ~calloc nmemb=3 size=10 ptr=0x20; 4 0 @15 ~realloc in_ptr=0x20 size=50 ptr=0x30;"
                         "5 0 @15 ~realloc in_ptr=0x30 size=999 ptr=0x0; 6 0 @15 <2; 7 0 @15 ~free ptr=0x10;"
                         "8 0 @15 ~free ptr=0x99; 9 0 @15 ~malloc size=1 ptr=0x10;";
        script.replace("~", "lttng_ust_libc:");
        using Weights = QMap<QString, qint64>;
        TracePtr trace = traceOf(script);
        QCOMPARE(weightsOf(*trace, SampleSet::Kind::Allocation), (Weights{{"a", 101}, {"a;b", 80}}));
        QCOMPARE(weightsOf(*trace, SampleSet::Kind::Unfreed), (Weights{{"a", 1}, {"a;b", 50}}));
        QCOMPARE(trace->lanes.at(1).counter()->allTotals().most, 150);
        QCOMPARE(trace->lanes.at(1).counter()->points.back().value, 51);

        trace = traceOf(script +
                        "10 0 flush; 10 0 @16 app:mark; 20 0 lose; 30 0 @15 lttng_ust_libc:malloc size=7 ptr=0x40");
        QCOMPARE(weightsOf(*trace, SampleSet::Kind::Unfreed), (Weights{{"[unknown caller]", 7}}));
        QVERIFY(!trace->lanes.at(1).counter()->points.back().isKnown());
    }

    void blockedStacks()
    {
        const QTemporaryDir folder;
        test::writeScript(folder.path(), "0 0 [callstack_kernel={0x1}] switch 0>5/0;"
                                         "10 0 [callstack_kernel={0xf010,0x2010,0x1010}] sleep;"
                                         "40 0 [callstack_kernel={0x1}] waking 5@0;"
                                         "45 0 [callstack_kernel={0x1}] switch 0>5/0");
        using Weights = QMap<QString, qint64>;
        const auto weights = [&](const QByteArray& kallsyms) {
            test::writeFile(folder.filePath("kallsyms"), kallsyms);
            return weightsOf(*test::load({folder.path()}), SampleSet::Kind::OffCpu);
        };
        QCOMPARE(weights("00001000 T nap\n00002000 T __schedule\n0000f000 t probe\t[lttng_tracer]\n"),
                 (Weights{{"nap;__schedule", 30}}));
        QCOMPARE(weights("00001000 T of\n00002000 T another\n00009000 T __schedule\n"),
                 (Weights{{"0x1010;0x2010;0xf010", 30}}));
    }

    void recordedCallCounts()
    {
        const QString folder = test::recording("requests");
        SKIP_WITHOUT(folder);
        const QDir top(folder);
        QMap<QString, int> truth;
        for (const auto& line : QRegularExpression("name=(\\w+) calls=(\\d+)")
                                    .globalMatch(QString(test::readFile(top.filePath("truth.txt")))))
            truth[line.captured(1)] = line.captured(2).toInt();
        for (const QString& path : {top.path(), top.filePath("ust")}) {
            const TracePtr trace = test::load({path});
            QMap<QString, int> counts;
            for (const test::PlacedSpan& each : test::spansOf(*trace)) {
                if (each.lane->info.content == LaneInfo::Content::Calls)
                    counts[trace->name(each.span.name)] += each.span.ends == Span::Ends::Whole ? 1 : 0;
            }
            QCOMPARE(counts.size(), 8);
            QCOMPARE(counts, truth);
        }
    }

    void recordedCallChains()
    {
        const QString folder = test::recording("stacks");
        SKIP_WITHOUT(folder);
        const QString all = weightsOf(*test::load({folder}), SampleSet::Kind::OffCpu).keys().join('\n');
        // libc keeps no frame pointers, which hides the function that calls it.
        for (const char* chain :
             {"front_main;await_reply;", "middle_main;next_message;", "back_main;retry_later;pause_ms;",
              "measured_main;encode_frame;burn;", "rival_main;scan_table;burn;", "pipe_read;schedule;__schedule\n"})
            QVERIFY2(all.contains(chain), chain);
    }
};

STALLVIEW_TEST(NativeCodeTest)
#include "native_code_test.moc"
