#pragma once

#include "core/files/file_descriptor.h"
#include "core/model/result.h"

#include <memory>
#include <optional>
#include <string>

struct ZSTD_DCtx_s;

namespace stallview::perf {

/// A file of records: one that perf wrote, or what its compressed records unpack to. It is read, not mapped, since
/// perf may cut it and begin anew at any time. Any thread may read it.
class RecordStream {
public:
    static Result<RecordStream> open(const QString& path);
    /// An empty file without a name, under $TMPDIR.
    static Result<RecordStream> temporary();

    std::uint64_t size() const { return m_size; }
    /// Fewer bytes where the file ends or cannot be read.
    void read(std::uint64_t offset, std::uint64_t size, std::string& bytes) const;
    std::string read(std::uint64_t offset, std::uint64_t size) const;
    bool append(std::string_view bytes);

private:
    RecordStream(files::FileDescriptor file, std::uint64_t size) : m_file(std::move(file)), m_size(size) {}

    files::FileDescriptor m_file;
    std::uint64_t m_size;
};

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
