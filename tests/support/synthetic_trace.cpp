#include "tests/support/synthetic_trace.h"

#include "core/model/memory_store.h"
#include "core/model/track_builder.h"

#include <random>

namespace stallview::test {
namespace {

constexpr Time syntheticOrigin = timeFromNs(1'700'000'000'123'456'789);

struct SyntheticThread {
    TrackBuilder states{syntheticOrigin};
    ColumnBuilder<SchedMark> marks;
    Time freeAt = syntheticOrigin;
};

struct SyntheticCpu {
    TrackBuilder states{syntheticOrigin};
    ColumnBuilder<CpuTurn> turns;
    ColumnBuilder<CpuQueue> queue;
    Time now = syntheticOrigin;
    ThreadId last = ThreadId::Unknown;
};

} // namespace

Trace syntheticTrace(const TraceShape& shape)
{
    const auto store = std::make_shared<MemoryStore>();
    Trace trace;
    trace.title = trace.identity = "synthetic";
    trace.hosts = {"host"};
    trace.names = {"", "read"};
    trace.activities[indexOf(State::Syscall)] = {{State::Syscall},
                                                 {State::Syscall, Reason::None, Edge::Entry, NameId{1}}};
    trace.recordedByHost = {{true, true, true, true, true, true, true, true}};
    trace.storage = {store};

    std::vector<SyntheticThread> threads(shape.threads);
    std::vector<SyntheticCpu> cpus(shape.cpus);
    for (SyntheticThread& thread : threads)
        thread.states.change(syntheticOrigin, Label(State::Blocked), *store);
    for (SyntheticCpu& cpu : cpus) {
        cpu.states.change(syntheticOrigin, Label(State::Idle), *store);
        cpu.turns.append({syntheticOrigin, ThreadId::Idle}, *store);
    }
    std::mt19937 random(shape.seed);
    const auto someTime = [&] { return Duration(1 + random() % (std::uint32_t{1} << (8 + random() % 12))); };
    Time end = syntheticOrigin;
    for (int turn = 0; turn < shape.turns; ++turn) {
        const auto cpuId = static_cast<CpuId>(turn % shape.cpus);
        const auto id = static_cast<ThreadId>(turn < shape.threads - 1 ? turn : random() % (shape.threads - 1));
        SyntheticCpu& cpu = cpus[indexOf(cpuId)];
        SyntheticThread& thread = threads[indexOf(id)];
        Time time = std::max(cpu.now, thread.freeAt) + someTime();
        const auto change = [&](Label ofThread, Label ofCpu, ThreadId running, std::uint32_t waiting) {
            thread.states.change(time, ofThread, *store);
            cpu.states.change(time, ofCpu, *store);
            if (running != ThreadId::Unknown)
                cpu.turns.append({time, running}, *store);
            cpu.queue.append({time, waiting}, *store);
            time += someTime();
        };
        const Waker waker = isThread(cpu.last) ? Waker::Thread : Waker::Timer;
        thread.marks.append({time, isThread(cpu.last) ? valueOf(cpu.last) : 0, cpuId, SchedMark::Kind::Wake, waker},
                            *store);
        change(Label(State::WaitCpu), Label(State::Idle), ThreadId::Unknown, 1);
        thread.marks.append({time, 20, cpuId, SchedMark::Kind::Run}, *store);
        change(Label(State::Running), Label(State::Running), id, 0);
        change(Label(State::Syscall, 1), Label(State::Syscall, 1), ThreadId::Unknown, 0);
        change(Label(State::Blocked), Label(State::Idle), ThreadId::Idle, 0);
        cpu.now = thread.freeAt = time;
        cpu.last = id;
        end = std::max(end, time);
    }

    trace.extent = {syntheticOrigin, end};
    trace.events = std::uint64_t{4} * shape.turns;
    for (int i = 0; i < shape.threads; ++i) {
        trace.threads.push_back({.tid = static_cast<Tid>(1000 + i),
                                 .pid = static_cast<Tid>(1000 + i - i % shape.threadsPerProcess),
                                 .name = "worker-" + QString::number(i),
                                 .states = threads[i].states.finish(end, *store),
                                 .marks = threads[i].marks.finish(*store)});
    }
    for (int i = 0; i < shape.cpus; ++i) {
        trace.cpus.push_back({.number = i,
                              .states = cpus[i].states.finish(end, *store),
                              .turns = cpus[i].turns.finish(*store),
                              .queue = cpus[i].queue.finish(*store)});
    }
    return trace;
}

Jvm syntheticJvm(const Trace& trace, int pauses, int compilations)
{
    Jvm jvm;
    jvm.name = "Synthetic";
    jvm.extent = trace.extent;
    jvm.clock.method = ClockFit::Method::Threads;
    jvm.texts << "demo.Shop.checkout(int)";
    for (const JvmRole role : {JvmRole::VmThread, JvmRole::Compiler, JvmRole::Application})
        jvm.threads.push_back({.role = role, .kernelThread = static_cast<ThreadId>(jvm.threads.size())});
    const auto secondQuarterOf = [&](int index, int count) {
        const Duration step = trace.extent.length() / count;
        return TimeRange{trace.extent.begin + index * step + step / 4, trace.extent.begin + index * step + step / 2};
    };
    for (int i = 0; i < pauses; ++i) {
        const TimeRange range = secondQuarterOf(i, pauses);
        jvm.pauses.push_back({range, i, "Pause Young"});
        jvm.stops.push_back({.range = range, .firstPause = static_cast<std::uint32_t>(i), .pauseCount = 1});
        jvm.covered.pauses.add(range);
        jvm.covered.stops.add(range);
        jvm.heap.push_back({range.begin, 64 << 20});
        jvm.heap.push_back({range.end, 16 << 20});
    }
    for (int i = 0; i < compilations; ++i) {
        const TimeRange range = secondQuarterOf(i, compilations);
        jvm.compilations.push_back({.range = range,
                                    .compileId = static_cast<std::uint32_t>(i),
                                    .method = JvmTextId{1},
                                    .thread = JvmThreadId{1}});
    }
    return jvm;
}

} // namespace stallview::test
