#include "core/load/inputs.h"

#include "core/load/archive.h"
#include "core/load/file_names.h"
#include "core/load/foreign_formats.h"
#include "core/load/jvm_file.h"
#include "core/load/piped_input.h"

#include <QDir>
#include <QRegularExpression>

#include <cerrno>
#include <set>
#include <span>

#include <sys/stat.h>
#include <unistd.h>

namespace stallview::load {
namespace {

constexpr int maxFolderDepth = 32;
constexpr int maxSearchedFiles = 100'000;

/// Empty if it can be opened.
QString whyUnreadable(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString() : "cannot be read (" + file.errorString() + ").";
}

// Content decides what is read. A name only settles a doubt, and whether a file that is not read is worth a word.

bool isNamedLikeArchive(const QString& path)
{
    static const QRegularExpression ending(R"(\.(tar(\.\w+)?|tgz|txz|tbz2?|tzst|zip|7z)$)");
    return path.contains(ending);
}

bool isNamedLikeJvmFile(const QString& path)
{
    static const QRegularExpression name(R"((\.jfr|(?<![a-z])(verbose)?gc(?![a-z])[^/]*\.log|gclog)([._-][^/]*)?$)",
                                         QRegularExpression::CaseInsensitiveOption);
    return path.contains(name);
}

class InputFinder {
public:
    InputFinder(TraceFormats formats, const std::stop_token& stop) : m_formats(formats), m_stop(stop) {}

    Result<Inputs> find(const QStringList& paths)
    {
        for (const QString& path : paths) {
            const std::size_t tracesBefore = m_traces.size();
            if (const std::optional<Error> error = addPath(path == standardInputPath ? path : absolutePath(path)))
                return Error{m_inputs.asUserKnowsIt(error->message), error->choices, error->kind};
            m_inputs.pathsWithTraces += m_traces.size() > tracesBefore ? 1 : 0;
        }
        for (const FoundTrace& trace : m_traces) {
            m_inputs.format = m_formats[trace.format];
            m_inputs.traces.push_back(trace.files);
        }
        if (std::ranges::adjacent_find(m_traces, std::not_equal_to(), &FoundTrace::format) != m_traces.end()) {
            Error error{"These traces are of different formats, and cannot be shown together. Open one of them."};
            for (const TraceFiles& trace : m_inputs.traces)
                error.choices << m_inputs.asUserKnowsIt(trace.path);
            return error;
        }
        for (const QString& archive : std::as_const(m_archivesSeen)) {
            if (isFirstSight(archive))
                skip(archive, "an archive, which is not searched. Unpack it, or open it by its own name.");
        }
        return std::move(m_inputs);
    }

private:
    struct FoundTrace {
        /// Its position in the list of formats.
        std::size_t format = 0;
        TraceFiles files;
    };

    void skip(const QString& path, const QString& why)
    {
        m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, path + ": " + why});
    }

    /// Null for a file that is no trace, nor part of one.
    const source::TraceFormat* formatOf(const QString& file) const
    {
        const auto found =
            std::ranges::find_if(m_formats, [&](const source::TraceFormat* each) { return each->recognises(file); });
        return found == m_formats.end() ? nullptr : *found;
    }

    void addTrace(const source::TraceFormat* format, TraceFiles trace)
    {
        ++m_found;
        if (!format->isFolder && !isFirstSight(trace.path))
            return;
        m_traces.push_back({std::size_t(std::ranges::find(m_formats, format) - m_formats.begin()), std::move(trace)});
    }

    /// A folder often holds a recording beside a conversion of it, or beside the one before it. Looks at the traces
    /// from that position on.
    void keepFirstFormat(std::size_t from)
    {
        std::vector<FoundTrace> found(m_traces.begin() + qsizetype(from), m_traces.end());
        m_traces.resize(from);
        for (const FoundTrace& each : found) {
            const auto isPreferred = [&](const FoundTrace& other) {
                return other.format < each.format || other.files.path + ".old" == each.files.path;
            };
            if (const auto other =
                    m_formats[each.format]->isFolder ? found.end() : std::ranges::find_if(found, isPreferred);
                other != found.end())
                skip(each.files.path, "another recording, which is not shown with " +
                                          QFileInfo(other->files.path).fileName() + ". Open it by its own name.");
            else
                m_traces.push_back(each);
        }
    }

