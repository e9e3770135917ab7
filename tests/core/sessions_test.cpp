#include "core/ctf/packets/recording.h"
#include "core/ctf/trace_reader.h"
#include "core/load/event_reader.h"
#include "core/load/inputs.h"
#include "core/model/memory_store.h"
#include "tests/support/ctf_writer.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QTemporaryDir>
#include <QUuid>
#include <QtEndian>

using namespace stallview;

/// Which traces make one timeline, and what is said of those that cannot be read whole.
class SessionsTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t origin = 1'700'000'000'000'000'000;
    /// In the packets of a CtfWriter.
    static constexpr int beginAt = 24;
    static constexpr int endAt = 32;
    static constexpr int firstEventAt = 76;
    /// Of an event without fields: its id, then its time.
    static constexpr int eventBytes = 10;

    std::unique_ptr<QTemporaryDir> m_folder;
    char m_sessions = 0;
    QString at(const QString& relative) const { return m_folder->filePath(relative); }

    struct Shape {
        QByteArray event = "tick";
        QByteArray host = "box";
        bool isUserSpace = false;
        char boot = 1;
        std::int64_t offset = origin;
        /// Its four events are 10 ms apart from here on.
        std::int64_t begin = 0;
        int eventsPerPacket = 1000;
    };

    void edit(const QString& file, const QByteArray& from, const QByteArray& to) const
    {
        test::writeFile(at(file), test::readFile(at(file)).replace(from, to));
    }

    void poke(const QString& file, int offset, std::int64_t value) const
    {
        QByteArray bytes = test::readFile(at(file));
        qToLittleEndian(value, bytes.data() + offset);
        test::writeFile(at(file), bytes);
    }

    void write(const QString& folder, const Shape& shape)
    {
        test::CtfWriter writer({.cpus = 1,
                                .host = shape.host,
                                .eventsPerPacket = shape.eventsPerPacket,
                                .session = ++m_sessions,
                                .origin = timeFromNs(shape.offset)});
        for (std::int64_t i = 0; i < 4; ++i)
            writer.add(shape.begin + i * 10'000'000, 0, shape.event, {});
        writer.write(at(folder));
        poke(folder + "/channel0_0", beginAt, shape.begin);
        const QByteArray boot = QUuid::fromRfc4122(QByteArray(16, shape.boot)).toByteArray(QUuid::WithoutBraces);
        edit(folder + "/metadata", "name = monotonic;", "name = monotonic; uuid = \"" + boot + "\";");
        if (shape.isUserSpace)
            edit(folder + "/metadata", "\"kernel\"", "\"ust\"");
    }

    TracePtr loadAll() const { return test::load({m_folder->path()}); }

    QString failure() const { return test::failureOf({m_folder->path()}); }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void processesOfOneBootNeedNotOverlap()
    {
        for (const std::int64_t second : {0, 1, 2})
            write("pid/" + QString::number(second), {.isUserSpace = true, .begin = second * 1'000'000'000});
        QCOMPARE(loadAll()->events, 12U);
        QCOMPARE(test::warningsOf(*loadAll()), QString());

        write("pid/rebooted", {.isUserSpace = true, .boot = 2, .begin = 9'000'000'000});
        QVERIFY(test::warningsOf(*loadAll()).contains("rebooted: recorded in another boot"));
    }

    void aContainerBelongsToItsBoot()
    {
        write("kernel", {});
        write("ust", {.host = "3f2a9c", .isUserSpace = true});
        QCOMPARE(loadAll()->events, 8U);
        QCOMPARE(loadAll()->hosts, QStringList{"box"});
    }

    void tracesOfOneBootShareOneOffset()
    {
        write("kernel", {});
        write("ust", {.isUserSpace = true, .offset = origin + 500'000'000, .begin = 5'000'000});
        const TracePtr trace = loadAll();
        QCOMPARE(trace->events, 8U);
        QCOMPARE(toNs(trace->extent.end), origin + 35'000'000);
    }

    void aTimeNamespaceKeepsItsOwnOffset()
    {
        constexpr std::int64_t ahead = 60'000'000'000;
        write("kernel", {});
        write("ust", {.isUserSpace = true, .offset = origin - ahead, .begin = ahead + 5'000'000});
        QCOMPARE(toNs(loadAll()->extent.end), origin + 35'000'000);
    }

    void sessionsSideBySideAreOneHost()
    {
        write("a", {});
        write("b", {.event = "tock"});
        const TracePtr trace = test::load({at("a"), at("b")});
        QCOMPARE(trace->hosts, QStringList{"box"});
        QCOMPARE(trace->events, 8U);

        write("c", {.event = "tock"});
        QVERIFY2(failure().contains("would count twice"), qPrintable(failure()));
    }

    void oneNameInTwoBootsAtOnceIsTwoHosts()
    {
        write("a/kernel", {});
        write("b/kernel", {.boot = 2});
        QCOMPARE(test::load({at("a"), at("b")})->hosts, QStringList({"box (a)", "box (b)"}));
    }

    void aStreamMissingFromOneChannelIsAGap_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<int>("cpu");
        QTest::newRow("switches") << "sched_0" << 0;
        QTest::newRow("system calls") << "sys_1" << 1;
    }

    void aStreamMissingFromOneChannelIsAGap()
    {
        QFETCH(QString, file);
        QFETCH(int, cpu);
        test::copyFolder(test::recording("two-channels"), m_folder->path());
        QFile::remove(at("kernel/" + file));
        const TracePtr trace = loadAll();
        QVERIFY(test::warningsOf(*trace).contains("has no stream for CPU " + QString::number(cpu)));
        QVERIFY(trace->cpus[cpu].gaps == std::vector{trace->extent});
        QCOMPARE(trace->cpus[cpu].states.totals(trace->extent)[State::Unknown], trace->extent.length());
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void aMissingChannelIsNamed()
    {
        test::copyFolder(test::recording("two-channels"), m_folder->path());
        for (int cpu = 0; cpu < 4; ++cpu)
            QFile::remove(at("kernel/sys_" + QString::number(cpu)));
        QVERIFY(test::warningsOf(*loadAll()).contains("a whole channel"));
    }

    void aMissingUserSpaceStreamIsNamed()
    {
        test::copyFolder(test::recording("with-ust"), m_folder->path());
        QVERIFY(QFile::remove(at("ust/uid/0/64-bit/channel0_1")));
        QVERIFY(test::warningsOf(*loadAll()).contains("64-bit: channel channel0 has no stream for CPU 1"));
    }

    void aStreamThatBeginsWithZerosIsNoArchive()
    {
        write("t", {});
        test::writeFile(at("t/channel0_0"), QByteArray(4096, '\0') + test::readFile(at("t/channel0_0")));
        QCOMPARE(loadAll()->events, 4U);
    }

    void aPacketThatEndsLateCostsNoEvents()
    {
        write("t", {.eventsPerPacket = 2});
        poke("t/channel0_0", endAt, 25'000'000);
        QCOMPARE(loadAll()->events, 4U);
        QCOMPARE(test::warningsOf(*loadAll()), QString());
    }

    void anAbsurdOffsetIsLeftOut_data()
    {
        QTest::addColumn<QByteArray>("offset");
        QTest::newRow("before 1970") << QByteArray("offset = -150000000000");
        QTest::newRow("after 2116") << QByteArray("offset_s = 1351530929945824323");
    }

    void anAbsurdOffsetIsLeftOut()
    {
        QFETCH(QByteArray, offset);
        write("t", {});
        edit("t/metadata", "offset = " + QByteArray::number(qint64(origin)), offset);
        const TracePtr trace = loadAll();
        QCOMPARE(trace->extent.length(), Duration(30ms));
        QVERIFY(test::warningsOf(*trace).contains("outside the years 1970 to 2116"));
    }

    void aTraceWithoutTimestampsSaysSo()
    {
        write("t", {});
        edit("t/metadata", "stamp timestamp", "u64 other");
        QVERIFY2(failure().contains("no timestamps"), qPrintable(failure()));
    }

    void aPacketThatFailsSaysWhy_data()
    {
        QTest::addColumn<int>("offset");
        QTest::addColumn<qint64>("value");
        QTest::addColumn<QString>("cause");
        QTest::newRow("id") << 0 << 77LL << "an id that the metadata does not declare";
        QTest::newRow("back") << 2 << 0LL << "time went back";
        QTest::newRow("ahead") << 2 << 90'000'000LL << "past the end of its packet";
    }

    void aPacketThatFailsSaysWhy()
    {
        QFETCH(int, offset);
        QFETCH(qint64, value);
        QFETCH(QString, cause);
        write("t", {});
        poke("t/channel0_0", firstEventAt + 2 * eventBytes + offset, value);
        const QString warnings = test::warningsOf(*loadAll());
        QVERIFY2(warnings.contains(cause), qPrintable(warnings));
    }

    void newDamageIsNotTakenForKnownDamage()
    {
        test::CtfWriter writer({.cpus = 11});
        for (int cpu = 0; cpu < 11; ++cpu) {
            writer.add(cpu, cpu, "tick", {});
            writer.add(100 + cpu, cpu, "tick", {});
        }
        writer.write(m_folder->path());
        poke("channel0_10", firstEventAt + eventBytes, 77);
        const TracePtr trace = loadAll();
        const auto readAgain = [&] {
            return load::EventReader::open(trace)->read({ctf::allTime}, {[](const EventRecord&) { return true; }});
        };
        QVERIFY(!readAgain());
        poke("channel0_1", firstEventAt + eventBytes, 77);
        QVERIFY(readAgain().value_or(Error()).message.startsWith(at("channel0_1:")));
    }

    void aFileThatTheSystemRefusedIsNotCached()
    {
        test::copyFolder(test::recording("sched-only"), m_folder->path());
        const std::vector<TraceFiles> folders = load::findInputs({m_folder->path()}, {})->traces;
        const auto isRepeatable = [&] {
            const Result<ctf::Recording> recording = ctf::openRecording(folders, TraceSelection::Found, {});
            return ctf::readTrace(*recording, std::make_shared<MemoryStore>(), {}, {}, {})->isRepeatable;
        };
        QVERIFY(isRepeatable());
        QFile::remove(at("kernel/channel0_1"));
        QVERIFY(!isRepeatable());
    }

    void tooFewOpenFilesAreNotTakenForDamage()
    {
        test::CtfWriter writer({.cpus = 64});
        for (int i = 0; i < 64 * 5000; ++i)
            writer.add(i, i % 64, "tick", {});
        writer.write(m_folder->path());
        const test::ProgramResult result =
            test::runProgram("sh", {"-c", R"(ulimit -n 24 && exec "$0" info --no-cache --jobs 1 --format json "$1")",
                                    test::stallviewProgram(), m_folder->path()});
        QVERIFY2(result.status == 0 ? result.json()["events"].toInt() == 64 * 5000 : result.err.contains("ulimit -n"),
                 result.err);
    }

    void perfDoesNotCountLostEvents()
    {
        const auto lostIn = [](const char* name) {
            return test::runStallview({"info", "--format", "json", test::recording(name)}).json()["lost_events"];
        };
        QVERIFY(lostIn("perf-sched").isNull());
        QCOMPARE(lostIn("sched-only").toInt(-1), 0);
    }
};

STALLVIEW_TEST(SessionsTest)
#include "sessions_test.moc"
