#include "core/analysis/blocked_stack.h"
#include "core/report/stack_tables.h"
#include "tests/support/stack_traces.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_registry.h"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <random>
#include <set>

namespace stallview::analysis {
namespace {

using Kind = SampleSet::Kind;
using Unit = SampleSet::Unit;
using Path = std::vector<NameId>;
using PathValues = std::map<Path, std::int64_t>;

constexpr StackMeasure tracedCalls{StackKind::Calls, Unit::Nanoseconds};

Trace threeThreads()
{
    return test::syntheticTrace({.cpus = 1, .threads = 3, .threadsPerProcess = 1, .turns = 20});
}

StackQuery everything(const Trace& trace, StackMeasure measure)
{
    return {measure, {trace.extent.begin, trace.extent.begin + 1h}};
}

PathValues selfValues(const CallTree& tree)
{
    PathValues values;
    for (CallTree::Index i = 0; i < tree.size(); ++i) {
        if (tree[i].self != 0)
            values[tree.pathTo(i)] = tree[i].self;
    }
    return values;
}

/// Whether children lie side by side under their parent, the largest first, and add up to it.
bool isLaidOut(const CallTree& tree)
{
    for (CallTree::Index i = 0; i < tree.size(); ++i) {
        std::int64_t sum = 0;
        std::int64_t before = tree[i].total;
        for (CallTree::Index child = i + 1; child < tree[i].end; child = tree[child].end) {
            if (tree[child].parent != i || tree[child].offset != tree[i].offset + sum || tree[child].total > before)
                return false;
            sum += before = tree[child].total;
        }
        if (sum + tree[i].self != tree[i].total)
            return false;
    }
    return true;
}

QByteArray written(const std::function<void(QIODevice&)>& write)
{
    QBuffer out;
    out.open(QIODevice::WriteOnly);
    write(out);
    return out.data();
}

/// A thread's stack during one nanosecond.
struct Moment {
    Time time;
    ThreadId thread;
    Path path;
};

/// Random calls of four functions, the same as traced calls and as waits, with every nanosecond written down.
struct RandomCalls {
    TracePtr trace;
    std::vector<Moment> moments;
    std::map<NameId, std::int64_t> calls;

