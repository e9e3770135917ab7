#include "tests/jvm/scripted_log.h"
#include "tests/support/test_registry.h"

#include <QDir>

using namespace stallview;
using namespace stallview::test;

namespace {

/// The folder in an archive of the reference data that has an EXPECTED.tsv. Empty without the reference data.
QString awkwardLogs(const QString& archive, const QString& inside)
{
    const QString folder = unpacked(referencePath("faults/" + archive));
    return folder.isEmpty() ? QString() : folder + '/' + inside;
}

} // namespace

class AwkwardLogsTest : public QObject {
    Q_OBJECT

private slots:
    void pausesAreAsExpected_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("expected");
        const QStringList folders{awkwardLogs("own.tar.xz", "faults/jvm"),
                                  awkwardLogs("public-gc-logs.tar.xz", "gc-logs")};
        SKIP_WITHOUT(folders.back());
        for (const QString& folder : folders) {
            const QStringList rows = QString(readFile(folder + "/EXPECTED.tsv")).trimmed().split('\n').mid(1);
            QVERIFY(!rows.isEmpty());
            for (const QString& row : rows) {
                const QStringList fields = row.split('\t');
                QTest::addRow("%s", qPrintable(fields.front())) << folder + '/' + fields.front() << fields.mid(1);
            }
        }
    }
    void pausesAreAsExpected()
    {
        QFETCH(QString, file);
        QFETCH(QStringList, expected);
        QVERIFY(QFile::exists(file));
        const analysis::GcSummary gc = gcOf(withJvmFiles({file}));
        QStringList found{"null", "null", "null"};
        if (gc.pausesRecorded) {
            found = {QString::number(gc.pauseLengths.size()), QString::number(nsOf(gc.pauseTotal)),
                     QString::number(nsOf(gc.longestPause))};
        }
        QCOMPARE(found, expected);
    }

    void replicasEqualTheirFoldersAlone()
    {
        const QString folder = awkwardLogs("own.tar.xz", "faults/jvm/three-jvms");
        SKIP_WITHOUT(folder);
        QStringList all;
        std::vector<std::vector<Duration>> alone;
        for (const char* replica : {"/a", "/b", "/c"}) {
            QStringList files;
            for (const QFileInfo& file : QDir(folder + replica).entryInfoList(QDir::Files))
                files << file.filePath();
            const std::vector<std::vector<Duration>> own = pausesByJvm(withJvmFiles(files));
            QCOMPARE(own.size(), 1U);
            alone.push_back(own.front());
            all += files;
        }
        std::ranges::sort(alone);
        QCOMPARE(pausesByJvm(withJvmFiles(all)), alone);
    }
};

STALLVIEW_TEST(AwkwardLogsTest)
#include "awkward_logs_test.moc"
