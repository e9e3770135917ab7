#include "ui/timeline/proof.h"

#include "core/analysis/findings.h"
#include "tests/support/stalled_server.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"
#include "tests/ui/svg_texts.h"
#include "tests/ui/window_helpers.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/settings.h"

#include <QComboBox>
#include <QSpinBox>

namespace stallview::ui {

class ProofTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QStringList m_server = test::writeStalledServer(m_folder.filePath("server"));
    const QString m_picture = m_folder.filePath("proof.svg");

    QStringList textsOfPicture() const { return test::svgTexts(test::readFile(m_picture)); }

    test::ProgramResult exportWith(const QStringList& arguments) const
    {
        return test::runStallview(QStringList{"export", "-o", m_picture} + arguments);
    }

private slots:
    void theWindowAndTheCommandDrawTheSameFinding()
    {
        QCOMPARE(exportWith(QStringList{"--finding", "1", "--width", "480"} + m_server).status, 0);
        const QByteArray ofCommand = test::readFile(m_picture);
        const QStringList texts = textsOfPicture();
        for (const char* text : {"t10", "t20", "CPU 0", "Victim to culprit"})
            QVERIFY2(texts.contains(text), text);
        QVERIFY(!texts.contains("Critical path"));
        QVERIFY(QFile::remove(m_picture));

        userSettings().clear();
        MainWindow window({.paths = m_server});
        QVERIFY(test::settle(window));
        QTRY_VERIFY(!window.view().findingMarks().empty());
        test::clickRow(*test::findNamed<SentenceList>(window, "Findings"), 0);
        // However narrow the picture, the sentence is whole.
        QVERIFY(window.view().sentenceInView().contains("held by t20"));
        QVERIFY(texts.join(' ').contains(window.view().sentenceInView()));
        test::answerDialog(window, [&](QDialog& dialog) {
            test::findNamed<QSpinBox>(dialog, "Width")->setValue(480);
            test::findNamed<QComboBox>(dialog, "Format")->setCurrentText("SVG (vectors)");
            test::chooseFile(window, m_picture);
            dialog.accept();
        });
        test::trigger(window, "exportPicture");
        QCOMPARE(test::readFile(m_picture), ofCommand);
    }

    void drawsTheNthLongestPauseOfALogAlone()
    {
        const QString log = m_folder.filePath("gc.log");
        test::writeFile(log,
                        "[0.003s][info][gc] Using G1\n"
                        "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) 7.000ms\n"
                        "[2.000s][info][gc] GC(1) Pause Full (System.gc()) 24M->4M(256M) 300.000ms\n"
                        "[3.000s][info][gc] GC(2) Pause Remark 24M->4M(256M) 20.000ms\n");
        QCOMPARE(exportWith({"--pause", "2", log}).status, 0);
        QVERIFY(textsOfPicture().contains("Pause Remark, 20.0 ms"));
        QVERIFY(textsOfPicture().contains("Heap used"));
        const test::ProgramResult beyond = exportWith({"--pause", "4", log});
        QCOMPARE(beyond.status, 1);
        QVERIFY2(beyond.err.contains("lists 3 pauses"), beyond.err);
        QCOMPARE(exportWith({"--finding", "0", log}).status, 2);
    }

    void aGrowingHeapIsShownOverAllOfItsGrowth()
    {
        QString log = "[0.003s][info][gc] Using G1\n";
        for (int id = 0; id < 20; ++id)
            log += QString::asprintf("[%d.000s][info][gc] GC(%d) Pause Full (System.gc()) 240M->%dM(256M) 1.000ms\n",
                                     60 * (id + 1), id, 20 + 10 * id);
        test::writeFile(m_folder.filePath("leak.log"), log.toUtf8());
        ViewState view;
        view.setTrace(test::load({m_folder.filePath("leak.log")}));
        const analysis::Finding leak = analysis::findStalls(*view.trace(), view.analysedRange()).list.at(0);
        showFinding(view, leak, leak.worst.range);
        QVERIFY(view.sentenceInView().contains("from 20.0 MiB to 210.0 MiB"));
        QVERIFY(view.visibleRange().length() >= 19min);
    }

    void aWaitForADiskRaisesThatDisksRowsAlone()
    {
        const TracePtr trace = test::scriptedTrace(1, {10},
                                                   "10 0 block_rq_issue dev=8388608 sector=8 nr_sector=8 rwbs=1;"
                                                   "20 0 block_rq_issue dev=8388624 sector=8 nr_sector=8 rwbs=1;"
                                                   "30 0 block_rq_complete dev=8388608 sector=8 nr_sector=8 rwbs=1;"
                                                   "40 0 block_rq_complete dev=8388624 sector=8 nr_sector=8 rwbs=1");
        ViewState view;
        view.setTrace(trace);
        RowModel model(view);
        const ThreadId victim = test::threadWithTid(*trace, 10);
        raiseExplanation(view,
                         {.thread = victim,
                          .range = trace->extent,
                          .chain = {{.thread = victim, .cause = analysis::Cause::Disk, .disk = DiskId{1}}}},
                         "Title", "Sentence");
        model.setFolded(RowId::of(Heading::Group, 0), false);
        QStringList lanes;
        for (const std::span<const Row> section : proofRows(model)) {
            for (const Row& row : section) {
                if (row.id.lane() != LaneId::None)
                    lanes << trace->lane(row.id.lane()).info.title;
                QCOMPARE(std::ranges::count(model.rows(), row.id, &Row::id), 1);
            }
        }
        QCOMPARE(lanes, (QStringList{"8:16 writes", "8:16 queue", "8:16 latency"}));
    }
};

STALLVIEW_TEST(ProofTest)

} // namespace stallview::ui

#include "proof_test.moc"
