#include "core/model/text.h"
#include "core/perf/perf_file.h"
#include "tests/bench/bench.h"
#include "tests/support/test_data.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <bit>

namespace stallview::bench {
namespace {

/// Writes a little-endian perf.data with its samples repeated, each time later by its length.
void stretchPerfData(const QString& from, const QString& to, int copies)
{
    constexpr qsizetype dataSectionAt = 40;
    constexpr qsizetype featureBitsAt = 72;
    // After the head, the id, the instruction and the thread.
    constexpr qsizetype sampleTimeAt = 32;
    const auto add = [](QByteArray& bytes, qsizetype at, qint64 amount) {
        qToLittleEndian(qFromLittleEndian<qint64>(bytes.constData() + at) + amount, bytes.data() + at);
    };
    QByteArray original = test::readFile(from);
    const auto file = perf::readPerfFile(from, {}, {});
    const auto begin = qFromLittleEndian<qint64>(original.constData() + dataSectionAt);
    const auto end = begin + qFromLittleEndian<qint64>(original.constData() + dataSectionAt + 8);
    QByteArray copy;
    std::vector<qsizetype> times;
    for (qsizetype at = begin; at < end;) {
        perf::ByteCursor in({original.constData() + at, perf::recordHeadSize}, false);
        const perf::RecordHead head = perf::readRecordHead(in);
        if (head.type == PERF_RECORD_SAMPLE)
            times.push_back(copy.size() + sampleTimeAt);
        if (constexpr std::uint32_t finishedRound = 68; head.type == PERF_RECORD_SAMPLE || head.type == finishedRound)
            copy += original.mid(at, head.size);
        at += head.size;
    }
    const qint64 growth = copy.size() * (copies - 1);
    add(original, dataSectionAt + 8, growth);
    for (int i = 0; i < std::popcount(qFromLittleEndian<quint64>(original.constData() + featureBitsAt)); ++i)
        add(original, end + 16 * qsizetype{i}, growth);

    QFile out(to + ".part");
    if (!file || !out.open(QIODevice::WriteOnly))
        qFatal("Cannot make %s; set STALLVIEW_PERF_DATA to a perf.data of your own", qPrintable(to));
    out.write(original.left(end));
    for (int i = 1; i < copies; ++i) {
        for (const qsizetype at : times)
            add(copy, at, ((*file)->latest - (*file)->earliest + 1ms).count());
        out.write(copy);
    }
    out.write(original.mid(end));
    out.rename(to);
}

/// $STALLVIEW_PERF_DATA, or else jvm-perf 120 times over, which is made on first use.
QString largePerfData()
{
    if (qEnvironmentVariableIsSet("STALLVIEW_PERF_DATA"))
        return qEnvironmentVariable("STALLVIEW_PERF_DATA");
    const QString folder = test::unpacked(test::referencePath("stalls/jvm-perf.tar.xz"));
    if (folder.isEmpty())
        qFatal("Set STALLVIEW_DATA to the reference data, or STALLVIEW_PERF_DATA to a perf.data of your own");
    QString path = folder + "/large-perf.data";
    if (!QFileInfo::exists(path))
        stretchPerfData(folder + "/jvm-perf/perf.data", path, 120);
    return path;
}

void measurePerfData()
{
    const QString path = largePerfData();
    const bool hasPerf = !QStandardPaths::findExecutable("perf").isEmpty();
    std::vector<Duration> yardsticks;
    std::vector<Duration> loads;
    for (int run = 0; run < 7; ++run) {
        if (hasPerf)
            yardsticks.push_back(
                timeOfProgram("sh", {"-c", R"(perf sched -i "$0" --force timehist >/dev/null 2>&1)", path}));
        loads.push_back(timeOfColdLoad(path));
    }
    const Duration load = percentile(loads, 0.5);
    report("perf.data: events", formatCount(std::int64_t(loaded(path)->events)), formatBytes(QFileInfo(path).size()));
    report("perf.data: cold load, cache written", formatDuration(load),
           "perf sched timehist: " + (hasPerf ? formatDuration(percentile(yardsticks, 0.5)) : "not installed"));
    if (hasPerf)
        report("perf.data: cold load / perf sched timehist", ratioOf(load, percentile(yardsticks, 0.5)), "target 0.50");
    report("perf.data: private memory", formatBytes(peakMemoryOfColdLoad(path)));
}

const Registration perfRegistration("formats", measurePerfData);

} // namespace
} // namespace stallview::bench
