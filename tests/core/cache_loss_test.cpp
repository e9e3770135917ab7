#include "core/load/cache_loss.h"

#include "app/signal_handlers.h"
#include "tests/support/test_registry.h"

#include <QProcess>
#include <QTemporaryFile>

using namespace stallview;

class CacheLossTest : public QObject {
    Q_OBJECT

private slots:
    void withoutAWatchTheProgramEndsWithAnError()
    {
        app::installSignalHandlers();
        constexpr qint64 size = 1 << 20;
        QTemporaryFile file;
        QVERIFY(file.open() && file.resize(size));
        const uchar* mapped = file.map(0, size);
        const load::MappingGuard guard(mapped, size);
        QVERIFY(file.resize(0));

        // The child reads the mapping before it would become the other program.
        QProcess child;
        child.setChildProcessModifier(
            [mapped] { [[maybe_unused]] const uchar byte = *static_cast<const volatile uchar*>(mapped); });
        child.start("true", {});
        QVERIFY(child.waitForFinished());
        QCOMPARE(child.exitStatus(), QProcess::NormalExit);
        QCOMPARE(child.exitCode(), 1);
        QVERIFY(child.readAllStandardError().contains("the cache file was cut"));
    }
};

STALLVIEW_TEST(CacheLossTest)
#include "cache_loss_test.moc"
