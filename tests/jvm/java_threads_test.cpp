#include "core/jvm/jfr/stacks.h"
#include "core/jvm/lanes/jvm_lanes.h"
#include "core/model/java_events.h"
#include "core/report/field_cells.h"
#include "core/report/span_label.h"
#include "tests/jvm/jvm_helpers.h"
#include "tests/jvm/scripted_flight.h"
#include "tests/support/test_registry.h"

#include <QRandomGenerator>

#include <set>

using namespace stallview;
using namespace stallview::test;

namespace {

using Kind = SampleSet::Kind;

struct JavaSpan {
    const Trace* trace;
    const Lane* lane;
    Span span;
    std::size_t level;

    QString thread() const { return trace->thread(lane->info.thread).name; }
    QString label() const { return report::spanLabel(span, *lane, *trace); }
    report::Cell field(const QString& name) const
    {
        for (const Field& each : lane->spans()->fieldsOf(span)) {
            if (trace->name(each.name) == name)
                return report::cellOf(each, *lane, *trace);
        }
        return {};
    }
};

/// All of the program's spans whose names end so.
std::vector<JavaSpan> spansNamed(const Trace& trace, const QString& name)
{
    std::vector<JavaSpan> found;
    for (const Lane& lane : trace.lanes) {
        if (lane.info.content != LaneInfo::Content::Application)
            continue;
        for (std::size_t level = 0; level < lane.spans()->levels.size(); ++level) {
            lane.spans()->levels[level].forEach({Time::min(), Time::max()}, [&](const Span& span) {
                if (trace.name(span.name).endsWith(name))
                    found.push_back({&trace, &lane, span, level});
            });
        }
    }
    return found;
}

std::vector<Sample> samplesOf(const Trace& trace, Kind kind)
{
    const auto set = std::ranges::find(trace.sampleSets, kind, &SampleSet::kind);
    return set == trace.sampleSets.end() ? std::vector<Sample>() : set->samples.copyOf(0, set->samples.size());
}

qint64 weightOf(const Trace& trace, Kind kind, const QString& thread = {})
{
    qint64 total = 0;
    for (const Sample& sample : samplesOf(trace, kind))
        total += thread.isEmpty() || trace.thread(sample.thread).name == thread ? sample.weight : 0;
    return total;
}

QStringList framesOf(const Trace& trace, StackId stack)
{
    QStringList frames;
    for (const NameId frame : trace.stacks.frames(stack))
        frames << trace.name(frame);
    return frames;
}

Trace withJavaThreads(const QByteArrayList& contents)
{
    const QTemporaryDir folder;
    QStringList files;
    for (const QByteArray& content : contents) {
        files << folder.filePath(QString::number(files.size()) + ".jfr");
        writeFile(files.back(), content);
    }
    Trace trace = withJvmFiles(files);
    jvm::addJvmLanes(trace);
    return trace;
}

ScriptedFlight flightOfOneThread()
{
    ScriptedFlight flight(10s);
    flight.addThread(7, "worker");
    return flight;
}

} // namespace

class JavaThreadsTest : public QObject {
    Q_OBJECT

    /// The program that wrote it lies beside it.
    const QByteArray m_bytes =
        readFile(unpacked(sourcePath("tests/data/jvm/java-events.tar.xz")) + "/java-events/events.jfr");
    const Trace m_trace = withJavaThreads({m_bytes});

    JavaSpan only(const QString& name) const { return spansNamed(m_trace, name).at(0); }

private slots:
    void countsAndTotalsAreTheJdks()
    {
        const QString truth = referencePath("stalls/jfr-events.tsv");
        SKIP_WITHOUT(truth);
        QHash<QString, TracePtr> traces;
        for (const TsvRow& row : readTsv(truth)) {
            TracePtr& trace = traces[row["recording"]];
            trace = trace ? trace : test::load({recording(row["recording"]) + "/app.jfr"});
            const QString what = row["what"];
            std::array<qint64, 3> found{};
            if (what.startsWith("top frame ")) {
                for (const Sample& sample : samplesOf(*trace, Kind::Cpu))
                    found[0] += "top frame " + framesOf(*trace, sample.stack).back() == what ? 1 : 0;
            } else if (what.endsWith("Sample")) {
                found[0] = std::ssize(samplesOf(*trace, what == "jdk.ExecutionSample" ? Kind::Cpu : Kind::Allocation));
            } else if (what == "jdk.ZAllocationStall" || what == "jdk.EvacuationFailed") {
                continue;
            }
            for (const JavaSpan& each : spansNamed(*trace, what)) {
                const qint64 length = each.span.range.length().count();
                found = {found[0] + 1, found[1] + length, std::max(found[2], length)};
            }
            const QString subject = row["recording"] + ' ' + what + " %1 %2 %3";
            QCOMPARE(subject.arg(found[0]).arg(found[1]).arg(found[2]),
                     subject.arg(row["count"], row["total_ns"], row["max_ns"]));
        }
        QVERIFY(traces.size() >= 8);
    }

