#include "core/jvm/jfr/clean_copy.h"
#include "core/jvm/logs/clean_log.h"
#include "core/load/jvm_file.h"
#include "core/model/jvm.h"
#include "core/record/jfr_scrub.h"
#include "tests/jvm/planted_secrets.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QBuffer>
#include <QDirIterator>

namespace stallview::test {
namespace {

QByteArray withoutSecrets(QByteArray content)
{
    QBuffer in(&content);
    QBuffer out;
    in.open(QIODevice::ReadOnly);
    out.open(QIODevice::WriteOnly);
    if (content.startsWith("FLR"))
        jvm::copyJfrWithoutSecrets(in, out, {});
    else
        jvm::copyLogWithoutSecrets(in, out, {});
    return out.data();
}

/// What Stallview reads from a JVM's file, in short.
QString digestOf(QByteArray content)
{
    QBuffer file(&content);
    file.open(QIODevice::ReadOnly);
    const Result<jvm::JvmReading> reading = load::readJvmFile(file, {});
    QString digest;
    for (std::size_t i = 0; reading && i < reading->recordings.size(); ++i) {
        const Jvm& jvm = reading->recordings[i].jvm;
        digest += jvm.name + QString::asprintf(" %d %d:", valueOf(jvm.pid), int(jvm.collector));
        jvm::forEachEventList([&](auto list) {
            Duration total{};
            for (const auto& event : jvm.*list)
                total += jvm::extentOf(event).length();
            digest += QString::asprintf(" %zu/%lld", (jvm.*list).size(), qlonglong(total.count()));
        });
    }
    return digest;
}

} // namespace

class SecretsTest : public QObject {
    Q_OBJECT

private slots:
    void overwritesEverySecretOfAFlightRecording()
    {
        const QByteArray flight = flightWithSecrets();
        const QByteArray clean = withoutSecrets(flight + flight);
        QCOMPARE(clean.size(), 2 * flight.size());
        QVERIFY(!clean.contains(plantedSecret.toUtf8()));
        QVERIFY(clean.contains("harmless"));
        QCOMPARE(digestOf(clean), digestOf(flight + flight));
    }

    void leavesOutWhatItCannotCheck()
    {
        const QByteArray flight = flightWithSecrets();
        QByteArray damaged = flight;
        damaged.replace(damaged.indexOf("Main --") - 20, 20, QByteArray(20, '\xff'));
        const QByteArray clean = withoutSecrets(damaged + flight + flight.chopped(flight.size() / 2));
        QCOMPARE(clean, withoutSecrets(flight));
    }

    void aRecordedFolderIsClearedAndWhatCannotBeIsNamed()
    {
        const QTemporaryDir folder;
        const QByteArray flight = flightWithSecrets();
        const QString sound = folder.filePath("hotspot-pid-1.jfr");
        writeFile(sound, flight + flight);
        writeFile(folder.filePath("hotspot-pid-2.jfr"), "");
        QVERIFY(!record::scrubFolder(folder.path()));
        QCOMPARE(readFile(sound), withoutSecrets(flight + flight));

        writeFile(sound, flight);
        writeFile(folder.filePath("hotspot-pid-3.jfr"), flight.chopped(flight.size() / 2));
        writeFile(folder.filePath("hotspot-pid-4.jfr"), flight + plantedSecret.toUtf8());
        const QString message = record::scrubFolder(folder.path()).value_or(Error()).message;
        QVERIFY2(message.contains("pid-3.jfr") && message.contains("pid-4.jfr") && !message.contains("pid-1.jfr"),
                 qPrintable(message));
    }

    void dropsTheCommandLineFromALog_data()
    {
        QTest::addColumn<QByteArray>("log");
        const QByteArray unified = "[0.011s][info][gc] Using G1\n"
                                   "[0.500s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 9M->2M(64M) "
                                   "3.000ms\n";
        QTest::newRow("unified") << "+ java -cp . Main hunter2\n"
                                    "Picked up JAVA_TOOL_OPTIONS: -Dpassword=hunter2\n"
                                    "[0.001s][info][arguments] jvm_args: -Xmx64M -Dpassword=hunter2\n"
                                    "[0.001s][info][arguments] java_command: Main hunter2 GC 5 ms\n"
                                    "Started with hunter2\nno newline after hunter2" +
                                        unified;
        QTest::newRow("in JSON") << QByteArray(
            R"({"log":"jvm_args: -Dp=hunter2\n[0.5s][info][gc] GC(0) Pause Full (System.gc()) 9M->2M(64M) 3.0ms\n"})"
            "\n");
        QTest::newRow("JDK 8")
            << "CommandLine flags: -XX:OnError=notify hunter2 -XX:+PrintGC -XX:+UseConcMarkSweepGC\n" +
                   readFile(sourcePath("tests/data/jvm/jdk8-cms.log"));
        QTest::newRow("OpenJ9") << "<initialized id=\"1\" timestamp=\"2020-01-01T00:00:00.000\">\n<vmargs>\n"
                                   "<vmarg name=\"-Dpassword=hunter2\" />\n"
                                   "<vmarg name=\"-Dlines=one\n<b c=\"hunter2\" 5 ms\" />\n"
                                   "<vmarg name=\"-Dsun.java.command=/opt/hunter2/shop.jar hunter2\" />\n"
                                   "<vmarg name=\"-Dsun.java.launcher.pid=77\" />\n</vmargs>\n</initialized>\n" +
                                       readFile(sourcePath("tests/data/jvm/openj9-global.xml"));
    }

    void dropsTheCommandLineFromALog()
    {
        QFETCH(QByteArray, log);
        const QByteArray clean = withoutSecrets(log);
        QVERIFY2(!clean.contains("hunter2"), clean.constData());
        QVERIFY(!digestOf(log).isEmpty());
        QCOMPARE(digestOf(clean), digestOf(log));
    }

    void readsTheSameFromCleanCopies()
    {
        SKIP_WITHOUT(referencePath("jvm"));
        QStringList different;
        int files = 0;
        for (const char* archive : {"jvm/recorded.tar.xz", "jvm/public.tar.xz"}) {
            for (QDirIterator each(unpacked(referencePath(archive)), QDir::Files, QDirIterator::Subdirectories);
                 each.hasNext();) {
                constexpr qint64 largest = 400'000;
                if (each.nextFileInfo().size() > largest || !load::isJvmFile(each.filePath()))
                    continue;
                ++files;
                const QByteArray content = readFile(each.filePath());
                if (digestOf(withoutSecrets(content)) != digestOf(content))
                    different << each.filePath();
            }
        }
        QVERIFY(files > 50);
        QCOMPARE(different, QStringList());
    }
};

STALLVIEW_TEST(SecretsTest)

} // namespace stallview::test

#include "secrets_test.moc"
