#include "tests/support/skips.h"

#include "tests/support/test_data.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

#include <cstdio>

namespace stallview::test {

TestOutcome runWatchingSkips(QObject& test, QStringList arguments)
{
    // Qt tells of skips only in its logs, so it gets a second one.
    const QTemporaryDir folder;
    const QString log = folder.filePath("log");
    if (!arguments.contains("-o"))
        arguments << "-o"
                  << "-,txt";
    if (QTest::qExec(&test, arguments << "-o" << log + ",txt") != 0)
        return TestOutcome::Failed;

    const QStringList skips = QString::fromUtf8(readFile(log)).split('\n').filter(QRegularExpression("^SKIP +: "));
    TestOutcome outcome = skips.isEmpty() ? TestOutcome::Passed : TestOutcome::Skipped;
    if (!qEnvironmentVariableIsSet("STALLVIEW_ALLOWED_SKIPS"))
        return outcome;
    const QString allowed = qEnvironmentVariable("STALLVIEW_ALLOWED_SKIPS");
    for (const QString& skip : skips) {
        if (allowed.isEmpty() || !skip.contains(allowed)) {
            std::printf("FAIL!  : STALLVIEW_ALLOWED_SKIPS forbids %s\n", qPrintable(skip));
            outcome = TestOutcome::Failed;
        }
    }
    return outcome;
}

int exitStatusOf(TestOutcome outcome)
{
    return outcome == TestOutcome::Passed ? 0 : outcome == TestOutcome::Skipped ? 77 : 1;
}

} // namespace stallview::test
