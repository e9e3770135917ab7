#include "core/model/jvm.h"
#include "tests/cut/cut_helpers.h"
#include "tests/support/event_helpers.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <random>

namespace stallview::test {
namespace {

/// From one event to another, so that ranges lie where something happens and their edges matter.
TimeRange randomRange(const Trace& trace, std::mt19937& random)
{
    const std::size_t pages = trace.eventTimes.size();
    const std::size_t first = random() % pages;
    const std::size_t end = first + 1 + random() % 3;
    const Time last = end < pages ? trace.eventTimes[end] : trace.extent.end;
    return {trace.eventTimes[first] + (last - trace.eventTimes[first]) * (random() % 3) / 7, last};
}

QStringList eventLinesOf(const TracePtr& trace, TimeRange range)
{
    QStringList lines;
    for (const EventRecord& event : eventsOf(readerOf(trace), {range, {}, FieldStyle::Text})) {
        // The others are a JVM's.
        if (event.cpuNumber || trace->jvms.empty())
            lines << QStringLiteral("%1 %2 ").arg(toNs(event.time)).arg(event.cpuNumber.value_or(-1)) + event.name +
                         QString::fromStdString(event.fields + event.context);
    }
    return lines;
}

/// What the babeltrace2 program prints. Nothing if it refuses the trace.
std::optional<QByteArrayList> babeltraceLinesOf(const QString& folder)
{
    const ProgramResult printed = runProgram("babeltrace2", {"--clock-seconds", "--no-delta", folder});
    return printed.status == 0 ? std::optional(printed.out.split('\n')) : std::nullopt;
}

/// Events of one time come in any order. Texts are left out, since for an empty one babeltrace2 2.0 prints whatever an
/// earlier event had.
QByteArrayList sortedLinesIn(QByteArrayList lines, TimeRange range)
{
    const auto timeOf = [](const QByteArray& line) {
        return timeFromNs(line.left(line.indexOf(']')).mid(1).replace('.', "").toLongLong());
    };
    lines.removeIf([&](const QByteArray& line) { return !range.contains(timeOf(line)); });
    static const QRegularExpression text("\"(?:[^\"\\\\]|\\\\.)*\"");
    for (QByteArray& line : lines)
        line = QString::fromLatin1(line).remove(text).toLatin1();
    std::ranges::sort(lines);
    return lines;
}

/// A call or an interrupt that began before the range cannot show, so all the ways to be on a CPU count as one.
State coarse(State state)
{
    return state == State::Syscall || state == State::Irq || state == State::Softirq ? State::Running : state;
}

/// The first state that the part claims outside the range, or that the whole denies.
QString firstFalseState(const Trace& part, const Trace& whole, TimeRange range)
{
    for (const Thread& thread : part.threads) {
        for (const Interval& claim : thread.hasStates() ? intervalsOf(thread.states) : std::vector<Interval>()) {
            if (claim.state() == State::Unknown)
                continue;
            const QString where = QStringLiteral("tid %1 at %2").arg(valueOf(thread.tid)).arg(toNs(claim.range.begin));
            if (claim.range.clippedTo(range) != claim.range)
                return where + " has a state outside the range";
            const Time middle = claim.range.begin + claim.range.length() / 2;
            for (const ThreadId id : whole.threadsWithTid(thread.tid)) {
                const Thread& same = whole.thread(id);
                if (same.host != thread.host || !same.hasStates() || !same.states.extent().contains(middle))
                    continue;
                const State truth = same.states.at(middle)->state();
                if (truth != State::Unknown && coarse(truth) != coarse(claim.state()))
                    return where + " has another state in the whole";
                if (thread.pid != Tid::Unknown && same.pid != Tid::Unknown && thread.pid != same.pid)
                    return where + " has another process in the whole";
            }
        }
    }
    for (const Cpu& cpu : part.cpus) {
        for (const Interval& claim : intervalsOf(cpu.states)) {
            if (claim.state() != State::Unknown && claim.range.clippedTo(range) != claim.range)
                return QStringLiteral("CPU %1 has a state outside the range").arg(cpu.number);
        }
    }
    return {};
}

/// The first thread that lacks its name or its process.
QString firstThreadWithoutName(const Trace& part)
{
    for (const Thread& thread : part.threads) {
        if (thread.hasStates() && (thread.name.isEmpty() || thread.pid == Tid::Unknown))
            return QString::number(valueOf(thread.tid));
    }
    return {};
}

} // namespace

class RangesTest : public QObject {
    Q_OBJECT

