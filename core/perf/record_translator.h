#pragma once

#include "core/perf/perf_formats.h"
#include "core/tracepoints/tracepoint_file.h"

namespace stallview::perf {

/// Passes perf's records on in the form that all the stock kernel's tracers share.
class RecordTranslator {
public:
    RecordTranslator(const PerfFile& file, const PerfFormats& formats, tracepoints::RecordSink& sink)
        : m_file(file), m_header(file.header), m_formats(formats), m_sink(sink)
    {
    }

    /// They must come in time order. Returns false once the sink wants no more.
    bool add(const PerfRecord& record);

private:
    bool addSample(const PerfRecord& sample);
    bool addSwitch(const PerfRecord& record);
    bool addName(const PerfRecord& record);
    bool addFork(const PerfRecord& record);
    void addExit(const PerfRecord& record);
    bool addMapping(const PerfRecord& record);

    /// Sets all of m_record but the payload.
    tracepoints::Record& begin(const PerfRecord& record, const tracepoints::Format& format);
    std::string_view payloadOf(std::initializer_list<std::int64_t> words);

    const PerfFile& m_file;
    const PerfHeader& m_header;
    const PerfFormats& m_formats;
    tracepoints::RecordSink& m_sink;
    /// Of the living threads, since a new one has its parent's.
    std::unordered_map<int, std::string> m_names;
    std::vector<std::uint64_t> m_kernelStack;
    std::vector<std::uint64_t> m_userStack;
    std::string m_payload;
    /// Used again, since clearing a new one takes a tenth of the time for a sample.
    tracepoints::Record m_record;
};

/// On the trace's clock. Zero and the maximum stand for the ends of time.
Time timeOnTrace(const PerfHeader& header, Duration recorded);

} // namespace stallview::perf
