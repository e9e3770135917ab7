#include "core/load/inputs.h"

#include "core/load/archive.h"
#include "core/load/jvm_file.h"

#include <QDirIterator>

#include <set>

namespace stallview {
namespace {

constexpr int maxFolderDepth = 32;
constexpr int maxSearchedFiles = 100'000;

bool beginsLikeStream(const QString& path)
{
    QFile file(path);
    const QByteArray magic = file.open(QIODevice::ReadOnly) ? file.read(4) : QByteArray();
    return magic == "\xc1\x1f\xfc\xc1" || magic == "\xc1\xfc\x1f\xc1";
}

bool isNamedLikeArchive(const QString& name)
{
    return name.contains(".tar") || name.endsWith(".tgz") || name.endsWith(".zip");
}

class InputFinder {
public:
    explicit InputFinder(const std::stop_token& stop) : m_stop(stop) {}

    Result<Inputs> find(const QStringList& paths)
    {
        for (const QString& path : paths) {
            const std::size_t tracesBefore = m_inputs.traces.size();
            if (const std::optional<Error> error = addPath(QDir::cleanPath(QFileInfo(path).absoluteFilePath())))
                return Error{m_inputs.asUserKnowsIt(error->message), error->choices};
            m_inputs.pathsWithTraces += m_inputs.traces.size() > tracesBefore ? 1 : 0;
        }
        return std::move(m_inputs);
    }

private:
    std::optional<Error> addPath(const QString& path)
    {
        const QFileInfo info(path);
        if (!info.exists())
            return addMissing(path);
        if (!info.isReadable() || (info.isDir() && !info.isExecutable()))
            return Error{path + ": permission denied. LTTng writes as root: make the trace yours with chown -R."};
        if (info.isDir())
            return addFolder(path);
        if (!info.isFile())
            return Error{path + ": neither a folder nor a regular file."};
        if (info.fileName() == "metadata" || beginsLikeStream(path))
            return addFolder(info.path());
        if (isJvmFile(path) || info.size() == 0)
            return addJvmFile(path);
        if (isArchive(path) && !isUnpacked(path))
            return addArchive(path, {});
        return Error{path + ": not an LTTng trace, JFR recording, GC log or archive of them."};
    }

    /// The path may lead into an archive, or through a folder that is closed to us.
    std::optional<Error> addMissing(const QString& path)
    {
        QFileInfo parent(path);
        while (!parent.exists())
            parent.setFile(parent.path());
        if (parent.isFile() && isArchive(parent.filePath()) && !isUnpacked(path))
            return addArchive(parent.filePath(), path.mid(parent.filePath().size()));
        if (parent.isDir() && !parent.isExecutable())
            return Error{parent.filePath() + ": permission denied. Check its owner and mode."};
        return Error{path + ": no such file or folder."};
    }

    bool isUnpacked(const QString& path) const
    {
        return m_inputs.unpacked && path.startsWith(m_inputs.unpacked->path());
    }

    std::optional<Error> addJvmFile(const QString& path)
    {
        if (isFirstSight(path))
            m_inputs.jvmFiles << path;
        ++m_found;
        return std::nullopt;
    }

    bool isFirstSight(const QString& path) { return m_seen.insert(QFileInfo(path).canonicalFilePath()).second; }

    QString folderFor(const QString& archive)
    {
        if (!m_inputs.unpacked)
            m_inputs.unpacked = std::make_shared<UnpackFolder>();
        if (!m_inputs.unpacked->isValid())
            return {};
        QString folder = m_inputs.unpacked->filePath(QString::asprintf("%06zu.d", m_inputs.archives.size()));
        QDir().mkpath(folder);
        m_inputs.archives[folder] = archive;
        return folder;
    }

    std::optional<Error> addArchive(const QString& archive, const QString& inside)
    {
        const QString folder = folderFor(archive);
        if (folder.isEmpty())
            return Error{archive + ": cannot be unpacked in " + QDir::tempPath() +
                         ". Set TMPDIR to a writable folder."};
        const std::optional<Error> damage = unpackArchive(archive, folder, m_stop);
        if (const QString lone = folder + '/' + QFileInfo(archive).completeBaseName(); QFileInfo(lone).isFile())
            m_inputs.archives[lone] = archive;
        const std::optional<Error> error = addPath(folder + inside);
        if (damage && !error)
            m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, damage->message});
        return error && damage ? damage : error;
    }

