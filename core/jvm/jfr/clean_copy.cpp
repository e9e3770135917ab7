#include "core/jvm/jfr/clean_copy.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/jvm/jfr/file.h"
#include "core/jvm/recording.h"

#include <QRegularExpression>

#include <set>

namespace stallview::jvm {
namespace {

/// Such as "true", "20 ms", "150/s" or "everyChunk".
bool isRecorderSetting(const QString& value)
{
    static const QRegularExpression setting(
        R"(^(true|false|off|infinity|(every|begin|end)Chunk|\d{1,12} ?(([num]?s|[mhd])?|/\w{1,2}))$)");
    return value.contains(setting);
}

QByteArray varintBytes(std::uint64_t number)
{
    QByteArray bytes;
    for (; number >= 0x80 && bytes.size() < 8; number >>= 7U)
        bytes += char(number | 0x80U);
    return bytes + char(number);
}

/// The three ways to write it, each with its tag.
QByteArrayList jfrEncodingsOf(const QString& text)
{
    QByteArray wide = char(jfrUtf16Tag) + varintBytes(text.size());
    for (const QChar unit : text)
        wide += varintBytes(unit.unicode());
    return {char(jfrUtf8Tag) + varintBytes(text.toUtf8().size()) + text.toUtf8(), wide,
            char(jfrLatin1Tag) + varintBytes(text.size()) + text.toLatin1()};
}

class ChunkCleaner {
public:
    ChunkCleaner(FileBytes bytes, const JfrHeader& header)
        : m_bytes(bytes), m_chunk(bytes, header, nullptr),
          m_copy(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes))
    {
    }

    CleanedChunk cleaned()
    {
        if (!m_chunk.types())
            return {m_copy};
        std::vector<const JfrType*> carriers;
        for (const auto& entry : *m_chunk.types()) {
            const JfrType& type = entry.second;
            const auto isSecret = [&](const JfrField& field) { return isSecretJfrField(type.name, field.name); };
            if (isSecretJfrEvent(type.name) || std::ranges::any_of(type.fields, isSecret))
                carriers.push_back(&type);
        }
        JfrObject event;
        for (const JfrRecord& record : m_chunk.scan(carriers)) {
            m_chunk.locate(record, event);
            for (std::size_t i = 0; event.type && i < event.fields.size(); ++i)
                cleanField(event, i);
        }
        return {m_copy, !m_chunk.isDamaged() && !m_missesPooled};
    }

private:
    bool isToGo(const JfrObject& event, const std::string& field)
    {
        const std::string& type = event.type->name;
        if (isSecretJfrField(type, field))
            return true;
        const bool isSetting = type.ends_with("ActiveSetting");
        const bool namesAnOption =
            field == "name" && (isSetting || type.ends_with("Flag") || type.ends_with("FlagChanged"));
        return isSecretJfrEvent(type) && !namesAnOption && !type.ends_with("JVMInformation") &&
               !(isSetting && isRecorderSetting(m_chunk.text(event, field)));
    }

    void cleanField(const JfrObject& event, std::size_t index)
    {
        const JfrField& field = event.type->fields[index];
        if (field.type->storage != JfrType::Storage::String || !isToGo(event, field.name))
            return;
        const bool isCommand = field.name == "javaArguments";
        const QByteArray program = isCommand ? programNameOf(m_chunk.text(event, field.name)).toUtf8() : QByteArray();
        JfrCursor in(event.fields[index]);
        for (std::size_t left = field.isArray ? in.count() : 1; left > 0; --left) {
            const bool isPooled = field.isKey || JfrCursor(in.rest()).byte() == jfrPooledStringTag;
            if (isPooled) {
                in.take(field.isKey ? 0 : 1);
                overwritePooled(*field.type, in.varint());
            } else {
                overwrite(in.rest(), program.isEmpty() ? program : program + ' ');
                in.skipString();
            }
        }
    }

    /// The pool may hold a string several times, so each place is searched for by its key and text.
    void overwritePooled(const JfrType& stringType, std::uint64_t key)
    {
        if (!m_pooled.insert(key).second)
            return;
        const QByteArray keyBytes = varintBytes(key);
        const JfrType holder{.fields = {{.name = "text", .type = &stringType, .isKey = true}}};
        const QString text = m_chunk.text({&holder, {std::as_bytes(std::span(keyBytes))}}, "text");
        if (text.isEmpty())
            return;
        const QByteArrayView all(m_bytes.data(), std::ssize(m_bytes));
        bool isFound = false;
        for (const QByteArray& string : jfrEncodingsOf(text)) {
            // HotSpot pools no short strings, and may give one text several keys.
            const QByteArray prefix = text.size() > 16 ? QByteArray() : keyBytes;
            const QByteArray wanted = prefix + string;
            for (qsizetype at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + 1)) {
                overwrite(m_bytes.subspan(std::size_t(at + prefix.size())));
                isFound = true;
            }
        }
        m_missesPooled |= !isFound;
    }

    /// Takes the bytes from a string's tag on.
    void overwrite(FileBytes string, const QByteArray& replacement = {})
    {
        JfrCursor in(string);
        const std::uint8_t tag = in.byte();
        const std::size_t length = tag > jfrPooledStringTag ? in.count() : 0;
        for (std::size_t i = 0; i < length && !in.failed(); ++i) {
            const qsizetype begin = in.rest().data() - m_bytes.data();
            if (tag != jfrUtf16Tag) {
                in.byte();
                m_copy[begin] = qsizetype(i) < replacement.size() ? replacement[qsizetype(i)] : '*';
                continue;
            }
            // A character of several bytes becomes an asterisk of as many.
            in.varint();
            const qsizetype end = in.rest().data() - m_bytes.data();
            for (qsizetype at = begin; at < end; ++at)
                m_copy[at] = char((at == begin ? '*' : 0) | (at + 1 < end ? 0x80 : 0));
        }
    }

    FileBytes m_bytes;
    JfrChunk m_chunk;
    QByteArray m_copy;
    std::set<std::uint64_t> m_pooled;
    bool m_missesPooled = false;
};

} // namespace

CleanedChunk chunkWithoutSecrets(QByteArrayView chunk)
{
    const FileBytes bytes = std::as_bytes(std::span(chunk.data(), static_cast<std::size_t>(chunk.size())));
    return ChunkCleaner(bytes, JfrHeader::parse(bytes).value_or(JfrHeader())).cleaned();
}

qint64 copyJfrWithoutSecrets(QIODevice& in, QIODevice& out, const std::stop_token& stop)
{
    JfrFile file(in);
    qint64 leftOut = in.size();
    for (std::size_t offset = 0; offset < file.size() && !stop.stop_requested();) {
        const std::optional<JfrHeader> header = file.headerAt(offset);
        if (!header) {
            offset = file.nextChunk(offset + 1);
            continue;
        }
        const FileBytes bytes = file.readChunk(offset, *header);
        if (const CleanedChunk clean = ChunkCleaner(bytes, *header).cleaned();
            clean.isChecked && bytes.size() == header->chunkSize) {
            out.write(clean.bytes);
            leftOut -= clean.bytes.size();
        }
        offset += std::max<std::size_t>(bytes.size(), 1);
    }
    return leftOut;
}

} // namespace stallview::jvm
