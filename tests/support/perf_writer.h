#pragma once

#include <QByteArrayList>
#include <QString>

#include <cstdint>
#include <optional>
#include <vector>

namespace stallview::test {

struct PerfForm {
    bool isBigEndian = false;
    bool isPipe = false;
    bool isCompressed = false;
    /// As after --overwrite.
    bool isBackward = false;
    /// As when perf is killed.
    bool isUnfinished = false;
    bool hasTracepoints = true;
    bool hasSyscalls = false;
    /// Of the machine's two.
    int recordedCpus = 2;
    /// The only process that is followed.
    int pid = -1;
    /// What makes its times the time of day.
    std::optional<std::int64_t> toTimeOfDay;
};

/// Writes a perf.data as perf 6.1 does, with sched_switch, sched_waking, system calls and cpu-clock, in three layouts.
/// Thread N is named "tN", and is a process of its own. Times are nanoseconds.
class PerfWriter {
public:
    using Frames = std::vector<std::uint64_t>;

    explicit PerfWriter(PerfForm form = {}) : m_form(form) {}

    void switchTo(std::int64_t time, int cpu, int previous, int state, int next, const Frames& kernel = {});
    void wake(std::int64_t time, int cpu, int waker, int tid, int targetCpu);
    void enterSyscall(std::int64_t time, int cpu, int tid, std::int64_t number, std::int64_t firstArgument = 0);
    void exitSyscall(std::int64_t time, int cpu, int tid, std::int64_t number, std::int64_t result);
    void sample(std::int64_t time, int cpu, int tid, const Frames& kernel, const Frames& user);
    /// The two records of --switch-events.
    void contextSwitch(std::int64_t time, int cpu, int previous, bool isPreempted, int next);
    /// At time zero, these are part of the process list.
    void name(std::int64_t time, int tid, const QByteArray& name, bool isExec = false);
    /// For the process list: a thread that is no process of its own.
    void listThread(int pid, int tid, const QByteArray& name);
    void fork(std::int64_t time, int parent, int child);
    /// A pid of -1 is the kernel.
    void map(std::int64_t time, int pid, std::uint64_t begin, std::uint64_t size, std::uint64_t offset,
             const QByteArray& path, std::uint64_t inode = 77);
    void lose(std::int64_t time, int cpu, std::uint64_t count);
    /// Writes out each CPU's buffer in turn.
    void endRound();

    QByteArray finish();

private:
    enum Attr : std::uint8_t { Switch, Waking, Syscall, SyscallExit, Clock, Dummy };

    template <class... Numbers>
    QByteArray packed(Numbers... numbers) const;
    QByteArray record(std::uint32_t type, std::uint16_t misc, const QByteArray& body) const;
    QByteArray sizedText(const QByteArray& text) const;
    void addSample(Attr attr, std::int64_t time, int cpu, int tid, const Frames& kernel, const Frames& user,
                   const QByteArray& fields);
    void addSideband(std::uint32_t type, std::uint16_t misc, std::int64_t time, int cpu, int tid,
                     const QByteArray& body);
    std::vector<Attr> attrs() const;
    QByteArray attrBytes(Attr attr) const;
    QByteArray idBytes(Attr attr) const;
    QByteArray tracingData() const;
    QByteArray dataSection() const;
    std::vector<std::pair<std::uint64_t, QByteArray>> features() const;

    PerfForm m_form;
    QByteArray m_processList;
    QByteArrayList m_rings[2];
    QByteArrayList m_rounds;
};

/// Two CPUs that take turns at threads 10 to 13 for some milliseconds, with wake-ups and samples, in several rounds.
QByteArray smallPerfData(PerfForm form = {}, int turns = 40);

} // namespace stallview::test
