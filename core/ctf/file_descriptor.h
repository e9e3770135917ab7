#pragma once

#include <cerrno>
#include <cstddef>
#include <utility>

#include <unistd.h>

namespace stallview::ctf {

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

    /// These block until all is moved, and fail at the end of the data or on an error.
    bool readAll(void* data, std::size_t size) const { return moveAll(::read, static_cast<char*>(data), size); }
    bool writeAll(const void* data, std::size_t size) const
    {
        return moveAll(::write, static_cast<const char*>(data), size);
    }

private:
    template <class Call, class Byte>
    bool moveAll(Call call, Byte* data, std::size_t size) const
    {
        for (std::size_t done = 0; done < size;) {
            const ssize_t count = call(m_descriptor, data + done, size - done);
            if (count > 0)
                done += count;
            else if (count == 0 || errno != EINTR)
                return false;
        }
        return true;
    }

    int m_descriptor;
};

} // namespace stallview::ctf