    std::optional<Error> addPath(const QString& path)
    {
        if (isPiped(path))
            return addPipe(path);
        const QFileInfo info(path);
        if (!info.exists())
            return addMissing(path);
        if (!info.isReadable() || (info.isDir() && !info.isExecutable()))
            return Error{path + ": permission denied. LTTng writes as root: make the trace yours with chown -R."};
        if (info.isDir())
            return addFolder(path);
        if (!info.isFile())
            return Error{path + ": neither a folder, a regular file nor a pipe."};
        if (const QString why = whyUnreadable(path); !why.isEmpty())
            return Error{path + ": " + why};
        const source::TraceFormat* format = formatOf(path);
        if (format ? format->isFolder : info.fileName() == "metadata")
            return addFolder(info.path());
        if (format) {
            addTrace(format, {path, {path}});
            return std::nullopt;
        }
        if (isArchive(path) && !m_fromArchives.contains(path))
            return addArchive(path, {});
        if (isJvmFile(path) || info.size() == 0)
            return addJvmFile(path);
        if (const QString refusal = refusalOfForeignTrace(path); !refusal.isEmpty())
            return Error{path + ": " + refusal};
        if (m_fromArchives.contains(path) && isArchive(path))
            return Error{path + ": an archive within an archive. Unpack the outer one first."};
        return Error{path +
                     ": not an LTTng trace, perf or ftrace recording, JFR recording, GC log or archive of them."};
    }

    std::optional<Error> addPipe(const QString& path)
    {
        const QString name = path == standardInputPath ? standardInputName : path;
        const Result<QString> copy = copyOfPipe(path, m_stop);
        if (!copy)
            return Error{name + ": " + copy.error().message, {}, copy.error().kind};
        const QString link = linkTo(QFile::encodeName(*copy), name);
        return link.isEmpty() ? noTemporaryFolder(name) : addPath(link);
    }

    /// The path may lead into an archive, through a folder that is closed to us, or through a name that is not UTF-8.
    std::optional<Error> addMissing(const QString& path)
    {
        if (path.isEmpty())
            return Error{"An empty path names no file or folder."};
        QFileInfo parent(path);
        while (!parent.exists())
            parent.setFile(parent.path());
        const QString inside = path.mid(parent.isRoot() ? 0 : parent.filePath().size());
        if (parent.isFile() && isArchive(parent.filePath()) && !m_fromArchives.contains(parent.filePath()))
            return addArchive(parent.filePath(), inside);
        if (parent.isDir() && !parent.isExecutable())
            return Error{parent.filePath() + ": permission denied. Check its owner and mode."};

        const QString name = inside.section('/', 1, 1);
        QByteArrayList matches = namesIn(parent.filePath(), maxSearchedFiles).value_or(QByteArrayList());
        matches.removeIf([&](const QByteArray& each) { return each.isValidUtf8() || QFile::decodeName(each) != name; });
        if (matches.size() > 1)
            return Error{path + ": the name is not UTF-8, and could be that of several files. Rename it."};
        if (matches.isEmpty())
            return Error{path + ": no such file or folder."};
        const QString link = pathOfEntry(parent.filePath(), matches.front());
        return link.isEmpty() ? noTemporaryFolder(path) : addPath(link + inside.mid(1 + name.size()));
    }

    std::optional<Error> addJvmFile(const QString& path)
    {
        if (isFirstSight(path))
            m_inputs.jvmFiles << path;
        ++m_found;
        return std::nullopt;
    }