    /// A rotated log may lie compressed beside the trace. A look at its start tells.
    void addIfCompressedJvmFile(const QString& path)
    {
        const QString folder = folderFor(path);
        const QString inside = '/' + QFileInfo(path).completeBaseName();
        if (!folder.isEmpty() && !unpackArchive(path, folder, m_stop, 1) && isJvmFile(folder + inside))
            addArchive(path, inside);
    }

    std::optional<Error> addFolder(const QString& path)
    {
        const int foundBefore = m_found;
        const int filesBefore = m_files;
        m_streamsWithoutMetadata.clear();
        m_archivesSeen.clear();
        if (m_seen.contains(QFileInfo(path).canonicalFilePath()))
            return std::nullopt;
        search(path, 0);
        if (m_files > maxSearchedFiles)
            return Error{path + ": holds more than 100,000 files. Open the trace's own folder."};

        const QString noMetadata = ": has stream files but no metadata file, without which they cannot be read. Copy "
                                   "the whole folder that LTTng wrote.";
        if (m_found > foundBefore) {
            for (const QString& folder : m_streamsWithoutMetadata)
                m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, folder + noMetadata});
            return std::nullopt;
        }
        if (!m_streamsWithoutMetadata.isEmpty())
            return Error{m_streamsWithoutMetadata.front() + noMetadata};
        if (!m_inputs.diagnostics.empty())
            return Error{m_inputs.diagnostics.back().message};
        if (!m_archivesSeen.isEmpty() && !isUnpacked(path))
            return Error{path + ": holds no trace, only archives. Open one of them.", m_archivesSeen};
        if (m_files == filesBefore)
            return Error{path + ": the folder is empty. Open the folder that lttng create named."};
        return Error{path + ": no trace here: no metadata file, JFR recording or GC log in it or below it."};
    }

    void search(const QString& path, int depth)
    {
        if (!isFirstSight(path) || m_stop.stop_requested())
            return;
        if (const QFileInfo info(path); !info.isReadable() || !info.isExecutable() || depth > maxFolderDepth) {
            m_inputs.diagnostics.push_back(
                {Diagnostic::Kind::Skipped,
                 path + (depth > maxFolderDepth ? ": lies more than 32 folders deep."
                                                : ": permission denied. Check its owner and mode.")});
            return;
        }
        QStringList files;
        QStringList folders;
        for (QDirIterator each(path, QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot); each.hasNext();) {
            const QFileInfo entry = each.nextFileInfo();
            (entry.isDir() ? folders : files) << entry.filePath();
            if (++m_files > maxSearchedFiles)
                return;
        }
        files.sort();
        folders.sort();
        const bool isTrace = files.removeOne(path + "/metadata");
        addFiles(path, files, isTrace);
        for (const QString& folder : folders) {
            if (m_files <= maxSearchedFiles && !(isTrace && folder.endsWith("/index")))
                search(folder, depth + 1);
        }
    }

    void addFiles(const QString& folder, const QStringList& files, bool isTrace)
    {
        QStringList streams;
        bool hasStream = false;
        for (const QString& file : files) {
            const bool isStream = beginsLikeStream(file);
            hasStream = hasStream || isStream;
            if (!isStream && isJvmFile(file))
                addJvmFile(file);
            else if (!isStream && isNamedLikeArchive(QFileInfo(file).fileName()))
                m_archivesSeen << file;
            else if (!isStream && file.endsWith(".gz"))
                addIfCompressedJvmFile(file);
            else
                streams << file;
            if (m_stop.stop_requested())
                return;
        }
        if (isTrace) {
            m_inputs.traces.push_back({folder, streams});
            ++m_found;
        } else if (hasStream) {
            m_streamsWithoutMetadata << folder;
        }
    }

    const std::stop_token& m_stop;
    Inputs m_inputs;
    std::set<QString> m_seen;
    QStringList m_streamsWithoutMetadata;
    QStringList m_archivesSeen;
    int m_files = 0;
    int m_found = 0;
};

} // namespace

QString Inputs::asUserKnowsIt(QString text) const
{
    // A compressed log's archive can itself lie in an earlier one.
    for (const auto& [folder, archive] : archives)
        text.replace(folder, archive);
    return text;
}

Result<Inputs> findInputs(const QStringList& paths, const std::stop_token& stop)
{
    return InputFinder(stop).find(paths);
}

} // namespace stallview
