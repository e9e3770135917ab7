#include "core/load/warm_up.h"

#include "core/model/members.h"

#include <unistd.h>

namespace stallview::load {

void warmUp(const Trace& trace, const std::stop_token& stop)
{
    std::int64_t bytesLeft = std::int64_t{sysconf(_SC_PHYS_PAGES)} * getpagesize() / 4;
    forEachColumn(trace, [&](const auto& column) {
        for (std::size_t i = 0; i < column.chunkCount() && bytesLeft > 0 && !stop.stop_requested(); ++i) {
            const std::span<const std::byte> bytes = std::as_bytes(column.chunk(i));
            [[maybe_unused]] const std::byte last = *static_cast<const volatile std::byte*>(&bytes.back());
            bytesLeft -= std::ssize(bytes);
        }
    });
}

} // namespace stallview::load
