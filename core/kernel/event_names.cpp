#include "core/kernel/event_names.h"

#include <algorithm>
#include <array>
#include <map>

namespace stallview::kernel {
namespace {

bool removePrefix(std::string_view& text, std::string_view prefix)
{
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

FileEffect fileEffectOf(std::string_view call)
{
    if (call == "open" || call == "openat" || call == "openat2" || call == "creat")
        return FileEffect::Open;
    if (call == "dup" || call == "dup2" || call == "dup3")
        return FileEffect::Duplicate;
    if (call == "close_range")
        return FileEffect::CloseMany;
    return call == "close" ? FileEffect::Close : FileEffect::None;
}

const std::map<std::string_view, EventKind>& kindsByName()
{
    using enum EventKind;
    static const std::map<std::string_view, EventKind> kinds{
        {"sched_switch", Switch},
        {"sched_waking", Waking},
        {"sched_wakeup", Wakeup},
        {"sched_wakeup_new", WakeupNew},
        {"sched_migrate_task", Migrate},
        {"sched_process_fork", Fork},
        {"sched_process_exec", Exec},
        {"sched_process_exit", Exit},
        {"sched_process_free", Free},
        {"lttng_statedump_process_state", DumpThread},
        {"lttng_statedump_process_pid_ns", DumpPidNs},
        {"lttng_statedump_file_descriptor", DumpFile},
        {"exit_syscall", SyscallExit},
        {"irq_handler_entry", IrqEntry},
        {"irq_handler_exit", IrqExit},
        {"ipi_entry", IrqEntry},
        {"ipi_exit", IrqExit},
        {"softirq_raise", SoftirqRaise},
        {"softirq_entry", SoftirqEntry},
        {"softirq_exit", SoftirqExit},
        {"irq_softirq_raise", SoftirqRaise},
        {"irq_softirq_entry", SoftirqEntry},
        {"irq_softirq_exit", SoftirqExit},
        {"hrtimer_expire_entry", TimerEntry},
        {"hrtimer_expire_exit", TimerExit},
        {"timer_hrtimer_expire_entry", TimerEntry},
        {"timer_hrtimer_expire_exit", TimerExit},
        {"block_rq_complete", DiskDone},
        {"netif_receive_skb", PacketReceived},
        {"net_if_receive_skb", PacketReceived},
        {"napi_gro_receive_entry", PacketReceived},
        {"net_napi_gro_receive_entry", PacketReceived},
    };
    return kinds;
}

} // namespace

EventType classifyKernelEvent(const std::string& name)
{
    EventType type{name};
    std::string_view rest = name;
    const bool isVector = removePrefix(rest, "x86_irq_vectors_") || removePrefix(rest, "irq_vectors:");
    if (isVector && (rest.ends_with("_entry") || rest.ends_with("_exit"))) {
        type.kind = rest.ends_with("_entry") ? EventKind::IrqEntry : EventKind::IrqExit;
        type.subject = rest.substr(0, rest.rfind('_'));
        return type;
    }
    // perf puts the subsystem first, as in "sched:sched_switch".
    rest.remove_prefix(rest.find(':') + 1);
    if (const auto known = kindsByName().find(rest); known != kindsByName().end()) {
        type.kind = known->second;
        return type;
    }
    removePrefix(rest, "compat_");
    if (rest == "sys_enter") {
        type.kind = EventKind::SyscallEntry;
        rest = "unknown";
    } else if (removePrefix(rest, "syscall_exit_") ||
               (name.starts_with("syscalls:") && removePrefix(rest, "sys_exit_")) || name == "raw_syscalls:sys_exit") {
        type.kind = EventKind::SyscallExit;
    } else if (removePrefix(rest, "syscall_entry_") || removePrefix(rest, "sys_enter_") || removePrefix(rest, "sys_")) {
        type.kind = EventKind::SyscallEntry;
    } else {
        return type;
    }
    type.subject = rest;
    type.fileEffect = fileEffectOf(rest);
    type.maySend = rest.starts_with("send") || rest.starts_with("write") || rest == "connect" || rest == "shutdown";
    type.isNumberedSyscall = type.kind == EventKind::SyscallEntry && rest == "unknown";
    return type;
}

std::vector<WantedField> wantedFields(const EventType& type)
{
    const WantedField tid{Slot::Tid, {"tid", "pid"}};
    const WantedField comm{Slot::Text, {"comm"}};
    switch (type.kind) {
    case EventKind::Switch:
        return {{Slot::Tid, {"prev_tid", "prev_pid"}}, {Slot::Other, {"next_tid", "next_pid"}},
                {Slot::Small, {"next_prio"}},          {Slot::Code, {"prev_state"}},
                {Slot::Text, {"prev_comm"}},           {Slot::Text, {"next_comm"}}};
    case EventKind::Waking:
    case EventKind::Wakeup:
    case EventKind::WakeupNew:
        return {tid, {Slot::Code, {"target_cpu"}}, comm};
    case EventKind::Migrate:
        return {tid, {Slot::Small, {"orig_cpu"}}, {Slot::Code, {"dest_cpu"}}, comm};
    case EventKind::Fork:
        return {{Slot::Tid, {"child_tid", "child_pid"}},
                {Slot::Other, {"child_pid"}},
                {Slot::Extra, {"vtids"}},
                {Slot::Text, {"child_comm"}}};
    case EventKind::Exec:
        return {tid, {Slot::Other, {"old_tid", "old_pid"}}};
    case EventKind::Exit:
        return {tid, comm};
    case EventKind::Free:
        return {tid};
    case EventKind::DumpThread:
        return {tid,
                {Slot::Other, {"pid"}},
                {Slot::Small, {"status"}},
                {Slot::Code, {"cpu"}},
                {Slot::Extra, {"file_table_address", "vtid"}},
                {Slot::Text, {"name"}}};
    case EventKind::DumpPidNs:
        return {tid, {Slot::Other, {"vtid"}}, {Slot::Small, {"ns_level"}}};
    case EventKind::DumpFile:
        return {{Slot::Tid, {"pid"}},
                {Slot::Other, {"fd"}},
                {Slot::Extra, {"file_table_address"}},
                {Slot::Text, {"filename"}}};
    case EventKind::SyscallEntry:
        if (type.isNumberedSyscall)
            return {{Slot::Other, {"id"}}};
        if (type.fileEffect == FileEffect::Open)
            return {{Slot::Text, {"filename", "pathname"}}};
        return {{Slot::Other, {"fd", "fildes", "oldfd"}}};
    case EventKind::SyscallExit:
        if (type.subject.empty() || type.fileEffect == FileEffect::Open || type.fileEffect == FileEffect::Duplicate)
            return {{Slot::Other, {"ret"}}};
        return {};
    case EventKind::IrqEntry:
        if (type.subject.empty())
            return {{Slot::Other, {"irq"}}, {Slot::Text, {"name", "reason"}}};
        return {};
    case EventKind::IrqExit:
        return {{Slot::Small, {"ret"}}};
    case EventKind::SoftirqRaise:
    case EventKind::SoftirqEntry:
        return {{Slot::Other, {"vec"}}};
    default:
        return {};
    }
}

std::vector<WantedField> wantedContexts(const EventType& type, const std::function<bool(std::string_view)>& has)
{
    switch (type.kind) {
    case EventKind::User:
        return {{Slot::Tid, {"vtid"}}, {Slot::Other, {"vpid"}}, {Slot::Text, {"procname"}}};
    case EventKind::Switch:
        if (!has("pid") && has("vtid"))
            return {{Slot::Extra, {"vpid"}}, {Slot::NamespaceTid, {"vtid"}}};
        return {{Slot::Extra, {"pid"}}};
    case EventKind::SyscallEntry:
    case EventKind::SyscallExit:
        return {{Slot::Tid, {"tid"}}, {Slot::Extra, {"pid"}}};
    default:
        return {};
    }
}

bool maybeSigreturn(std::string_view name)
{
    return name == "rt_sigreturn" || name == "sigreturn";
}

bool maybeSigreturn(int number)
{
    // A trace does not name its architecture. These are x86-64; i386, Arm and s390; arm64 and RISC-V; PowerPC; MIPS.
    constexpr std::array numbers{15, 119, 173, 139, 172, 4119, 4193, 5211, 6211};
    return std::ranges::find(numbers, number) != numbers.end();
}

} // namespace stallview::kernel
