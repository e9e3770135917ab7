#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <unistd.h>

namespace stallview::files {

/// Owns a descriptor. Qt's pipes buffer and copy every byte, which at 200 MB a second costs a tenth of a load.
class FileDescriptor {
public:
    explicit FileDescriptor(int descriptor = -1) : m_descriptor(descriptor) {}
    FileDescriptor(FileDescriptor&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept
    {
        std::swap(m_descriptor, other.m_descriptor);
        return *this;
    }
    ~FileDescriptor()
    {
        if (m_descriptor >= 0)
            ::close(m_descriptor);
    }

    int get() const { return m_descriptor; }

    // These block until all is moved, and fail at the end of the data or on an error.
    bool readAll(void* data, std::size_t size) const;
    bool writeAll(std::initializer_list<std::span<const std::byte>> parts) const;
    /// Like writeAll(), but a pipe takes the pages instead of a copy. They must not change until they are read.
    bool lendAll(std::initializer_list<std::span<const std::byte>> parts) const;

private:
    int m_descriptor;
};

} // namespace stallview::files
