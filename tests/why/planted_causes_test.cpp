#include "core/analysis/why.h"
#include "tests/support/kernel_script.h"
#include "tests/support/test_registry.h"

#include <random>

using namespace stallview;

namespace {

// A thread's process is its tid rounded down to tens.
constexpr int victim = 10;
constexpr int sibling = 11;
constexpr int otherSibling = 12;
constexpr int stranger = 20;
constexpr int otherStranger = 30;
constexpr int bystander = 40;
constexpr int kworker = 50;
constexpr int ksoftirqd = 60;

/// A made-up schedule in steps of a thousandth of its scale. The victim runs on CPU 0 until something stalls it, from
/// step 100 to `end`. A bystander comes and goes on CPU 3, with a lock and a disk of its own.
class Schedule {
public:
    Schedule(Duration scale, unsigned seed) : m_step(scale / 1000), m_random(seed), end(between(1000, 1300))
    {
        for (int cpu = 0; cpu < 4; ++cpu)
            run(0, cpu, 0);
        for (const int tid : {victim, sibling, otherSibling, stranger, otherStranger, bystander, kworker, ksoftirqd}) {
            add(0, 0,
                QString("lttng_statedump_process_state tid=%1 pid=%2 name=\"%3\" status=5 cpu=0")
                    .arg(tid)
                    .arg(tid / 10 * 10)
                    .arg(nameOf(tid)));
            add(0, 0,
                QString("lttng_statedump_file_descriptor pid=%1 fd=3 filename=\"%2\"")
                    .arg(tid)
                    .arg(tid == bystander ? "/other" : "/data"));
        }
        add(0, 0, "lttng_statedump_block_device dev=1 diskname=sda");
        add(0, 0, "lttng_statedump_block_device dev=2 diskname=sdb");
        start(1, 0, victim);
        for (int time = between(1, 50); time < 1400; time += between(60, 120)) {
            start(time, 3, bystander);
            futex(time + 2, 3, 129, 1, 0x900);
            leave(time + 3, 3, "futex");
            call(time + 4, 3, "fcntl", "fd=3 cmd=6");
            request(time + 6, time + between(7, 40), 3, 2);
            run(time + between(10, 50), 3, 0, Asleep);
        }
        add(1500, 0, "end");
    }

    enum Leaving { Preempted, Asleep, Uninterruptible };

    int between(int low, int high) { return std::uniform_int_distribution(low, high)(m_random); }
    void add(int time, int cpu, const QString& what)
    {
        m_script += QString("%1 %2 %3;").arg((time * m_step).count()).arg(cpu).arg(what);
    }
    /// Switches on one CPU must be added in time order.
    void run(int time, int cpu, int tid, Leaving leaving = Preempted)
    {
        const int before = std::exchange(m_running[cpu], tid);
        add(time, cpu,
            QString("sched_switch prev_comm=\"%1\" prev_tid=%2 prev_state=%3 next_comm=\"%4\" next_tid=%5 next_prio=%6")
                .arg(nameOf(before))
                .arg(before)
                .arg(leaving)
                .arg(nameOf(tid))
                .arg(tid)
                .arg(priorities.value(tid, 20)));
    }
    void wake(int time, int cpu, int tid, int onCpu)
    {
        add(time, cpu, QString("sched_waking comm=\"%1\" tid=%2 target_cpu=%3").arg(nameOf(tid)).arg(tid).arg(onCpu));
    }
    void tick(int time, int cpu, int tid)
    {
        add(time, cpu, "timer_hrtimer_expire_entry");
        wake(time, cpu, tid, cpu);
        add(time, cpu, "timer_hrtimer_expire_exit");
    }
    void start(int time, int cpu, int tid)
    {
        tick(time, cpu, tid);
        run(time + 1, cpu, tid);
    }
    void enter(int time, int cpu, const QString& name, const QString& fields = {})
    {
        add(time, cpu, "syscall_entry_" + name + ' ' + fields);
    }
    void leave(int time, int cpu, const QString& name, int result = 0)
    {
        add(time, cpu, QString("syscall_exit_%1 ret=%2").arg(name).arg(result));
    }
    void call(int time, int cpu, const QString& name, const QString& fields, int result = 0)
    {
        enter(time, cpu, name, fields);
        leave(time + 1, cpu, name, result);
    }
    void futex(int time, int cpu, int operation, int value, int address = 0x100)
    {
        enter(time, cpu, "futex", QString("uaddr=%1 op=%2 val=%3").arg(address).arg(operation).arg(value));
    }
    /// The CPU's thread wakes a futex's waiter, which then returns.
    void release(int time, int cpu, int tid, int onCpu)
    {
        futex(time - 1, cpu, 129, 1);
        wake(time, cpu, tid, onCpu);
        leave(time + 1, cpu, "futex");
        run(time + 1, onCpu, tid);
        leave(time + 2, onCpu, "futex");
    }
    void softirq(int time, int cpu, int vector, int wokenTid)
    {
        add(time, cpu, QString("irq_softirq_entry vec=%1").arg(vector));
        wake(time, cpu, wokenTid, 0);
        add(time, cpu, QString("irq_softirq_exit vec=%1").arg(vector));
    }
    void request(int time, int done, int cpu, int disk = 1)
    {
        const QString fields = QString(" dev=%1 sector=%2 nr_sector=8 rwbs=1").arg(disk).arg(m_sector += 64);
        add(time, cpu, "block_rq_insert" + fields);
        add(time, cpu, "block_rq_issue" + fields);
        add(done, 3, "block_rq_complete" + fields);
    }
    /// The victim blocks in the call at step 100.
    void block(const QString& name, Leaving leaving = Asleep)
    {
        enter(98, 0, name, "fd=3");
        run(100, 0, 0, leaving);
    }
    void resume(const QString& name)
    {
        run(end + 1, 0, victim);
        leave(end + 2, 0, name);
    }
    void syncUntilEnd()
    {
        block("fsync", Uninterruptible);
        request(99, end, 0);
        softirq(end, 2, 4, victim);
        resume("fsync");
    }