    void waitsNestInTheirRequestAndSayWhatFor()
    {
        const JavaSpan order = only(".past.sixty.four.Order");
        QCOMPARE(order.label(), "Order  <b>Zoë</b>");
        QCOMPARE(order.level, 0U);
        QStringList inside;
        order.lane->spans()->levels.at(1).forEach(order.span.range, [&](const Span& span) {
            inside << categoryTitle(span.category) + ": " + report::spanLabel(span, *order.lane, m_trace);
        });
        const QString port = report::cellText(only("jdk.SocketRead").field("port"), {});
        QCOMPARE(inside, QStringList({"Lock: Monitor  Events$Inventory", "Lock: Park  ReentrantLock",
                                      "Network: Socket read  localhost:" + port, "Disk: File sync  Events.java"}));

        const JavaSpan monitor = only("jdk.JavaMonitorEnter");
        QCOMPARE(monitor.thread(), "main");
        QVERIFY(!m_trace.thread(monitor.lane->info.thread).hasStates());
        QVERIFY(report::cellText(monitor.field("previousOwner"), {}).startsWith("holder ("));
        QVERIFY(report::cellText(monitor.field("address"), {}).startsWith("0x"));
        QCOMPARE(framesOf(m_trace, monitor.span.stack).back(), "Events.main");
        QCOMPARE(m_trace.laneGroups.at(0).members.size(), m_trace.threads.size());

        qint64 locked = 0;
        for (const JavaSpan& wait : spansNamed(m_trace, {}))
            locked += wait.span.category == Category::Lock ? wait.span.range.length().count() : 0;
        QCOMPARE(samplesOf(m_trace, Kind::Lock).size(), 2U);
        QCOMPARE(weightOf(m_trace, Kind::Lock), locked);
    }