    static void checkPart(const TracePtr& part, const TracePtr& whole, TimeRange range)
    {
        QCOMPARE(part->extent.begin, whole->extent.begin);
        QCOMPARE(part->keptRange, range);
        QCOMPARE(part->network.clocks, whole->network.clocks);
        QCOMPARE(eventLinesOf(part, range), eventLinesOf(whole, range));
        QCOMPARE(firstInconsistency(*part), "");
        QCOMPARE(firstFalseState(*part, *whole, range), "");
        QVERIFY(part->lostEvents <= whole->lostEvents);
        if (firstThreadWithoutName(*whole).isEmpty())
            QCOMPARE(firstThreadWithoutName(*part), "");
    }

    /// Where only a range is opened, the fit is made anew. It may fail, but must not be wrong.
    static void checkJvms(const Trace& part, const Trace& whole, bool isSaved)
    {
        for (std::size_t i = 0; i < whole.jvms.size(); ++i) {
            const ClockFit& own = part.jvms.at(i)->clock;
            const ClockFit& truth = whole.jvms[i]->clock;
            const Time recorded = part.keptRange.begin - truth.offset;
            const Duration error = std::chrono::abs(own.shiftAt(recorded) - truth.shiftAt(recorded));
            if (isSaved) {
                QCOMPARE(own.method, truth.method);
                QCOMPARE(part.jvms[i]->kernelPid, whole.jvms[i]->kernelPid);
                QVERIFY(error <= 20us);
            } else if (own.uncertainty) {
                QVERIFY(error <= *own.uncertainty + 20us);
            }
        }
    }

    static void checkRandomRange(const QString& folder, bool alsoOpensRange)
    {
        const TracePtr whole = load({folder});
        // It does not correct the clocks of other hosts, and before 2.1 it reads no CTF 2.
        const std::optional<QByteArrayList> printed =
            whole->hosts.size() == 1 ? babeltraceLinesOf(folder) : std::nullopt;
        std::mt19937 random(qHash(QFileInfo(folder).fileName(), qEnvironmentVariableIntValue("STALLVIEW_SEED")));
        const TimeRange range = randomRange(*whole, random);
        qInfo("--from %lld --to %lld", qlonglong(toNs(range.begin)), qlonglong(toNs(range.end)));
        const QTemporaryDir home;
        saveCut({folder}, range, home.filePath("cut"));
        if (printed || whole->hosts.size() > 1) {
            const std::optional<QByteArrayList> ofCut = babeltraceLinesOf(home.filePath("cut"));
            QVERIFY(ofCut);
            QVERIFY(!printed || !sortedLinesIn(*printed, range).isEmpty());
            QVERIFY(!printed || sortedLinesIn(*ofCut, range) == sortedLinesIn(*printed, range));
        }
        const TracePtr cut = load({home.filePath("cut")});
        checkPart(cut, whole, range);
        checkJvms(*cut, *whole, true);
        if (warningsOf(*whole).isEmpty())
            QCOMPARE(warningsOf(*cut), "");
        if (alsoOpensRange && !QTest::currentTestFailed()) {
            const TracePtr opened = loadRange({folder}, range);
            checkPart(opened, whole, range);
            checkJvms(*opened, *whole, false);
            QCOMPARE(opened->lostEvents, cut->lostEvents);
            for (std::size_t cpu = 0; cpu < cut->cpus.size(); ++cpu)
                QCOMPARE(cut->cpus[cpu].states.totals(range), opened->cpus.at(cpu).states.totals(range));
        }
    }

private slots:
    void holdsTheRangeAndClaimsNothingElse() { checkRandomRange(recording("two-channels"), false); }

    void doesSoForTheReferenceRecordings_data()
    {
        QTest::addColumn<QString>("folder");
        SKIP_WITHOUT(referencePath("stalls"));
        for (const char* name : {"with-ust", "lossy", "snapshot", "rotated", "chain-ctf2", "jvm-tsc", "two-hosts",
                                 "per-pid", "stop-start"})
            QTest::newRow(name) << recording(name);
    }

    void doesSoForTheReferenceRecordings()
    {
        QFETCH(QString, folder);
        checkRandomRange(folder, true);
    }
};

STALLVIEW_TEST(RangesTest)

} // namespace stallview::test

#include "ranges_test.moc"
