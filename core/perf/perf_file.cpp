#include "core/perf/perf_file.h"

#include "core/model/text.h"
#include "core/perf/loss_finder.h"
#include "core/perf/narrow_processes.h"
#include "core/perf/record_unpacker.h"
#include "core/perf/stream_window.h"

#include <QFileInfo>

#include <bit>

namespace stallview::perf {
namespace {

constexpr std::size_t blockBytes = 64 << 10;
constexpr std::uint64_t largestSection = 64 << 20;
constexpr std::size_t pipeHeaderSize = 16;
constexpr std::size_t fileHeaderSize = 104;

struct FileSection {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;

    static FileSection read(ByteCursor& in) { return {in.u64(), in.u64()}; }
    bool liesIn(const RecordStream& stream) const { return offset <= stream.size() && size <= stream.size() - offset; }
};

class PerfFileReader {
public:
    PerfFileReader(const std::function<void(double)>& progress, const std::stop_token& stop)
        : m_progress(progress), m_stop(stop)
    {
    }

    Result<std::shared_ptr<const PerfFile>> read(const QString& path)
    {
        Result<RecordStream> opened = RecordStream::open(path);
        if (!opened)
            return opened.error();
        const RecordStream& stream = m_file->streams.emplace_back(std::move(*opened));
        const Result<FileSection> data = readHeader(stream);
        if (!data)
            return data.error();
        std::optional<Error> error = scanFile(stream, *data);
        for (const QString& other : threadFilesBeside(path)) {
            Result<RecordStream> more = RecordStream::open(other);
            if (!more) {
                skip("is not whole, since " + other + ' ' + more.error().message);
                m_file->isRepeatable = false;
                m_losses.noteHole();
            } else if (const FileSection all{0, more->size()}; !error) {
                error = scanFile(m_file->streams.emplace_back(std::move(*more)), all);
            }
        }
        if (m_stop.stop_requested())
            return Error::cancelled();
        if (m_header.isTooLarge)
            return Error{"has more than 16,384 kinds of event, or 4 million ids for them. Record fewer."};
        if (error)
            return *error;
        finish();
        return std::shared_ptr<const PerfFile>(m_file);
    }

private:
    void skip(const QString& why) { m_file->diagnostics.push_back({Diagnostic::Kind::Skipped, why}); }

    /// Returns where the records lie.
    Result<FileSection> readHeader(const RecordStream& stream)
    {
        const std::string bytes = stream.read(0, fileHeaderSize);
        if (!beginsLikePerfData(bytes))
            return Error{"is not a perf.data file."};
        m_header.isBigEndian = bytes.front() == '2';
        ByteCursor in = m_header.cursor(bytes);
        in.u64();
        if (in.u64() == pipeHeaderSize)
            return FileSection{pipeHeaderSize, stream.size() - pipeHeaderSize};
        const std::uint64_t attrSize = in.u64();
        const FileSection attrs = FileSection::read(in);
        FileSection data = FileSection::read(in);
        FileSection::read(in);
        constexpr std::uint64_t smallestAttr = 64 + sizeof(FileSection);
        if (!in.isWhole() || !attrs.liesIn(stream) || attrSize < smallestAttr || attrSize > 4096 ||
            data.offset > stream.size())
            return Error{"its header is cut short or damaged, and without that no record can be read."};
        for (std::uint64_t at = 0; at + attrSize <= attrs.size && !m_header.isTooLarge; at += attrSize) {
            const std::string attr = stream.read(attrs.offset + at, attrSize);
            ByteCursor entry = m_header.cursor(attr);
            entry.take(attrSize - sizeof(FileSection));
            const FileSection ids = FileSection::read(entry);
            m_idBytes += std::min(ids.size, largestSection);
            m_header.isTooLarge = m_idBytes > 8 * maxCounterIds;
            m_header.addAttr(attr, stream.read(ids.offset, m_header.isTooLarge ? 0 : ids.size));
        }

        // perf adds the size and the features only as it ends.
        if (data.size > 0 && data.liesIn(stream)) {
            readFeatures(stream, in.take(32), data.offset + data.size);
            return data;
        }
        skip(data.size == 0 ? "perf did not finish it, as when it is killed or still running, so its last events and "
                              "its closing header are missing."
                            : "is cut short by " +
                                  formatBytes(std::int64_t(std::min(data.size, latestRecordTime) -
                                                           (stream.size() - data.offset))) +
                                  " or more, so its last events and its closing header are missing.");
        m_isUnfinished = true;
        data.size = stream.size() - data.offset;
        return data;
    }

