#include "tests/support/test_registry.h"

#include "core/load/workers.h"
#include "tests/support/skips.h"
#include "tests/support/test_data.h"

#include <QFileInfo>
#include <QTemporaryDir>

#include <algorithm>
#include <map>

namespace stallview::test {
namespace {

std::map<QString, std::function<std::unique_ptr<QObject>()>>& registeredTests()
{
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create)
{
    return registeredTests().emplace(QFileInfo(sourceFile).fileName().remove("_test.cpp"), std::move(create)).second;
}

int runTests(int argc, char** argv, const std::function<std::unique_ptr<QCoreApplication>(int&, char**)>& makeApp)
{
    if (const std::optional<int> status = stallview::load::runIfWorker(argc, argv))
        return *status;

    const QTemporaryDir home;
    keepUserFilesIn(home);
    const auto app = makeApp(argc, argv);
    QCoreApplication::setApplicationName("stallview");

    QStringList arguments = QCoreApplication::arguments();
    const QString wanted = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !registeredTests().contains(wanted))
        qFatal("There is no test named %s", qPrintable(wanted));
    TestOutcome worst = TestOutcome::Passed;
    for (const auto& [name, create] : registeredTests()) {
        if (wanted.isEmpty() || name == wanted)
            worst = std::max(worst, runWatchingSkips(*create(), arguments));
    }
    return exitStatusOf(worst);
}

} // namespace stallview::test
