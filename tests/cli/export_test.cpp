#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QTemporaryDir>
#include <QtEndian>

namespace stallview {

class ExportCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    test::ProgramResult exportTo(const QString& name, const QStringList& more)
    {
        return test::runStallview(QStringList{"export", "-o", m_folder.filePath(name)} + more);
    }

private slots:
    void writesAPngOfTheWidth()
    {
        QCOMPARE(exportTo("a.png", {"--width", "1000", test::recording("chain")}).status, 0);
        const QByteArray png = test::readFile(m_folder.filePath("a.png"));
        QVERIFY(png.startsWith("\x89PNG"));
        QCOMPARE(qFromBigEndian<qint32>(png.constData() + 16), 1000);
    }

    void drawsTheSampleWithItsJvmAndOnlyTheMatchingThreads()
    {
        const QString sample = QString::fromUtf8(test::runStallview({"sample"}).out).trimmed();
        QCOMPARE(test::readFile(sample), test::readFile(test::sourcePath("resources/jvm-g1.tar.xz")));
        const QString redis = QString::fromUtf8(test::runStallview({"sample", "redis-aof"}).out).trimmed();
        QVERIFY(test::runStallview({"findings", redis}).out.startsWith("1. redis-server stalled twice"));
        QCOMPARE(test::runStallview({"sample", "other"}).status, 2);
        QCOMPARE(exportTo("a.svg", {"--filter", "noisy", "--theme", "dark", sample}).status, 0);
        const QByteArray svg = test::readFile(m_folder.filePath("a.svg"));
        for (const char* text : {">jvm-g1<", ">noisy-neighbor<", ">Pauses and safepoints<", ">Heap used<"})
            QVERIFY2(svg.contains(text), text);
        QVERIFY(!svg.contains(">VM Thread<"));
    }

    void refusesWrongUsageAndKeepsAnOldPicture()
    {
        const QString chain = test::recording("chain");
        QCOMPARE(exportTo("a.gif", {chain}).status, 2);
        QCOMPARE(exportTo("b.png", {"--width", "wide", chain}).status, 2);
        QCOMPARE(exportTo("b.png", {"--theme", "pink", chain}).status, 2);
        QCOMPARE(exportTo("no/folder.png", {chain}).status, 1);
        test::writeFile(m_folder.filePath("old.pdf"), "old");
        QCOMPARE(exportTo("old.pdf", {m_folder.filePath("missing")}).status, 1);
        QCOMPARE(test::readFile(m_folder.filePath("old.pdf")), "old");
    }
};

STALLVIEW_TEST(ExportCommandTest)

} // namespace stallview

#include "export_test.moc"
