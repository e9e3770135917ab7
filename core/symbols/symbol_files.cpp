#include "core/symbols/symbol_files.h"

#include <QDirIterator>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stallview::symbols {
namespace {

constexpr int mostFilesPerFolder = 500'000;

/// Files under /proc claim to be empty, so this machine's own kallsyms and maps are never taken.
bool isFileWithContent(const struct stat& status)
{
    return S_ISREG(status.st_mode) && status.st_size > 0;
}

QStringList absolutePaths(QStringList paths)
{
    for (QString& path : paths)
        path = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    return paths;
}

/// LTTng puts a session's traces in "kernel" and, for one, "ust/uid/0/64-bit". Any other trace is a folder deep.
qsizetype depthInSession(const QString& traceFolder)
{
    constexpr qsizetype deepest = 4;
    const QStringList parts = traceFolder.split('/');
    const qsizetype depth = parts.size() - parts.lastIndexOf("ust");
    return depth <= std::min(deepest, parts.size()) ? depth : 1;
}

} // namespace

SymbolFiles::SymbolFiles(const QStringList& named, const QStringList& opened, std::stop_token stop)
    : m_named(absolutePaths(named)), m_opened(absolutePaths(opened)), m_stop(std::move(stop))
{
}

QStringList SymbolFiles::find(SymbolSearch::Scope scope, const QString& name, const QString& traceFolder)
{
    const auto [entry, isNew] = m_found.try_emplace({scope, name, traceFolder});
    if (isNew)
        entry->second = run(m_searches.emplace_back(SymbolSearch{scope, name, traceFolder}));
    return entry->second;
}

QStringList SymbolFiles::run(SymbolSearch& search)
{
    QStringList paths = candidates(search);
    paths.removeDuplicates();
    QStringList found;
    for (const QString& path : paths) {
        struct stat status = {};
        if (stat(QFile::encodeName(path).constData(), &status) != 0 || !isFileWithContent(status))
            continue;
        found << path;
        // Unlike the modification time, the change time cannot be set back.
        search.result +=
            path + QString::asprintf(" %llu %lld %lld.%ld\n", qulonglong{status.st_ino}, qlonglong{status.st_size},
                                     qlonglong{status.st_ctim.tv_sec}, status.st_ctim.tv_nsec);
    }
    return found;
}

QStringList SymbolFiles::candidates(const SymbolSearch& search)
{
    if (search.scope == SymbolSearch::Scope::Path)
        return {search.name};
    QStringList paths;
    for (const QDir folder : m_named + foldersBeside(search.traceFolder)) {
        const bool isPattern = search.scope == SymbolSearch::Scope::Beside;
        for (const QString& name : isPattern ? folder.entryList({search.name}, QDir::Files) : QStringList(search.name))
            paths << folder.filePath(name);
    }
    if (search.scope == SymbolSearch::Scope::Anywhere) {
        QStringList deeper = pathsByName().values(search.name);
        deeper.sort();
        paths += deeper;
    }
    return paths;
}

QStringList SymbolFiles::foldersBeside(const QString& traceFolder) const
{
    const auto isInsideOpened = [&](const QString& folder) {
        return std::ranges::any_of(m_opened, [&](const QString& opened) { return folder.startsWith(opened + '/'); });
    };
    QStringList folders = absolutePaths({traceFolder});
    const qsizetype depth = depthInSession(folders.front());
    while (folders.back() != "/" && (folders.size() <= depth || isInsideOpened(folders.back())))
        folders << QFileInfo(folders.back()).path();
    return folders;
}

const QMultiHash<QString, QString>& SymbolFiles::pathsByName()
{
    if (m_pathsByName)
        return *m_pathsByName;
    m_pathsByName.emplace();
    for (const QString& folder : m_named + m_opened) {
        QDirIterator each(folder, QDir::Files | QDir::Dirs | QDir::Hidden | QDir::NoDotAndDotDot,
                          QDirIterator::Subdirectories);
        for (int files = 0; each.hasNext() && files < mostFilesPerFolder && !m_stop.stop_requested(); ++files) {
            const QString path = each.next();
            m_pathsByName->insert(each.fileName(), path);
        }
        if (each.hasNext())
            m_unfinished << folder;
    }
    return *m_pathsByName;
}

std::optional<Error> openSymbolFile(const QString& path, QFile& file)
{
    const int descriptor = open(QFile::encodeName(path).constData(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return Error{"cannot be read (" + qt_error_string() + ')'};
    struct stat status = {};
    if (fstat(descriptor, &status) == 0 && isFileWithContent(status) &&
        file.open(descriptor, QIODevice::ReadOnly, QFile::AutoCloseHandle))
        return std::nullopt;
    close(descriptor);
    return Error{"is not a regular file"};
}

} // namespace stallview::symbols
