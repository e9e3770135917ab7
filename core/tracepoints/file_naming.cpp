#include "core/tracepoints/file_naming.h"

#include "core/kernel/event_names.h"
#include "core/tracepoints/raw_syscalls.h"

#include <unordered_map>

namespace stallview::tracepoints {
namespace {

/// Finds the last time, up to the end of the listing, at which each listed descriptor changed.
class DescriptorChanges : public RecordSink {
public:
    DescriptorChanges(const Survey& survey, const std::stop_token& stop)
        : m_until(survey.openFiles.listed.end), m_stop(stop)
    {
        for (const OpenFile& file : survey.openFiles.files)
            m_processes[file.pid].byDescriptor[file.descriptor] = Time::min();
        for (const std::string_view call : kernel::syscallNames(survey.architecture))
            m_effects.push_back(
                kernel::classifyKernelEvent("sys_enter_" + std::string(call), kernel::Tracepoints::Kernel).fileEffect);
        for (const Format* format : survey.formats) {
            m_kinds.resize(std::max<std::size_t>(m_kinds.size(), format->id + 1));
            m_kinds[format->id] = isRawSyscallEntry(*format)  ? kernel::EventKind::SyscallEntry
                                  : isRawSyscallExit(*format) ? kernel::EventKind::SyscallExit
                                  : format->system == "sched"
                                      ? kernel::classifyKernelEvent(format->name, kernel::Tracepoints::Kernel).kind
                                      : kernel::EventKind::Other;
        }
    }

    bool take(const Record& record) override
    {
        using enum kernel::EventKind;
        const kernel::EventKind kind = record.format->id < m_kinds.size() ? m_kinds[record.format->id] : Other;
        if (record.time > m_until || m_stop.stop_requested())
            return false;
        if (kind == SyscallEntry || kind == SyscallExit)
            noteCall(record, kind == SyscallEntry);
        else if (kind == Exec || kind == Fork)
            note(kind == Exec ? record.pid : intOf(record, "child_pid"), std::nullopt, record.time);
        return true;
    }

    Time lastOf(const OpenFile& file) const
    {
        const Process& process = m_processes.at(file.pid);
        return std::max(process.ofAll, process.byDescriptor.at(file.descriptor));
    }

private:
    struct Process {
        Time ofAll = Time::min();
        std::unordered_map<int, Time> byDescriptor;
    };

    /// The field's value, or the first of its array. Negative if it is missing.
    static int intOf(const Record& record, std::string_view name)
    {
        const FormatField* const field = record.format->field(name);
        return field ? static_cast<int>(record.integer(*field).value_or(-1)) : -1;
    }

    void noteCall(const Record& record, bool isEntry)
    {
        using enum kernel::FileEffect;
        const auto number = std::size_t(intOf(record, "id"));
        const kernel::FileEffect effect = number < m_effects.size() && !record.isNarrow ? m_effects[number] : None;
        if (isEntry && effect == Close)
            note(record.pid, intOf(record, "args"), record.time);
        else if (!isEntry && (effect == Open || effect == Duplicate))
            note(record.pid, intOf(record, "ret"), record.time);
        else if (effect == CloseMany)
            note(record.pid, std::nullopt, record.time);
    }

    /// Without a descriptor, any of the process's may have changed.
    void note(int pid, std::optional<int> descriptor, Time time)
    {
        const auto process = m_processes.find(pid);
        if (process == m_processes.end())
            return;
        if (!descriptor)
            process->second.ofAll = time;
        else if (process->second.byDescriptor.contains(*descriptor))
            process->second.byDescriptor[*descriptor] = time;
    }

    Time m_until;
    const std::stop_token& m_stop;
    std::unordered_map<int, Process> m_processes;
    /// By the call's number.
    std::vector<kernel::FileEffect> m_effects;
    /// By the format's id.
    std::vector<kernel::EventKind> m_kinds;
};

} // namespace

std::vector<FileNaming> fileNamingsOf(TracepointFile& file, const Survey& survey, const std::stop_token& stop)
{
    const auto& [listed, files] = survey.openFiles;
    std::vector<FileNaming> namings;
    if (files.empty())
        return namings;
    Time wholeFrom = Time::min();
    for (const Loss& loss : survey.losses) {
        if (loss.range.begin < listed.end)
            wholeFrom = std::max(wholeFrom, loss.range.end);
    }
    DescriptorChanges changes(survey, stop);
    if (file.read(Time::min(), survey.index, changes, stop))
        return namings;
    for (const OpenFile& each : files) {
        // If it changed during the listing, the path may be that of before or after.
        if (const Time after = std::max(wholeFrom, changes.lastOf(each)); after < listed.begin)
            namings.push_back({after, each});
    }
    std::ranges::sort(namings, std::greater(), &FileNaming::after);
    return namings;
}

} // namespace stallview::tracepoints
