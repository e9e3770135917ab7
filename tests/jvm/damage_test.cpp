#include "core/analysis/heap_streams.h"
#include "core/analysis/jit_summary.h"
#include "core/load/jvm_file.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>
#include <QStandardPaths>

using namespace stallview;
using namespace stallview::test;

namespace {

/// Another program empties it while it is being read.
class ShrinkingFile : public QFile {
public:
    using QFile::QFile;

protected:
    qint64 readData(char* data, qint64 size) override
    {
        if (pos() > QFileInfo(fileName()).size() / 2)
            QFile::resize(fileName(), 0);
        return QFile::readData(data, size);
    }
};

} // namespace

class JvmDamageTest : public QObject {
    Q_OBJECT

    const QByteArray m_flight = readFile(recording("jvm-g1") + "/app.jfr");
    const QByteArray m_log = readFile(recording("jvm-g1") + "/gc.log");

private slots:
    void cutFileGivesItsStartAndAWarning()
    {
        for (const QByteArray& whole : {m_flight, m_log}) {
            const std::vector<Duration> all = gcOf(withJvmContents({whole})).pauseLengths;
            const Trace trace = withJvmContents({whole.left(whole.size() * 2 / 3)});
            const std::vector<Duration> some = gcOf(trace).pauseLengths;
            QVERIFY(some.size() > 5 && some.size() < all.size());
            QVERIFY(std::includes(all.begin(), all.end(), some.begin(), some.end()));
            QVERIFY(!warningsOf(trace).isEmpty());
        }
    }

    void fileEmptiedDuringTheReadGivesItsStartAndAWarning()
    {
        const QTemporaryDir folder;
        constexpr int runs = 40;
        for (const QByteArray& run : {m_flight, m_log}) {
            writeFile(folder.filePath("live"), run.repeated(runs));
            ShrinkingFile file(folder.filePath("live"));
            QVERIFY(file.open(QIODevice::ReadOnly));
            const Result<jvm::JvmReading> reading = load::readJvmFile(file);
            QVERIFY(reading && !reading->diagnostics.empty());
            QVERIFY(reading->recordings.size() >= runs / 2 && reading->recordings.size() < runs);
            QCOMPARE(reading->recordings.front().jvm.pauses.size(), withJvmContents({run}).jvms.front()->pauses.size());
        }
    }

    void readingGoesOnAfterAHole()
    {
        for (const QByteArray& content : {m_flight, m_log}) {
            const Trace whole = withJvmContents({content});
            int noticed = 0;
            for (int tenth = 2; tenth < 9; ++tenth) {
                const Trace trace = withJvmContents(
                    {QByteArray(content).replace(content.size() * tenth / 10, 2048, QByteArray(2048, '\0'))});
                QVERIFY2(!trace.jvms.empty() && !trace.jvms.front()->pauses.empty(),
                         qPrintable(QString::number(tenth) + warningsOf(trace)));
                QCOMPARE(trace.jvms.front()->pauses.back().range, whole.jvms.front()->pauses.back().range);
                // A hole may lie within a record that is not read.
                QVERIFY(!warningsOf(trace).isEmpty() || gcOf(trace).pauseLengths == gcOf(whole).pauseLengths);
                noticed += warningsOf(trace).isEmpty() ? 0 : 1;
            }
            QVERIFY(noticed >= 4);
        }
    }

    void chunkAfterABrokenOneIsRead()
    {
        const Trace trace = withJvmContents({m_flight.left(90) + m_flight});
        QCOMPARE(gcOf(trace).pauseLengths, gcOf(withJvmContents({m_flight})).pauseLengths);
        QVERIFY(warningsOf(trace).contains("damaged"));
    }

    void environmentIsNeverKept()
    {
        if (QStandardPaths::findExecutable("java").isEmpty())
            QSKIP("There is no java");
        const QTemporaryDir folder;
        const QString path = folder.filePath("app.jfr");
        const ProgramResult java = runProgram(
            "java", {"-XX:StartFlightRecording:filename=" + path, "-Dkey=hunter2", "-version"}, {"KEY=hunter2"});
        QVERIFY2(QFileInfo::exists(path), java.out + java.err);
        QVERIFY(readFile(path).count("hunter2") >= 2);
        const Trace trace = withJvmFiles({path});
        const Jvm& jvm = *trace.jvms.front();
        QVERIFY(!(jvm.texts.join(' ') + jvm.name + jvm.version).contains("hunter2"));
    }

    void corruptedFilesKeepTheModelsPromises()
    {
        QRandomGenerator random(3);
        const Trace kernel = *test::load({recording("jvm-g1") + "/kernel"});
        const int rounds = std::max(60, qEnvironmentVariableIntValue("STALLVIEW_DAMAGE_ROUNDS"));
        for (int round = 0; round < rounds; ++round) {
            QByteArrayList contents{m_flight, m_log};
            QByteArray& victim = contents[round % 2];
            for (int left = 1 << random.bounded(9); left > 0; --left)
                victim[random.bounded(victim.size())] =
                    static_cast<char>(round % 2 ? '0' + random.bounded(10) : random.bounded(256));
            const Trace trace = withJvmContents(contents, round % 4 < 2 ? kernel : Trace());
            QVERIFY(!trace.jvms.empty());
            QVERIFY(gcOf(trace).collections > 0);
            QVERIFY(analysis::summariseJit(analysis::jvmScopes(trace, trace.extent)).total.time >= 0ns);
            for (const auto& jvm : trace.jvms) {
                QVERIFY2(brokenPromiseOf(*jvm).isEmpty(),
                         qPrintable(QString::number(round) + ' ' + brokenPromiseOf(*jvm)));
                QCOMPARE(analysis::HeapRegions(*jvm).tilesAt(jvm->extent.end).size(), jvm->regionCount);
            }
        }
    }
};

STALLVIEW_TEST(JvmDamageTest)
#include "damage_test.moc"
