#include "core/jvm/jfr/chunk.h"
#include "core/jvm/limits.h"

#include <mutex>
#include <tuple>

namespace stallview::jvm {
namespace {

JfrType::Storage jfrStorageOf(std::string_view type)
{
    using enum JfrType::Storage;
    if (type == "boolean" || type == "byte")
        return Byte;
    if (type == "char" || type == "short" || type == "int" || type == "long")
        return Varint;
    if (type == "float")
        return Float;
    if (type == "double")
        return Double;
    return type == "java.lang.String" ? String : Fields;
}

void annotateJfrField(JfrField& field, std::string_view annotation, QStringView value)
{
    using enum JfrField::Unit;
    if (annotation == "jdk.jfr.Unsigned") {
        field.isUnsigned = true;
    } else if (annotation == "jdk.jfr.MemoryAddress") {
        field.unit = Address;
    } else if (annotation == "jdk.jfr.DataAmount" && value != u"BITS") {
        field.unit = Bytes;
    } else if (annotation == "jdk.jfr.Timestamp") {
        field.unit = value == u"TICKS" ? TimeInTicks : TimeInMillis;
    } else if (annotation == "jdk.jfr.Timespan") {
        field.unit = value == u"TICKS"          ? Ticks
                     : value == u"SECONDS"      ? Seconds
                     : value == u"MILLISECONDS" ? Millis
                     : value == u"MICROSECONDS" ? Micros
                                                : Nanos;
    }
}

class JfrMetadataParser {
public:
    explicit JfrMetadataParser(FileBytes tree) : m_in(tree) {}

    std::shared_ptr<const JfrTypes> parse()
    {
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left)
            m_strings.push_back(m_in.stringBody(m_in.byte()));
        element(nullptr, nullptr, 0);
        for (const Annotation& each : m_annotations) {
            if (const auto type = m_types->find(each.typeId); type != m_types->end())
                annotateJfrField(each.owner->fields[each.field], type->second.name, each.value);
        }
        // Zeros in the tree read as elements without children, and end it early.
        return m_in.failed() || m_in.remaining() > 0 || m_types->empty() ? nullptr : m_types;
    }

private:
    struct Attributes {
        QStringView name;
        QStringView value;
        std::optional<std::uint64_t> id;
        std::optional<std::uint64_t> typeId;
        bool isKey = false;
        bool isArray = false;
    };

    /// Of a field. What it means shows only once its own type has been read.
    struct Annotation {
        JfrType* owner = nullptr;
        std::size_t field = 0;
        std::uint64_t typeId = 0;
        QStringView value;
    };

    QStringView string()
    {
        const std::uint64_t index = m_in.varint();
        if (index >= m_strings.size())
            m_in.fail();
        return m_in.failed() ? QStringView() : m_strings[index];
    }

    Attributes attributes()
    {
        Attributes found;
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left) {
            const QStringView key = string();
            const QStringView value = string();
            if (key == u"name")
                found.name = value.left(jvm_limits::jfrNameLength);
            else if (key == u"value")
                found.value = value;
            else if (key == u"id")
                found.id = value.toULongLong();
            else if (key == u"class")
                found.typeId = value.toULongLong();
            else if (key == u"constantPool")
                found.isKey = value == u"true";
            else if (key == u"dimension")
                found.isArray = value != u"0";
        }
        return found;
    }

    /// Within a field's element, `fieldOwner` is the type whose last field that is.
    void element(JfrType* parent, JfrType* fieldOwner, int depth)
    {
        const QStringView kind = string();
        const Attributes found = attributes();
        JfrType* type = nullptr;
        JfrType* owner = nullptr;
        if (kind == u"class" && found.id) {
            type = &(*m_types)[*found.id];
            type->id = *found.id;
            type->name = found.name.toUtf8().toStdString();
            type->storage = jfrStorageOf(type->name);
        } else if (kind == u"field" && parent && found.typeId) {
            // A type may be named before its own element comes.
            parent->fields.push_back(
                {found.name.toUtf8().toStdString(), &(*m_types)[*found.typeId], found.isKey, found.isArray});
            owner = parent;
        } else if (kind == u"annotation" && fieldOwner && found.typeId) {
            m_annotations.push_back({fieldOwner, fieldOwner->fields.size() - 1, *found.typeId, found.value});
        }
        if (depth > jvm_limits::jfrNesting || (parent && parent->fields.size() > jvm_limits::jfrFieldsPerType))
            m_in.fail();
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left)
            element(type, owner, depth + 1);
    }

    JfrCursor m_in;
    std::vector<QString> m_strings;
    std::vector<Annotation> m_annotations;
    std::shared_ptr<JfrTypes> m_types = std::make_shared<JfrTypes>();
};

} // namespace

std::shared_ptr<const JfrTypes> parseJfrMetadata(FileBytes record)
{
    if (record.size() > jvm_limits::jfrMetadataBytes)
        return nullptr;
    JfrCursor in(record);
    for (int timeDurationAndId = 0; timeDurationAndId < 3; ++timeDurationAndId)
        in.varint();
    // Chunk after chunk, and each pass over them, states the same types. Parsing those is much of a small chunk's cost.
    static std::mutex mutex;
    static QByteArray latestTree;
    static std::shared_ptr<const JfrTypes> latestTypes;
    const std::scoped_lock lock(mutex);
    if (const QByteArrayView tree(in.rest()); tree != latestTree) {
        std::tie(latestTree, latestTypes) = std::pair(tree.toByteArray(), JfrMetadataParser(in.rest()).parse());
    }
    return latestTypes;
}

} // namespace stallview::jvm
