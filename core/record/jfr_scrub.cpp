#include "core/record/jfr_scrub.h"

#include "core/jvm/jfr/file.h"

#include <QDirIterator>
#include <QFile>

#include <algorithm>

namespace stallview::record {
namespace {

/// The characters of the names and values. HotSpot writes these strings in place, as a tag, a length and bytes.
std::vector<jvm::FileBytes> environmentTexts(jvm::JfrChunk& chunk)
{
    std::vector<const jvm::JfrType*> wanted;
    for (const auto& entry : *chunk.types()) {
        if (entry.second.name == "jdk.InitialEnvironmentVariable")
            wanted.push_back(&entry.second);
    }
    std::vector<jvm::FileBytes> texts;
    jvm::JfrObject event;
    for (const jvm::JfrRecord& record : chunk.scan(wanted)) {
        chunk.locate(record, event);
        for (const char* field : {"key", "value"}) {
            if (const std::optional<std::size_t> index = event.find(field)) {
                jvm::JfrCursor in(event.fields[*index]);
                in.byte();
                texts.push_back(in.take(in.count()));
            }
        }
    }
    return texts;
}

/// Lengths stay, so every offset in the file does too.
bool scrubChunks(QFile& device)
{
    jvm::JfrFile file(device);
    for (std::size_t offset = 0; const std::optional<jvm::JfrHeader> header = file.headerAt(offset);) {
        const jvm::FileBytes bytes = file.readChunk(offset, *header);
        jvm::JfrChunk chunk(bytes, *header, nullptr);
        for (const jvm::FileBytes text : chunk.types() ? environmentTexts(chunk) : std::vector<jvm::FileBytes>()) {
            if (!device.seek(qint64(offset) + (text.data() - bytes.data())) ||
                device.write(QByteArray(std::ssize(text), '*')) != std::ssize(text))
                return false;
        }
        offset += bytes.size();
    }
    return true;
}

} // namespace

std::optional<Error> scrubEnvironment(const QString& folder)
{
    // JFR's names for a dump and for a repository's chunk. A file that the command named itself is the user's.
    const QStringList patterns{"hotspot-pid-*.jfr", "????_??_??_??_??_??*.jfr"};
    for (QDirIterator files(folder, patterns, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        if (!file.open(QIODevice::ReadWrite | QIODevice::ExistingOnly | QIODevice::Unbuffered) || !scrubChunks(file))
            return Error{"cannot check " + file.fileName() + " for environment variables: " + file.errorString()};
    }
    return {};
}

} // namespace stallview::record
