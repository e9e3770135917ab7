#include "core/ftrace/dat_mending.h"

#include <QDataStream>
#include <QRegularExpression>
#include <QtEndian>

#include <zstd.h>

// The layouts are those of trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5).

namespace stallview::ftrace {
namespace {

enum DatOption : quint16 { DoneOption = 0, CpuStatsOption = 2, BufferOption = 3 };
constexpr qint64 sectionHeaderBytes = 16;
constexpr quint16 compressedSection = 1;

/// Version 7 says only at its end where each CPU's pages lie, so that is worked out again from the pages.
class Version7Mender {
public:
    Version7Mender(QFileDevice& file, QDataStream& stream, qint64 pageSize, bool isZstd)
        : m_file(file), m_stream(stream), m_pageSize(pageSize), m_size(file.size()), m_isZstd(isZstd)
    {
    }

    /// `link` is where the offset of the first options lies.
    std::optional<DatFault> mend(qint64 link)
    {
        qint64 section = link + qint64(sizeof(quint64));
        QByteArray options;
        bool endsWithOptions = false;
        for (std::size_t buffers = 0; section + sectionHeaderBytes <= m_size;) {
            const auto id = readAt<quint16>(section);
            const auto flags = readAt<quint16>(section + 2);
            const auto declared = readAt<quint64>(section + 8);
            const qint64 begin = section + sectionHeaderBytes;
            const bool isWhole = declared > 0 && declared <= quint64(m_size - begin);
            section = isWhole ? begin + qint64(declared) : m_size;
            if (id == DoneOption || id == BufferOption)
                endsWithOptions = id == DoneOption && isWhole;
            if (id == DoneOption && isWhole && buffers == 0)
                link = readOptions(begin, section).value_or(link);
            else if (id == BufferOption)
                options += bufferOption(buffers++, begin, section, (flags & compressedSection) != 0);
        }
        if (options.isEmpty())
            return std::nullopt;
        if (endsWithOptions && m_hasBadChunks)
            return DatFault::BadChunks;
        options += encoded(quint16(DoneOption), quint32(sizeof(quint64)), quint64(0));
        writeAt(link, encoded(quint64(m_size)));
        writeAt(m_size, encoded(quint16(DoneOption), quint16(0), quint32(0), quint64(options.size())) + options);
        return DatFault::Cut;
    }

private:
    template <class Number>
    Number readAt(qint64 offset)
    {
        Number number = 0;
        m_file.seek(offset);
        m_stream.resetStatus();
        m_stream >> number;
        return number;
    }

    template <class... Numbers>
    QByteArray encoded(Numbers... numbers) const
    {
        QByteArray bytes;
        QDataStream out(&bytes, QIODevice::WriteOnly);
        out.setByteOrder(m_stream.byteOrder());
        (out << ... << numbers);
        return bytes;
    }

    void writeAt(qint64 offset, const QByteArray& bytes)
    {
        m_file.seek(offset);
        m_file.write(bytes);
    }

    qint64 pageFrom(qint64 offset) const { return (offset + m_pageSize - 1) / m_pageSize * m_pageSize; }

    /// Returns where the offset of the next options lies.
    std::optional<qint64> readOptions(qint64 at, qint64 end)
    {
        static const QRegularExpression counts(R"(^CPU: (\d+)\nentries: (\d+)\n.*read events: (\d+))",
                                               QRegularExpression::DotMatchesEverythingOption);
        constexpr qint64 optionHeaderBytes = 6;
        for (; at + optionHeaderBytes <= end; at += optionHeaderBytes + readAt<quint32>(at + 2)) {
            const auto id = readAt<quint16>(at);
            if (id == DoneOption)
                return at + optionHeaderBytes;
            const qint64 size = std::min<qint64>(readAt<quint32>(at + 2), 4096);
            const QString text = id == CpuStatsOption ? QString::fromLatin1(m_file.read(size)) : QString();
            const QRegularExpressionMatch match = counts.match(text);
            if (m_cpusByBuffer.empty() && !text.isEmpty())
                m_cpusByBuffer.emplace_back();
            if (text.startsWith("\nBuffer: "))
                m_cpusByBuffer.emplace_back();
            else if (match.hasMatch() && (match.captured(2) != "0" || match.captured(3) != "0"))
                m_cpusByBuffer.back().push_back(match.captured(1).toUInt());
        }
        return std::nullopt;
    }

