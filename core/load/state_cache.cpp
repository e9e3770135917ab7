#include "core/load/state_cache.h"

#include "core/load/cache_directory.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

#include <cstring>

#include <sys/stat.h>
#include <xxhash.h>

namespace stallview::load {
namespace {

constexpr qint64 defaultCacheMegabytes = 20 << 10;

/// The end of a cache file, after the chunks and the directory.
struct CacheTrailer {
    std::uint64_t key = 0;
    std::uint64_t chunkBytes = 0;
    std::uint64_t chunkChecksum = 0;
    std::uint64_t directoryChecksum = 0;
};

std::uint64_t hashOf(QByteArrayView bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

/// Unlike the modification time, the change time cannot be set back.
QByteArray fingerprintOf(const struct stat& status)
{
    const std::array<std::int64_t, 6> parts{std::int64_t(status.st_ino), status.st_size,        status.st_mtim.tv_sec,
                                            status.st_mtim.tv_nsec,      status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return {reinterpret_cast<const char*>(parts.data()), sizeof parts};
}

/// Says that the entry's chunks were sound in this state of the file, during this boot. That spares reading
/// gigabytes at each opening, and still catches a crash that lost writes. Its age is the time of the last use.
class CheckStamp {
public:
    CheckStamp(const QString& entryPath, int entryDescriptor) : m_file(entryPath + ".checked")
    {
        struct stat status = {};
        fstat(entryDescriptor, &status);
        m_content = fingerprintOf(status) + QSysInfo::bootUniqueId();
    }

    bool isThere() { return m_file.open(QIODevice::ReadOnly) && m_file.read(m_content.size() + 1) == m_content; }

    void put()
    {
        m_file.close();
        if (m_file.open(QIODevice::WriteOnly, QFile::ReadOwner | QFile::WriteOwner))
            m_file.write(m_content);
    }

private:
    QFile m_file;
    QByteArray m_content;
};

bool hasChecksum(QByteArrayView bytes, std::uint64_t checksum, const std::stop_token& stop)
{
    constexpr qsizetype step = 4 << 20;
    const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> hash(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset(hash.get());
    for (qsizetype at = 0; at < bytes.size() && !stop.stop_requested(); at += step)
        XXH3_64bits_update(hash.get(), bytes.data() + at, std::min(step, bytes.size() - at));
    return XXH3_64bits_digest(hash.get()) == checksum;
}

qint64 cacheLimitBytes()
{
    bool isSet = false;
    const qint64 megabytes = qEnvironmentVariableIntValue("STALLVIEW_CACHE_MB", &isSet);
    return (isSet ? megabytes : defaultCacheMegabytes) << 20;
}

void evictDownTo(qint64 bytes)
{
    const QDir folder(StateCache::folder());
    std::multimap<QDateTime, QFileInfo, std::greater<>> byLastUse;
    for (const QFileInfo& entry : folder.entryInfoList({"*.states"}, QDir::Files))
        byLastUse.emplace(std::max(entry.lastModified(), QFileInfo(entry.filePath() + ".checked").lastModified()),
                          entry);
    for (const auto& [lastUse, entry] : byLastUse) {
        bytes -= entry.size();
        if (bytes < 0) {
            QFile::remove(entry.filePath());
            QFile::remove(entry.filePath() + ".checked");
        }
    }
    // Where files cannot be made without a name, a killed load leaves one.
    for (const QFileInfo& part : folder.entryInfoList({"*.part"}, QDir::Files)) {
        if (part.lastModified().daysTo(QDateTime::currentDateTime()) > 1)
            QFile::remove(part.filePath());
    }
}

} // namespace

QByteArray fingerprint(const QString& path)
{
    struct stat status = {};
    stat(QFile::encodeName(path).constData(), &status);
    return fingerprintOf(status);
}

QString StateCache::folder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/stallview";
}

StateCache::StateCache(const TraceFileSet& files, const QByteArray& settings)
{
    QByteArray names;
    QByteArray state = char(files.selection) + fingerprint("/proc/self/exe");
    for (const TraceFiles& trace : files.traces) {
        names += trace.path.toUtf8() + '\0';
        for (const QString& file : trace.files)
            state += file.toUtf8() + fingerprint(file);
    }
    m_path = folder() + QString::asprintf("/%016llx.states", qulonglong(hashOf(names)));
    m_key = hashOf(state + settings);
}

std::optional<Trace> StateCache::read(const std::stop_token& stop) const
{
    struct Entry {
        QFile file;
        std::optional<MappingGuard> guard;
    };
    const auto entry = std::make_shared<Entry>();
    QFile* const file = &entry->file;
    file->setFileName(m_path);
    CacheTrailer trailer;
    const qint64 size = file->open(QIODevice::ReadOnly) ? file->size() : 0;
    const uchar* mapped = size >= qint64(sizeof trailer) ? file->map(0, size) : nullptr;
    if (!mapped)
        return std::nullopt;
    entry->guard.emplace(mapped, size);
    const QByteArrayView body(mapped, size - qint64(sizeof trailer));
    std::memcpy(&trailer, body.end(), sizeof trailer);
    if (trailer.key != m_key || trailer.chunkBytes > std::uint64_t(body.size()))
        return std::nullopt;
    const QByteArrayView chunks = body.first(qsizetype(trailer.chunkBytes));
    const QByteArrayView directory = body.sliced(chunks.size());

    // File times are too coarse to tell a write that follows ours at once, so a small entry is always checked.
    constexpr qsizetype quickToCheck = 32 << 20;
    CheckStamp stamp(m_path, file->handle());
    const bool isTrusted = chunks.size() > quickToCheck && stamp.isThere();
    if (hashOf(directory) != trailer.directoryChecksum ||
        !(isTrusted || hasChecksum(chunks, trailer.chunkChecksum, stop)))
        return std::nullopt;
    std::optional<Trace> trace = readCacheDirectory(QByteArray::fromRawData(directory.data(), directory.size()),
                                                    std::as_bytes(std::span(chunks.data(), chunks.size())));
    if (trace) {
        trace->storage = {entry};
        stamp.put();
    }
    return trace;
}

std::shared_ptr<FileStore> StateCache::newStore() const
{
    QDir().mkpath(QFileInfo(folder()).path());
    QDir().mkdir(folder(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return std::make_shared<FileStore>(folder());
}

void StateCache::write(const Trace& trace, FileStore& store) const
{
    if (!store.isWhole())
        return;
    QByteArray ending = writeCacheDirectory(trace, [&](const void* chunk) { return store.offsetOf(chunk); });
    const CacheTrailer trailer{m_key, std::uint64_t(store.size()), store.checksum(), hashOf(ending)};
    ending.append(reinterpret_cast<const char*>(&trailer), sizeof trailer);
    const qint64 room = cacheLimitBytes() - store.size() - ending.size();
    QTemporaryFile& file = store.file();
    if (room < 0 || !file.seek(store.size()) || file.write(ending) != ending.size() || !file.flush())
        return;
    // Renaming over the old entry would make ext4 write the new one out first, which takes seconds.
    QFile::remove(m_path);
    evictDownTo(room);
    if (!file.rename(m_path))
        return;
    file.setAutoRemove(false);
    if (QFile entry(m_path); entry.open(QIODevice::ReadOnly))
        CheckStamp(m_path, entry.handle()).put();
}

} // namespace stallview::load
