#include "core/files/save_file.h"

#include "tests/support/file_size_limit.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace stallview;

class SaveFileTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString at(const QString& relative) const { return m_folder->filePath(relative); }

    static std::optional<Error> saveNew(const QString& path)
    {
        return files::saveFile(path, [](QIODevice& out) { out.write("new"); });
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        test::writeFile(at("file"), "old");
    }

    void keepsLinksAndPermissions()
    {
        QFile::setPermissions(at("file"), QFile::ReadOwner | QFile::WriteOwner | QFile::ReadGroup);
        const QFile::Permissions permissions = QFile::permissions(at("file"));
        QFile::link("file", at("link"));
        QFile::link("not yet", at("dangling"));
        for (const char* link : {"link", "dangling"}) {
            QVERIFY(!saveNew(at(link)));
            QVERIFY(QFileInfo(at(link)).isSymLink());
        }
        QCOMPARE(test::readFile(at("file")), "new");
        QCOMPARE(test::readFile(at("not yet")), "new");
        QCOMPARE(QFile::permissions(at("file")), permissions);
    }

    void writesIntoAPipeAndLeavesItThere()
    {
        const QByteArray pipe = QFile::encodeName(at("pipe"));
        QCOMPARE(mkfifo(pipe, 0600), 0);
        QFile reader;
        QVERIFY(reader.open(open(pipe, O_RDONLY | O_NONBLOCK), QIODevice::ReadOnly, QFile::AutoCloseHandle));
        QVERIFY(!saveNew(at("pipe")));
        QCOMPARE(reader.readAll(), "new");
        QVERIFY(!QFileInfo(at("pipe")).isFile());
    }

    void namesWhatCannotBeAFile()
    {
        QFile::link("loop", at("loop"));
        for (const QString& path : {m_folder->path(), at("loop"), at("file/below"), at("no/folder")})
            QVERIFY(saveNew(path).value_or(Error()).message.startsWith("cannot write " + path + ": "));
    }

    void aFailureIsNotUndoneByLaterWrites()
    {
        QVERIFY(files::saveFile(at("file"), [](QIODevice& out) {
            {
                const test::FileSizeLimit limit(1000);
                out.write(QByteArray(100'000, 'x'));
            }
            out.write("the end");
        }));
        QCOMPARE(test::readFile(at("file")), "old");
    }

    void runningOutOfMemoryKeepsTheOldFile()
    {
        const std::optional<Error> error = files::saveFile(at("file"), [](QIODevice& out) {
            out.write(QByteArray(100'000, 'x'));
            throw std::bad_alloc();
        });
        QVERIFY(error.value_or(Error()).message.contains("not enough memory"));
        QCOMPARE(test::readFile(at("file")), "old");
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden), QStringList("file"));
    }
};

STALLVIEW_TEST(SaveFileTest)
#include "save_file_test.moc"