    /// A chunk that does not unpack becomes one of bad pages, which are skipped and reported as in a plain file. The
    /// library insists on a CPU's first page, so that becomes an empty one.
    void mendChunk(qint64 at, bool isFirst)
    {
        constexpr quint32 largestChunk = 16 << 20;
        constexpr qsizetype paddingHeaderBytes = 8;
        const auto packedSize = readAt<quint32>(at);
        const auto size = readAt<quint32>(at + 4);
        if (!m_isZstd || size > largestChunk || packedSize > largestChunk)
            return;
        QByteArray packed = m_file.read(packedSize);
        QByteArray pages(size, '\0');
        if (ZSTD_decompress(pages.data(), size, packed.constData(), packed.size()) == size)
            return;
        pages = QByteArray(isFirst ? m_pageSize : 0, '\0').leftJustified(size, '\xff', true);
        const std::size_t used = ZSTD_compress(packed.data(), packed.size(), pages.constData(), size, 1);
        if (ZSTD_isError(used) || qsizetype(used) + paddingHeaderBytes > packed.size())
            return;
        qToLittleEndian<quint32>(ZSTD_MAGIC_SKIPPABLE_START, packed.data() + used);
        qToLittleEndian<quint32>(packed.size() - used - paddingHeaderBytes, packed.data() + used + 4);
        writeAt(at + 8, packed);
        m_hasBadChunks = true;
    }

    /// A count, and then chunks. Corrects the count, and returns where the last whole chunk ends.
    qint64 endOfChunks(qint64 begin, qint64 end)
    {
        constexpr qint64 chunkHeaderBytes = 8;
        const auto declared = readAt<quint32>(begin);
        quint32 whole = 0;
        qint64 at = begin + qint64(sizeof declared);
        for (; whole < declared && readAt<quint32>(at) > 0 && at + chunkHeaderBytes + readAt<quint32>(at) <= end;
             ++whole) {
            mendChunk(at, whole == 0);
            at += chunkHeaderBytes + readAt<quint32>(at);
        }
        m_isAtCut = whole < declared;
        writeAt(begin, encoded(whole));
        return whole == 0 ? begin : at;
    }

    /// Each page begins with its time, which goes back where the next CPU begins.
    qint64 endOfPages(qint64 begin, qint64 end)
    {
        qint64 at = begin;
        for (quint64 time = 0; at + m_pageSize <= end && readAt<quint64>(at) >= time; at += m_pageSize)
            time = readAt<quint64>(at);
        return at;
    }

    /// The CPUs that have pages follow each other, and their statistics tell which those are.
    QByteArray bufferOption(std::size_t buffer, qint64 begin, qint64 end, bool isCompressed)
    {
        if (buffer >= m_cpusByBuffer.size())
            return {};
        QByteArray cpus;
        quint32 count = 0;
        for (qint64 at = pageFrom(begin); at < end && count < m_cpusByBuffer[buffer].size() && !m_isAtCut; ++count) {
            const qint64 last = isCompressed ? endOfChunks(at, end) : endOfPages(at, end);
            if (last == at)
                break;
            cpus += encoded(m_cpusByBuffer[buffer][count], quint64(at), quint64(last - at));
            at = pageFrom(last);
        }
        const QByteArray name = buffer == 0 ? "" : QByteArray::number(qulonglong(buffer));
        const QByteArray body = encoded(quint64(begin - sectionHeaderBytes)) + name + '\0' + "local" + '\0' +
                                encoded(quint32(m_pageSize), count) + cpus;
        return encoded(quint16(BufferOption), quint32(body.size())) + body;
    }

    QFileDevice& m_file;
    QDataStream& m_stream;
    qint64 m_pageSize;
    qint64 m_size;
    bool m_isZstd;
    bool m_hasBadChunks = false;
    std::vector<std::vector<quint32>> m_cpusByBuffer;
    bool m_isAtCut = false;
};

} // namespace

std::optional<DatFault> mendDat(QFileDevice& copy)
{
    constexpr qsizetype versionAt = datMagic.size();
    constexpr qsizetype pageSizeAt = versionAt + 4;
    const QByteArray start = copy.seek(0) ? copy.read(256) : QByteArray();
    if (start.size() < 256)
        return std::nullopt;
    QDataStream stream(&copy);
    stream.setByteOrder(start[versionAt + 2] != 0 ? QDataStream::BigEndian : QDataStream::LittleEndian);
    quint32 pageSize = 0;
    copy.seek(pageSizeAt);
    stream >> pageSize;
    if (pageSize < 4096 || pageSize > 1U << 20U)
        return std::nullopt;
    if (start[versionAt] == '6') {
        // Pages of zeros have no events, and take no room on the disk.
        constexpr qint64 mostMissingBytes = qint64{64} << 30;
        const qint64 whole = copy.size() / pageSize * pageSize;
        return copy.resize(whole) && copy.resize(whole + mostMissingBytes) ? std::optional(DatFault::Cut)
                                                                           : std::nullopt;
    }
    // The compression's name and version come first.
    const qsizetype link = start.indexOf('\0', start.indexOf('\0', pageSizeAt + 4) + 1) + 1;
    const bool isZstd = start.mid(pageSizeAt + 4).startsWith("zstd");
    return link > pageSizeAt + 4 ? Version7Mender(copy, stream, pageSize, isZstd).mend(link) : std::nullopt;
}

} // namespace stallview::ftrace
