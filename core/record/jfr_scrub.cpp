#include "core/record/jfr_scrub.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/jvm/jfr/file.h"

#include <QDirIterator>
#include <QFile>
#include <QSet>

#include <algorithm>

namespace stallview::record {
namespace {

constexpr std::uint8_t jfrUtf16StringTag = 4;

bool holdsSecret(const jvm::JfrType& type, const jvm::JfrField& field)
{
    // These tell the JVM's version, what was recorded, and which -XX setting a number belongs to.
    const bool isNeeded = type.name == "jdk.JVMInformation" || type.name == "jdk.ActiveSetting" ||
                          (type.name.ends_with("Flag") && field.name == "name");
    return field.type->storage == jvm::JfrType::Storage::String && !field.isArray && !field.isKey &&
           (jvm::isSecretJfrField(type.name, field.name) || (!isNeeded && jvm::isSecretJfrEvent(type.name)));
}

/// In UTF-16 each character is a variable-length number, whose bytes must go on saying whether another follows.
void overwriteText(std::span<char> text, bool isUtf16)
{
    bool isFirstByte = true;
    for (char& byte : text) {
        const bool goesOn = isUtf16 && (std::uint8_t(byte) & 0x80U) != 0;
        byte = static_cast<char>((isFirstByte ? unsigned('*') : 0U) | (goesOn ? 0x80U : 0U));
        isFirstByte = !goesOn;
    }
}

QByteArray asJfrUtf16(const QString& text)
{
    QByteArray bytes;
    for (const QChar character : text) {
        unsigned rest = character.unicode();
        for (; rest >= 0x80; rest >>= 7U)
            bytes += static_cast<char>(rest | 0x80U);
        bytes += static_cast<char>(rest);
    }
    return bytes;
}

bool scrubFile(QFile& device)
{
    jvm::JfrFile file(device);
    for (std::size_t offset = 0; const std::optional<jvm::JfrHeader> header = file.headerAt(offset);) {
        const jvm::FileBytes read = file.readChunk(offset, *header);
        QByteArray bytes = QByteArrayView(read.data(), std::ssize(read)).toByteArray();
        scrubChunk(bytes);
        if (bytes.isEmpty() || !device.seek(qint64(offset)) || device.write(bytes) != bytes.size())
            return false;
        offset += read.size();
    }
    return true;
}

} // namespace

void scrubChunk(QByteArray& bytes)
{
    const std::span<char> writable(bytes.data(), bytes.size());
    const jvm::FileBytes all = std::as_bytes(writable);
    const std::optional<jvm::JfrHeader> header = jvm::JfrHeader::parse(all);
    jvm::JfrChunk chunk(all, header.value_or(jvm::JfrHeader()), nullptr);
    if (!chunk.types())
        return;
    std::vector<const jvm::JfrType*> wanted;
    for (const auto& entry : *chunk.types()) {
        const jvm::JfrType& type = entry.second;
        if (std::ranges::any_of(type.fields, [&](const jvm::JfrField& field) { return holdsSecret(type, field); }))
            wanted.push_back(&type);
    }

    QSet<QString> pooled;
    jvm::JfrObject event;
    for (const jvm::JfrRecord& record : chunk.scan(wanted)) {
        chunk.locate(record, event);
        for (std::size_t i = 0; event.type && i < event.fields.size(); ++i) {
            const jvm::JfrField& field = event.type->fields[i];
            if (!holdsSecret(*event.type, field))
                continue;
            jvm::JfrCursor in(event.fields[i]);
            const std::uint8_t tag = in.byte();
            if (tag == jvm::jfrPooledStringTag) {
                pooled << chunk.text(event, field.name);
                continue;
            }
            in.varint();
            std::span<char> text = writable.subspan(in.rest().data() - all.data(), in.remaining());
            // The main class or jar names the JVM.
            if (field.name == "javaArguments") {
                const auto blank = std::ranges::find(text, ' ');
                text = {blank == text.end() ? blank : blank + 1, text.end()};
            }
            overwriteText(text, tag == jfrUtf16StringTag);
        }
    }
    // Java code moves a text that it repeats into a pool, in one of three encodings.
    pooled.remove({});
    for (const QString& each : std::as_const(pooled)) {
        for (const QByteArray& text : {each.toLatin1(), each.toUtf8(), asJfrUtf16(each)}) {
            const bool isUtf16 = text != each.toLatin1() && text != each.toUtf8();
            for (qsizetype at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + text.size()))
                overwriteText(writable.subspan(at, text.size()), isUtf16);
        }
    }
}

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
