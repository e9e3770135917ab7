#include "core/perf/tracing_data.h"

#include "core/perf/byte_cursor.h"
#include "core/tracepoints/tep_format.h"

namespace stallview::perf {

std::map<std::uint64_t, tracepoints::Format> formatsInTracingData(std::string_view data)
{
    constexpr std::string_view magic = "\x17\x08\x44tracing";
    std::map<std::uint64_t, tracepoints::Format> formats;
    // A version comes next, as text, and then the byte order.
    const std::size_t versionEnd = data.find('\0');
    if (!data.starts_with(magic) || versionEnd >= data.size() - 1)
        return formats;
    const bool isBigEndian = data[versionEnd + 1] != 0;
    ByteCursor in(data.substr(versionEnd + 2), isBigEndian);
    const auto name = [&] { return in.text(data.substr(data.size() - in.left()).find('\0') + 1); };
    const auto readSystem = [&](const std::string& system) {
        for (std::uint32_t count = in.u32(); count > 0 && in.isWhole() && formats.size() < tracepoints::maxFormats;
             --count) {
            if (std::optional<tracepoints::Format> format =
                    tracepoints::parseFormat(in.take(in.u64()), system, isBigEndian))
                formats.emplace(format->id, std::move(*format));
        }
    };
    // The size of a long and of a page, and then the layouts of ftrace's pages and of its events' headers.
    in.take(1 + 4);
    for (int i = 0; i < 2; ++i) {
        name();
        in.take(in.u64());
    }
    readSystem("ftrace");
    for (std::uint32_t systems = in.u32(); systems > 0 && in.isWhole(); --systems)
        readSystem(std::string(name()));
    return formats;
}

} // namespace stallview::perf
