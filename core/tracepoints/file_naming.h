#pragma once

#include "core/tracepoints/tracepoint_file.h"

namespace stallview::tracepoints {

struct FileNaming {
    /// The descriptor stands for the file after this time.
    Time after;
    OpenFile file;
};

/// How far back each of the survey's open files is sure to have had its descriptor: to the last call that closed or
/// made that, or to the last loss of events. This reads the records up to the listing. The latest comes first.
std::vector<FileNaming> fileNamingsOf(TracepointFile& file, const Survey& survey, const std::stop_token& stop);

} // namespace stallview::tracepoints
