#include "core/report/table_writer.h"
#include "tests/support/test_registry.h"

#include <QBuffer>
#include <QJsonObject>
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

    void namedSharesAreWrittenAsTheSameObjectWouldBe()
    {
        const QByteArrayList names{"a", "b-c", "d"};
        for (const report::Format format : {report::Format::Csv, report::Format::Json}) {
            for (const double share : {0.0, 1.0, 0.25, 1.0 / 3, 1e-4, 1e-5, 1.0 / 3e7}) {
                const auto writtenAs = [&](const report::Cell& cell) {
                    return written(format, [&](report::TableWriter& writer) { writer.add({cell, {}, {}, {}}); });
                };
                const report::Cell shares = report::NamedShares{&names, {share, 0, 1 - share}};
                const QJsonObject object{{"a", share}, {"b-c", 0}, {"d", 1 - share}};
                QCOMPARE(writtenAs(shares), writtenAs(report::Nested{object, {}}));
                QCOMPARE(report::cellJson(shares), object);
            }
        }
    }

    void textsAreQuotedAndEscaped()
    {
        const auto addRows = [](report::TableWriter& writer) {
            writer.add({QString("\"a\",b\""), QString("µ;"), QString("=1\\"), QString("\n\x7f\u0085\U0001F600")});
        };
        QCOMPARE(QString(written(report::Format::Csv, addRows)).section('\n', 1), R"("""a"",b""","µ;",'=1\,\n\x7f\x85)"
                                                                                  "\U0001F600\n");
        QCOMPARE(QString(written(report::Format::Json, addRows)).section('\n', 1, 1),
                 R"({"name":"\"a\",b\"","id":"µ;","count":"=1\\","note":"\n\u007f\u0085)"
                 "\U0001F600\"}");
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