    void customFieldsKeepTheirValuesAndUnits()
    {
        const JavaSpan order = only(".Order");
        const std::pair<QString, report::Cell> expected[]{{"negative", std::int64_t{-7}},
                                                          {"small", std::int64_t{-2}},
                                                          {"tiny", std::int64_t{-1}},
                                                          {"large", std::int64_t{4'294'967'295}},
                                                          {"least", std::numeric_limits<std::int64_t>::min()},
                                                          {"ratio", 0.1},
                                                          {"precise", 2.5},
                                                          {"paid", true},
                                                          {"grade", QString("é")},
                                                          {"nothing", report::Cell()},
                                                          {"type", QString("java.util.HashMap")},
                                                          {"size", report::Bytes{4096}},
                                                          {"budget", Duration(1500us)}};
        for (const auto& [name, value] : expected)
            QVERIFY2(order.field(name) == value, qPrintable(name + " is " + report::cellText(order.field(name), {})));

        std::set<QString> keys;
        for (const JavaSpan& item : spansNamed(m_trace, "shop.Item")) {
            QCOMPARE(item.span.category, Category::Mark);
            keys.insert(report::cellText(item.field("key"), {}));
        }
        QCOMPARE(keys.size(), 2500U);
        QVERIFY(keys.contains("key 0") && keys.contains("key 2499"));
    }

    void aTruncatedStackSaysSo()
    {
        for (const JavaSpan& sleep : spansNamed(m_trace, "jdk.ThreadSleep"))
            QCOMPARE(framesOf(m_trace, sleep.span.stack).front() == jvm::truncatedFrame, sleep.thread() == "deep");
        QVERIFY(weightOf(m_trace, Kind::OffCpu, "deep") >= 20'000'000);
    }

    void virtualThreadsShareLanes()
    {
        std::set<QString> ids;
        qint64 slept = 0;
        for (const JavaSpan& sleep : spansNamed(m_trace, "jdk.ThreadSleep")) {
            if (sleep.thread() != "Virtual threads")
                continue;
            ids.insert(report::cellText(sleep.field(virtualThreadField), {}));
            slept += sleep.span.range.length().count();
        }
        QCOMPARE(ids.size(), 51U);
        const JavaSpan pinned = only("jdk.VirtualThreadPinned");
        QCOMPARE(report::cellText(pinned.field(virtualThreadNameField), {}), "pinned");
        QCOMPARE(m_trace.thread(pinned.lane->info.thread).lanes.size(), 2U);
        // Sleeps of different threads add up, but the park within the pinned thread's sleep adds nothing.
        QCOMPARE(weightOf(m_trace, Kind::OffCpu, "Virtual threads"), slept);
    }

    void thresholdsAreKept()
    {
        const auto& settings = m_trace.jvms.at(0)->recorded.flightEvents;
        QCOMPARE(nsOf(settings.at("jdk.JavaMonitorEnter").threshold), 15'000'000);
        QVERIFY(!settings.at("jdk.JavaMonitorEnter").isThrottled);
        QVERIFY(!settings.contains("jdk.FileRead"));
    }

    void copiesCountOnce()
    {
        for (const QByteArrayList& files :
             {QByteArrayList{m_bytes, m_bytes}, {m_bytes + m_bytes}, {m_bytes.chopped(9000), m_bytes}}) {
            const Trace trace = withJavaThreads(files);
            QCOMPARE(spansNamed(trace, {}).size(), spansNamed(m_trace, {}).size());
            QCOMPARE(weightOf(trace, Kind::OffCpu), weightOf(m_trace, Kind::OffCpu));
        }
    }

    void twoJvmsKeepTheirOwnThreads()
    {
        ScriptedFlight other = flightOfOneThread();
        other.add("jdk.ThreadSleep", 1s, 2s, {{"eventThread", 7}});
        const Trace trace = withJavaThreads({m_bytes, other.bytes()});
        QCOMPARE(trace.laneGroups.at(0).members.size(), 1U);
        QCOMPARE(trace.threads.size(), m_trace.threads.size() + 1);
        QCOMPARE(weightOf(trace, Kind::OffCpu), weightOf(m_trace, Kind::OffCpu) + 2'000'000'000);
    }

    void allocationsAreCountedOneWay()
    {
        ScriptedFlight flight = flightOfOneThread();
        flight.add("jdk.ObjectAllocationSample", 1s, {}, {{"eventThread", 7}, {"weight", 5000}});
        flight.add("jdk.ObjectAllocationOutsideTLAB", 3s, {}, {{"eventThread", 7}, {"allocationSize", 300}});
        QCOMPARE(weightOf(withJavaThreads({flight.bytes()}), Kind::Allocation), 5000);
        flight.add("jdk.ObjectAllocationInNewTLAB", 2s, {},
                   {{"eventThread", 7}, {"allocationSize", 16}, {"tlabSize", 4000}});
        QCOMPARE(weightOf(withJavaThreads({flight.bytes()}), Kind::Allocation), 4300);
    }

    // The totals are from the JDK's own reader.
    void millionsOfAllocationsKeepTheirBytes()
    {
        const QString file = jvmReference("big/big-jdk21-g1.jfr");
        SKIP_WITHOUT(file);
        const TracePtr trace = test::load({file});
        QCOMPARE(weightOf(*trace, Kind::Allocation), 8'681'334'976);
        const std::vector<Sample> samples = samplesOf(*trace, Kind::Allocation);
        std::set<StackId> stacks;
        for (const Sample& sample : samples)
            stacks.insert(sample.stack);
        QCOMPARE(stacks.size(), 103U);
        QVERIFY(std::ranges::is_sorted(samples, {}, &Sample::time));
    }

    void theEnvironmentStaysOut()
    {
        ScriptedFlight flight = flightOfOneThread();
        for (const char* type : {"jdk.InitialEnvironmentVariable", "jdk.ProcessStart", "agent.InitialSystemProperty"})
            flight.add(type, 1s, {}, {{"eventThread", 7}, {"value", "hunter2"}});
        flight.add("shop.Login", 1s, {}, {{"eventThread", 7}, {"user", "ada"}, {"commandLine", "hunter2"}});
        const Trace trace = withJavaThreads({flight.bytes()});
        QCOMPARE(spansNamed(trace, {}).size(), 1U);
        QVERIFY(trace.names.contains("ada") && !trace.names.contains("hunter2"));
    }

    void asyncProfilersNativeFramesAreFunctions()
    {
        const QString file = jvmReference("public/jfr/ap-cpu-20.jfr");
        SKIP_WITHOUT(file);
        const TracePtr trace = test::load({file});
        QCOMPARE(weightOf(*trace, Kind::Cpu), 506);
        QVERIFY(trace->names.contains("start_thread"));
        QVERIFY(trace->names.filter(".so").isEmpty());
        std::size_t marks = 0;
        for (const Lane& lane : trace->lanes)
            marks += lane.info.title == "CPU samples" ? lane.spans()->levels.at(0).spans.size() : 0;
        QCOMPARE(marks, 506U);
    }

    void asyncProfilersStacksAtItsDepthLimitAreTruncated()
    {
        const QString file = jvmReference("public/jfr/ap-cpu-20.jfr");
        SKIP_WITHOUT(file);
        QVERIFY(!test::load({file})->names.contains(jvm::truncatedFrame));
        QByteArray bytes = readFile(file);
        bytes.replace(bytes.indexOf("2048", bytes.indexOf("jstackdepth")), 4, "0002");
        QVERIFY(withJavaThreads({bytes}).names.contains(jvm::truncatedFrame));
    }

    void wallClockSamplesAreSplitByState()
    {
        ScriptedFlight flight = flightOfOneThread();
        const QString type = "profiler.WallClockSample";
        flight.add(type, 1s, {}, {{"eventThread", 7}, {"state", "STATE_RUNNABLE"}, {"samples", 1}});
        flight.add(type, 2s, {}, {{"eventThread", 7}, {"state", "STATE_SLEEPING"}, {"samples", 40}});
        flight.add("jdk.JavaMonitorEnter", 2s, 1s, {{"eventThread", 7}});
        const Trace trace = withJavaThreads({flight.bytes()});
        QCOMPARE(trace.sampleSets.size(), 3U);
        QCOMPARE(weightOf(trace, Kind::Cpu), 1);
        QCOMPARE(weightOf(trace, Kind::OffCpu), 40);
        QCOMPARE(weightOf(trace, Kind::Lock), 1'000'000'000);

        for (const Duration time : {3s, 4s})
            flight.add("jdk.ExecutionSample", time, {}, {{"eventThread", 7}, {"state", "STATE_DEFAULT"}});
        QCOMPARE(weightOf(withJavaThreads({flight.bytes()}), Kind::Cpu), 2);
    }

    void besideAKernelTraceWaitsLieWhereTheirThreadWasBlocked()
    {
        const TracePtr trace = test::load({recording("jvm-g1")});
        Duration waited{};
        Duration onCpu{};
        for (const JavaSpan& wait : spansNamed(*trace, "jdk.JavaMonitorEnter")) {
            const Thread& thread = trace->thread(wait.lane->info.thread);
            QVERIFY(thread.hasStates());
            if (!trace->extent.contains(wait.span.range.begin) || !trace->extent.contains(wait.span.range.end))
                continue;
            QVERIFY(isOnCpu(thread.states.at(wait.span.range.end).value_or(Interval()).state()));
            waited += wait.span.range.length();
            onCpu += thread.states.totals(wait.span.range).onCpu();
        }
        QVERIFY(waited > 1s && onCpu < waited / 10);
    }

    void aChangedFileIsNamed()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("live.jfr"), m_bytes);
        Trace trace = withJvmFiles({folder.filePath("live.jfr")});
        writeFile(folder.filePath("live.jfr"), {});
        jvm::addJvmLanes(trace);
        QVERIFY(warningsOf(trace).contains("live.jfr: the file changed"));
    }

    void damageLeavesWhatIsReadable()
    {
        QRandomGenerator random(13);
        std::size_t spans = 0;
        std::size_t opened = 0;
        for (int round = 0; round < 80; ++round) {
            QByteArray bytes = m_bytes;
            for (int left = 1 + round % 8; left > 0; --left)
                bytes[random.bounded(bytes.size())] = static_cast<char>(random.bounded(256));
            const Trace trace = withJavaThreads({round % 5 == 0 ? bytes.left(random.bounded(bytes.size())) : bytes});
            // Over half of this file is its metadata, without which nothing can be read.
            opened += trace.jvms.size();
            for (const JavaSpan& each : spansNamed(trace, {}))
                spans += each.label().isEmpty() ? 0 : 1;
            QVERIFY(std::ranges::is_sorted(samplesOf(trace, Kind::OffCpu), {}, &Sample::time));
        }
        QVERIFY(opened >= 10 && spans > opened * spansNamed(m_trace, {}).size() / 2);
    }
};

STALLVIEW_TEST(JavaThreadsTest)
#include "java_threads_test.moc"
