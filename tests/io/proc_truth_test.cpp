#include "tests/io/io_helpers.h"
#include "tests/support/test_data.h"
#include "tests/support/test_registry.h"

#include <QDir>
#include <QRegularExpression>

using namespace stallview;

/// Against what the kernel itself counted during a recording.
class ProcTruthTest : public QObject {
    Q_OBJECT

    struct Reading {
        Time time;
        std::vector<qint64> numbers;
    };

    /// The time of the line that holds the words, and the numbers after them.
    Reading readingOf(const QString& words) const
    {
        const QRegularExpressionMatch line = QRegularExpression("real=(\\d+) .*" + words + " (.*)").match(m_truth);
        Reading reading{timeFromNs(line.captured(1).toLongLong())};
        for (const QRegularExpressionMatch& number : QRegularExpression("\\d+").globalMatch(line.captured(2)))
            reading.numbers.push_back(number.captured().toLongLong());
        return reading;
    }

    QString m_truth;
    TracePtr m_trace;

private slots:
    void initTestCase()
    {
        const QString folder = test::recording("disk-neighbor");
        SKIP_WITHOUT(folder);
        const QDir top(folder);
        m_truth = test::readFile(top.filePath("truth.txt"));
        m_trace = test::load({top.filePath("kernel")});
    }

    void disksEqualDiskstats()
    {
        for (const QString disk : {"vda", "vde", "vdf", "vdg"}) {
            const Reading before = readingOf("diskstats before .* " + disk);
            const Reading after = readingOf("diskstats after .* " + disk);
            const auto grown = [&](std::size_t i, int unit = 1) {
                return QString::number((after.numbers.at(i) - before.numbers.at(i)) * unit);
            };
            const QString wanted =
                QStringList{disk, grown(0), grown(2, 512), grown(4), grown(6, 512), grown(15)}.join(' ');
            const QString told = test::toldCells(report::ioByDisk, *m_trace,
                                                 {"name", "reads", "read_bytes", "writes", "write_bytes", "flushes"},
                                                 TimeRange{before.time, after.time});
            QVERIFY2(told.split("; ").contains(wanted), qPrintable(wanted + " is not in " + told));
        }
    }

    void processesEqualTheirIo()
    {
        for (const QString name : {"ledgerd", "packer", "catalogd"}) {
            const Reading before = readingOf("comm=" + name + " io before");
            const Reading after = readingOf("comm=" + name + " io after");
            // The kernel counts a read of /proc/self/io only after it has answered it.
            std::vector<Time> asked;
            for (const FileCall& call : m_trace->io.fileCalls.copyOf(0, m_trace->io.fileCalls.size())) {
                if (m_trace->name(call.file) == "/proc/self/io" && m_trace->thread(call.thread).name == name)
                    asked.push_back(call.entered);
            }
            QCOMPARE(asked.size(), 2U);
            const TimeRange between{asked.front(), asked.back()};
            QStringList wanted;
            for (std::size_t i = 0; i < 6; ++i)
                wanted << QString::number(after.numbers.at(i) - before.numbers.at(i));
            const QString told = test::toldCells(
                report::ioByProcess, *m_trace,
                {"read_bytes", "write_bytes", "reads", "writes", "disk_read_bytes", "disk_write_bytes"}, between, name);
            QCOMPARE(told, wanted.join(' '));
        }
    }
};

STALLVIEW_TEST(ProcTruthTest)
#include "proc_truth_test.moc"
