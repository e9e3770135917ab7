#pragma once

#include "core/perf/record_stream.h"

#include <memory>
#include <optional>

struct ZSTD_DCtx_s;

namespace stallview::perf {

/// Unpacks the compressed records of one file. Together they are one zstd stream, which cannot be read from the
/// middle, and a record inside it may be spread over several.
class RecordUnpacker {
public:
    RecordUnpacker(RecordStream target, std::uint64_t packedSize);

    /// After a failure it takes no more.
    void add(std::string_view packed);
    /// The rest of a sentence about the file.
    const std::optional<Error>& failure() const { return m_failure; }
    RecordStream finish() { return std::move(m_target); }

private:
    RecordStream m_target;
    std::uint64_t m_largestSize;
    std::shared_ptr<ZSTD_DCtx_s> m_context;
    std::string m_buffer;
    std::optional<Error> m_failure;
};

} // namespace stallview::perf
