#pragma once

#include "core/files/file_descriptor.h"
#include "core/model/result.h"

#include <string>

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

} // namespace stallview::perf
