#include "core/load/trace_formats.h"

#include "core/ctf/ctf_source.h"
#include "core/ftrace/dat_file.h"
#include "core/ftrace/text_file.h"
#include "core/perf/perf_source.h"

#include <array>

namespace stallview::load {

TraceFormats traceFormats()
{
    static constexpr std::array formats{&ctf::commonTraceFormat, &perf::perfDataFormat, &ftrace::datTraceFormat,
                                        &ftrace::textTraceFormat};
    return formats;
}

} // namespace stallview::load
