#include "core/jvm/jfr/sifted_chunk.h"
#include "core/jvm/logs/xml_tags.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QBuffer>

#include <random>

using namespace stallview;
using namespace stallview::test;

/// The short cuts that only large files need must change no result.
class LargeFilesTest : public QObject {
    Q_OBJECT

    static std::vector<const jvm::JfrType*> someTypesOf(const jvm::JfrChunk& chunk)
    {
        std::vector<const jvm::JfrType*> types;
        for (const auto& entry : *chunk.types()) {
            if (entry.first % 3 != 0)
                types.push_back(&entry.second);
        }
        return types;
    }

    static QStringList told(jvm::JfrChunk& chunk, const std::vector<jvm::JfrRecord>& records)
    {
        QStringList lines{chunk.isDamaged() ? "damaged" : "sound"};
        jvm::JfrObject event;
        for (const jvm::JfrRecord& record : records) {
            chunk.locate(record, event);
            lines << QString::fromStdString(record.type->name) + QByteArrayView(record.body).toByteArray().toHex() +
                         chunk.text(chunk.object(event, "eventThread"), "javaName");
        }
        return lines;
    }

private slots:
    void aSiftedChunkGivesWhatTheWholeOneDoes()
    {
        const QByteArray sound =
            readFile(unpacked(sourcePath("tests/data/jvm/java-events.tar.xz")) + "/java-events/events.jfr");
        std::mt19937 random(1);
        int damaged = 0;
        for (int round = 0; round < 16; ++round) {
            QByteArray bytes = sound;
            const qsizetype at = 100 + qsizetype(random() % (sound.size() - 200));
            if (round % 4 == 1)
                bytes.truncate(at);
            else if (round > 0)
                bytes.replace(at, 40, QByteArray(40, static_cast<char>(random())));
            QBuffer device(&bytes);
            QVERIFY(device.open(QIODevice::ReadOnly));
            jvm::JfrFile file(device);
            const jvm::JfrHeader header = file.headerAt(0).value_or(jvm::JfrHeader());
            jvm::JfrChunk whole(file.readChunk(0, header), header, nullptr);
            jvm::SiftedChunk sifted(file, 0, header, nullptr);
            QCOMPARE(sifted.chunk().types() != nullptr, whole.types() != nullptr);
            if (!whole.types())
                continue;
            const QStringList expected = told(whole, whole.scan(someTypesOf(whole)));
            QCOMPARE(told(sifted.chunk(), sifted.scan(someTypesOf(sifted.chunk()))), expected);
            QVERIFY(round > 0 || expected.size() > 100);
            damaged += expected.front() == "damaged" ? 1 : 0;
        }
        QVERIFY(damaged >= 2);
    }

    void tagsComeInOrderFromAllThreads()
    {
        constexpr std::int64_t lines = 10'000;
        const std::string padding(60, 'x');
        std::vector<std::int64_t> expected;
        std::vector<std::int64_t> found;
        jvm::LineCount damaged;
        const auto visit = [&](std::size_t, std::span<const jvm::XmlAttribute> attributes, std::int64_t line) {
            found.push_back(attributes.size() == 2 && attributes[1].value.toLongLong() == line ? line : -1);
        };
        jvm::XmlTagScanner scanner(
            {"gc-op "}, [](std::string_view start) { return start == " unread="; }, visit, damaged);
        for (std::int64_t line = 1; line <= lines; ++line) {
            const bool isSound = line % 1000 != 7;
            scanner.read("<gc-op unread=\"a & b\" type=\"" + padding + (isSound ? "\" id=\"" : " id=\"") +
                             std::to_string(line) + "\"/>",
                         line);
            if (isSound)
                expected.push_back(line);
        }
        scanner.flush();
        QVERIFY(found == expected);
        QCOMPARE(damaged.count, 10);
        QCOMPARE(damaged.first, 7);
    }
};

STALLVIEW_TEST(LargeFilesTest)
#include "large_files_test.moc"