    /// For one in a folder. `content` is where it lies unpacked.
    void addFoundJvmFile(const QString& path, const QString& content)
    {
        if (!isNamedLikeJvmFile(path) && onlyQuotesGcLog(content))
            m_notes << content;
        else
            addJvmFile(content);
    }

    /// Tells files apart. A pipe's copy, and a name that is not UTF-8, have no canonical path that Qt could hold.
    static std::pair<dev_t, ino_t> fileAt(const QString& path)
    {
        struct stat status = {};
        stat(QFile::encodeName(path).constData(), &status);
        return {status.st_dev, status.st_ino};
    }

    bool isFirstSight(const QString& path) { return m_seen.insert(fileAt(path)).second; }

    static Error noTemporaryFolder(const QString& path)
    {
        return {path + ": cannot be opened without a folder in " + QDir::tempPath() +
                ". Set TMPDIR to a writable one."};
    }

    /// A new temporary folder that stands for the path. Empty if there can be none.
    QString folderFor(const QString& path)
    {
        if (!m_inputs.unpacked)
            m_inputs.unpacked = std::make_shared<UnpackFolder>();
        if (!m_inputs.unpacked->isValid())
            return {};
        QString folder = m_inputs.unpacked->filePath(QString::asprintf("%06d.d", m_folders++));
        QDir().mkpath(folder);
        m_inputs.standIns[folder] = path;
        return folder;
    }

    /// A path by which Qt can reach the target. Empty if there can be none.
    QString linkTo(const QByteArray& target, const QString& name)
    {
        const QString folder = folderFor(name);
        QString link = folder + '/' + QFileInfo(name).fileName();
        if (folder.isEmpty() || symlink(target.constData(), QFile::encodeName(link).constData()) != 0)
            return {};
        m_inputs.standIns[link] = name;
        return link;
    }

    QString pathOfEntry(const QString& folder, const QByteArray& name)
    {
        const QString path = QDir::cleanPath(folder + '/' + QFile::decodeName(name));
        return name.isValidUtf8() ? path : linkTo(QFile::encodeName(folder) + '/' + name, path);
    }

    Unpacked unpack(const QString& archive, const QString& folder, Portion portion)
    {
        Unpacked unpacked = unpackArchive(archive, folder, portion, m_stop);
        m_fromArchives.insert(unpacked.files.begin(), unpacked.files.end());
        if (unpacked.files.size() == 1)
            m_inputs.standIns[unpacked.files.front()] = archive;
        return unpacked;
    }

