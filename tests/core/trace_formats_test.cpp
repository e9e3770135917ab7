#include "core/load/inputs.h"

#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QTemporaryDir>

using namespace stallview;

/// What finding inputs does for a format whose traces are single files.
class TraceFormatsTest : public QObject {
    Q_OBJECT

    static bool beginsWithMagic(const QString& path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) && file.read(5) == "MAGIC";
    }

    Result<load::Inputs> find(const QStringList& paths) const
    {
        std::vector<const source::TraceFormat*> formats(load::traceFormats().begin(), load::traceFormats().end());
        formats.push_back(&m_format);
        return load::findInputs(paths, {}, formats);
    }

    const source::TraceFormat m_format{.recognises = beginsWithMagic};
    QTemporaryDir m_folder;
    const QString m_file = m_folder.filePath("one.dat");

private slots:
    void initTestCase()
    {
        QFile file(m_file);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("MAGIC and events") > 0);
    }

    void isFoundOnceByNameOrInAFolder()
    {
        for (const QStringList& paths : {QStringList{m_file}, {m_folder.path()}, {m_file, m_folder.path()}}) {
            const Result<load::Inputs> inputs = find(paths);
            QVERIFY(inputs && inputs->format == &m_format && inputs->traces.size() == 1);
            QCOMPARE(inputs->traces.front().files, QStringList{m_file});
        }
    }

    void isNeverBlendedWithAnotherFormat()
    {
        const Result<load::Inputs> inputs = find({m_file, test::recording("chain")});
        QVERIFY(!inputs);
        QVERIFY(inputs.error().choices.size() > 1 && inputs.error().choices.contains(m_file));
    }
};

STALLVIEW_TEST(TraceFormatsTest)
#include "trace_formats_test.moc"