    void readFeatures(const RecordStream& stream, std::string_view bitmap, std::uint64_t tableOffset)
    {
        // The words are longs. The host's name is always there, which tells those of a 32-bit big-endian machine.
        std::uint64_t features = m_header.cursor(bitmap).u64();
        if (constexpr std::uint64_t hostName = 1U << 3U; m_header.isBigEndian && (features & hostName) == 0)
            features = std::rotl(features, 32);
        const std::string table = stream.read(tableOffset, 64 * sizeof(FileSection));
        ByteCursor in = m_header.cursor(table);
        bool isWhole = true;
        for (unsigned feature = 0; feature < 64; ++feature) {
            if ((features >> feature & 1U) == 0)
                continue;
            const FileSection section = FileSection::read(in);
            if (!PerfHeader::wantsFeature(feature))
                continue;
            isWhole &= in.isWhole() && section.liesIn(stream) && section.size <= largestSection;
            m_header.addFeature(feature, stream.read(section.offset, std::min(section.size, largestSection)));
        }
        if (!isWhole)
            skip("its closing header is cut short, damaged or over 64 MiB, so some of what that tells is missing.");
    }

    std::optional<Error> scanFile(const RecordStream& stream, FileSection data)
    {
        scan(stream, data, true);
        if (m_noRoom)
            return m_noRoom;
        if (!m_unpacker)
            return std::nullopt;
        const RecordStream& unpacked = m_file->streams.emplace_back(m_unpacker->finish());
        scan(unpacked, {0, unpacked.size()}, false);
        if (const std::optional<Error>& failure = m_unpacker->failure()) {
            skip(failure->message);
            m_file->isRepeatable = false;
        }
        if (m_unpacker->failure() || m_lostPackedRecords)
            m_losses.noteHole();
        m_unpacker.reset();
        m_lostPackedRecords = false;
        return std::nullopt;
    }

    void scan(const RecordStream& stream, FileSection data, bool isOuter)
    {
        const std::uint64_t end = data.offset + data.size;
        StreamWindow window(stream, end);
        RecordBlock block{&stream, data.offset};
        std::uint64_t at = data.offset;
        const auto endBlock = [&](std::uint64_t next) {
            block.size = std::uint32_t(at - block.offset);
            block.number = std::uint32_t(m_file->blocks.size());
            if (block.earliest != Duration::max())
                m_file->blocks.push_back(block);
            block = {&stream, at = next};
            if (m_progress && isOuter)
                m_progress(double(std::min(at, end)) / double(end));
        };
        PerfRecord record;
        while (at < end && !m_stop.stop_requested()) {
            const std::string_view bytes = window.from(at);
            // Another core has read them, and each record's place is known only from the one before.
            for (const std::size_t ahead : {1024, 1088})
                __builtin_prefetch(bytes.data() + std::min(ahead, bytes.size()));
            ByteCursor in = m_header.cursor(bytes);
            const RecordHead head = readRecordHead(in);
            const bool isWhole = head.isPlausible() && head.size <= bytes.size();
            if (isWhole && !head.isKernels()) {
                const std::uint64_t following =
                    addToolRecord(stream, at, head, in.take(head.size - recordHeadSize), isOuter);
                at += head.size;
                if (following > 0)
                    endBlock(at + std::min(following, end - at + 1));
            } else if (isWhole && parseRecord(m_header, {bytes.data(), head.size}, record)) {
                addKernelRecord(record, block);
                at += head.size;
            } else {
                const std::uint64_t next = nextSample(window, at + 1, end);
                noteUnreadable(next - at, next == end, isOuter);
                endBlock(next);
            }
            if (at - block.offset >= blockBytes)
                endBlock(at);
        }
        if (at > end)
            noteUnreadable(0, true, isOuter);
        endBlock(end);
    }

    void noteUnreadable(std::uint64_t bytes, bool isAtEnd, bool isOuter)
    {
        if (isAtEnd && bytes < longestRecord)
            m_endsInRecord = true;
        else
            m_damagedBytes += bytes;
        // The records of a compressed file are seen only after all of it is unpacked.
        if (isOuter && m_unpacker)
            m_lostPackedRecords = true;
        else
            m_losses.noteHole();
    }

    /// After damage: the next place where a sample lies that is followed by a plausible record.
    std::uint64_t nextSample(StreamWindow& window, std::uint64_t at, std::uint64_t end) const
    {
        for (PerfRecord record; at < end && !m_stop.stop_requested(); ++at) {
            const std::string_view bytes = window.from(at);
            if (bytes.size() < recordHeadSize)
                break;
            ByteCursor in = m_header.cursor(bytes);
            const RecordHead head = readRecordHead(in);
            if (head.type != PERF_RECORD_SAMPLE || head.size % 8 != 0 || !head.isPlausible())
                continue;
            in.take(head.size - recordHeadSize);
            // Without ids any bytes would parse, but hardly to a time near the others.
            if (readRecordHead(in).isPlausible() && parseRecord(m_header, bytes.substr(0, head.size), record) &&
                (record.counter || std::chrono::abs(record.time - m_file->latest) < 1h))
                return at;
        }
        return end;
    }

