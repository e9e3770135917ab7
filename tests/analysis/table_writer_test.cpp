#include "core/report/table_writer.h"
#include "tests/support/test_registry.h"

#include <QBuffer>
#include <QTest>

using namespace stallview;

class TableWriterTest : public QObject {
    Q_OBJECT

    static QByteArray written(report::Format format, const std::function<void(report::TableWriter&)>& addRows)
    {
        QBuffer out;
        out.open(QIODevice::WriteOnly);
        {
            report::TableWriter writer(out, format, {{"name", "Name"}, {"id", ""}, {"count", "N"}, {"note", "Note"}},
                                       {});
            addRows(writer);
        }
        return out.data();
    }

private slots:
    void textIsPaddedByCharactersAndNotBytes()
    {
        const QByteArray text = written(report::Format::Text, [](report::TableWriter& writer) {
            writer.add({QString("größer"), std::int64_t{1}, report::Count{1200}, QString("µ")});
            writer.add({QString("a"), std::int64_t{2}, report::Cell(), QString()});
        });
        QCOMPARE(QString(text), "Name        N  Note\n"
                                "größer  1,200  µ\n"
                                "a           –\n");
    }

    void rowsMadeInParallelAreWrittenAsInTurn()
    {
        // Enough for the text's widths to be settled twice, with a start that gives no row.
        constexpr std::size_t count = 12'000;
        const auto makeRows = [](std::size_t index, const report::TableWriter::CellSink& add) {
            for (std::size_t row = 0; index > 1500 && row < index % 3; ++row)
                add({QString(qsizetype(index / 1000), ','), std::int64_t(index), std::int64_t(row), report::Cell()});
        };
        for (const report::Format format : {report::Format::Text, report::Format::Csv, report::Format::Json}) {
            const QByteArray inTurn = written(format, [&](report::TableWriter& writer) {
                for (std::size_t index = 0; index < count; ++index)
                    makeRows(index, std::bind_front(&report::TableWriter::add, &writer));
            });
            QVERIFY(inTurn.count('\n') > 10'400);
            QVERIFY(inTurn ==
                    written(format, [&](report::TableWriter& writer) { writer.addInParallel(count, makeRows); }));
        }
    }
};

STALLVIEW_TEST(TableWriterTest)
#include "table_writer_test.moc"