    /// "lock t11 > sleep": each link's cause and culprit.
    QString verdict() const
    {
        const TracePtr trace = test::traceOfScript(m_script, {.cpus = 4, .eventsPerPacket = 1'000'000});
        const TimeRange range{trace->extent.begin + 90 * m_step, trace->extent.begin + (end + 10) * m_step};
        const analysis::Explanation why = analysis::explain(*trace, test::threadWithTid(*trace, victim), range);
        QStringList links;
        for (const analysis::ChainLink& link : why.chain)
            links << (analysis::causeName(link.cause) + ' ' + link.culprit.name).trimmed();
        if (std::accumulate(why.timeByCause.begin(), why.timeByCause.end(), 0ns) != range.length())
            links << "with shares that do not add up";
        return links.join(" > ");
    }

    QHash<int, int> priorities;

private:
    static QString nameOf(int tid)
    {
        return tid == kworker ? "kworker/u8:1" : tid == ksoftirqd ? "ksoftirqd/1" : 't' + QString::number(tid);
    }

    Duration m_step;
    std::mt19937 m_random;
    QString m_script;
    std::map<int, int> m_running;
    int m_sector = 0;

public:
    const int end;
};

void waitForMutex(Schedule& s)
{
    s.futex(98, 0, 128, 2);
    s.run(100, 0, 0, Schedule::Asleep);
}

/// Timed waits on a condition, until the sibling signals it.
void waitInPieces(Schedule& s)
{
    s.start(50, 1, sibling);
    int time = 100;
    for (;; time += s.between(40, 60)) {
        if (time > 100) {
            s.start(time - 5, 0, victim);
            s.leave(time - 3, 0, "futex", -110);
        }
        s.futex(time - 2, 0, 137, 0);
        s.run(time, 0, 0, Schedule::Asleep);
        if (time + 70 > s.end)
            break;
    }
    s.release(s.end, 1, victim, 0);
}

void pollFileLock(Schedule& s, const std::vector<int>& lockers)
{
    for (std::size_t i = 0; i < lockers.size(); ++i) {
        s.start(20, int(i) + 1, lockers[i]);
        s.call(30, int(i) + 1, "fcntl", "fd=3 cmd=6");
        s.call(s.end - 5, int(i) + 1, "fcntl", "fd=3 cmd=6");
    }
    for (int time = 100; time < s.end;) {
        s.call(time - 4, 0, "fcntl", "fd=3 cmd=6", -11);
        s.enter(time - 1, 0, "nanosleep");
        s.run(time, 0, 0, Schedule::Asleep);
        time += s.between(50, 200);
        time = time > s.end - 30 ? s.end + 8 : time;
        s.start(time - 8, 0, victim);
        s.leave(time - 6, 0, "nanosleep");
    }
    s.call(s.end + 4, 0, "fcntl", "fd=3 cmd=6");
}

void preemptHolder(Schedule& s, int priority)
{
    s.priorities = {{victim, -80}, {stranger, priority}, {sibling, -10}};
    s.run(3, 0, victim);
    s.start(20, 1, sibling);
    s.start(80, 1, stranger);
    waitForMutex(s);
    s.run(s.end - 20, 1, sibling, Schedule::Asleep);
    s.release(s.end, 1, victim, 0);
}

void floodDisk(Schedule& s, int tid)
{
    s.start(50, 1, tid);
    for (int i = 0; i < 8; ++i)
        s.request(60 + i, s.end - s.between(5, 400), 1);
    s.syncUntilEnd();
}

/// The disk's answer is ready at that step, and ksoftirqd waits for its CPU from the start.
void starveSoftirqs(Schedule& s, int answer)
{
    s.start(20, 1, stranger);
    s.tick(110, 1, ksoftirqd);
    s.block("pread64", Schedule::Uninterruptible);
    s.request(99, s.end, 0);
    s.add(answer, 1, "irq_softirq_raise vec=4");
    s.run(s.end - 2, 1, ksoftirqd);
    s.softirq(s.end, 1, 4, victim);
    s.resume("pread64");
}

struct Plant {
    const char* name;
    const char* verdict;
    std::function<void(Schedule&)> plant;
};

const std::vector<Plant> plants{
    {"work", "own-work", [](Schedule&) {}},
    {"hog", "cpu-contention t20",
     [](Schedule& s) {
         s.start(99, 0, otherStranger);
         s.tick(150, 0, stranger);
         s.run(s.between(160, 400), 0, stranger, Schedule::Asleep);
         s.run(s.end, 0, victim);
     }},
    {"quota", "throttled t10",
     [](Schedule& s) {
         s.run(200, 0, 0);
         s.run(s.end, 0, victim);
     }},
    {"interrupt", "interrupts eth0",
     [](Schedule& s) {
         s.add(100, 0, "irq_handler_entry irq=5 name=eth0");
         s.add(s.end, 0, "irq_handler_exit irq=5 ret=1");
     }},
    {"sleep", "sleep",
     [](Schedule& s) {
         s.block("nanosleep");
         s.tick(s.end, 0, victim);
         s.resume("nanosleep");
     }},
    {"mutex", "lock t11 > sleep",
     [](Schedule& s) {
         s.start(20, 1, sibling);
         s.enter(60, 1, "nanosleep");
         s.run(61, 1, 0, Schedule::Asleep);
         waitForMutex(s);
         s.start(s.end - 10, 1, sibling);
         s.leave(s.end - 8, 1, "nanosleep");
         s.release(s.end, 1, victim, 0);
     }},
    {"mutex passed on by another waiter", "lock t11 > own-work",
     [](Schedule& s) {
         s.start(20, 1, sibling);
         s.start(30, 2, otherSibling);
         s.futex(60, 2, 128, 2);
         s.run(61, 2, 0, Schedule::Asleep);
         waitForMutex(s);
         s.release(s.end - 20, 1, otherSibling, 2);
         s.release(s.end, 2, victim, 0);
     }},
    {"interpreter lock", "lock t11 > own-work",
     [](Schedule& s) {
         waitInPieces(s);
         s.futex(s.end + 5, 1, 137, 0, 0x104);
     }},
    {"polled queue", "peer t11 > own-work", waitInPieces},
    {"polled file lock", "lock t20 > own-work", [](Schedule& s) { pollFileLock(s, {stranger}); }},
    {"polled file lock with two suspects", "lock",
     [](Schedule& s) {
         pollFileLock(s, {stranger, otherStranger});
     }},
    {"inversion", "priority-inversion t20 > cpu-contention t20", [](Schedule& s) { preemptHolder(s, -50); }},
    {"holder behind a more urgent thread", "lock t11 > cpu-contention t20", [](Schedule& s) { preemptHolder(s, -90); }},
    {"pipe", "peer t20 > own-work",
     [](Schedule& s) {
         s.start(50, 1, stranger);
         s.block("read");
         s.enter(s.end - 1, 1, "write", "fd=1");
         s.wake(s.end, 1, victim, 0);
         s.resume("read");
     }},
    {"network", "network",
     [](Schedule& s) {
         s.start(50, 1, stranger);
         s.block("recvfrom");
         s.softirq(s.end, 1, 3, victim);
         s.resume("recvfrom");
     }},
    {"slow disk", "disk sda", [](Schedule& s) { s.syncUntilEnd(); }},
    {"flooded disk", "disk t20", [](Schedule& s) { floodDisk(s, stranger); }},
    {"disk flooded by its own process", "disk sda", [](Schedule& s) { floodDisk(s, sibling); }},
    {"writeback", "disk t20",
     [](Schedule& s) {
         s.start(10, 2, stranger);
         s.call(20, 2, "write", "fd=3", 8 * 4096);
         s.run(30, 2, 0, Schedule::Asleep);
         floodDisk(s, kworker);
     }},
    {"writeback of unseen writes", "disk sda", [](Schedule& s) { floodDisk(s, kworker); }},
    {"starved ksoftirqd", "cpu-contention t20 > cpu-contention t20", [](Schedule& s) { starveSoftirqs(s, 150); }},
    {"slow disk beside a starved ksoftirqd", "disk sda", [](Schedule& s) { starveSoftirqs(s, s.end - 50); }},
    {"major fault", "memory",
     [](Schedule& s) {
         // With so many, a thread that is in none of them is in no system call.
         int time = 50;
         for (const char* name : {"read", "write", "fsync", "ioctl", "munmap", "unlinkat", "getpid"})
             s.call(time += 2, 0, name, "fd=9");
         s.add(99, 0, "x86_exceptions_page_fault_user address=0x1000 ip=0x2000 error_code=4");
         s.run(100, 0, 0, Schedule::Uninterruptible);
         s.softirq(s.end, 2, 4, victim);
         s.run(s.end + 1, 0, victim);
     }},
    {"reclaim", "memory",
     [](Schedule& s) {
         s.add(100, 0, "mm_vmscan_direct_reclaim_begin");
         s.add(s.end, 0, "mm_vmscan_direct_reclaim_end");
     }},
    {"device", "unknown",
     [](Schedule& s) {
         s.start(50, 1, stranger);
         s.block("ioctl");
         s.add(s.end, 1, "irq_handler_entry irq=7 name=gpu");
         s.wake(s.end, 1, victim, 0);
         s.add(s.end, 1, "irq_handler_exit irq=7 ret=1");
         s.resume("ioctl");
     }},
};

} // namespace

