#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDirIterator>
#include <QTemporaryDir>
#include <QtEndian>

#include <map>
#include <random>

using namespace stallview;

class DamageTest : public QObject {
    Q_OBJECT

    static constexpr int packetBytes = 4096;
    std::unique_ptr<QTemporaryDir> m_folder;
    /// By a recording's stream file, the events that all its others hold.
    std::map<QString, std::vector<EventCount>> m_countsWithout;

    /// Opens `lossy`, whose packets are small, with the stream of CPU 1 changed.
    TracePtr openedAfter(const std::function<void(QByteArray&)>& change) const
    {
        test::copyFolder(test::recording("lossy"), m_folder->path());
        const QString path = m_folder->filePath("kernel/channel0_1");
        QByteArray bytes = test::readFile(path);
        change(bytes);
        test::writeFile(path, bytes);
        return test::load({m_folder->path()});
    }

    static TimeRange packetTime(int packet)
    {
        const QByteArray bytes =
            test::readFile(test::recording("lossy") + "/kernel/channel0_1").mid(packet * packetBytes);
        const auto at = [&](int offset) {
            return timeFromNs(clockOffset + qFromLittleEndian<qint64>(bytes.data() + offset));
        };
        return {at(32), at(40)};
    }
    static constexpr std::int64_t clockOffset = 1'798'896'493'982'978'885;

    static void damage(QByteArray& bytes, std::mt19937& random)
    {
        const auto below = [&](qsizetype limit) { return qsizetype(random() % std::max<qsizetype>(limit, 1)); };
        // Half of the time at a packet's header, which chance alone would seldom hit.
        const qsizetype at = random() % 2 == 0
                                 ? below(bytes.size())
                                 : std::min(below(bytes.size()) / 4096 * 4096 + below(84), bytes.size() - 1);
        const qsizetype length = std::min(1 + below(qsizetype(1) << below(14)), bytes.size() - at);
        switch (random() % 6) {
        case 0:
            bytes.truncate(at);
            break;
        case 1:
            bytes.remove(at, length);
            break;
        case 2:
            bytes.replace(at, length, QByteArray(length, random() % 2 == 0 ? '\0' : '\xff'));
            break;
        case 3:
            bytes.insert(at, bytes.mid(below(bytes.size()), length));
            break;
        case 4:
            bytes[at] = char(bytes[at] ^ 1 << below(8));
            break;
        default:
            std::generate_n(bytes.begin() + at, length, [&] { return char(random()); });
        }
    }

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aHoleIsUnknownAndTheRestShows_data()
    {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("warning");
        QTest::newRow("header") << "header"
                                << "damaged or out-of-order packets";
        QTest::newRow("events") << "events"
                                << "could not be decoded";
        QTest::newRow("time goes back") << "past"
                                        << "damaged or out-of-order packets";
        QTest::newRow("time runs ahead") << "future"
                                         << "damaged or out-of-order packets";
        QTest::newRow("bytes missing") << "missing"
                                       << "cut at byte";
    }

    void aHoleIsUnknownAndTheRestShows()
    {
        QFETCH(QString, kind);
        QFETCH(QString, warning);
        constexpr int packet = 3;
        constexpr int at = packet * packetBytes;
        const TracePtr trace = openedAfter([&](QByteArray& bytes) {
            if (kind == "header" || kind == "events")
                bytes.replace(at + (kind == "events" ? 84 : 0), 20, QByteArray(20, '\x7f'));
            else if (kind == "missing")
                bytes.remove(at + 86, packetBytes - 86);
            else
                bytes.replace(at, packetBytes, bytes.mid((kind == "past" ? 1 : 20) * packetBytes, packetBytes));
        });
        QVERIFY2(test::warningsOf(*trace).contains(warning), qPrintable(test::warningsOf(*trace)));
        // babeltrace2 counts 229 events in that packet.
        QCOMPARE(trace->events, 18'024U - 229);
        const TimeRange hole = packetTime(packet);
        QCOMPARE(trace->cpus[1].states.totals(hole)[State::Unknown], hole.length());
        QVERIFY(std::ranges::any_of(trace->cpus[1].gaps, [&](TimeRange gap) { return hole.clippedTo(gap) == hole; }));
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void aCutPacketGivesItsEventsUpToTheCut()
    {
        const std::uint64_t wholePackets =
            openedAfter([](QByteArray& bytes) { bytes.truncate(3 * packetBytes); })->events;
        init();
        const TracePtr trace =
            openedAfter([](QByteArray& bytes) { bytes.truncate(3 * packetBytes + packetBytes / 2); });
        QVERIFY(trace->events > wholePackets + 80 && trace->events < wholePackets + 150);
        QVERIFY(test::warningsOf(*trace).contains("cut at byte 14,336"));
        QCOMPARE(trace->cpus[1].gaps.back().end, trace->extent.end);
    }

    void aMissingFileIsAnUnknownCpu_data()
    {
        QTest::addColumn<int>("cpu");
        QTest::newRow("first") << 0;
        QTest::newRow("last") << 3;
    }

    void aMissingFileIsAnUnknownCpu()
    {
        QFETCH(int, cpu);
        test::copyFolder(test::recording("chain"), m_folder->path());
        QFile::remove(m_folder->filePath("kernel/channel0_" + QString::number(cpu)));
        const TracePtr trace = test::load({m_folder->path()});
        QCOMPARE(trace->cpus.size(), 4U);
        QVERIFY(trace->cpus[cpu].gaps == std::vector{trace->extent});
        QCOMPARE(trace->cpus[cpu].states.totals(trace->extent)[State::Unknown], trace->extent.length());
        QVERIFY(test::warningsOf(*trace).contains("No stream for CPU " + QString::number(cpu)));
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }

    void randomDamageSparesHealthyStreams_data()
    {
        QTest::addColumn<int>("seed");
        const int cases = std::max(40, qEnvironmentVariableIntValue("STALLVIEW_DAMAGE_CASES"));
        for (int seed = 0; seed < cases; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void randomDamageSparesHealthyStreams()
    {
        QFETCH(int, seed);
        const QStringList names{"lossy",     "chain",        "chain-ctf2", "snapshot",
                                "callstack", "two-channels", "perf-sched", "rotated"};
        const QString& name = names[seed % names.size()];
        test::copyFolder(test::recording(name), m_folder->path());
        QStringList streams;
        for (QDirIterator each(m_folder->path(), {"*_*"}, QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
            if (!each.next().endsWith(".idx"))
                streams << each.filePath();
        }
        streams.sort();
        std::mt19937 random(seed);
        const QString victim = streams[random() % streams.size()];
        QByteArray bytes = test::readFile(victim);
        const auto [healthy, isNew] = m_countsWithout.try_emplace(name + victim.mid(m_folder->path().size()));
        if (isNew) {
            QFile::remove(victim);
            healthy->second =
                (*load::loadTrace({.paths = {m_folder->path()}, .jobs = 1, .useCache = false}))->eventCounts;
        }

        for (auto times = 1 + random() % 3; times > 0 && !bytes.isEmpty(); --times)
            damage(bytes, random);
        test::writeFile(victim, bytes);
        const TracePtr trace = test::load({m_folder->path()});
        for (const EventCount& count : healthy->second) {
            const auto same = std::ranges::find(trace->eventCounts, count.name, &EventCount::name);
            QVERIFY2(same != trace->eventCounts.end() && same->count >= count.count, qPrintable(count.name));
        }
        QCOMPARE(test::firstInconsistency(*trace), QString());
    }
};

STALLVIEW_TEST(DamageTest)
#include "damage_test.moc"
