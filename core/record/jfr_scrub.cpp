#include "core/record/jfr_scrub.h"

#include "core/jvm/jfr/clean_copy.h"
#include "core/jvm/jfr/file.h"

#include <QDirIterator>
#include <QFile>

namespace stallview::record {
namespace {

bool scrubFile(QFile& device)
{
    jvm::JfrFile file(device);
    for (std::size_t offset = 0; const std::optional<jvm::JfrHeader> header = file.headerAt(offset);) {
        const jvm::FileBytes read = file.readChunk(offset, *header);
        const QByteArray bytes = jvm::chunkWithoutSecrets({read.data(), std::ssize(read)}).bytes;
        if (bytes.isEmpty() || !device.seek(qint64(offset)) || device.write(bytes) != bytes.size())
            return false;
        offset += read.size();
    }
    return true;
}

} // namespace

std::optional<Error> scrubFolder(const QString& folder)
{
    // JFR's names for a dump and for a repository's chunk. A file that the command named itself is the user's.
    const QStringList patterns{"hotspot-pid-*.jfr", "????_??_??_??_??_??*.jfr"};
    for (QDirIterator files(folder, patterns, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        if (!file.open(QIODevice::ReadWrite | QIODevice::ExistingOnly | QIODevice::Unbuffered) || !scrubFile(file))
            return Error{"cannot clear " + file.fileName() + " of the JVM's arguments: " + file.errorString()};
    }
    return {};
}

} // namespace stallview::record
