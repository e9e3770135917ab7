#include "tests/core/babeltrace_comparison.h"
#include "tests/support/event_helpers.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDataStream>
#include <QTemporaryDir>

using namespace stallview;

namespace {

void writeEveryKindOfField(const QString& folder, bool isBigEndian)
{
    test::writeFile(folder + "/metadata",
                    test::plainMetadata(isBigEndian ? "be" : "le", "event.context := struct { u8 _depth; };") + R"(
typealias integer { size = 8; align = 8; encoding = UTF8; } := letter;
typealias integer { size = 8; align = 8; signed = 1; } := s8;
event { name = "all:kinds"; id = 0;
    context := struct { enum : u8 { LOW, HIGH } _level; };
    fields := struct {
        u64 _huge;
        integer { size = 64; align = 8; signed = 1; } _least;
        integer { size = 32; align = 8; signed = 1; base = 16; } _mask;
        integer { size = 16; align = 8; byte_order = be; } _port;
        letter _comm[16];
        letter _full[16];
        floating_point { exp_dig = 8; mant_dig = 24; align = 8; } _single;
        floating_point { exp_dig = 11; mant_dig = 53; align = 8; } _wide;
        enum : s8 { BELOW = -9 ... -1, SMALL = -2 ... 2 } _sign;
        enum : u8 { ONE = 1 } _unnamed;
        enum : u8 { _number, _pair } _tag;
        variant <_tag> { u32 _number; struct { u8 _a; string _b; } _pair; } _choice;
        u8 __points_length;
        struct { s8 _x; enum : u8 { OFF, ON } _lit; } _points[__points_length];
        u8 _grid[2][2];
        struct { } _nothing;
        string _text;
    };
};
event { name = bare; id = 1; };
)");
    QByteArray events;
    QDataStream out(&events, QIODevice::WriteOnly);
    out.setByteOrder(isBigEndian ? QDataStream::BigEndian : QDataStream::LittleEndian);
    const auto raw = [&](const QByteArray& bytes) { out.writeRawData(bytes.data(), int(bytes.size())); };
    for (const quint8 tag : {0, 1}) {
        out << quint8(0) << quint64(100 + tag) << quint8(7) << tag;
        out << std::numeric_limits<quint64>::max() << std::numeric_limits<qint64>::min() << qint32(-2);
        raw("\x1f\x90" + QByteArray("caf\xc3\xa9\0leftovers!", 16) + "sixteen letters.");
        out << std::bit_cast<quint32>(0.1F) << -2.25 << qint8(-1) << quint8(5) << tag;
        if (tag == 0)
            out << quint32(42) << quint8(0);
        else
            raw(QByteArray("\x03yes\0\x02\xff\x01\x05\x00", 10));
        raw(QByteArray("\x01\x02\x03\x04say \"\\x\"\n\x1b[2J\xff") + '\0');
    }
    out << quint8(1) << quint64(102) << quint8(8);
    test::writeFile(folder + "/channel_0", test::plainPacket(0, 100, 200, events, isBigEndian));
}

} // namespace

class EventsFieldsTest : public QObject {
    Q_OBJECT

private slots:
    void recordingsAgreeWithBabeltrace_data()
    {
        QTest::addColumn<QString>("name");
        // Opened together, the two domains share the kernel's clock offset, while babeltrace2 gives each its own.
        for (const char* name : {"chain", "chain-new", "callstack", "with-ust/kernel", "with-ust/ust", "perf-sched",
                                 "two-channels", "lossy", "big-endian", "arm32", "wget"})
            QTest::newRow(name) << name;
    }

    void recordingsAgreeWithBabeltrace()
    {
        QFETCH(QString, name);
        const QString folder = test::recording(name.section('/', 0, 0));
        SKIP_WITHOUT(folder);
        test::compareWithBabeltrace(folder + '/' + name.section('/', 1));
    }

    void everyKindOfField_data()
    {
        QTest::addColumn<bool>("isBigEndian");
        QTest::newRow("little-endian") << false;
        QTest::newRow("big-endian") << true;
    }

    void everyKindOfField()
    {
        QFETCH(bool, isBigEndian);
        const QTemporaryDir folder;
        writeEveryKindOfField(folder.path(), isBigEndian);
        const TracePtr trace = test::load({folder.path()});
        const auto events = test::eventsOf(test::readerOf(trace), {test::wholeOf(*trace), {}, FieldStyle::Json});
        QCOMPARE(events.size(), 3U);
        QCOMPARE(events[1].fields.c_str(),
                 R"({"huge":18446744073709551615,"least":-9223372036854775808,"mask":-2,"port":8080,"comm":"café",)"
                 R"("full":"sixteen letters.","single":0.1,"wide":-2.25,"sign":-1,"unnamed":5,"tag":1,)"
                 R"("choice":{"a":3,"b":"yes"},"_points_length":2,"points":[{"x":-1,"lit":1},{"x":5,"lit":0}],)"
                 R"("grid":[[1,2],[3,4]],"nothing":{},"text":)"
                 "\"say \\\"\\\\x\\\"\\n\\u001b[2J�\"}");
        QCOMPARE(events[1].context.c_str(), R"({"depth":7,"level":1})");
        QCOMPARE(events[1].labels.c_str(), R"({"sign":["BELOW","SMALL"],"tag":["_pair"],"points.0.lit":["ON"],)"
                                           R"("points.1.lit":["OFF"],"context.level":["HIGH"]})");
        QCOMPARE(events[2].fields.c_str(), "{}");
        test::compareWithBabeltrace(folder.path());
    }

    void anEmptyStringIsNotAnEarlierOne()
    {
        const QTemporaryDir folder;
        test::writeFile(folder.filePath("metadata"),
                        test::plainMetadata("le") + "event { name = open; id = 0; fields := struct { string _s; }; };");
        const auto textOf = [](std::size_t i) { return std::string(i % 7 < 3 ? "stale" : ""); };
        constexpr std::size_t count = 200;
        QByteArray content;
        for (std::size_t i = 0; i < count; ++i)
            content += QByteArray(9, '\0') + textOf(i).c_str() + '\0';
        test::writeFile(folder.filePath("channel_0"), test::plainPacket(0, 0, 1, content));
        const TracePtr trace = test::load({folder.path()});
        const auto events = test::eventsOf(test::readerOf(trace), {test::wholeOf(*trace), {}, FieldStyle::Text});
        QCOMPARE(events.size(), count);
        for (std::size_t i = 0; i < count; ++i)
            QCOMPARE(events[i].fields, "s=\"" + textOf(i) + '"');
    }

    void ctf2TwinsAreEqual_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("lost-events") << "lost-events";
        QTest::newRow("rotation") << "rotation";
    }

    void ctf2TwinsAreEqual()
    {
        QFETCH(QString, name);
        SKIP_WITHOUT(test::recording(name));
        const auto read = [](const QString& twin) {
            const TracePtr trace = test::load({test::recording(twin)});
            const TimeRange range{trace->extent.begin,
                                  trace->eventTimes[std::min<std::size_t>(trace->events / 1024, 50)]};
            std::vector<EventRecord> events = test::eventsOf(test::readerOf(trace), {range, {}, FieldStyle::Json});
            // This number follows the order of the declarations.
            for (EventRecord& event : events)
                event.type = 0;
            return events;
        };
        const std::vector<EventRecord> events = read(name);
        QVERIFY(events.size() > 1000);
        QVERIFY(events == read(name + "-ctf2"));
    }
};

STALLVIEW_TEST(EventsFieldsTest)
#include "events_fields_test.moc"
