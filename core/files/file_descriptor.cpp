#include "core/files/file_descriptor.h"

#include <algorithm>
#include <cerrno>
#include <vector>

#include <fcntl.h>
#include <sys/uio.h>

namespace stallview::files {
namespace {

template <class Move>
bool moveAll(std::initializer_list<std::span<const std::byte>> parts, Move move)
{
    std::vector<iovec> rest;
    std::size_t left = 0;
    for (const std::span<const std::byte> part : parts) {
        rest.push_back({const_cast<std::byte*>(part.data()), part.size()});
        left += part.size();
    }
    while (left > 0) {
        const ssize_t count = move(rest);
        if (count < 0 && errno != EINTR)
            return false;
        std::size_t written = std::max<ssize_t>(count, 0);
        left -= written;
        for (iovec& part : rest) {
            const std::size_t ofThis = std::min(written, part.iov_len);
            part = {static_cast<char*>(part.iov_base) + ofThis, part.iov_len - ofThis};
            written -= ofThis;
        }
    }
    return true;
}

} // namespace

bool FileDescriptor::readAll(void* data, std::size_t size) const
{
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = read(m_descriptor, static_cast<char*>(data) + done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += std::max<ssize_t>(count, 0);
    }
    return true;
}

bool FileDescriptor::writeAll(std::initializer_list<std::span<const std::byte>> parts) const
{
    return moveAll(parts,
                   [&](const std::vector<iovec>& rest) { return writev(m_descriptor, rest.data(), int(rest.size())); });
}

bool FileDescriptor::lendAll(std::initializer_list<std::span<const std::byte>> parts) const
{
    return moveAll(parts, [&](const std::vector<iovec>& rest) {
        // Some container runtimes forbid the call.
        const ssize_t count = vmsplice(m_descriptor, rest.data(), rest.size(), 0);
        return count >= 0 ? count : writev(m_descriptor, rest.data(), int(rest.size()));
    });
}

} // namespace stallview::files
