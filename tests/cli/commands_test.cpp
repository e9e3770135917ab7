#include "tests/support/ctf_writer.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace stallview;

class CommandsTest : public QObject {
    Q_OBJECT

    static QJsonDocument answer(const QStringList& arguments, const QString& name = "chain")
    {
        return test::runStallview(arguments + QStringList{"--format", "json", test::recording(name)}).json();
    }

    static qint64 sumOfTimes(const QJsonObject& row)
    {
        qint64 sum = 0;
        for (const QString& key : row.keys())
            sum += key.endsWith("_ns") ? row[key].toInteger() : 0;
        return sum;
    }

private slots:
    void infoGivesExactIntegers()
    {
        const QJsonDocument info = answer({"info"});
        QCOMPARE(info["events"].toInt(), 15'764);
        QCOMPARE(info["begin_ns"].toInteger(), 1'798'896'202'690'831'009);
        QCOMPARE(info["end_ns"].toInteger(), 1'798'896'206'422'206'586);
        QCOMPARE(info["cpus"].toInt(), 4);
        QCOMPARE(info["threads"].toInt(), answer({"threads"}).array().size());
        QCOMPARE(info["warnings"], QJsonValue(QJsonArray()));
    }

    void whatWasNotRecordedHasNoColumnForPeople()
    {
        QVERIFY(test::runStallview({"cpus", test::recording("chain")}).out.contains("Syscall"));
        QVERIFY(!test::runStallview({"cpus", test::recording("sched-only")}).out.contains("Syscall"));
        QCOMPARE(answer({"cpus"}, "sched-only")[0]["syscall_ns"], QJsonValue(QJsonValue::Null));
    }

    void theManPageNamesEveryOption()
    {
        const QString page = test::readFile(test::sourcePath("packaging/stallview.1")).replace("\\-", "-");
        const auto firstWordsFor = [](const QString& command) {
            QStringList words = QString(test::runStallview({"--list-completions", command}).out).split('\n');
            return words.replaceInStrings(QRegularExpression(" .*"), "").filter(QRegularExpression("."));
        };
        QStringList words = firstWordsFor("");
        for (const QString& command : words.filter(QRegularExpression("^\\w")))
            words += firstWordsFor(command);
        QVERIFY(words.contains("pauses") && words.contains("--max-stop"));
        // The page has only its short form.
        words.removeAll("--output");
        for (const QString& word : std::as_const(words))
            QVERIFY2(page.contains(QRegularExpression(word + "(?![a-z-])")), qPrintable(word));
    }

    void infoTellsWhatIsLostAndNotRecorded()
    {
        const test::ProgramResult lossy = test::runStallview({"info", "--format", "json", test::recording("lossy")});
        QCOMPARE(lossy.status, 0);
        QCOMPARE(lossy.json()["lost_events"].toInt(), 133'659);
        QCOMPARE(lossy.json()["warnings"].toArray().size(), 4);
        QVERIFY(lossy.err.contains("warning: CPU 0"));
        QVERIFY(test::runStallview({"info", test::recording("sched-only")})
                    .out.contains("lttng enable-event --kernel sched_waking"));
        QVERIFY(test::runStallview({"threads", test::recording("sched-only")}).out.contains("Blocked or wait CPU"));
    }

    void totalsAndStatesAreClippedToTheRange()
    {
        const QStringList range{"--from", "1700ms", "--to", "1798896204690831009"};
        const QJsonArray cpus = answer(QStringList{"cpus"} + range).array();
        QCOMPARE(cpus.size(), 4);
        for (const QJsonValue cpu : cpus)
            QCOMPARE(sumOfTimes(cpu.toObject()), 300'000'000);

        QHash<QString, qint64> sums;
        qint64 reached = 1'798'896'204'390'831'009;
        for (const QJsonValue row : answer(QStringList{"states", "--tid", "241"} + range).array()) {
            QCOMPARE(row["begin_ns"].toInteger(), std::exchange(reached, row["end_ns"].toInteger()));
            sums[row["state"].toString().replace('-', '_') + "_ns"] += reached - row["begin_ns"].toInteger();
        }
        QCOMPARE(reached, 1'798'896'204'690'831'009);
        const QJsonArray threads = answer(QStringList{"threads"} + range).array();
        const auto measured =
            std::find_if(threads.begin(), threads.end(), [](const QJsonValue& row) { return row["tid"] == 241; });
        QVERIFY(measured != threads.end());
        for (const QString& key : sums.keys())
            QCOMPARE(measured->toObject()[key].toInteger(), sums[key]);
    }

    void exitStatus_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        for (const char* fine : {"--help", "--version", "info --help", "cpus TRACE --jobs 1"})
            QTest::newRow(fine) << fine << 0;
        for (const char* unusable : {"info /no/such/folder", "states --tid 99999 TRACE"})
            QTest::newRow(unusable) << unusable << 1;
        for (const char* wrong :
             {"info", "--frob", "infp TRACE", "info --frob TRACE", "info --format xml TRACE", "info --jobs 0 TRACE",
              "states TRACE", "states --tid x TRACE", "cpus --from 1.5 TRACE", "cpus --from 2s --to 1s TRACE"})
            QTest::newRow(wrong) << wrong << 2;
    }

    void exitStatus()
    {
        QFETCH(QString, arguments);
        QFETCH(int, status);
        const test::ProgramResult result =
            test::runStallview(arguments.split(' ').replaceInStrings("TRACE", test::recording("chain")));
        QCOMPARE(result.status, status);
        QCOMPARE(result.out.isEmpty(), status != 0);
        QCOMPARE(result.err.isEmpty(), status == 0);
    }

    void aCommandThatPaintsIsQuietAndLeavesNothing()
    {
        const QTemporaryDir folder;
        const QTemporaryDir temporary;
        const test::ProgramResult result =
            test::runStallview({"export", "-o", folder.filePath("a.png"), test::recording("sched-only")},
                               {"XDG_RUNTIME_DIR=", "TMPDIR=" + temporary.path()});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.err, QByteArray());
        QVERIFY(QDir(temporary.path()).isEmpty());
    }

    void namesStayText()
    {
        const QByteArrayList names{"=1+1", "a,\"b\"\nc", "\x1b[2J\xc2\x9b", "<b>&%1", "bad\xff\xfe"};
        test::CtfWriter writer({.cpus = 1});
        for (int i = 0; i < names.size(); ++i)
            writer.add(i * 10, 0, "sched_switch",
                       {{"prev_tid", i}, {"prev_state", 1}, {"next_comm", names[i]}, {"next_tid", i + 1}});
        writer.add(60, 0, "end", {});
        const QTemporaryDir folder;
        writer.write(folder.path());

        const auto output = [&](const QString& format) {
            return test::runStallview({"threads", "--format", format, folder.path()}).out;
        };
        for (const char* format : {"table", "csv", "json"}) {
            const QByteArray text = output(format);
            QVERIFY(text.isValidUtf8() && !text.contains('\x1b') && !text.contains("\xc2\x9b"));
            QCOMPARE(text.count('\n'), names.size() + (format == QByteArray("json") ? 2 : 1));
        }
        QVERIFY(output("csv").contains(",'=1+1,") && output("csv").contains(R"(,"a,""b""\nc",)"));
        QVERIFY(output("table").contains("\\x1b[2J\\x9b"));
        for (const QJsonValue row : QJsonDocument::fromJson(output("json")).array())
            QCOMPARE(row["name"].toString(), QString::fromUtf8(names.at(row["tid"].toInt() - 1)));
    }
};

STALLVIEW_TEST(CommandsTest)
#include "commands_test.moc"
