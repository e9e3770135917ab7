#include "core/ftrace/known_layouts.h"

#include <algorithm>

namespace stallview::ftrace {

std::vector<std::string_view> knownLayouts(std::string_view event)
{
    using Texts = std::vector<std::string_view>;
    static const std::pair<Texts, Texts> layoutsOfEvents[] = {
        {{"sched_switch"},
         {"prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%S ==> next_comm=%s next_pid=%d next_prio=%d",
          "%{prev_comm}s:%{prev_pid}d [%{prev_prio}d] %{prev_state}S ==> %{next_comm}s:%{next_pid}d [%{next_prio}d]",
          "prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%S next_comm=%s next_pid=%d next_prio=%d"}},
        {{"sched_waking", "sched_wakeup", "sched_wakeup_new"},
         {"comm=%s pid=%d prio=%d target_cpu=%d", "%{comm}s:%{pid}d [%{prio}d] CPU:%{target_cpu}d",
          "comm=%s pid=%d prio=%d success=%d target_cpu=%d",
          "%{comm}s:%{pid}d [%{prio}d] success=%d CPU:%{target_cpu}d"}},
        {{"sched_migrate_task"}, {"comm=%s pid=%d prio=%d orig_cpu=%d dest_cpu=%d"}},
        {{"sched_process_fork"}, {"comm=%{parent_comm}s pid=%{parent_pid}d child_comm=%s child_pid=%d"}},
        {{"sched_process_exec"}, {"filename=%s pid=%d old_pid=%d"}},
        {{"sched_process_exit", "sched_process_free"}, {"comm=%s pid=%d prio=%d"}},
        {{"task_newtask"}, {"pid=%d comm=%s clone_flags=%x oom_score_adj=%d"}},
        {{"task_rename"}, {"pid=%d oldcomm=%s newcomm=%s oom_score_adj=%d"}},
        {{"irq_handler_entry"}, {"irq=%d name=%s"}},
        {{"softirq_raise", "softirq_entry", "softirq_exit"}, {"vec=%d [action=%s]", "vec=%d"}},
        {{"ipi_entry", "ipi_exit"}, {"(%{reason}s)"}},
        {{"hrtimer_start"}, {"hrtimer=%x function=%s expires=%d softexpires=%d"}},
        {{"hrtimer_expire_entry"}, {"hrtimer=%x function=%s now=%d", "hrtimer=%x now=%d function=%s"}},
        {{"sys_enter"}, {"NR %{id}d (%{args}R)"}},
        {{"sys_exit"}, {"NR %{id}d = %{ret}d"}},
        {{"sys_enter_futex"},
         {"uaddr: %x, op: %x, val: %x, utime: %x, uaddr2: %x, val3: %x", "op=%F uaddr=%x val=%u", "op=%F uaddr=%x"}},
        {{"block_rq_insert", "block_rq_issue"},
         {"%{dev}D %{rwbs}s %{bytes}d (%{cmd}s) %{sector}u + %{nr_sector}d [%{comm}s]",
          "%{dev}D %{rwbs}s %{bytes}d (%{cmd}s) %{sector}u + %{nr_sector}d %{ioprio}s [%{comm}s]"}},
        {{"block_rq_complete", "block_rq_requeue"},
         {"%{dev}D %{rwbs}s (%{cmd}s) %{sector}u + %{nr_sector}d [%{error}d]",
          "%{dev}D %{rwbs}s (%{cmd}s) %{sector}u + %{nr_sector}d %{ioprio}s [%{error}d]"}},
        {{"block_bio_queue"}, {"%{dev}D %{rwbs}s %{sector}u + %{nr_sector}d [%{comm}s]"}},
        {{"net_dev_queue", "netif_receive_skb", "netif_rx"},
         {"dev=%{name}s skbaddr=%x len=%d", "dev=%{name}s skbaddr=(____ptrval____) len=%d"}},
        {{"tracing_mark_write"}, {"%{buf}s"}},
        {{"print"}, {"%{ip}s: %{buf}s", "ip=%s buf=%s", "%{buf}s"}},
    };
    for (const auto& [events, layouts] : layoutsOfEvents) {
        if (std::ranges::count(events, event) > 0)
            return layouts;
    }
    return event.starts_with("sys_exit_") ? Texts{"%{ret}X"} : Texts();
}

std::string_view systemOf(std::string_view event, std::string_view body)
{
    if (event == "sys_enter" || event == "sys_exit")
        return "raw_syscalls";
    if (event.starts_with("sys_enter_") || event.starts_with("sys_exit_"))
        return "syscalls";
    return body.starts_with("vector=") ? "irq_vectors" : "";
}

} // namespace stallview::ftrace
