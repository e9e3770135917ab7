#include "tests/support/random_schedule.h"

#include <deque>
#include <random>
#include <set>

namespace stallview::test {
namespace {

class Simulator {
public:
    Simulator(CtfWriter& writer, const ScheduleShape& shape, unsigned seed)
        : m_writer(writer), m_shape(shape), m_random(seed), m_cpus(shape.cpus)
    {
    }

    Schedule run()
    {
        for (m_cpu = 0; m_cpu < m_shape.cpus; ++m_cpu)
            switchTo(0, 0);
        // The first child to return from its parent's call shows that this kernel reports such exits.
        m_cpu = 0;
        for (int generation = 0; generation < 2; ++generation) {
            fork();
            reschedule();
            syscall();
        }
        for (int step = 0; step < m_shape.steps; ++step) {
            m_cpu = below(1000) < m_shape.bias * 1000 ? 0 : below(m_shape.cpus);
            act();
        }
        return std::move(m_schedule);
    }

private:
    struct SimulatedCpu {
        int current = 0;
        std::vector<State> interrupts;
    };

    int below(int limit) { return static_cast<int>(m_random() % limit); }
    SimulatedCpu& cpu() { return m_cpus[m_cpu]; }
    static QByteArray nameOf(int tid) { return "thread-" + QByteArray::number(tid); }

    void emitEvent(const QByteArray& name, const CtfWriter::Fields& fields)
    {
        // Now and then a stretch too long for 32 bits.
        m_now += 1 + (below(2000) == 0 ? 5'000'000'000 : below(3000));
        m_writer.add(m_now, m_cpu, name, fields);
    }

    void set(int tid, std::optional<State> state)
    {
        if (tid != 0)
            m_schedule.changes[tid].emplace_back(m_now, state);
    }

    void showCurrent()
    {
        const State own = m_inSyscall.contains(cpu().current) ? State::Syscall : State::Running;
        set(cpu().current, cpu().interrupts.empty() ? own : cpu().interrupts.back());
    }

    void act()
    {
        const int choice = below(10);
        if (m_alive < m_shape.threads && choice < 5)
            fork();
        else if (choice < 2 && !m_blocked.empty())
            wake();
        else if (choice < 3 || !cpu().interrupts.empty())
            interrupt();
        else if (choice < 7 && cpu().current != 0)
            syscall();
        else
            reschedule();
    }

    void fork()
    {
        const int tid = m_nextTid++;
        ++m_alive;
        emitEvent("sched_process_fork", {{"child_comm", nameOf(tid)}, {"child_tid", tid}, {"child_pid", tid}});
        set(tid, State::Blocked);
        if (m_inSyscall.contains(cpu().current))
            m_inSyscall.insert(tid);
        makeRunnable("sched_wakeup_new", tid);
    }

    void wake()
    {
        std::swap(m_blocked[below(int(m_blocked.size()))], m_blocked.back());
        makeRunnable("sched_waking", m_blocked.back());
        m_blocked.pop_back();
    }

    void makeRunnable(const QByteArray& event, int tid)
    {
        emitEvent(event, {{"comm", nameOf(tid)}, {"tid", tid}, {"target_cpu", below(m_shape.cpus)}});
        set(tid, State::WaitCpu);
        m_runnable.push_back(tid);
    }

    void interrupt()
    {
        std::vector<State>& open = cpu().interrupts;
        if (open.empty() && below(2) == 0) {
            emitEvent("irq_softirq_entry", {{"vec", below(10)}});
            open.push_back(State::Softirq);
        } else if (open.empty() || (open.back() == State::Softirq && below(3) == 0)) {
            emitEvent("irq_handler_entry", {{"irq", 4}, {"name", "ttyS0"}});
            open.push_back(State::Irq);
        } else {
            emitEvent(open.back() == State::Irq ? "irq_handler_exit" : "irq_softirq_exit", {{"ret", 1}});
            open.pop_back();
        }
        showCurrent();
    }

    void syscall()
    {
        if (m_inSyscall.erase(cpu().current) > 0) {
            emitEvent("syscall_exit_read", {{"ret", 0}});
        } else {
            emitEvent("syscall_entry_read", {{"fd", 3}, {"buf", 0}, {"count", 64}});
            m_inSyscall.insert(cpu().current);
        }
        showCurrent();
    }

    void reschedule()
    {
        const int previous = cpu().current;
        const int next = m_runnable.empty() ? 0 : m_runnable.front();
        if (next != 0)
            m_runnable.pop_front();
        const int fate = below(40);
        switchTo(next, previous == 0 ? 0 : fate == 0 ? 16 : fate < 20 ? 256 : 1);
        if (previous == 0)
            return;
        set(previous, fate == 0 ? std::nullopt : std::optional(fate < 20 ? State::WaitCpu : State::Blocked));
        if (fate == 0)
            --m_alive;
        else if (fate < 20)
            m_runnable.push_back(previous);
        else
            m_blocked.push_back(previous);
    }

    void switchTo(int next, int prevState)
    {
        emitEvent("sched_switch", {{"prev_comm", nameOf(cpu().current)},
                                   {"prev_tid", cpu().current},
                                   {"prev_state", prevState},
                                   {"next_comm", nameOf(next)},
                                   {"next_tid", next},
                                   {"next_prio", 20}});
        cpu().current = next;
        showCurrent();
    }

    CtfWriter& m_writer;
    ScheduleShape m_shape;
    std::mt19937 m_random;
    std::vector<SimulatedCpu> m_cpus;
    int m_cpu = 0;
    std::int64_t m_now = 0;
    int m_nextTid = 100;
    int m_alive = 0;
    std::deque<int> m_runnable;
    std::vector<int> m_blocked;
    std::set<int> m_inSyscall;
    Schedule m_schedule;
};

} // namespace

Schedule simulateSchedule(CtfWriter& writer, const ScheduleShape& shape, unsigned seed)
{
    return Simulator(writer, shape, seed).run();
}

} // namespace stallview::test
