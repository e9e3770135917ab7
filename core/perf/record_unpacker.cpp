#include "core/perf/record_unpacker.h"

#include "core/files/folders.h"

#include <QDir>

#include <cerrno>

#include <zstd.h>

namespace stallview::perf {

RecordUnpacker::RecordUnpacker(RecordStream target, std::uint64_t packedSize)
    : m_target(std::move(target)),
      m_largestSize(std::min(500 * packedSize + (256 << 20), std::uint64_t(files::roomIn(QDir::tempPath())))),
      m_context(ZSTD_createDCtx(), ZSTD_freeDCtx), m_buffer(ZSTD_DStreamOutSize(), '\0')
{
}

void RecordUnpacker::add(std::string_view packed)
{
    ZSTD_inBuffer in{packed.data(), packed.size(), 0};
    for (bool hasMore = true; hasMore && !m_failure;) {
        ZSTD_outBuffer out{m_buffer.data(), m_buffer.size(), 0};
        if (ZSTD_isError(ZSTD_decompressStream(m_context.get(), &out, &in)))
            m_failure = Error{"has damaged compressed records, and nothing after them can be read."};
        else if (m_target.size() + out.pos > m_largestSize)
            m_failure = Error{"unpacks to over 500 times its size, or to more than " + QDir::tempPath() +
                              " has room for. The rest is left out."};
        else if (!m_target.append({m_buffer.data(), out.pos}))
            m_failure = Error{"cannot be unpacked whole in " + QDir::tempPath() + " (" + qt_error_string(errno) +
                              "). The rest is left out."};
        hasMore = in.pos < in.size || out.pos == out.size;
    }
}

} // namespace stallview::perf
