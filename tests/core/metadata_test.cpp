#include "core/ctf/metadata/metadata.h"
#include "core/ctf/metadata/tsdl_writer.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QStringEncoder>

using namespace stallview;

class MetadataTest : public QObject {
    Q_OBJECT

    static QByteArray withPayload(const QByteArray& fields, const QByteArray& before = {})
    {
        return "typealias integer { size = 8; } := u8; trace { byte_order = le; }; stream { };" + before +
               "event { name = a; fields := struct { " + fields + " }; }; event { name = b; id = 1; };";
    }

private slots:
    void refuses_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        QByteArray doubling = "typealias struct { u8 a; u8 b; } := t0;";
        for (int i = 1; i < 25; ++i)
            doubling += QStringLiteral("typealias struct { t%1 a; t%1 b; } := t%2;").arg(i - 1).arg(i).toUtf8();
        QTest::newRow("empty") << QByteArray(" \n") << "empty";
        QTest::newRow("prose") << QByteArray("some notes\nof mine") << "line 1";
        QTest::newRow("no events") << QByteArray("trace { };") << "no events";
        QTest::newRow("deep") << withPayload(QByteArray("struct { ").repeated(100'000)) << "nested";
        QTest::newRow("deep arrays") << withPayload("u8 a" + QByteArray("[1]").repeated(100'000) + ';') << "nested";
        QTest::newRow("doubling aliases") << withPayload("t24 a;", doubling) << "million fields";
        QTest::newRow("huge array") << withPayload("u8 a[4000000000000];") << "million fields";
        QTest::newRow("wide integer") << withPayload("integer { size = 4096; } a;") << "4096 bits";
        QTest::newRow("alignment") << withPayload("integer { size = 8; align = 3; } a;") << "alignment";
        QTest::newRow("bad JSON") << QByteArray("\x1e{\"type\":\n\x1e{}") << "fragment 1";
        QTest::newRow("deep JSON") << '\x1e' + QByteArray("{\"a\":").repeated(100'000) << "nested";
        QTest::newRow("CTF 2 beyond LTTng")
            << QByteArray("\x1e{\"type\":\"event-record-class\",\"payload-field-class\":{\"type\":\"optional\"}}")
            << "optional";
    }

    void refuses()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const Result<ctf::Metadata> metadata = ctf::parseMetadata(text);
        QVERIFY(!metadata);
        QVERIFY2(metadata.error().message.contains(cause), qPrintable(metadata.error().message));
    }

    void readsTextHoweverItWasSaved_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("TSDL") << test::recording("perf-sched") + "/ctf/metadata";
        QTest::newRow("JSON") << test::recording("chain-ctf2") + "/kernel/metadata";
    }

    void readsTextHoweverItWasSaved()
    {
        QFETCH(QString, file);
        const QByteArray clean = test::readFile(file);
        const std::string expected = ctf::writeTsdl(*ctf::parseMetadata(clean));
        const QByteArray utf16 =
            QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom)(QString(clean));
        for (const QByteArray& saved :
             {QByteArray(clean).replace("/* CTF 1.8 */", ""), QByteArray(clean).replace("\n", "\r\n"),
              QByteArray("\xef\xbb\xbf" + clean), utf16, QByteArray(clean + "\n\n")}) {
            const Result<ctf::Metadata> metadata = ctf::parseMetadata(saved);
            QVERIFY(metadata && !metadata->isCut);
            QVERIFY(ctf::writeTsdl(*metadata) == expected);
        }
        const Result<ctf::Metadata> cut = ctf::parseMetadata(clean.chopped(20));
        QVERIFY(cut && cut->isCut);
        QCOMPARE(cut->events.size(), ctf::parseMetadata(clean)->events.size() - 1);
    }

    void opensATraceWhosePacketsNameNoStream()
    {
        const QTemporaryDir folder;
        test::writeFile(folder.filePath("metadata"),
                        "typealias integer { size = 8; } := u8; trace { byte_order = le; };"
                        "stream { packet.context := struct { u8 timestamp_begin; };"
                        "event.header := struct { u8 id; u8 timestamp; }; };"
                        "event { name = tick; fields := struct { u8 cpu_id; }; };");
        test::writeFile(folder.filePath("stream"), QByteArray::fromHex("01 000500 000901"));
        const TracePtr trace = test::load({folder.path()});
        QCOMPARE(trace->events, 2U);
        QCOMPARE(trace->extent.length(), 4ns);
        QCOMPARE(trace->cpus.size(), 2U);
    }

    void convertsOtherClockRates()
    {
        const ctf::Clock clock{3'000'000'000, 1'700'000'000, 1'500'000'000};
        QVERIFY(clock.timeOf(30'000'000'000'003) == timeFromNs(1'700'010'000'500'000'001));
        QVERIFY(!clock.timeOf(~0ULL));
    }
};

STALLVIEW_TEST(MetadataTest)
#include "metadata_test.moc"
