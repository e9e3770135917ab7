#include "core/load/archive.h"

#include "core/files/folders.h"

#include <QDir>
#include <QRegularExpression>

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>
#include <vector>

namespace stallview::load {
namespace {

constexpr int maxArchiveEntries = 100'000;
/// Traces and logs shrink some 10 to 50 times.
constexpr qint64 maxExpansion = 500;
constexpr qint64 expansionAllowance = 256 << 20;
constexpr qint64 glimpseBytes = 1 << 20;

struct ArchiveReader {
    explicit ArchiveReader(const QString& path)
    {
        for (const auto support :
             {archive_read_support_filter_gzip, archive_read_support_filter_xz, archive_read_support_filter_bzip2,
              archive_read_support_filter_zstd, archive_read_support_filter_lz4, archive_read_support_format_tar,
              archive_read_support_format_zip, archive_read_support_format_raw})
            support(get());
        isOpen = archive_read_open_filename(get(), QFile::encodeName(path).constData(), 1 << 16) == ARCHIVE_OK;
    }

    archive* get() const { return handle.get(); }

    std::unique_ptr<archive, int (*)(archive*)> handle{archive_read_new(), archive_read_free};
    bool isOpen = false;
};

/// The name with nothing that could lead out of the folder.
QString placeInside(const QString& folder, const char* name)
{
    QStringList parts = QFile::decodeName(name).split('/', Qt::SkipEmptyParts);
    parts.removeAll("..");
    return folder + '/' + parts.join('/');
}

/// libarchive gives names in the locale's encoding, or none where that fails. Qt writes them as UTF-8 in any locale.
class Utf8Locale {
public:
    Utf8Locale() : m_before(uselocale(utf8())) {}
    ~Utf8Locale() { uselocale(m_before); }
    Q_DISABLE_COPY_MOVE(Utf8Locale)

private:
    static locale_t utf8()
    {
        static auto* const locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return locale;
    }

    locale_t m_before;
};

class Unpacker {
public:
    Unpacker(const QString& path, const QString& folder, Portion portion, const std::stop_token& stop)
        : m_path(path), m_folder(folder), m_portion(portion), m_stop(stop), m_reader(path),
          m_plausible(QFileInfo(path).size() * maxExpansion + expansionAllowance), m_room(files::roomIn(folder))
    {
    }

    Unpacked unpack()
    {
        const QString why = m_reader.isOpen ? unpackEntries() : damage();
        if (!why.isEmpty())
            m_result.error = Error{m_path + ": " + why};
        return m_result;
    }

private:
    // These say what went wrong, or return nothing.

    QString damage() const
    {
        return "the archive is cut or damaged (" + QString::fromUtf8(archive_error_string(m_reader.get())) + ").";
    }

    QString unpackEntries()
    {
        archive_entry* entry = nullptr;
        for (int entries = 0; m_portion != Portion::Glimpse || m_result.files.isEmpty(); ++entries) {
            const int status = archive_read_next_header(m_reader.get(), &entry);
            if (status == ARCHIVE_EOF)
                break;
            if (status < ARCHIVE_WARN)
                return damage();
            if (entries == maxArchiveEntries || m_stop.stop_requested())
                return "holds more than 100,000 files. Unpack the trace and open its folder.";
            if (!archive_entry_hardlink(entry) && archive_entry_filetype(entry) != AE_IFREG)
                continue;
            m_result.hasMore = m_portion == Portion::FirstFile && !m_result.files.isEmpty();
            if (m_result.hasMore)
                break;
            if (QString why = unpackFile(entry); !why.isEmpty())
                return why;
        }
        return {};
    }

    QString unpackFile(archive_entry* entry)
    {
        const char* name = archive_entry_pathname(entry);
        if (!name)
            return "holds a file whose name cannot be decoded. Unpack it yourself.";
        if (archive_entry_is_encrypted(entry))
            return "the archive is encrypted. Unpack it yourself.";
        const bool isLoneFile = archive_format(m_reader.get()) == ARCHIVE_FORMAT_RAW;
        QFile file(isLoneFile ? m_folder + '/' + QFileInfo(withoutArchiveEnding(m_path)).fileName()
                              : placeInside(m_folder, name));
        QDir().mkpath(QFileInfo(file).path());
        if (const char* twin = archive_entry_hardlink(entry)) {
            QFile::link(placeInside(m_folder, twin), file.fileName());
            return {};
        }
        file.remove();
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
            return "cannot unpack " + QFile::decodeName(name) + " (" + file.errorString() + ").";
        m_result.files << file.fileName();
        while (m_portion != Portion::Glimpse || m_written < glimpseBytes) {
            const la_ssize_t count = archive_read_data(m_reader.get(), m_buffer.data(), m_buffer.size());
            if (count <= 0)
                return count < 0 ? damage() : QString();
            m_written += count;
            if (std::max<qint64>(m_written, archive_entry_size(entry)) > m_plausible || m_stop.stop_requested())
                return "unpacks to more than 500 times its size. Unpack it yourself if that is right.";
            if (m_written > m_room || file.write(m_buffer.data(), count) != count)
                return "no room to unpack it in " + QDir::tempPath() + ". Set TMPDIR to a larger disk.";
        }
        return {};
    }

    const Utf8Locale m_locale;
    const QString& m_path;
    const QString& m_folder;
    Portion m_portion;
    const std::stop_token& m_stop;
    ArchiveReader m_reader;
    qint64 m_plausible;
    qint64 m_room;
    qint64 m_written = 0;
    std::vector<char> m_buffer = std::vector<char>(1 << 18);
    Unpacked m_result;
};

} // namespace

bool isArchive(const QString& path)
{
    const ArchiveReader reader(path);
    // Any bytes open as raw data, unless they are compressed and break off early.
    if (!reader.isOpen)
        return QFileInfo(path).isReadable() && QFileInfo(path).size() > 0;
    if (archive_filter_count(reader.get()) > 1)
        return true;
    // A file that begins with zeros, as a damaged log or stream can, reads as a tar without entries.
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader.get(), &entry);
    return (status == ARCHIVE_OK || status == ARCHIVE_WARN) && archive_format(reader.get()) != ARCHIVE_FORMAT_RAW;
}

QString withoutArchiveEnding(const QString& path)
{
    static const QRegularExpression ending(R"((?<=[^/])(\.tar)?\.(gz|xz|bz2|zst|lz4|zip|tgz|tar)$)");
    return QString(path).remove(ending);
}

Unpacked unpackArchive(const QString& path, const QString& folder, Portion portion, const std::stop_token& stop)
{
    return Unpacker(path, folder, portion, stop).unpack();
}

} // namespace stallview::load
