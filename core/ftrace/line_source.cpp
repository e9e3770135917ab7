#include "core/ftrace/line_source.h"

#include <cstring>

#include <zlib.h>

namespace stallview::ftrace {
namespace {

/// Where the zlib stream of `atrace -z` begins, or -1.
qsizetype packedStart(const QByteArray& start)
{
    const QByteArray heading = "TRACE:\n";
    const qsizetype at = start.indexOf(heading + '\x78');
    return at < 0 || at > 64 ? -1 : at + heading.size();
}

} // namespace

LineSource::LineSource(const QString& path, std::size_t blockBytes)
    : m_file(path), m_buffer(2 * longestLine + blockBytes, '\0')
{
}

LineSource::~LineSource()
{
    if (m_inflater)
        inflateEnd(m_inflater.get());
}

Result<std::unique_ptr<LineSource>> LineSource::open(const QString& path, std::size_t blockBytes)
{
    std::unique_ptr<LineSource> lines(new LineSource(path, blockBytes));
    if (!lines->m_file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return Error{"cannot be read (" + lines->m_file.errorString() + ")."};
    const QByteArray start = lines->m_file.read(4096);
    const auto encoding = QStringConverter::encodingForData(start, u'#').value_or(QStringConverter::Utf8);
    const std::string ending = start.contains('\r') && !start.contains('\n') ? "\r" : "\n";
    if (const qsizetype packed = packedStart(start); packed >= 0) {
        lines->m_start = packed;
        lines->m_inflater = std::make_unique<z_stream>();
        if (inflateInit(lines->m_inflater.get()) != Z_OK)
            return Error{"cannot be unpacked."};
    } else if (encoding == QStringConverter::Utf16LE || encoding == QStringConverter::Utf16BE) {
        lines->m_ending = encoding == QStringConverter::Utf16LE ? ending + '\0' : '\0' + ending;
        lines->m_utf16 = QStringDecoder(encoding, QStringConverter::Flag::Stateless);
    } else {
        lines->m_ending = ending;
        lines->m_start = start.startsWith("\xef\xbb\xbf") ? 3 : 0;
    }
    lines->restart();
    return lines;
}

void LineSource::restart()
{
    m_file.seek(m_start);
    m_rest = {};
    m_restOffset = 0;
    if (m_inflater) {
        inflateReset(m_inflater.get());
        m_inflater->avail_in = 0;
    }
}

void LineSource::seek(std::uint64_t offset)
{
    m_isInLongLine = false;
    if (offset < m_restOffset)
        restart();
    while (offset > m_restOffset + m_rest.size()) {
        m_restOffset += std::exchange(m_rest, {}).size();
        if (!m_inflater) {
            m_restOffset = offset;
            m_file.seek(m_start + qint64(offset));
        } else if (!fill()) {
            return;
        }
    }
    m_rest.remove_prefix(offset - std::exchange(m_restOffset, offset));
}

qint64 LineSource::inflateInto(std::span<char> out)
{
    z_stream& stream = *m_inflater;
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    int status = Z_OK;
    while (status == Z_OK && stream.avail_out > 0) {
        if (stream.avail_in == 0) {
            m_packed = m_file.read(1 << 16);
            stream.next_in = reinterpret_cast<Bytef*>(m_packed.data());
            stream.avail_in = static_cast<uInt>(m_packed.size());
        }
        status = inflate(&stream, Z_NO_FLUSH);
    }
    if (status != Z_OK && status != Z_STREAM_END)
        m_failure = "its compressed text is damaged or cut.";
    return qint64(out.size() - stream.avail_out);
}

bool LineSource::fill()
{
    const std::size_t kept = m_rest.size();
    if (kept > 0)
        std::memmove(m_buffer.data(), m_rest.data(), kept);
    const std::span<char> room = std::span(m_buffer).subspan(kept);
    const qint64 count = m_inflater ? inflateInto(room) : m_file.read(room.data(), qint64(room.size()));
    if (count < 0)
        m_failure = "cannot be read to the end (" + m_file.errorString() + ").";
    m_rest = {m_buffer.data(), kept + std::size_t(std::max<qint64>(count, 0))};
    return count > 0;
}

std::size_t LineSource::findEnding(std::string_view text) const
{
    if (m_ending.size() == 1)
        return text.find(m_ending.front());
    std::size_t at = text.find(m_ending);
    while (at != std::string_view::npos && at % 2 != 0)
        at = text.find(m_ending, at + 1);
    return at;
}

std::optional<std::string_view> LineSource::next()
{
    std::string_view line;
    for (bool isTail = true; isTail;) {
        const std::size_t longest = longestLine * m_ending.size();
        std::size_t end = findEnding(m_rest);
        while (end == std::string_view::npos && m_rest.size() < longest && fill())
            end = findEnding(m_rest);
        if (m_rest.empty())
            return std::nullopt;
        line = m_rest.substr(0, std::min(end, longest));
        isTail = std::exchange(m_isInLongLine, end == std::string_view::npos);
        const std::size_t used = m_isInLongLine ? line.size() : end + m_ending.size();
        m_lineOffset = std::exchange(m_restOffset, m_restOffset + used);
        m_rest.remove_prefix(used);
    }
    if (m_ending.size() > 1) {
        m_decoded = QString(m_utf16.decode(QByteArrayView(line.data(), qsizetype(line.size())))).toUtf8();
        line = std::string_view(m_decoded.constData(), m_decoded.size()).substr(0, longestLine);
    }
    while (!line.empty() && (line.back() == '\r' || line.back() == ' ' || line.back() == '\t'))
        line.remove_suffix(1);
    return line;
}

} // namespace stallview::ftrace
