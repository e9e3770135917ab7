#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

using namespace stallview;

/// A full disk and too little memory.
class CommandFailuresTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    /// The script has the program in $0, a trace in $1 and a folder in $2.
    test::ProgramResult runScript(const QString& script, const QString& trace = "sched-only") const
    {
        return test::runProgram("bash",
                                {"-c", script, test::stallviewProgram(), test::recording(trace), m_folder.path()});
    }

private slots:
    void outputThatCannotBeWrittenIsAnError_data()
    {
        QTest::addColumn<QString>("arguments");
        for (const char* arguments : {"--help", "--version", "threads --help", "sample", "record --print -- true",
                                      R"(info "$1")", R"(threads --format json "$1")", R"(events "$1")"})
            QTest::newRow(arguments) << arguments;
    }

    void outputThatCannotBeWrittenIsAnError()
    {
        QFETCH(QString, arguments);
        const test::ProgramResult result = runScript(R"("$0" )" + arguments + " >/dev/full");
        QCOMPARE(result.status, 1);
        QVERIFY2(result.err.contains("cannot write the result: No space left"), result.err);
    }

    void aCutPictureIsAnError()
    {
        test::writeFile(m_folder.filePath("o.svg"), "old");
        const test::ProgramResult result = runScript(R"(ulimit -f 8; "$0" export -o "$2/o.svg" "$1")");
        QCOMPARE(result.status, 1);
        QVERIFY2(result.err.contains("o.svg: File too large"), result.err);
        QCOMPARE(test::readFile(m_folder.filePath("o.svg")), "old");
    }

    void aLinkToStandardOutputAppends()
    {
        const QString script =
            R"(cd "$2"; ln -s /dev/stdout out.svg; echo first >log; "$0" export -o out.svg "$1" >>log)";
        QCOMPARE(runScript(script).status, 0);
        QVERIFY(test::readFile(m_folder.filePath("log")).startsWith("first\n<?xml"));
    }

    void tooLittleMemoryIsAnError()
    {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        QSKIP("A sanitizer needs more memory than the limit to start");
#endif
        const QString limit = "ulimit -d 250000; ";
        const test::ProgramResult result = runScript(
            limit + R"("$0" export --jobs 1 --width 8000 --scale 2 --rows 200 -o "$2/big.png" "$1")", "tid-reuse");
        QCOMPARE(result.status, 1);
        QVERIFY2(result.err.contains("big.png: there is not enough memory"), result.err);
    }
};

STALLVIEW_TEST(CommandFailuresTest)
#include "failures_test.moc"
