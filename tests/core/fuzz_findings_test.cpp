#include "tests/support/fuzz_targets.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>

using namespace stallview;

class FuzzFindingsTest : public QObject {
    Q_OBJECT

private slots:
    void seedsAreAccepted()
    {
        for (const auto& [name, target] : test::fuzzTargets()) {
            for (const QByteArray& seed : test::fuzzSeeds(name))
                QVERIFY2(target(seed), qPrintable(name));
        }
    }

    /// A finding is kept as tests/data/fuzz/TARGET/NAME.accepted or NAME.refused, compressed by qCompress.
    void findingsStayFixed()
    {
        for (const auto& [name, target] : test::fuzzTargets()) {
            for (const QFileInfo& file : QDir(test::sourcePath("tests/data/fuzz/" + name)).entryInfoList(QDir::Files)) {
                const bool isAccepted = target(qUncompress(test::readFile(file.filePath())));
                QVERIFY2(isAccepted == (file.suffix() == "accepted"), qPrintable(file.filePath()));
            }
        }
    }
};

STALLVIEW_TEST(FuzzFindingsTest)
#include "fuzz_findings_test.moc"
