#include "tests/support/test_data.h"

#include <QCryptographicHash>
#include <QDir>
#include <QLockFile>
#include <QProcess>

#include <filesystem>

namespace stallview::test {
namespace {

QStringList recordingFolders()
{
    QStringList folders{sourcePath("resources"), sourcePath("tests/data"), referencePath("kernel/recorded"),
                        referencePath("kernel/public")};
    folders.removeAll(QString());
    return folders;
}

} // namespace

void keepUserFilesIn(const QTemporaryDir& home)
{
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"})
        qputenv(variable, home.filePath(variable).toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("XDG_RUNTIME_DIR", home.path().toLocal8Bit());
}

QString sourcePath(const QString& relative)
{
    return QDir(STALLVIEW_SOURCE_DIR).filePath(relative);
}

QString referencePath(const QString& relative)
{
    const QString path = QDir(qEnvironmentVariable("STALLVIEW_DATA", sourcePath("../shared/data"))).filePath(relative);
    return QFileInfo::exists(path) ? QDir::cleanPath(path) : QString();
}

QString unpacked(const QString& archive)
{
    if (archive.isEmpty())
        return {};
    const QByteArray digest = QCryptographicHash::hash(readFile(archive), QCryptographicHash::Sha1).toHex().left(12);
    QString folder = STALLVIEW_BINARY_DIR "/test-data/" + digest;
    QDir().mkpath(folder + ".part");
    QLockFile lock(folder + ".lock");
    lock.setStaleLockTime(0);
    lock.lock();
    if (!QFileInfo::exists(folder)) {
        if (runProgram("tar", {"-xf", archive, "-C", folder + ".part"}).status != 0)
            qFatal("Cannot unpack %s", qPrintable(archive));
        QDir().rename(folder + ".part", folder);
    }
    return folder;
}

QString recording(const QString& name)
{
    const QStringList folders = recordingFolders() << referencePath("stalls") << referencePath("formats");
    for (const QString& folder : folders) {
        if (const QString archive = folder + '/' + name + ".tar.xz"; !folder.isEmpty() && QFileInfo::exists(archive))
            return unpacked(archive) + '/' + name;
    }
    return {};
}

QStringList recordingNames()
{
    QStringList names;
    for (const QString& folder : recordingFolders())
        names << QDir(folder).entryList({"*.tar.xz"}).replaceInStrings(".tar.xz", "");
    names.removeDuplicates();
    return names;
}

TracePtr load(const QStringList& paths)
{
    const Result<TracePtr> trace = load::loadTrace({.paths = paths, .useCache = false});
    if (!trace)
        qFatal("%s", qPrintable(trace.error().message));
    return *trace;
}

QList<TsvRow> readTsv(const QString& path)
{
    QStringList header;
    QList<TsvRow> rows;
    for (const QString& line : QString::fromUtf8(readFile(path)).split('\n', Qt::SkipEmptyParts)) {
        if (line.startsWith('#'))
            continue;
        const QStringList fields = line.split('\t');
        if (header.isEmpty()) {
            header = fields;
            continue;
        }
        TsvRow& row = rows.emplace_back();
        for (qsizetype i = 0; i < header.size(); ++i)
            row.insert(header[i], fields.value(i));
    }
    return rows;
}

QByteArray readFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("Cannot read %s", qPrintable(path));
    return file.readAll();
}

void writeFile(const QString& path, const QByteArray& content)
{
    QDir().mkpath(QFileInfo(path).path());
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("Cannot write %s", qPrintable(path));
}

void copyFolder(const QString& from, const QString& to)
{
    QDir().mkpath(to);
    std::filesystem::copy(from.toStdString(), to.toStdString(), std::filesystem::copy_options::recursive);
}

QString stallviewProgram()
{
    return qEnvironmentVariable("STALLVIEW_PROGRAM", STALLVIEW_BINARY_DIR "/stallview");
}

ProgramResult runProgram(const QString& program, const QStringList& arguments, const QStringList& environment)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        variables.remove(name);
    for (const QString& entry : environment)
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    QProcess process;
    process.setProcessEnvironment(variables);
    process.start(program, arguments, QIODevice::ReadOnly);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

ProgramResult runStallview(const QStringList& arguments, const QStringList& environment)
{
    return runProgram(stallviewProgram(), arguments, environment);
}

} // namespace stallview::test
