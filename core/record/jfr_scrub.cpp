#include "core/record/jfr_scrub.h"

#include "core/jvm/jfr_chunk.h"

#include <QDirIterator>
#include <QFile>

#include <algorithm>

namespace stallview {
namespace {

/// The characters of the names and values. HotSpot writes these strings in place, as a tag, a length and bytes.
std::vector<FileBytes> environmentTexts(JfrChunk& chunk)
{
    std::vector<const JfrType*> wanted;
    for (const auto& entry : *chunk.types()) {
        if (entry.second.name == "jdk.InitialEnvironmentVariable")
            wanted.push_back(&entry.second);
    }
    std::vector<FileBytes> texts;
    JfrObject event;
    for (const JfrRecord& record : chunk.scan(wanted)) {
        chunk.locate(record, event);
        for (const char* field : {"key", "value"}) {
            if (const std::optional<std::size_t> index = event.find(field)) {
                JfrCursor in(event.fields[*index]);
                in.byte();
                texts.push_back(in.take(in.count()));
            }
        }
    }
    return texts;
}

/// Lengths stay, so every offset in the file does too.
void scrubChunks(std::span<std::byte> file)
{
    while (const std::optional<JfrHeader> header = JfrHeader::parse(file)) {
        const std::size_t size = std::clamp<std::size_t>(header->chunkSize, JfrHeader::size, file.size());
        JfrChunk chunk(file.first(size), *header, nullptr);
        if (chunk.types()) {
            for (const FileBytes text : environmentTexts(chunk))
                std::fill_n(file.begin() + (text.data() - file.data()), text.size(), std::byte{'*'});
        }
        file = file.subspan(size);
    }
}

} // namespace

std::optional<Error> scrubEnvironment(const QString& folder)
{
    // JFR's names for a dump and for a repository's chunk. A file that the command named itself is the user's.
    const QStringList patterns{"hotspot-pid-*.jfr", "????_??_??_??_??_??*.jfr"};
    for (QDirIterator files(folder, patterns, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         files.hasNext();) {
        QFile file(files.next());
        const qint64 size = file.size();
        if (size == 0)
            continue;
        uchar* bytes = file.open(QIODevice::ReadWrite | QIODevice::ExistingOnly) ? file.map(0, size) : nullptr;
        if (!bytes)
            return Error{"cannot check " + file.fileName() + " for environment variables: " + file.errorString()};
        scrubChunks(std::as_writable_bytes(std::span(bytes, static_cast<std::size_t>(size))));
    }
    return {};
}

} // namespace stallview
