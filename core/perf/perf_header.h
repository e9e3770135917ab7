#pragma once

#include "core/model/time.h"
#include "core/perf/byte_cursor.h"

#include <QByteArray>

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace stallview::perf {

inline constexpr std::size_t maxAttrs = 16'384;
inline constexpr std::size_t maxCounterIds = 4'000'000;

/// One of the events that perf was asked for: what matters here of its perf_event_attr.
struct Attr {
    std::uint32_t type = 0;
    /// For a tracepoint, the id of its format.
    std::uint64_t config = 0;
    std::uint64_t sampleType = 0;
    std::uint64_t readFormat = 0;
    /// Whether records other than samples end in some of a sample's fields.
    bool hasSampleIds = false;
    /// Whether only some of its occurrences are recorded.
    bool isSampled = false;
    /// As after --overwrite: its ring holds the newest record first.
    bool isBackward = false;
    /// As perf prints it. Empty if the file does not say.
    std::string name;

    bool has(std::uint64_t sampleField) const { return (sampleType & sampleField) != 0; }
    bool isTracepoint() const;
    /// Whether it only carries the records that are not samples.
    bool isDummy() const;
    /// Whether its samples come by CPU time or cycles, and so make a CPU profile.
    bool isCpuProfile() const;
};

/// What one id stands for: an Attr, as opened for one CPU or thread.
struct Counter {
    std::uint16_t attr = 0;
    /// Negative for any, or where the file does not say.
    int cpu = -1;
};

/// What a perf.data says besides its events. The command line is left out on purpose: it may hold secrets.
struct PerfHeader {
    PerfHeader() = default;
    PerfHeader(const PerfHeader&) = delete;
    PerfHeader& operator=(const PerfHeader&) = delete;

    bool isBigEndian = false;
    std::vector<Attr> attrs;
    std::unordered_map<std::uint64_t, Counter> counters;

    std::string hostName;
    std::string kernelRelease;
    int onlineCpus = 0;
    /// As without `perf record -a`.
    bool followsSomeThreads = false;
    /// As `uname -m` prints it.
    std::string machine;
    /// The formats of the tracepoints, laid out as at the start of a trace.dat.
    std::string tracingData;
    /// In hexadecimal, by path.
    std::map<std::string, QByteArray, std::less<>> buildIds;
    /// What makes a record's time the time of day. Known after `perf record -k`.
    std::optional<Duration> toTimeOfDay;
    /// Whether it has more attrs or ids than the limits allow.
    bool isTooLarge = false;

    ByteCursor cursor(std::string_view bytes) const { return {bytes, isBigEndian}; }

    /// Null if there is none.
    const Counter* counterWith(std::uint64_t id) const
    {
        if (const auto& [quickId, counter] = m_quickCounters[id % quickCounters]; quickId == id)
            return counter;
        const auto found = counters.find(id);
        return found == counters.end() ? nullptr : &found->second;
    }

    void addAttr(std::string_view attr, std::string_view ids);
    static bool wantsFeature(std::uint64_t feature);
    void addFeature(std::uint64_t feature, std::string_view bytes);
    /// Takes in one of the records that perf itself writes. The pipe form has its whole header in them.
    void addRecord(std::uint32_t type, std::uint16_t misc, std::string_view body);

private:
    void addBuildId(std::uint16_t misc, std::string_view body);
    void addEventNames(ByteCursor in);

    /// The kernel gives out ids in a row, so their low bits mostly tell them apart.
    static constexpr std::size_t quickCounters = 4096;
    std::vector<std::pair<std::uint64_t, const Counter*>> m_quickCounters{quickCounters};
};

} // namespace stallview::perf
