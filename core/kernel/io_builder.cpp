#include "core/kernel/io_builder.h"

namespace stallview::kernel {

NameId IoBuilder::nameOfFile(std::string_view name)
{
    const bool isFile =
        !name.empty() && !name.starts_with("socket:") && !name.starts_with("pipe:") && !name.starts_with("anon_inode:");
    return isFile ? m_words.name(name) : NameId::None;
}

void IoBuilder::enterCall(ThreadId thread, Time time, const FileTracker& files, Tid pid, int descriptor, int source)
{
    if (indexOf(thread) >= m_callers.size())
        m_callers.resize(indexOf(thread) + 1);
    Caller& caller = m_callers[indexOf(thread)];
    const auto fileOf = [&](int number) {
        return number >= 0 && files.mayName(pid, number, caller.hint) ? nameOfFile(files.file(pid, number))
                                                                      : NameId::None;
    };
    caller.entered = time;
    caller.file = fileOf(descriptor);
    caller.source = fileOf(source);
    caller.wait = FileCall::Wait::None;
}

void IoBuilder::noteUninterruptibleSleep(ThreadId thread)
{
    if (indexOf(thread) < m_callers.size())
        m_callers[indexOf(thread)].wait = FileCall::Wait::Slept;
}

void IoBuilder::leaveCall(ThreadId thread, Time time, FileEffect effect, std::int32_t result)
{
    Caller& caller = m_callers[indexOf(thread)];
    const auto kind = effect == FileEffect::Read   ? FileCall::Kind::Read
                      : effect == FileEffect::Sync ? FileCall::Kind::Sync
                                                   : FileCall::Kind::Write;
    FileCall call{time, caller.entered, std::uint32_t(std::max(result, 0)), thread, caller.file, kind, caller.wait};
    if (call.wait == FileCall::Wait::Slept)
        m_longestSleepingCall = std::max(m_longestSleepingCall, time - call.entered);
    if (effect == FileEffect::Copy) {
        // Its wait counts once: for the target, unless only the source is a file.
        FileCall read{time, caller.entered, call.bytes, thread, caller.source};
        if (caller.file == NameId::None)
            std::swap(read.wait, call.wait);
        add(caller, read);
    }
    add(caller, call);
}

void IoBuilder::add(Caller& caller, const FileCall& call)
{
    if (call.file != NameId::None || call.kind == FileCall::Kind::Sync || call.wait == FileCall::Wait::Slept)
        return m_fileCalls.append(call, m_store);
    if (call.time >= m_slotEnd) {
        closeSlot();
        m_slotEnd = call.time + SummedCalls::slot;
    }
    const std::uint32_t isWrite = call.kind == FileCall::Kind::Write ? 1 : 0;
    std::uint32_t& position = caller.sums[isWrite];
    if (position >= m_sums.size() || m_sums[position].thread != call.thread || m_sums[position].areWrites != isWrite) {
        position = static_cast<std::uint32_t>(m_sums.size());
        m_sums.push_back({.thread = call.thread, .areWrites = isWrite});
    }
    SummedCalls& sum = m_sums[position];
    sum.time = call.time;
    sum.bytes += call.bytes;
    ++sum.count;
}

void IoBuilder::closeSlot()
{
    std::ranges::stable_sort(m_sums, {}, &SummedCalls::time);
    for (const SummedCalls& sum : m_sums)
        m_otherCalls.append(sum, m_store);
    m_sums.clear();
}

RecordedIo& IoBuilder::recordedOn(HostId host)
{
    m_recorded.resize(std::max(m_recorded.size(), indexOf(host) + 1));
    return m_recorded[indexOf(host)];
}

Io IoBuilder::take(Taking taking)
{
    if (taking == Taking::Final)
        closeSlot();
    Io io{{}, m_fileCalls.take(taking, m_store), m_otherCalls.take(taking, m_store), m_longestSleepingCall, m_recorded};
    for (LiveDisk& live : m_disks)
        io.disks.emplace_back(live.disk).requests = live.requests.take(taking, m_store);
    return io;
}

} // namespace stallview::kernel