    explicit RandomCalls(std::mt19937& random)
    {
        test::StackTraceBuilder builder(threeThreads());
        std::vector<Sample> waits;
        for (const ThreadId thread : {ThreadId{0}, ThreadId{1}, ThreadId{2}}) {
            SpanLaneBuilder& lane = builder.lane(thread, LaneInfo::Content::Calls);
            QStringList names;
            Path path;
            for (Duration now{}; now < 300ns || !path.empty();) {
                if (now < 300ns && random() % 8 >= path.size()) {
                    names << QString(QChar('a' + static_cast<int>(random() % 4)));
                    path.push_back(builder.name(names.last()));
                    ++calls[path.back()];
                    lane.begin({{builder.at(now), {}}, path.back()});
                } else {
                    lane.end(builder.at(now));
                    names.removeLast();
                    path.pop_back();
                }
                const Duration length(1 + random() % 4);
                if (!path.empty())
                    waits.push_back({builder.at(now), length.count(), thread, builder.stack(names)});
                for (const Duration end = now + length; now < end; ++now) {
                    if (!path.empty())
                        moments.push_back({builder.at(now), thread, path});
                }
            }
        }
        std::ranges::stable_sort(waits, {}, &Sample::time);
        for (const Sample& wait : waits)
            builder.sample(Kind::OffCpu, Unit::Nanoseconds, wait);
        trace = builder.finish();
    }
};

void checkFunctions(const CallTree& tree, const std::vector<Moment>& moments)
{
    std::int64_t allSelf = 0;
    for (const FunctionTotals& function : functionTotals(tree)) {
        std::int64_t self = 0;
        std::int64_t total = 0;
        PathValues callers;
        PathValues callees;
        for (const Moment& moment : moments) {
            const auto first = std::ranges::find(moment.path, function.frame);
            if (first == moment.path.end())
                continue;
            ++total;
            self += moment.path.back() == function.frame ? 1 : 0;
            ++callers[Path(std::reverse_iterator(first), moment.path.rend())];
            ++callees[Path(first + 1, moment.path.end())];
        }
        QCOMPARE(function.self, self);
        QCOMPARE(function.total, total);
        allSelf += self;
        for (const auto side : {FunctionFocus::Side::Callers, FunctionFocus::Side::Callees}) {
            const CallTree focused = focusedTree(tree, {function.frame, side});
            QVERIFY(isLaidOut(focused));
            QVERIFY(selfValues(focused) == (side == FunctionFocus::Side::Callers ? callers : callees));
            for (CallTree::Index i = 0; i < focused.size(); ++i) {
                std::int64_t behind = 0;
                for (const CallTree::Index node : nodesBehind(tree, {function.frame, side}, focused.pathTo(i)))
                    behind += tree[node].total;
                QCOMPARE(behind, focused[i].total);
            }
        }
    }
    QCOMPARE(allSelf, std::ssize(moments));
}

void checkTimes(const Trace& trace, const StackQuery& query, const CallTree& tree, CallTree::Index node,
                const std::vector<Moment>& moments)
{
    const Path path = tree.pathTo(node);
    std::set<std::pair<ThreadId, Time>> expected;
    for (const Moment& moment : moments) {
        if (moment.path.size() >= path.size() && std::equal(path.begin(), path.end(), moment.path.begin()))
            expected.emplace(moment.thread, moment.time);
    }
    const Highlights marks({}, timesInNodes(trace, query, tree, std::array{node}));
    std::set<std::pair<ThreadId, Time>> marked;
    for (const ThreadId thread : {ThreadId{0}, ThreadId{1}, ThreadId{2}}) {
        for (const TimeRange range : marks.on(thread)) {
            for (Time time = range.begin; time < range.end; time += 1ns)
                marked.emplace(thread, time);
        }
    }
    QVERIFY(marked == expected);
}

} // namespace

class StacksTest : public QObject {
    Q_OBJECT

private slots:
    void callsAndWaitsAgreeWithCountingEveryNanosecond()
    {
        std::mt19937 random(13);
        for (int round = 0; round < 12; ++round) {
            const RandomCalls made(random);
            const Trace& trace = *made.trace;
            const Time begin = trace.extent.begin + Duration(random() % 150);
            const bool isFiltered = round % 2 == 1;
            StackQuery query{
                {}, {begin, begin + Duration(30 + random() % 200)}, ThreadFilter(isFiltered ? "worker-1" : "")};
            std::vector<Moment> moments;
            PathValues expected;
            for (const Moment& moment : made.moments) {
                if (query.range.contains(moment.time) && (!isFiltered || moment.thread == ThreadId{1}))
                    ++expected[moments.emplace_back(moment).path];
            }
            for (const StackMeasure measure : {tracedCalls, StackMeasure{StackKind::OffCpu, Unit::Nanoseconds}}) {
                query.measure = measure;
                const CallTree tree = stackProfile(trace, query).tree;
                QVERIFY(tree.size() > 1);
                QVERIFY(isLaidOut(tree));
                QVERIFY(selfValues(tree) == expected);
                checkFunctions(tree, moments);
                checkTimes(trace, query, tree, static_cast<CallTree::Index>(1 + random() % (tree.size() - 1)), moments);
            }
            std::map<NameId, std::int64_t> calls;
            for (const FunctionTotals& each : functionTotals(stackProfile(trace, everything(trace, tracedCalls)).tree))
                calls[each.frame] = each.calls;
            QVERIFY(calls == made.calls);
        }
    }