    std::optional<Error> addArchive(const QString& archive, const QString& inside)
    {
        if (inside.isEmpty() && m_archivesRead.contains(fileAt(archive)))
            return std::nullopt;
        m_seen.insert(fileAt(archive));
        const QString folder = folderFor(archive);
        if (folder.isEmpty())
            return noTemporaryFolder(archive);
        const Unpacked unpacked = unpack(archive, folder, Portion::All);
        m_inputs.isUnpackedInPart |= unpacked.error.has_value();
        if (inside.isEmpty())
            m_archivesRead.insert(fileAt(archive));
        const bool isOneFile = unpacked.files.size() == 1 && inside.isEmpty() && !isArchive(unpacked.files.front());
        const std::optional<Error> error = addPath(isOneFile ? unpacked.files.front() : folder + inside);
        if (unpacked.error && !error)
            m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, unpacked.error->message});
        return error && unpacked.error ? unpacked.error : error;
    }

    /// A rotated log may lie compressed in the folder. A look at its start tells.
    void addFoundArchive(const QString& path)
    {
        if (m_archivesRead.contains(fileAt(path)))
            return;
        const QString folder = folderFor(path);
        if (folder.isEmpty())
            return m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, noTemporaryFolder(path).message});
        Unpacked unpacked = unpack(path, folder, isNamedLikeJvmFile(path) ? Portion::FirstFile : Portion::Glimpse);
        const QString first = unpacked.files.value(0);
        const bool holdsJvmFile = isJvmFile(first);
        if (holdsJvmFile && !isNamedLikeJvmFile(path))
            unpacked = unpack(path, folder, Portion::FirstFile);

        const bool isRead = holdsJvmFile && !unpacked.hasMore;
        if (isRead) {
            m_archivesRead.insert(fileAt(path));
            addFoundJvmFile(path, first);
        }
        if (unpacked.error)
            m_inputs.diagnostics.push_back({Diagnostic::Kind::Skipped, unpacked.error->message});
        if (isRead)
            return;
        const source::TraceFormat* format = first.isEmpty() ? nullptr : formatOf(first);
        if (holdsJvmFile || isNamedLikeArchive(path) || (format && !format->isFolder))
            m_archivesSeen << path;
        else if (format)
            skip(path, "a compressed stream file, which is not read. Unpack it where it lies.");
        else if (!first.isEmpty() && !unpacked.error)
            nameIfLikeInput(path, first);
        QDir(folder).removeRecursively();
    }

    /// Warns of a file that is not read, unless nobody would expect it to be. `content` is where it lies unpacked.
    bool nameIfLikeInput(const QString& path, const QString& content)
    {
        QString why = refusalOfForeignTrace(content);
        if (why.isEmpty() && isNamedLikeJvmFile(path) && QFileInfo(content).size() > 0)
            why = "named like a GC log or JFR recording, but it is neither, or is packed in a way that is not read.";
        if (why.isEmpty() && isNamedLikeArchive(path))
            why = "named like an archive, but it is damaged or of a kind that is not read.";
        if (!why.isEmpty())
            skip(path, why);
        return !why.isEmpty();
    }

    std::optional<Error> addFolder(const QString& path)
    {
        const int foundBefore = m_found;
        const int filesBefore = m_files;
        const auto diagnosticsBefore = std::ssize(m_inputs.diagnostics);
        const qsizetype archivesBefore = m_archivesSeen.size();
        if (m_seen.contains(fileAt(path)))
            return std::nullopt;
        const std::size_t tracesBefore = m_traces.size();
        search(path, 0);
        keepFirstFormat(tracesBefore);
        // With no recording beside them, they are what the user meant.
        if (const QStringList notes = std::exchange(m_notes, {}); m_found == foundBefore) {
            for (const QString& note : notes)
                addJvmFile(note);
        }
        if (m_files > maxSearchedFiles)
            return Error{path + ": holds more than 100,000 files. Open the trace's own folder."};
        if (m_found > foundBefore)
            return std::nullopt;

        constexpr qsizetype mostReasons = 10;
        QStringList reasons;
        for (const Diagnostic& skipped : std::span(m_inputs.diagnostics).subspan(diagnosticsBefore))
            reasons << skipped.message;
        if (reasons.size() > mostReasons)
            reasons = reasons.first(mostReasons) << QStringLiteral("and %1 more").arg(reasons.size() - mostReasons);
        const QStringList archives = m_archivesSeen.mid(archivesBefore);
        if (!archives.isEmpty() && m_inputs.isStandIn(path))
            reasons << archives.front() + ": an archive within an archive. Unpack the outer one first.";
        else if (!archives.isEmpty())
            return Error{(reasons << path + ": holds no trace, only archives. Open one of them.").join('\n'), archives};
        if (!reasons.isEmpty())
            return Error{reasons.join('\n')};
        if (m_files == filesBefore)
            return Error{path + ": the folder is empty. Open the folder that lttng create named."};
        return Error{
            path +
            ": no trace here: no metadata file, perf or ftrace recording, JFR recording or GC log in it or below it."};
    }

    void search(const QString& path, int depth)
    {
        if (!isFirstSight(path) || m_stop.stop_requested())
            return;
        if (depth > maxFolderDepth)
            return skip(path, "lies more than 32 folders deep.");
        if (const QFileInfo info(path); !info.isReadable() || !info.isExecutable())
            return skip(path, "permission denied. Check its owner and mode.");
        std::optional<QByteArrayList> names = namesIn(path, 2 * qsizetype(maxSearchedFiles));
        if (!names)
            return skip(path, "cannot be listed (" + qt_error_string(errno) + ").");
        std::ranges::sort(*names);
        QStringList files;
        QStringList folders;
        for (const QByteArray& name : *names) {
            if (name.startsWith('.'))
                continue;
            if (++m_files > maxSearchedFiles)
                return;
            const QFileInfo entry(pathOfEntry(path, name));
            if (entry.isDir() || entry.isFile())
                (entry.isDir() ? folders : files) << entry.filePath();
            else if (entry.filePath().isEmpty())
                skip(path + '/' + QFile::decodeName(name), "its name is not UTF-8. Rename it.");
            else if (isNamedLikeJvmFile(entry.filePath()) || name == "metadata" || name == "kernel" || name == "ust")
                skip(entry.filePath(), entry.exists() ? "not a regular file." : "a link that leads nowhere.");
        }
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
            if (m_stop.stop_requested())
                return;
            if (const source::TraceFormat* format = formatOf(file); format && format->isFolder) {
                hasStream = true;
                streams << file;
            } else if (format) {
                addTrace(format, {file, {file}});
            } else if (const QString why = whyUnreadable(file); !why.isEmpty()) {
                // In a trace's folder it may be a stream, and the reader of those names it.
                if (isTrace)
                    streams << file;
                else
                    skip(file, why);
            } else if (isArchive(file)) {
                addFoundArchive(file);
            } else if (isJvmFile(file)) {
                addFoundJvmFile(file, file);
            } else if (!nameIfLikeInput(file, file)) {
                streams << file;
            }
        }
        if (isTrace) {
            addTrace(*std::ranges::find_if(m_formats, &source::TraceFormat::isFolder), {folder, streams});
        } else if (hasStream) {
            skip(folder, "has stream files but no metadata file, without which they cannot be read. Copy the whole "
                         "folder that LTTng wrote.");
        }
    }

    TraceFormats m_formats;
    const std::stop_token& m_stop;
    std::vector<FoundTrace> m_traces;
    Inputs m_inputs;
    std::set<std::pair<dev_t, ino_t>> m_seen;
    std::set<std::pair<dev_t, ino_t>> m_archivesRead;
    /// Found in a folder, and not opened.
    QStringList m_archivesSeen;
    /// Those in the folder being searched that only quote a GC log.
    QStringList m_notes;
    std::set<QString> m_fromArchives;
    int m_folders = 0;
    int m_files = 0;
    int m_found = 0;
};

} // namespace

