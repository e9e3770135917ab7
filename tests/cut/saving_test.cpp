#include "core/analysis/finding_text.h"
#include "core/ctf/trace_cutter.h"
#include "core/load/bookmarks.h"
#include "core/load/state_cache.h"
#include "tests/cut/cut_helpers.h"
#include "tests/support/ctf_writer.h"
#include "tests/support/event_helpers.h"
#include "tests/support/file_size_limit.h"
#include "tests/support/test_registry.h"
#include "tests/support/trace_checks.h"

#include <QDir>

namespace stallview::test {
namespace {

const Time scriptOrigin = CtfWriter::Options().origin;
const TimeRange lateRange{scriptOrigin + 9s, scriptOrigin + 9500ms};

/// For ten seconds, two threads take turns on the CPU. A third sleeps from the statedump on, and a fourth is forked and
/// execs.
void writeTenSeconds(const QString& folder, int eventsPerPacket = 100, std::int64_t step = 10'000'000)
{
    CtfWriter writer({.cpus = 1, .eventsPerPacket = eventsPerPacket});
    const auto number = [](std::int64_t value) { return CtfWriter::Value(value); };
    writer.add(0, 0, "lttng_statedump_start", {});
    for (const int tid : {10, 11, 12})
        writer.add(tid, 0, "lttng_statedump_process_state",
                   {{"tid", number(tid)},
                    {"pid", number(10)},
                    {"name", "thread-" + QByteArray::number(tid)},
                    {"status", number(5)}});
    writer.add(20, 0, "lttng_statedump_end", {});
    for (std::int64_t time = step, tid = 10; time <= 10'000'000'000; time += step, tid = 21 - tid) {
        writer.add(time, 0, "sched_switch",
                   {{"prev_comm", "thread-" + QByteArray::number(qint64(tid))},
                    {"prev_tid", tid},
                    {"prev_state", number(0)},
                    {"next_comm", "thread-" + QByteArray::number(qint64(21 - tid))},
                    {"next_tid", 21 - tid}});
        if (time == 6'000'000'000)
            writer.add(time, 0, "sched_process_exec",
                       {{"filename", QByteArray("/opt/a-program-with-a-long-name")},
                        {"tid", number(13)},
                        {"old_tid", number(13)}});
        if (time == 5'000'000'000)
            writer.add(time, 0, "sched_process_fork",
                       {{"child_comm", QByteArray("child")}, {"child_tid", number(13)}, {"child_pid", number(13)}});
    }
    writer.write(folder);
}

QStringList everythingIn(const QString& folder)
{
    return QDir(folder).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
}

} // namespace

class SavingTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_home;
    QString m_trace = m_home.filePath("session/kernel");

    QString refusalOf(const QString& folder, const std::stop_token& stop = {}) const
    {
        const Result<load::SavedCut> cut = load::saveCut(requestForRange({m_trace}, lateRange), folder, stop);
        return cut ? QString() : cut.error().message;
    }

private slots:
    void initTestCase() { writeTenSeconds(m_trace); }

    void keepsNamesButNoStateAcrossTheHole()
    {
        const QTemporaryDir empty;
        saveCut({m_trace}, lateRange, empty.path());
        const TracePtr cut = load({empty.path()});
        QCOMPARE(cut->events, 5 + 2 + 50);
        QCOMPARE(warningsOf(*cut), "");
        QCOMPARE(cut->cpus.at(0).gaps.at(0), (TimeRange{scriptOrigin, lateRange.begin}));
        QVERIFY(!analysis::blindSpotsOf(*cut, true).join(' ').contains("Not every CPU"));
        Trace holed = *cut;
        holed.cpus[0].gaps.push_back({lateRange.begin + 100ms, lateRange.begin + 200ms});
        QVERIFY(analysis::blindSpotsOf(holed, true).join(' ').contains("Not every CPU"));
        const Thread& sleeper = cut->thread(cut->threadsWithTid(Tid(12)).at(0));
        QCOMPARE(sleeper.name, "thread-12");
        QCOMPARE(sleeper.pid, Tid(10));
        QCOMPARE(sleeper.states.totals(cut->extent)[State::Unknown], cut->extent.length());
        QCOMPARE(cut->thread(cut->threadsWithTid(Tid(13)).at(0)).pid, Tid(13));
        QCOMPARE(cut->thread(cut->threadsWithTid(Tid(13)).at(0)).name, "a-program-with-");

        const QTemporaryDir again;
        const TimeRange wider{lateRange.begin + 100ms, lateRange.end + 1s};
        QCOMPARE(saveCut({empty.path()}, wider, again.path()).range, wider.clippedTo(lateRange));
        QCOMPARE(load({again.path()})->events, 5 + 2 + 40);
    }

    void holdsAStatedumpThatOutlastsTheRange()
    {
        const TracePtr opened = loadRange({m_trace}, {scriptOrigin, scriptOrigin + 5ns});
        QCOMPARE(opened->events, 5);
        for (const Thread& thread : opened->threads)
            QCOMPARE(thread.states.totals(opened->extent)[State::Blocked], 0ns);
    }

    void searchesForNamesOnlySoFar()
    {
        const QTemporaryDir folder;
        const TraceFileSet files{{{m_trace, {m_trace + '/' + QDir(m_trace).entryList({"*_0"}).at(0)}}}};
        const Result<ctf::WrittenCut> cut =
            ctf::writeCut(files, requestForRange({}, lateRange).range, folder.path(), {}, {}, {.kernelBytes = 1});
        QVERIFY(cut && cut->namesEnd);
        QCOMPARE(load({folder.path()})->events, 5 + 50);
    }

    void refusesToOverwriteOrEnterARecording()
    {
        QVERIFY(refusalOf(m_trace).contains("exists"));
        QVERIFY(refusalOf(m_trace + "/metadata").contains("exists"));
        QVERIFY(refusalOf(m_trace + "/cut").contains("recording"));
        QVERIFY(QFile::link(m_trace, m_home.filePath("link")));
        QVERIFY(refusalOf(m_home.filePath("link/cut")).contains("recording"));
        QVERIFY(refusalOf(m_home.filePath("session/cut")).contains("recording"));
        QCOMPARE(everythingIn(m_trace).size(), 2);
    }

    void leavesNothingWhenItFails()
    {
        const QTemporaryDir folder;
        std::stop_source stop;
        stop.request_stop();
        QVERIFY(!refusalOf(folder.filePath("cut"), stop.get_token()).isEmpty());
        QVERIFY(!load::saveCut(requestForRange({m_trace}, {lateRange.begin + 1h, lateRange.end + 1h}),
                               folder.filePath("cut")));
        // The trace fits, and the log that is written after it does not.
        writeFile(m_home.filePath("gc.log"), QByteArray("[1.000s][info][gc] Using G1\n").repeated(10'000));
        const FileSizeLimit fullDisk(100'000);
        const Result<load::SavedCut> cut =
            load::saveCut(requestForRange({m_trace, m_home.filePath("gc.log")}, lateRange), folder.filePath("cut"));
        QVERIFY(!cut && cut.error().message.contains("cannot write " + folder.filePath("cut/gc.log")));
        QCOMPARE(everythingIn(folder.path()), QStringList());
    }

    void tellsThatOnlyCtfHasRanges()
    {
        const QString log = sourcePath("tests/data/jvm/jdk8-cms.log");
        const Result<TracePtr> trace = load::loadTrace(requestForRange({log}, lateRange));
        QVERIFY(!trace && trace.error().message.contains("only a range of an LTTng"));
    }

    void opensARangeWithoutTheCacheAndWithTheSameBookmarks()
    {
        QDir(load::StateCache::folder()).removeRecursively();
        const TracePtr part = loadRange({m_trace}, lateRange);
        QCOMPARE(QDir(load::StateCache::folder()).entryList({"*.states"}), QStringList());
        const load::Bookmark bookmark{{lateRange.begin + 1ms, lateRange.begin + 2ms}, "here"};
        QVERIFY(!load::addBookmark(*part, bookmark));

        const Result<TracePtr> whole = load::loadTrace({{m_trace}});
        QCOMPARE((*whole)->events, 5 + 2 + 1000);
        QCOMPARE(load::readBookmarks(**whole).bookmarks, load::Bookmarks{bookmark});
        QCOMPARE(loadRange({m_trace}, lateRange)->events, part->events);
    }

    void findsEventsInLargePacketsFromSeekPoints()
    {
        const QTemporaryDir folder;
        writeTenSeconds(folder.path(), 1'000'000, 250'000);
        const TracePtr trace = load({folder.path()});
        QVERIFY(!trace->eventIndex.empty());
        Trace withoutPoints = *trace;
        withoutPoints.eventIndex.clear();
        const load::EventReader replaying = readerOf(std::make_shared<const Trace>(withoutPoints));
        for (const TimeRange range : {TimeRange{scriptOrigin + 4s, scriptOrigin + 4200ms},
                                      TimeRange{scriptOrigin + 9900ms, scriptOrigin + 11s}}) {
            const std::vector<EventRecord> events = eventsOf(readerOf(trace), {range, {}, FieldStyle::Text});
            QVERIFY(events.size() > 400);
            QVERIFY(events == eventsOf(replaying, {range, {}, FieldStyle::Text}));
        }
    }
};

STALLVIEW_TEST(SavingTest)

} // namespace stallview::test

#include "saving_test.moc"
