#include "core/kernel/syscall_table.h"

#include <algorithm>
#include <iterator>

namespace stallview::kernel {
namespace {

// Each list is in the order of the kernel's numbers, with a space after each name. "-" is a number that is not in use.
constexpr std::string_view x86Syscalls =
    "read write open close newstat newfstat newlstat poll lseek mmap mprotect munmap brk rt_sigaction rt_sigprocmask "
    "rt_sigreturn ioctl pread64 pwrite64 readv writev access pipe select sched_yield mremap msync mincore madvise "
    "shmget shmat shmctl dup dup2 pause nanosleep getitimer alarm setitimer getpid sendfile64 socket connect accept "
    "sendto recvfrom sendmsg recvmsg shutdown bind listen getsockname getpeername socketpair setsockopt getsockopt "
    "clone fork vfork execve exit wait4 kill newuname semget semop semctl shmdt msgget msgsnd msgrcv msgctl fcntl "
    "flock fsync fdatasync truncate ftruncate getdents getcwd chdir fchdir rename mkdir rmdir creat link unlink "
    "symlink readlink chmod fchmod chown fchown lchown umask gettimeofday getrlimit getrusage sysinfo times ptrace "
    "getuid syslog getgid setuid setgid geteuid getegid setpgid getppid getpgrp setsid setreuid setregid getgroups "
    "setgroups setresuid getresuid setresgid getresgid getpgid setfsuid setfsgid getsid capget capset rt_sigpending "
    "rt_sigtimedwait rt_sigqueueinfo rt_sigsuspend sigaltstack utime mknod uselib personality ustat statfs fstatfs "
    "sysfs getpriority setpriority sched_setparam sched_getparam sched_setscheduler sched_getscheduler "
    "sched_get_priority_max sched_get_priority_min sched_rr_get_interval mlock munlock mlockall munlockall vhangup "
    "modify_ldt pivot_root sysctl prctl arch_prctl adjtimex setrlimit chroot sync acct settimeofday mount umount "
    "swapon swapoff reboot sethostname setdomainname iopl ioperm create_module init_module delete_module "
    "get_kernel_syms query_module quotactl nfsservctl getpmsg putpmsg afs_syscall tuxcall security gettid readahead "
    "setxattr lsetxattr fsetxattr getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr removexattr "
    "lremovexattr fremovexattr tkill time futex sched_setaffinity sched_getaffinity set_thread_area io_setup "
    "io_destroy io_getevents io_submit io_cancel get_thread_area lookup_dcookie epoll_create epoll_ctl_old "
    "epoll_wait_old remap_file_pages getdents64 set_tid_address restart_syscall semtimedop fadvise64 timer_create "
    "timer_settime timer_gettime timer_getoverrun timer_delete clock_settime clock_gettime clock_getres "
    "clock_nanosleep exit_group epoll_wait epoll_ctl tgkill utimes vserver mbind set_mempolicy get_mempolicy mq_open "
    "mq_unlink mq_timedsend mq_timedreceive mq_notify mq_getsetattr kexec_load waitid add_key request_key keyctl "
    "ioprio_set ioprio_get inotify_init inotify_add_watch inotify_rm_watch migrate_pages openat mkdirat mknodat "
    "fchownat futimesat newfstatat unlinkat renameat linkat symlinkat readlinkat fchmodat faccessat pselect6 ppoll "
    "unshare set_robust_list get_robust_list splice tee sync_file_range vmsplice move_pages utimensat epoll_pwait "
    "signalfd timerfd_create eventfd fallocate timerfd_settime timerfd_gettime accept4 signalfd4 eventfd2 "
    "epoll_create1 dup3 pipe2 inotify_init1 preadv pwritev rt_tgsigqueueinfo perf_event_open recvmmsg fanotify_init "
    "fanotify_mark prlimit64 name_to_handle_at open_by_handle_at clock_adjtime syncfs sendmmsg setns getcpu "
    "process_vm_readv process_vm_writev kcmp finit_module sched_setattr sched_getattr renameat2 seccomp getrandom "
    "memfd_create kexec_file_load bpf execveat userfaultfd membarrier mlock2 copy_file_range preadv2 pwritev2 "
    "pkey_mprotect pkey_alloc pkey_free statx io_pgetevents rseq uretprobe uprobe ";

constexpr std::string_view arm64Syscalls =
    "io_setup io_destroy io_submit io_cancel io_getevents setxattr lsetxattr fsetxattr getxattr lgetxattr fgetxattr "
    "listxattr llistxattr flistxattr removexattr lremovexattr fremovexattr getcwd lookup_dcookie eventfd2 "
    "epoll_create1 epoll_ctl epoll_pwait dup dup3 fcntl inotify_init1 inotify_add_watch inotify_rm_watch ioctl "
    "ioprio_set ioprio_get flock mknodat mkdirat unlinkat symlinkat linkat renameat umount mount pivot_root "
    "nfsservctl statfs fstatfs truncate ftruncate fallocate faccessat chdir fchdir chroot fchmod fchmodat fchownat "
    "fchown openat close vhangup pipe2 quotactl getdents64 lseek read write readv writev pread64 pwrite64 preadv "
    "pwritev sendfile64 pselect6 ppoll signalfd4 vmsplice splice tee readlinkat newfstatat newfstat sync fsync "
    "fdatasync sync_file_range timerfd_create timerfd_settime timerfd_gettime utimensat acct capget capset "
    "personality exit exit_group waitid set_tid_address unshare futex set_robust_list get_robust_list nanosleep "
    "getitimer setitimer kexec_load init_module delete_module timer_create timer_gettime timer_getoverrun "
    "timer_settime timer_delete clock_settime clock_gettime clock_getres clock_nanosleep syslog ptrace sched_setparam "
    "sched_setscheduler sched_getscheduler sched_getparam sched_setaffinity sched_getaffinity sched_yield "
    "sched_get_priority_max sched_get_priority_min sched_rr_get_interval restart_syscall kill tkill tgkill "
    "sigaltstack rt_sigsuspend rt_sigaction rt_sigprocmask rt_sigpending rt_sigtimedwait rt_sigqueueinfo rt_sigreturn "
    "setpriority getpriority reboot setregid setgid setreuid setuid setresuid getresuid setresgid getresgid setfsuid "
    "setfsgid times setpgid getpgid getsid setsid getgroups setgroups newuname sethostname setdomainname getrlimit "
    "setrlimit getrusage umask prctl getcpu gettimeofday settimeofday adjtimex getpid getppid getuid geteuid getgid "
    "getegid gettid sysinfo mq_open mq_unlink mq_timedsend mq_timedreceive mq_notify mq_getsetattr msgget msgctl "
    "msgrcv msgsnd semget semctl semtimedop semop shmget shmctl shmat shmdt socket socketpair bind listen accept "
    "connect getsockname getpeername sendto recvfrom setsockopt getsockopt shutdown sendmsg recvmsg readahead brk "
    "munmap mremap add_key request_key keyctl clone execve mmap fadvise64 swapon swapoff mprotect msync mlock munlock "
    "mlockall munlockall mincore madvise remap_file_pages mbind get_mempolicy set_mempolicy migrate_pages move_pages "
    "rt_tgsigqueueinfo perf_event_open accept4 recvmmsg - - - - - - - - - - - - - - - - wait4 prlimit64 fanotify_init "
    "fanotify_mark name_to_handle_at open_by_handle_at clock_adjtime syncfs setns sendmmsg process_vm_readv "
    "process_vm_writev kcmp finit_module sched_setattr sched_getattr renameat2 seccomp getrandom memfd_create bpf "
    "execveat userfaultfd membarrier mlock2 copy_file_range preadv2 pwritev2 pkey_mprotect pkey_alloc pkey_free statx "
    "io_pgetevents rseq kexec_file_load ";

/// Since Linux 5.1, a new call has the same number on both.
constexpr std::size_t firstSharedSyscall = 424;
constexpr std::string_view sharedSyscalls =
    "pidfd_send_signal io_uring_setup io_uring_enter io_uring_register open_tree move_mount fsopen fsconfig fsmount "
    "fspick pidfd_open clone3 close_range openat2 pidfd_getfd faccessat2 process_madvise epoll_pwait2 mount_setattr "
    "quotactl_fd landlock_create_ruleset landlock_add_rule landlock_restrict_self memfd_secret process_mrelease "
    "futex_waitv set_mempolicy_home_node cachestat fchmodat2 map_shadow_stack futex_wake futex_wait futex_requeue "
    "statmount listmount lsm_get_self_attr lsm_set_self_attr lsm_list_modules mseal setxattrat getxattrat listxattrat "
    "removexattrat open_tree_attr file_getattr file_setattr ";

std::vector<std::string_view> wordsOfList(std::string_view list)
{
    std::vector<std::string_view> words;
    while (!list.empty()) {
        const std::string_view word = list.substr(0, list.find(' '));
        words.push_back(word == "-" ? std::string_view() : word);
        list.remove_prefix(std::min(word.size() + 1, list.size()));
    }
    return words;
}

std::vector<std::string_view> withSharedSyscalls(std::string_view list)
{
    std::vector<std::string_view> names = wordsOfList(list);
    names.resize(firstSharedSyscall);
    std::ranges::copy(wordsOfList(sharedSyscalls), std::back_inserter(names));
    return names;
}

} // namespace

Architecture architectureNamed(std::string_view machine)
{
    if (machine == "x86_64")
        return Architecture::X86_64;
    return machine == "aarch64" || machine == "arm64" ? Architecture::Arm64 : Architecture::Unknown;
}

std::span<const std::string_view> syscallNames(Architecture architecture)
{
    static const std::vector<std::string_view> x86 = withSharedSyscalls(x86Syscalls);
    static const std::vector<std::string_view> arm64 = withSharedSyscalls(arm64Syscalls);
    if (architecture == Architecture::Unknown)
        return {};
    return architecture == Architecture::X86_64 ? x86 : arm64;
}

std::string_view syscallName(Architecture architecture, std::int64_t number)
{
    const std::span<const std::string_view> names = syscallNames(architecture);
    return std::size_t(number) < names.size() ? names[std::size_t(number)] : std::string_view();
}

std::vector<SyscallArgument> syscallArguments(std::string_view call)
{
    // "*" marks an address, and ":" a 32-bit int. Calls that take the same arguments share a line.
    static const std::pair<std::string_view, std::string_view> signatures[] = {
        {"read write", ":fd *buf count"},
        {"pread64 pwrite64", ":fd *buf count pos"},
        {"readv writev", ":fd *vec vlen"},
        {"preadv pwritev", ":fd *vec vlen pos_l pos_h"},
        {"preadv2 pwritev2", ":fd *vec vlen pos_l pos_h :flags"},
        {"open", "*filename :flags :mode"},
        {"creat", "*pathname :mode"},
        {"openat", ":dfd *filename :flags :mode"},
        {"openat2", ":dfd *filename *how usize"},
        {"close fsync fdatasync syncfs", ":fd"},
        {"close_range", ":fd :max_fd :flags"},
        {"dup", ":fildes"},
        {"dup2", ":oldfd :newfd"},
        {"dup3", ":oldfd :newfd :flags"},
        {"fcntl ioctl", ":fd :cmd *arg"},
        {"flock", ":fd :cmd"},
        {"lseek", ":fd offset :whence"},
        {"ftruncate", ":fd length"},
        {"fallocate", ":fd :mode offset len"},
        {"newfstat", ":fd *statbuf"},
        {"getdents64", ":fd *dirent :count"},
        {"sendfile64", ":out_fd :in_fd *offset count"},
        {"splice copy_file_range", ":fd_in *off_in :fd_out *off_out len :flags"},
        {"sync_file_range", ":fd offset nbytes :flags"},
        {"msync", "*start len :flags"},
        {"mmap", "*addr len :prot :flags :fd offset"},
        {"munmap", "*addr len"},
        {"mprotect", "*start len :prot"},
        {"madvise", "*start len_in :behavior"},
        {"futex", "*uaddr :op :val *utime *uaddr2 :val3"},
        {"nanosleep", "*rqtp *rmtp"},
        {"clock_nanosleep", ":which_clock :flags *rqtp *rmtp"},
        {"poll", "*ufds :nfds :timeout_msecs"},
        {"epoll_wait", ":epfd *events :maxevents :timeout"},
        {"epoll_pwait", ":epfd *events :maxevents :timeout *sigmask sigsetsize"},
        {"epoll_ctl", ":epfd :op :fd *event"},
        {"connect", ":fd *uservaddr :addrlen"},
        {"accept", ":fd *upeer_sockaddr *upeer_addrlen"},
        {"accept4", ":fd *upeer_sockaddr *upeer_addrlen :flags"},
        {"sendto", ":fd *buff len :flags *addr :addr_len"},
        {"recvfrom", ":fd *ubuf size :flags *addr *addr_len"},
        {"sendmsg recvmsg", ":fd *msg :flags"},
        {"shutdown", ":fd :how"},
        {"wait4", ":upid *stat_addr :options *ru"},
        {"kill", ":pid :sig"},
        {"tgkill", ":tgid :pid :sig"},
    };
    std::vector<SyscallArgument> arguments;
    for (const auto& [calls, signature] : signatures) {
        const std::vector<std::string_view> names = wordsOfList(calls);
        if (std::ranges::find(names, call) == names.end())
            continue;
        for (const std::string_view word : wordsOfList(signature)) {
            using enum SyscallArgument::Kind;
            const SyscallArgument::Kind kind = word[0] == '*' ? Address : word[0] == ':' ? Int : Long;
            arguments.push_back({word.substr(kind == Long ? 0 : 1), kind});
        }
    }
    return arguments;
}

} // namespace stallview::kernel