class PlantedCausesTest : public QObject {
    Q_OBJECT

private slots:
    void isFoundAtEveryScale_data()
    {
        QTest::addColumn<std::size_t>("plant");
        for (std::size_t i = 0; i < plants.size(); ++i)
            QTest::newRow(plants[i].name) << i;
    }

    void isFoundAtEveryScale()
    {
        QFETCH(const std::size_t, plant);
        auto seed = static_cast<unsigned>(plant * 100);
        for (Duration scale = 100us; scale <= 10s; scale *= 10) {
            Schedule schedule(scale, ++seed);
            plants[plant].plant(schedule);
            const QString where = QString(" at %1 ns").arg(scale.count());
            QCOMPARE(schedule.verdict() + where, plants[plant].verdict + where);
        }
    }

    void anUnrecordedTimerBlamesNobody()
    {
        const TracePtr trace =
            test::scriptedTrace(1, {10, 20}, "5 0 run 10; 10 0 sleep 20; 500 0 waking 10@0; 501 0 run 10");
        const Time begin = trace->extent.begin;
        const analysis::Explanation why =
            analysis::explain(*trace, test::threadWithTid(*trace, 10), {begin + 10ms, begin + 501ms});
        QCOMPARE(analysis::causeName(why.cause()), "unknown");
        QCOMPARE(why.culprit().name, "");
        QVERIFY(why.advice.contains("timer_hrtimer_expire_*"));
    }

    void aCrowdedRangeIsEstimated()
    {
        QString script = "1us 0 waking 20@0; 2us 0 run 10;";
        for (int time = 100; time < 960'000; time += 80)
            script += QString("%1us 0 run 20; %2us 0 run 10;").arg(time).arg(time + 60);
        const TracePtr trace = test::scriptedTrace(1, {10, 20}, script);
        const TimeRange range{trace->extent.begin + 100us, trace->extent.begin + 960ms};
        const analysis::Explanation why = analysis::explain(*trace, test::threadWithTid(*trace, 10), range);
        QVERIFY(why.isEstimated);
        QCOMPARE(why.culprit().name, "t20");
        QVERIFY(
            std::abs(toSeconds(why.timeByCause[indexOf(analysis::Cause::CpuContention)]) / toSeconds(range.length()) -
                     0.75) < 0.04);
        QCOMPARE(std::accumulate(why.timeByCause.begin(), why.timeByCause.end(), 0ns), range.length());
    }
};

STALLVIEW_TEST(PlantedCausesTest)
#include "planted_causes_test.moc"
