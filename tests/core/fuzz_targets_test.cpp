#include "tests/support/fuzz_targets.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDirIterator>

#include <algorithm>
#include <random>

using namespace stallview;

/// A short, repeatable run of each fuzz target. A target ends the program where a result breaks a promise.
class FuzzTargetsTest : public QObject {
    Q_OBJECT

    /// Overwrites, removes or repeats a few stretches, or cuts off the end.
    static QByteArray mutated(QByteArray bytes, std::mt19937& random)
    {
        for (auto left = 1 + random() % 3; left > 0 && !bytes.isEmpty(); --left) {
            // Half fall near the start, where the headers are.
            const qsizetype reach = random() % 2 == 0 ? bytes.size() : std::min<qsizetype>(bytes.size(), 64);
            const auto at = static_cast<qsizetype>(random() % reach);
            const qsizetype length = std::min(static_cast<qsizetype>(1 + random() % 8), bytes.size() - at);
            switch (random() % 5) {
            case 0:
                bytes[at] = static_cast<char>(bytes.at(at) ^ (1 << random() % 8));
                break;
            case 1:
                bytes.replace(at, length, QByteArray(length, "\x00\x7f\xff"[random() % 3]));
                break;
            case 2:
                bytes.remove(at, length);
                break;
            case 3:
                bytes.insert(at, bytes.mid(at, length));
                break;
            default:
                bytes.truncate(at);
            }
        }
        return bytes;
    }

private slots:
    /// A finding is kept as tests/data/fuzz/TARGET/NAME.accepted or NAME.refused, compressed by qCompress.
    void knownInputs_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QByteArray>("input");
        QTest::addColumn<bool>("isAccepted");
        for (const auto& [name, target] : test::fuzzTargets()) {
            const QByteArrayList seeds = test::fuzzSeeds(name);
            QVERIFY2(!seeds.isEmpty(), qPrintable(name));
            for (int i = 0; i < seeds.size(); ++i)
                QTest::addRow("%s seed %d", qPrintable(name), i) << name << seeds[i] << true;
        }
        for (QDirIterator each(test::sourcePath("tests/data/fuzz"), QDir::Files, QDirIterator::Subdirectories);
             each.hasNext();) {
            const QFileInfo file = each.nextFileInfo();
            const QString name = file.dir().dirName();
            QTest::newRow(qPrintable(name + '/' + file.fileName()))
                << name << qUncompress(test::readFile(file.filePath())) << (file.suffix() == "accepted");
        }
    }

    void knownInputs()
    {
        QFETCH(QString, target);
        QFETCH(QByteArray, input);
        QVERIFY(test::fuzzTargets().contains(target));
        QVERIFY(!input.isEmpty());
        QTEST(test::fuzzTargets().at(target)(input), "isAccepted");
    }

    void mutatedSeedsBreakNoPromise_data()
    {
        QTest::addColumn<QString>("target");
        for (const auto& [name, target] : test::fuzzTargets())
            QTest::newRow(qPrintable(name)) << name;
    }

    void mutatedSeedsBreakNoPromise()
    {
        QFETCH(QString, target);
        const QByteArrayList seeds = test::fuzzSeeds(target);
        QVERIFY(!seeds.isEmpty());
        // Each trace.dat starts two processes.
        const int cases =
            std::max(target == "trace-dat" ? 12 : 200, qEnvironmentVariableIntValue("STALLVIEW_DAMAGE_CASES"));
        std::mt19937 random(1);
        int accepted = 0;
        for (int i = 0; i < cases; ++i)
            accepted += test::fuzzTargets().at(target)(mutated(seeds[i % seeds.size()], random)) ? 1 : 0;
        QVERIFY2(accepted > 0, "No input got past the first checks");
        QVERIFY2(accepted < cases, "The target accepts anything");
    }
};

STALLVIEW_TEST(FuzzTargetsTest)
#include "fuzz_targets_test.moc"
