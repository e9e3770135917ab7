#include "core/record/lttng_commands.h"

#include "core/model/io.h"
#include "core/model/memory_use.h"
#include "core/model/network.h"

#include <QRegularExpression>

#include <algorithm>
#include <bit>

#include <unistd.h>

namespace stallview::record {
namespace {

/// One command a group. LTTng accepts a name that the kernel lacks, so x86's can be asked for anywhere.
constexpr const char* tracepointGroups[] = {
    "sched_switch,sched_waking,sched_wakeup,sched_wakeup_new,sched_migrate_task",
    "sched_process_fork,sched_process_exec,sched_process_exit,sched_process_free",
    "lttng_statedump_start,lttng_statedump_end,lttng_statedump_process_state,lttng_statedump_process_pid_ns",
    "lttng_statedump_file_descriptor,lttng_statedump_interrupt,lttng_statedump_block_device",
    "irq_handler_*,irq_softirq_*,x86_irq_vectors_*_entry,x86_irq_vectors_*_exit",
    "timer_hrtimer_expire_*",
    blockEvents,
    packetEvents,
    reclaimEvents,
    compactionEvents,
    "power_cpu_frequency",
};

/// The buffers are per CPU and pinned in kernel memory: 32 MiB each, and less where that would pass 512 MiB.
QStringList bufferOptions(int cpus)
{
    constexpr int subBufferMiB = 2;
    const int subBuffers = std::clamp(512 / subBufferMiB / std::max(cpus, 1), 2, 16);
    return {QStringLiteral("--subbuf-size=%1M").arg(subBufferMiB),
            QStringLiteral("--num-subbuf=%1").arg(std::bit_floor(unsigned(subBuffers)))};
}

} // namespace

LttngCommands lttngCommands(const QString& session, const QString& folder, int cpus, PageEvents pages)
{
    const QString channel = "stallview";
    const QStringList domain{"--kernel", "--session=" + session};
    const QStringList enableEvent = QStringList("enable-event") + domain + QStringList("--channel=" + channel);

    QList<QStringList> setUp{QStringList("enable-channel") + domain + bufferOptions(cpus) + QStringList(channel)};
    for (const char* group : tracepointGroups)
        setUp << enableEvent + QStringList(group);
    if (pages == PageEvents::With)
        setUp << enableEvent + QStringList(faultEvents) << enableEvent + QStringList(pageEvents);
    setUp << enableEvent + QStringList{"--syscall", "--all"};
    setUp << QStringList{"start", session};
    return {{"create", session, "--output=" + folder}, setUp, {"destroy", session}};
}

QStringList recordingScript(const QString& session, const QString& folder, const QString& workload, PageEvents pages)
{
    const LttngCommands commands = lttngCommands(session, folder, onlineCpus(), pages);
    const auto line = [](const QStringList& arguments) { return "lttng " + shellLine(arguments); };
    QStringList lines{line(commands.create)};
    for (const QStringList& arguments : commands.setUp)
        lines << line(arguments);
    return lines << workload << line(commands.destroy);
}

int onlineCpus()
{
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

QString shellQuoted(const QString& word)
{
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_+=:,./@-]+"));
    return plain.match(word).hasMatch() ? word : '\'' + QString(word).replace('\'', R"('"'"')") + '\'';
}

QString shellLine(const QStringList& words)
{
    QStringList quoted;
    for (const QString& word : words)
        quoted << shellQuoted(word);
    return quoted.join(' ');
}

} // namespace stallview::record