    /// Returns how many bytes follow the record as a part of it.
    std::uint64_t addToolRecord(const RecordStream& stream, std::uint64_t at, RecordHead head, std::string_view body,
                                bool isOuter)
    {
        ByteCursor in = m_header.cursor(body);
        switch (head.type) {
        case ToolRecord::TracingData: {
            const std::uint64_t size = in.u32();
            m_header.tracingData = stream.read(at + head.size, std::min(size, largestSection));
            return size;
        }
        case ToolRecord::AuxTrace:
            m_hasHardwareTrace = true;
            return in.u64();
        case ToolRecord::Compressed:
        case ToolRecord::AlignedCompressed:
            if (isOuter)
                unpack(head.type == ToolRecord::Compressed ? body : in.take(in.u64()), stream.size());
            return 0;
        default:
            m_header.addRecord(head.type, head.misc, body);
            return 0;
        }
    }

    void unpack(std::string_view packed, std::uint64_t fileSize)
    {
        if (!m_unpacker && !m_noRoom) {
            if (Result<RecordStream> target = RecordStream::temporary())
                m_unpacker.emplace(std::move(*target), fileSize);
            else
                m_noRoom = target.error();
        }
        if (m_unpacker && !m_lostPackedRecords)
            m_unpacker->add(packed);
    }

    void addKernelRecord(const PerfRecord& record, RecordBlock& block)
    {
        constexpr std::size_t mostExamples = 32;
        ++block.records;
        block.earliest = std::min(block.earliest, record.time);
        block.latest = std::max(block.latest, record.time);
        m_losses.add(m_header, record);
        if (record.isEvent() && record.time != 0ns) {
            m_file->earliest = std::min(m_file->earliest, record.time);
            m_file->latest = std::max(m_file->latest, record.time);
            m_file->hasSwitchRecords |= record.isSwitch();
        }
        if (!record.isSample())
            return m_narrowProcesses.add(m_header, record);
        if (const int root = record.attr->isTracepoint() ? tracepointTid(m_header, record).value_or(0) : 0;
            root > 0 && record.tid >= 0) {
            m_tidsDiffering += root != record.tid ? 1 : -1;
            if (root != record.tid && record.tid > 0 && m_file->rootTids.size() < maxCounterIds)
                m_file->rootTids[record.tid] = root;
        }
        if (m_file->samples.size() < m_header.attrs.size())
            m_file->samples.resize(m_header.attrs.size());
        AttrSamples& samples = m_file->samples[std::size_t(record.attr - m_header.attrs.data())];
        if (samples.count++ < mostExamples && record.data.size() < 128)
            samples.examples.emplace_back(record.data);
    }

    void finish()
    {
        if (m_isUnfinished)
            m_losses.noteHole();
        else if (m_endsInRecord)
            skip("is cut short in the middle of a record, so its last events are missing.");
        if (m_damagedBytes > 0)
            skip("is damaged: " + formatBytes(std::int64_t(m_damagedBytes)) +
                 " of records cannot be read, and are left out.");
        if (m_hasHardwareTrace)
            skip("holds a hardware trace, such as Intel PT, which is not read.");
        m_file->samples.resize(m_header.attrs.size());
        if (m_tidsDiffering <= 0)
            m_file->rootTids.clear();
        m_file->narrowProcesses = m_narrowProcesses.finish();
        m_losses.finish(*m_file);
        std::ranges::stable_sort(m_file->blocks, {}, &RecordBlock::earliest);
    }

    const std::function<void(double)>& m_progress;
    const std::stop_token& m_stop;
    std::shared_ptr<PerfFile> m_file = std::make_shared<PerfFile>();
    PerfHeader& m_header = m_file->header;
    LossFinder m_losses;
    NarrowProcessFinder m_narrowProcesses;
    std::optional<RecordUnpacker> m_unpacker;
    std::optional<Error> m_noRoom;
    std::uint64_t m_idBytes = 0;
    std::uint64_t m_damagedBytes = 0;
    /// How many more samples disagree with their tracepoint about the tid than agree.
    std::int64_t m_tidsDiffering = 0;
    bool m_isUnfinished = false;
    bool m_endsInRecord = false;
    bool m_lostPackedRecords = false;
    bool m_hasHardwareTrace = false;
};

} // namespace

bool beginsLikePerfData(std::string_view start)
{
    return start.starts_with("PERFILE2") || start.starts_with("2ELIFREP");
}

QStringList threadFilesBeside(const QString& path)
{
    const QFileInfo file(path);
    QStringList paths;
    while (file.fileName() == "data" && QFileInfo(path + '.' + QString::number(paths.size())).isFile())
        paths << path + '.' + QString::number(paths.size());
    return paths;
}

Result<std::shared_ptr<const PerfFile>> readPerfFile(const QString& path, const std::function<void(double)>& progress,
                                                     const std::stop_token& stop)
{
    return PerfFileReader(progress, stop).read(path);
}

} // namespace stallview::perf
