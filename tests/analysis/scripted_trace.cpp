#include "tests/analysis/scripted_trace.h"

#include "tests/support/ctf_writer.h"
#include "tests/support/test_data.h"

#include <QTemporaryDir>

namespace stallview::test {

TracePtr scriptedTrace(int cpus, const std::vector<int>& sleepers, const QString& script)
{
    std::vector<QStringList> steps{{"1000", "0", "end"}};
    for (const QString& step : script.split(';', Qt::SkipEmptyParts))
        steps.push_back(step.split(' ', Qt::SkipEmptyParts));
    std::ranges::stable_sort(steps, {}, [](const QStringList& words) { return words[0].toLongLong(); });

    CtfWriter writer({.cpus = cpus, .eventsPerPacket = 1'000'000});
    const auto add = [&](qint64 time, int cpu, const QString& event) {
        writer.addScript(QStringLiteral("%1 %2 %3").arg(Duration(time * 1ms).count()).arg(cpu).arg(event));
    };
    const QString switching =
        "sched_switch prev_comm=t%1 prev_tid=%1 prev_state=%3 next_comm=t%2 next_tid=%2 next_prio=20";
    for (int cpu = 0; cpu < cpus; ++cpu)
        add(0, cpu, switching.arg("0", "0", "0"));
    for (const int tid : sleepers)
        add(0, 0,
            QStringLiteral("lttng_statedump_process_state tid=%1 pid=%2 name=t%1 status=5 cpu=0")
                .arg(tid)
                .arg(tid / 10 * 10));

    std::vector<QString> running(cpus, "0");
    for (const QStringList& words : steps) {
        const qint64 time = words[0].toLongLong();
        const int cpu = words[1].toInt();
        const QString& what = words[2];
        const QString operand = words.value(3, "0");
        if (const qsizetype state = QStringList{"run", "sleep", "io"}.indexOf(what); state >= 0) {
            add(time, cpu, switching.arg(std::exchange(running[cpu], operand), operand, QString::number(state)));
        } else if (what == "wake" || what == "tick") {
            if (what == "tick")
                add(time, cpu, "timer_hrtimer_expire_entry");
            add(time, cpu,
                QStringLiteral("sched_waking comm=t%1 tid=%1 target_cpu=%2")
                    .arg(operand.section('@', 0, 0), operand.section('@', 1)));
            if (what == "tick")
                add(time, cpu, "timer_hrtimer_expire_exit");
        } else if (what == "loss") {
            // A loss counts from the ninth event before the packet's end.
            for (int i = 0; i < 9; ++i)
                add(time, cpu, "filler");
            add(operand.toLongLong(), cpu, "lose");
        } else {
            add(time, cpu, words.mid(2).join(' '));
        }
    }
    const QTemporaryDir folder;
    writer.write(folder.path());
    return load({folder.path()});
}

ThreadId threadWithTid(const Trace& trace, int tid)
{
    return trace.threadsWithTid(static_cast<Tid>(tid)).at(0);
}

} // namespace stallview::test