TraceFileSet Inputs::traceFiles() const
{
    return {traces, pathsWithTraces > 1 ? TraceSelection::Named : TraceSelection::Found};
}

std::optional<Error> Inputs::refuseRanges(const QString& path) const
{
    if (format && format->isFolder)
        return std::nullopt;
    return Error{path + ": only a range of an LTTng or other CTF trace can be cut or opened alone, and " +
                 (format ? "this is a trace of another format." : "here are only JVM files.") +
                 " Open it whole, and choose the range then."};
}

std::shared_ptr<const source::TraceSource> Inputs::source() const
{
    return format ? format->open(traceFiles()) : nullptr;
}

bool Inputs::isStandIn(const QString& path) const
{
    return unpacked && path.startsWith(unpacked->path());
}

QString Inputs::asUserKnowsIt(QString text) const
{
    // A compressed log's archive can itself lie in an earlier one.
    for (const auto& [standIn, original] : standIns)
        text.replace(standIn, original);
    return text;
}

QString Inputs::nameIfUnpacked(const QString& path) const
{
    return isStandIn(path) ? withoutArchiveEnding(asUserKnowsIt(path)) : path;
}

Result<Inputs> findInputs(const QStringList& paths, const std::stop_token& stop, TraceFormats formats)
{
    return InputFinder(formats, stop).find(paths);
}

} // namespace stallview::load
