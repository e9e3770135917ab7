#pragma once

#include "core/tracepoints/tracepoint_file.h"

struct tep_record;
struct tracecmd_input;

namespace stallview::ftrace {

/// The records of one CPU in one buffer of a trace.dat. It goes on after pages that the library cannot read.
class DatStream {
public:
    DatStream(tracecmd_input* input, std::uint16_t buffer, int cpu) : m_input(input), m_buffer(buffer), m_cpu(cpu) {}

    std::uint16_t buffer() const { return m_buffer; }
    int cpu() const { return m_cpu; }
    std::uint64_t pageSize() const;
    /// Null at the end.
    tep_record* record() const { return m_record; }
    /// Of the current record, or else of the last.
    Time time() const { return m_time; }

    // Each tells of any events that are missing before the record that it comes to.
    /// To the first record, or to one that is shortly before the time.
    std::optional<tracepoints::Loss> seek(Time from);
    std::optional<tracepoints::Loss> advance(bool isRecordDamaged);

    /// Before the file is closed.
    void letGo();
    /// Goes on where it was, in the file opened again. False if its record is no longer there.
    bool resumeIn(tracecmd_input* input);

private:
    std::optional<tracepoints::Loss> arriveAt(tep_record* record, bool followsDamage);

    tracecmd_input* m_input;
    std::uint16_t m_buffer;
    int m_cpu;
    tep_record* m_record = nullptr;
    Time m_time;
    /// Of the record that it let go.
    std::optional<std::uint64_t> m_resumeAt;
    /// Where its pages end, as the library counts offsets.
    std::uint64_t m_end = 0;
    /// When its last page begins, if that is known.
    std::optional<std::uint64_t> m_lastPageTime;
};

} // namespace stallview::ftrace
