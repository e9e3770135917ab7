#pragma once

#include "core/kernel/file_tracker.h"
#include "core/kernel/vocabulary.h"
#include "core/model/io.h"

#include <deque>

namespace stallview::kernel {

/// A Disk while its trace is being read.
struct LiveDisk {
    Disk disk;
    ColumnBuilder<DiskRequest> requests;
};

/// Writes Trace::io. The state provider tells it of system calls, since a tracker would cost too much for each.
class IoBuilder {
public:
    IoBuilder(ChunkStore& store, Vocabulary& words) : m_store(store), m_words(words) {}

    /// `source` is the descriptor that a copy reads, and else absent.
    void enterCall(ThreadId thread, Time time, const FileTracker& files, Tid pid, int descriptor, int source);
    void noteUninterruptibleSleep(ThreadId thread);
    /// Only after enterCall().
    void leaveCall(ThreadId thread, Time time, FileEffect effect, std::int32_t result);
    /// Of the call that the thread entered last.
    NameId fileOfCall(ThreadId thread) const { return m_callers[indexOf(thread)].file; }

    /// It stays where it is.
    LiveDisk& addDisk(HostId host) { return m_disks.emplace_back(LiveDisk{{host}}); }
    RecordedIo& recordedOn(HostId host);

    Io take(Taking taking);

private:
    struct Caller {
        Time entered;
        FileTracker::Hint hint;
        NameId file = NameId::None;
        NameId source = NameId::None;
        FileCall::Wait wait = FileCall::Wait::None;
        /// Where its reads and its writes may be in m_sums.
        std::array<std::uint32_t, 2> sums{};
    };

    NameId nameOfFile(std::string_view name);
    void add(Caller& caller, const FileCall& call);
    void closeSlot();

    ChunkStore& m_store;
    Vocabulary& m_words;
    /// By thread.
    std::vector<Caller> m_callers;
    std::vector<SummedCalls> m_sums;
    Time m_slotEnd = Time::min();
    ColumnBuilder<FileCall> m_fileCalls;
    ColumnBuilder<SummedCalls> m_otherCalls;
    Duration m_longestSleepingCall{};
    std::deque<LiveDisk> m_disks;
    std::vector<RecordedIo> m_recorded;
};

} // namespace stallview::kernel