    void unitsAreNeverAddedUp()
    {
        test::StackTraceBuilder builder(threeThreads());
        builder.sample(Kind::Cpu, Unit::Samples, {builder.at(1ns), 1, ThreadId{0}, builder.stack({"main", "a"})});
        builder.sample(Kind::Cpu, Unit::Samples, {builder.at(2ns), 2, ThreadId{1}, StackId::None});
        builder.sample(Kind::Cpu, Unit::Nanoseconds, {builder.at(3ns), 500, ThreadId{0}, builder.stack({"main"})});
        const TracePtr trace = builder.finish();
        const std::vector<StackMeasure> measures = recordedMeasures(*trace);
        QVERIFY(measures ==
                (std::vector<StackMeasure>{{StackKind::Cpu, Unit::Nanoseconds}, {StackKind::Cpu, Unit::Samples}}));
        QCOMPARE(stackProfile(*trace, everything(*trace, measures[0])).tree.total(), 500);
        StackQuery query = everything(*trace, measures[1]);
        const auto folded = [&] {
            return written(
                [&](QIODevice& out) { report::writeFoldedStacks(out, *trace, stackProfile(*trace, query).tree); });
        };
        QCOMPARE(folded(), "[no stack] 2\nmain;a 1\n");
        query.tid = trace->threads[0].tid;
        QCOMPARE(folded(), "main;a 1\n");
    }

    void aWaitThatTwoRecordersSawCountsOnce()
    {
        test::StackTraceBuilder builder(threeThreads());
        for (const ThreadId thread : {ThreadId{0}, ThreadId{1}})
            builder.sample(Kind::OffCpu, Unit::Nanoseconds, {builder.at(2ns), 7, thread, builder.stack({"futex"})});
        builder.sample(Kind::Lock, Unit::Nanoseconds, {builder.at(1ns), 9, ThreadId{0}, builder.stack({"park"})});
        Trace trace = *builder.finish();
        trace.sampleSets.back().kind = Kind::OffCpu;
        const CallTree tree = stackProfile(trace, everything(trace, {StackKind::OffCpu, Unit::Nanoseconds})).tree;
        QCOMPARE(written([&](QIODevice& out) { report::writeFoldedStacks(out, trace, tree); }), "park 9\nfutex 7\n");
    }

    void aCallWithoutAnEndIsOnlyACaller()
    {
        test::StackTraceBuilder builder(threeThreads());
        SpanLaneBuilder& lane = builder.lane(ThreadId{0}, LaneInfo::Content::Calls);
        lane.begin({{builder.at(0ns), {}}, builder.name("main")});
        lane.begin({{builder.at(10ns), {}}, builder.name("work")});
        lane.begin({{builder.at(20ns), {}}, builder.name("lost")});
        lane.end(builder.at(25ns), {}, Span::Ends::EndMissing);
        lane.end(builder.at(40ns));
        lane.end(builder.at(100ns), {}, Span::Ends::EndMissing);
        const TracePtr trace = builder.finish();
        const StackProfile profile = stackProfile(*trace, everything(*trace, tracedCalls));
        QCOMPARE(profile.incompleteCalls, 2);
        QCOMPARE(written([&](QIODevice& out) { report::writeFoldedStacks(out, *trace, profile.tree); }),
                 "main;work 25\n");
        const std::vector<FunctionTotals> functions = functionTotals(profile.tree);
        QCOMPARE(functions.size(), 2U);
        QCOMPARE(functions[0].calls, 1);
        QCOMPARE(functions[1].calls, 0);
    }

    void recursionTenThousandDeepCountsOnce()
    {
        constexpr int depth = 10'000;
        test::StackTraceBuilder builder(threeThreads());
        SpanLaneBuilder& lane = builder.lane(ThreadId{0}, LaneInfo::Content::Calls);
        const NameId function = builder.name("descend");
        for (int i = 0; i < depth; ++i)
            lane.begin({{builder.at(Duration(i)), {}}, function});
        for (int i = 0; i < depth; ++i)
            lane.end(builder.at(Duration(depth + 1 + i)));
        const TracePtr trace = builder.finish();
        const CallTree tree = stackProfile(*trace, everything(*trace, tracedCalls)).tree;
        QCOMPARE(tree.nodes.back().depth, depth);
        QVERIFY(functionTotals(tree) == (std::vector<FunctionTotals>{{function, 2 * depth, 2 * depth, depth}}));
        QCOMPARE(focusedTree(tree, {function, FunctionFocus::Side::Callees}).size(), depth);
        const std::vector<Highlight> times =
            timesInNodes(*trace, everything(*trace, tracedCalls), tree, std::array{tree.size() - 1});
        QCOMPARE(times.size(), 1U);
        QCOMPARE(times[0].range.length().count(), 2);
    }

