#include "core/load/cache_loss.h"

#include "app/signal_handlers.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QTemporaryFile>

#include <sys/wait.h>
#include <unistd.h>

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

        QTemporaryFile errors;
        QVERIFY(errors.open());
        const pid_t child = fork();
        if (child == 0) {
            dup2(errors.handle(), STDERR_FILENO);
            _exit(*static_cast<const volatile uchar*>(mapped));
        }
        int status = 0;
        QCOMPARE(waitpid(child, &status, 0), child);
        QVERIFY(WIFEXITED(status));
        QCOMPARE(WEXITSTATUS(status), 1);
        QVERIFY(test::readFile(errors.fileName()).contains("the cache file was cut"));
    }
};

STALLVIEW_TEST(CacheLossTest)
#include "cache_loss_test.moc"
