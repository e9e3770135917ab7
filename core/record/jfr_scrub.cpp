#include "core/record/jfr_scrub.h"

#include "core/jvm/jfr/clean_copy.h"
#include "core/jvm/jfr/file.h"
#include "core/record/process.h"

#include <QDirIterator>
#include <QFile>

#include <thread>
#include <tuple>

namespace stallview::record {
namespace {

/// Says why secrets may be left in it, or returns nothing.
QString scrubFile(QFile& device)
{
    if (!device.open(QIODevice::ReadWrite | QIODevice::ExistingOnly | QIODevice::Unbuffered))
        return device.errorString();
    jvm::JfrFile file(device);
    qint64 unchecked = device.size();
    for (std::size_t offset = 0; const std::optional<jvm::JfrHeader> header = file.headerAt(offset);) {
        const jvm::FileBytes read = file.readChunk(offset, *header);
        const jvm::CleanedChunk clean = jvm::chunkWithoutSecrets({read.data(), std::ssize(read)});
        if (read.empty() || !device.seek(qint64(offset)) || device.write(clean.bytes) != clean.bytes.size())
            return device.errorString();
        if (clean.isChecked && read.size() == header->chunkSize)
            unchecked -= clean.bytes.size();
        offset += read.size();
    }
    return unchecked > 0 ? "some of it is damaged or unfinished, and may still hold them" : "";
}

std::optional<Process> anyProcessWith(const QByteArray& options)
{
    for (const Process& process : Process::all()) {
        if (process.read("environ").contains(options))
            return process;
    }
    return {};
}

void scrubAfterLastProcess(const QString& folder, const QByteArray& options)
{
    while (const std::optional<Process> process = anyProcessWith(options)) {
        while (process->isAlive())
            std::this_thread::sleep_for(200ms);
    }
    std::ignore = scrubFolder(folder);
}

} // namespace

std::optional<Error> scrubFolder(const QString& folder)
{
    // JFR's names for a dump and for a repository's chunk. A file that the command named itself is the user's.
    const QStringList patterns{"hotspot-pid-*.jfr", "????_??_??_??_??_??*.jfr"};
    QStringList failures;
    for (QDirIterator files(folder, patterns, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        if (const QString why = scrubFile(file); !why.isEmpty())
            failures << "cannot clear " + file.fileName() + " of the JVM's arguments: " + why;
    }
    if (failures.isEmpty())
        return {};
    return Error{failures.join('\n')};
}

JfrScrub::JfrScrub(QString folder, const QString& javaOptions)
    : m_folder(std::move(folder)), m_options(javaOptions.toUtf8()),
      m_guard([this] { scrubAfterLastProcess(m_folder, m_options); })
{
}

std::optional<Error> JfrScrub::finish()
{
    const bool mayComeMore = anyProcessWith(m_options).has_value();
    std::optional<Error> error = scrubFolder(m_folder);
    if (mayComeMore)
        m_guard.leave();
    return error;
}

} // namespace stallview::record