    void hostileNamesStayOneFrame()
    {
        const QString hostile = "a;b 9\nc\x1b[2J\"";
        test::StackTraceBuilder builder(threeThreads());
        builder.sample(Kind::Cpu, Unit::Samples, {builder.at(1ns), 3, ThreadId{0}, builder.stack({hostile, ""})});
        const TracePtr trace = builder.finish();
        const CallTree tree = stackProfile(*trace, everything(*trace, {})).tree;
        QCOMPARE(written([&](QIODevice& out) { report::writeFoldedStacks(out, *trace, tree); }),
                 "a\\x3bb 9\\nc\\x1b[2J\";[unknown] 3\n");
        for (const report::Format format : {report::Format::Text, report::Format::Csv, report::Format::Json}) {
            const QByteArray text =
                written([&](QIODevice& out) { report::writeStacks(out, format, *trace, tree, Unit::Samples); });
            QVERIFY(!text.contains('\x1b'));
            if (format == report::Format::Json)
                QCOMPARE(QJsonDocument::fromJson(text)[0]["frames"].toArray(), (QJsonArray{hostile, "[unknown]"}));
            else
                QCOMPARE(text.count('\n'), 2);
        }
    }

    void onlyJavaPackagesAreDropped()
    {
        QCOMPARE(report::withoutPackage("java.util.HashMap$Node.get"), "HashMap$Node.get");
        for (const QString name : {"Main.run", "libc.so.6+0x1F", "work.part.0", "ns::f(a.B)"})
            QCOMPARE(report::withoutPackage(name), name);
    }

    void aBlockedStateHasTheStackOfItsSampleWaitOrCalls()
    {
        test::StackTraceBuilder builder(threeThreads());
        builder.sample(Kind::OffCpu, Unit::Nanoseconds, {builder.at(10ns), 9, ThreadId{1}, builder.stack({"other"})});
        builder.sample(Kind::OffCpu, Unit::Nanoseconds, {builder.at(10ns), 9, ThreadId{0}, builder.stack({"read"})});
        SpanLaneBuilder& spans = builder.lane(ThreadId{0}, LaneInfo::Content::Application);
        spans.add({.range = {builder.at(100ns), builder.at(400ns)}, .stack = builder.stack({"commit"})});
        spans.add({.range = {builder.at(202ns), builder.at(300ns)},
                   .category = Category::Lock,
                   .stack = builder.stack({"enter"})});
        SpanLaneBuilder& calls = builder.lane(ThreadId{0}, LaneInfo::Content::Calls);
        calls.add({{builder.at(500ns), builder.at(600ns)}, builder.name("serve")});
        calls.add({{builder.at(510ns), builder.at(550ns)}, builder.name("nap")});
        const TracePtr trace = builder.finish();
        const auto stackAt = [&](Duration from, Duration to) {
            const Time zero = trace->extent.begin;
            return report::briefStackText(*trace, blockedStack(*trace, ThreadId{0}, {zero + from, zero + to}), 9);
        };
        QCOMPARE(stackAt(10ns, 19ns), "read");
        QCOMPARE(stackAt(30ns, 40ns), "[no stack]");
        QCOMPARE(stackAt(110ns, 150ns), "[no stack]");
        QCOMPARE(stackAt(200ns, 290ns), "enter");
        QCOMPARE(stackAt(0ns, 490ns), "[no stack]");
        QCOMPARE(stackAt(520ns, 540ns), "nap ← serve");
    }
};

STALLVIEW_TEST(StacksTest)

} // namespace stallview::analysis

#include "stacks_test.moc"
