#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace stallview::test;

class JvmCommandsTest : public QObject {
    Q_OBJECT

    const QString m_folder = recording("jvm-g1");
    const QString m_flight = m_folder + "/app.jfr";

    static QJsonDocument json(const QStringList& arguments)
    {
        return runStallview(arguments + QStringList{"--format", "json"}).json();
    }

private slots:
    // The counts are those of `jfr summary`.
    void totalsOfAFlightRecording()
    {
        const QJsonDocument gc = json({"gc", m_flight});
        QCOMPARE(gc["collections"].toInt(), 27);
        QCOMPARE(gc["pauses"].toInt(), 29);
        QCOMPARE(gc["classes_unloaded"].toInt(), 18);
        QVERIFY(gc["sweep_ns"].isNull() && gc["stall_ns"].isNull());
        QVERIFY(gc["derived_idle_ns"].toInteger() > 0);
        const QJsonDocument jit = json({"jit", m_flight});
        QCOMPARE(jit["compilations"].toInt(), 304);
        QCOMPARE(jit["failure_events"].toInt(), 2);
        QCOMPARE(jit["deoptimizations"].toInt(), 5);
    }

    void rowsAddUpToTheTotalsInARange()
    {
        const QStringList input{m_folder, "--from", "5s", "--to", "10.5s"};
        const auto sum = [&](const QString& command, const QString& rows, const QString& key) {
            qint64 total = 0;
            for (const auto& row : json(QStringList{command, "--rows", rows} + input).array())
                total += row.toObject()[key].toInteger();
            return total;
        };
        const qint64 paused = json(QStringList("gc") + input)["pause_total_ns"].toInteger();
        QVERIFY(paused > 0 && paused < json({"gc", m_folder})["pause_total_ns"].toInteger());
        QCOMPARE(sum("gc", "pauses", "duration_ns"), paused);
        QCOMPARE(sum("jit", "compilations", "code_bytes"), json(QStringList("jit") + input)["code_bytes"].toInteger());
    }

    void clockFitIsShown()
    {
        const QJsonValue jvm = json({"gc", m_folder})["jvms"][0];
        QCOMPARE(jvm["clock_method"].toString(), "threads");
        QVERIFY(jvm["clock_uncertainty_ns"].toInteger() > 0);
        QVERIFY(runStallview({"gc", m_folder}).out.contains("fitted to its threads"));
        QCOMPARE(json({"gc", m_folder, "--jvm-offset", "1ms"})["jvms"][0]["clock_offset_ns"].toInt(), 1'000'000);
    }

    void failuresNameTheirMethod()
    {
        const QJsonArray failures = json({"jit", m_flight, "--rows", "failures"}).array();
        QCOMPARE(failures.size(), 2);
        const QString method = failures[0].toObject()["method"].toString();
        QVERIFY(method.contains('(') && !failures[0].toObject()["message"].toString().isEmpty());
        QVERIFY(runStallview({"jit", m_flight, "--rows", "history", "--method", method}).out.contains("failed"));
    }

    void logSaysThatItHasNoCompilations()
    {
        const ProgramResult result = runStallview({"jit", m_folder + "/gc.log", "--format", "json"});
        QCOMPARE(result.status, 0);
        QVERIFY(result.err.contains("jdk.Compilation#threshold=0ms"));
        QCOMPARE(result.json()["compilations_recorded"], QJsonValue(false));
    }

    void viewersZoneAndLocaleChangeNothing()
    {
        const QStringList command{"gc", m_folder + "/gc.log", "--rows", "collections", "--format", "csv"};
        const QByteArray plain = runStallview(command, {"TZ=UTC", "LC_ALL=C.UTF-8"}).out;
        QVERIFY(plain.count('\n') > 20);
        QCOMPARE(runStallview(command, {"TZ=Asia/Kathmandu", "LC_ALL=de_DE.UTF-8"}).out, plain);
    }

    void exitStatuses()
    {
        QCOMPARE(runStallview({"gc", recording("chain")}).status, 1);
        QCOMPARE(runStallview({"gc", m_flight, "--rows", "methods"}).status, 2);
        QCOMPARE(runStallview({"gc", m_flight, "--jvm", "2"}).status, 2);
    }
};

STALLVIEW_TEST(JvmCommandsTest)
#include "jvm_commands_test.moc"
