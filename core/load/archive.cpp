#include "core/load/archive.h"

#include <QDir>

#include <archive.h>
#include <archive_entry.h>

#include <filesystem>
#include <memory>
#include <vector>

namespace stallview {
namespace {

constexpr int maxArchiveEntries = 100'000;
/// Traces and logs shrink some 10 to 50 times.
constexpr qint64 maxExpansion = 500;
constexpr qint64 expansionAllowance = 256 << 20;

using ArchiveReader = std::unique_ptr<archive, int (*)(archive*)>;

ArchiveReader openArchive(const QString& path)
{
    ArchiveReader reader(archive_read_new(), archive_read_free);
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_xz, archive_read_support_filter_bzip2,
          archive_read_support_filter_zstd, archive_read_support_format_tar, archive_read_support_format_zip,
          archive_read_support_format_raw})
        support(reader.get());
    if (archive_read_open_filename(reader.get(), QFile::encodeName(path).constData(), 1 << 16) != ARCHIVE_OK)
        reader.reset();
    return reader;
}

/// The name with nothing that could lead out of the folder.
QString placeInside(const QString& folder, const char* name)
{
    QStringList parts = QFile::decodeName(name).split('/', Qt::SkipEmptyParts);
    parts.removeAll("..");
    return folder + '/' + parts.join('/');
}

} // namespace

bool isArchive(const QString& path)
{
    const ArchiveReader reader = openArchive(path);
    archive_entry* entry = nullptr;
    if (!reader)
        return false;
    const bool isCompressed = archive_filter_count(reader.get()) > 1;
    return isCompressed || (archive_read_next_header(reader.get(), &entry) >= ARCHIVE_WARN && entry &&
                            archive_format(reader.get()) != ARCHIVE_FORMAT_RAW);
}

std::optional<Error> unpackArchive(const QString& path, const QString& folder, const std::stop_token& stop,
                                   std::optional<qint64> atMost)
{
    const ArchiveReader reader = openArchive(path);
    if (!reader)
        return Error{path + ": cannot be opened as an archive."};
    const auto damage = [&] {
        return Error{path + ": the archive is cut or damaged (" +
                     QString::fromUtf8(archive_error_string(reader.get())) + ")."};
    };
    const qint64 plausible = QFileInfo(path).size() * maxExpansion + expansionAllowance;
    std::error_code unknownSpace;
    const auto room = qint64(std::filesystem::space(QFile::encodeName(folder).data(), unknownSpace).available / 10 * 9);
    std::vector<char> buffer(1 << 18);
    qint64 written = 0;

    archive_entry* entry = nullptr;
    for (int entries = 0;; ++entries) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status == ARCHIVE_EOF)
            return std::nullopt;
        if (status < ARCHIVE_WARN)
            return damage();
        if (entries == maxArchiveEntries || stop.stop_requested())
            return Error{path + ": holds more than 100,000 files. Unpack the trace and open its folder."};
        const bool isLoneFile = archive_format(reader.get()) == ARCHIVE_FORMAT_RAW;
        const char* name = archive_entry_pathname(entry);
        QFile file(isLoneFile ? folder + '/' + QFileInfo(path).completeBaseName()
                              : placeInside(folder, name ? name : ""));
        const char* twin = archive_entry_hardlink(entry);
        if (!twin && archive_entry_filetype(entry) != AE_IFREG)
            continue;
        QDir().mkpath(QFileInfo(file).path());
        if (twin) {
            QFile::link(placeInside(folder, twin), file.fileName());
            continue;
        }
        file.remove();
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
            return Error{path + ": cannot unpack " + QFile::decodeName(name) + " (" + file.errorString() + ")."};
        while (const la_ssize_t count = archive_read_data(reader.get(), buffer.data(), buffer.size())) {
            if (count < 0)
                return damage();
            written += count;
            if (std::max<qint64>(written, archive_entry_size(entry)) > plausible || stop.stop_requested())
                return Error{path + ": unpacks to more than 500 times its size. Unpack it yourself if that is right."};
            if (written > room || file.write(buffer.data(), count) != count)
                return Error{path + ": no room to unpack it in " + QDir::tempPath() + ". Set TMPDIR to a larger disk."};
            if (atMost && written >= *atMost)
                return std::nullopt;
        }
    }
}

} // namespace stallview
