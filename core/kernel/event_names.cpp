#include "core/kernel/event_names.h"

#include "core/model/text_scanning.h"

#include <algorithm>
#include <array>
#include <map>

namespace stallview::kernel {
namespace {

FileEffect fileEffectOf(std::string_view call)
{
    using enum FileEffect;
    static const std::pair<FileEffect, std::vector<std::string_view>> calls[] = {
        {Open, {"open", "openat", "openat2", "creat"}},
        {Control, {"fcntl", "fcntl64", "flock"}},
        {Duplicate, {"dup", "dup2", "dup3"}},
        {Close, {"close"}},
        {CloseMany, {"close_range"}},
        {Read, {"read", "readv", "pread64", "preadv", "preadv2"}},
        {Write, {"write", "writev", "pwrite64", "pwritev", "pwritev2"}},
        {Copy, {"sendfile", "sendfile64", "copy_file_range", "splice"}},
        {Sync, {"fsync", "fdatasync", "sync_file_range", "sync_file_range2", "syncfs", "sync", "msync"}},
    };
    for (const auto& [effect, names] : calls) {
        if (std::ranges::find(names, call) != names.end())
            return effect;
    }
    return None;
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

EventType classifyKernelEvent(const std::string& name, Tracepoints tracepoints)
{
    EventType type{.name = name, .tracepoints = tracepoints};
    std::string_view rest = name;
    const bool isVector = takeText(rest, "x86_irq_vectors_") || takeText(rest, "irq_vectors:");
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
    takeText(rest, "compat_");
    if (rest == "sys_enter") {
        type.kind = EventKind::SyscallEntry;
        rest = "unknown";
    } else if (takeText(rest, "syscall_exit_") || (name.starts_with("syscalls:") && takeText(rest, "sys_exit_")) ||
               name == "raw_syscalls:sys_exit") {
        type.kind = EventKind::SyscallExit;
    } else if (takeText(rest, "syscall_entry_") || takeText(rest, "sys_enter_") || takeText(rest, "sys_")) {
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
    const bool isLttng = type.tracepoints == Tracepoints::Lttng;
    const std::vector<std::string_view> tid{"tid", "pid"};
    const Slot text;
    switch (type.kind) {
    case EventKind::Switch:
        return {{slotOf(&Switch::prevTid), {"prev_tid", "prev_pid"}},
                {slotOf(&Switch::nextTid), {"next_tid", "next_pid"}},
                {slotOf(&Switch::nextPriority, isLttng ? 0 : -100), {"next_prio"}},
                {slotOf(&Switch::prevState), {"prev_state"}},
                {text, {"prev_comm"}},
                {text, {"next_comm"}}};
    case EventKind::Waking:
    case EventKind::Wakeup:
    case EventKind::WakeupNew:
        return {{slotOf(&Wakeup::tid), tid}, {slotOf(&Wakeup::targetCpu), {"target_cpu"}}, {text, {"comm"}}};
    case EventKind::Migrate:
        return {{slotOf(&Migrate::tid), tid},
                {slotOf(&Migrate::fromCpu), {"orig_cpu"}},
                {slotOf(&Migrate::toCpu), {"dest_cpu"}},
                {text, {"comm"}}};
    case EventKind::Fork:
        // The kernel's own child_pid is the tid.
        if (!isLttng)
            return {{slotOf(&Fork::childTid), {"child_pid"}}, {text, {"child_comm"}}};
        return {{slotOf(&Fork::childTid), {"child_tid", "child_pid"}},
                {slotOf(&Fork::childPid), {"child_pid"}},
                {slotOf(&Fork::childNamespaceTid), {"vtids"}},
                {text, {"child_comm"}}};
    case EventKind::Exec:
        return {{slotOf(&Exec::tid), tid}, {slotOf(&Exec::oldTid), {"old_tid", "old_pid"}}};
    case EventKind::Exit:
        return {{slotOf(&ThreadEnd::tid), tid}, {text, {"comm"}}};
    case EventKind::Free:
        return {{slotOf(&ThreadEnd::tid), tid}};
    case EventKind::DumpThread:
        return {{slotOf(&DumpThread::tid), tid},
                {slotOf(&DumpThread::pid), {"pid"}},
                {slotOf(&DumpThread::status), {"status"}},
                {slotOf(&DumpThread::cpu), {"cpu"}},
                {slotOf(&DumpThread::fileTableOrNamespaceTid), {"file_table_address", "vtid"}},
                {text, {"name"}}};
    case EventKind::DumpPidNs:
        return {{slotOf(&DumpPidNs::tid), tid},
                {slotOf(&DumpPidNs::namespaceTid), {"vtid"}},
                {slotOf(&DumpPidNs::level), {"ns_level"}}};
    case EventKind::DumpFile:
        return {{slotOf(&DumpFile::pid), {"pid"}},
                {slotOf(&DumpFile::descriptor), {"fd"}},
                {slotOf(&DumpFile::fileTable), {"file_table_address"}},
                {text, {"filename"}}};
    case EventKind::SyscallEntry:
        if (type.isNumberedSyscall)
            return {{slotOf(&SyscallEntry::number), {"id"}}};
        if (type.fileEffect == FileEffect::Open)
            return {{text, {"filename", "pathname"}}};
        if (type.fileEffect == FileEffect::Copy)
            return {{slotOf(&SyscallEntry::descriptor), {"fd_out", "out_fd"}},
                    {slotOf(&SyscallEntry::number), {"fd_in", "in_fd"}}};
        return {{slotOf(&SyscallEntry::descriptor), {"fd", "fildes", "oldfd"}}};
    case EventKind::SyscallExit:
        if (type.subject.empty() || type.fileEffect == FileEffect::Open || type.fileEffect == FileEffect::Duplicate ||
            movesData(type.fileEffect))
            return {{slotOf(&SyscallExit::result), {"ret"}}};
        return {};
    case EventKind::IrqEntry:
        if (type.subject.empty())
            return {{slotOf(&IrqEntry::number), {"irq"}}, {text, {"name", "reason"}}};
        return {};
    case EventKind::IrqExit:
        return {{slotOf(&IrqExit::result), {"ret"}}};
    case EventKind::SoftirqRaise:
    case EventKind::SoftirqEntry:
        return {{slotOf(&Softirq::vector), {"vec"}}};
    default:
        return {};
    }
}

std::vector<WantedField> wantedContexts(const EventType& type, const std::function<bool(std::string_view)>& has)
{
    switch (type.kind) {
    case EventKind::User:
        return {{slotOf(&UserEvent::tid), {"vtid", "tid"}},
                {slotOf(&UserEvent::pid), {"vpid", "pid"}},
                {slotOf(&UserEvent::pidNamespace), {"pid_ns"}},
                {Slot(), {"procname"}}};
    case EventKind::Switch:
        if (!has("pid") && has("vtid"))
            return {{slotOf(&Switch::prevPid), {"vpid"}}, {{Slot::Kind::PrevNamespaceTid}, {"vtid"}}};
        return {{slotOf(&Switch::prevPid), {"pid"}}};
    case EventKind::SyscallEntry:
    case EventKind::SyscallExit:
        static_assert(offsetof(SyscallEntry, caller) == 0 && offsetof(SyscallExit, caller) == 0);
        return {{slotOf(&Caller::tid), {"tid"}}, {slotOf(&Caller::pid), {"pid"}}};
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
