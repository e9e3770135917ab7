#include "core/jvm/jfr/chunk.h"
#include "core/jvm/limits.h"

namespace stallview {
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

class JfrMetadataParser {
public:
    explicit JfrMetadataParser(FileBytes record) : m_in(record) {}

    std::shared_ptr<const JfrTypes> parse()
    {
        for (int timeDurationAndId = 0; timeDurationAndId < 3; ++timeDurationAndId)
            m_in.varint();
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left)
            m_strings.push_back(m_in.stringBody(m_in.byte()));
        element(nullptr, 0);
        // Zeros in the tree read as elements without children, and end it early.
        return m_in.failed() || m_in.remaining() > 0 || m_types->empty() ? nullptr : m_types;
    }

private:
    struct Attributes {
        QString name;
        std::optional<std::uint64_t> id;
        std::optional<std::uint64_t> typeId;
        bool isKey = false;
        bool isArray = false;
    };

    QString string()
    {
        const std::uint64_t index = m_in.varint();
        if (index >= m_strings.size())
            m_in.fail();
        return m_in.failed() ? QString() : m_strings[index];
    }

    Attributes attributes()
    {
        Attributes found;
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left) {
            const QString key = string();
            const QString value = string();
            if (key == u"name")
                found.name = value.left(longestName);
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

    void element(JfrType* parent, int depth)
    {
        const QString kind = string();
        const Attributes found = attributes();
        JfrType* type = nullptr;
        if (kind == u"class" && found.id) {
            type = &(*m_types)[*found.id];
            type->id = *found.id;
            type->name = found.name.toStdString();
            type->storage = jfrStorageOf(type->name);
        } else if (kind == u"field" && parent && found.typeId) {
            // A type may be named before its own element comes.
            parent->fields.push_back(
                {found.name.toStdString(), &(*m_types)[*found.typeId], found.isKey, found.isArray});
        }
        if (depth > jvm_limits::jfrNesting || (parent && parent->fields.size() > jvm_limits::jfrFieldsPerType))
            m_in.fail();
        for (std::size_t left = m_in.count(); left > 0 && !m_in.failed(); --left)
            element(type, depth + 1);
    }

    /// Longer than any name that is looked for.
    static constexpr qsizetype longestName = 64;

    JfrCursor m_in;
    std::vector<QString> m_strings;
    std::shared_ptr<JfrTypes> m_types = std::make_shared<JfrTypes>();
};

} // namespace

std::shared_ptr<const JfrTypes> parseJfrMetadata(FileBytes record)
{
    return record.size() > jvm_limits::jfrMetadataBytes ? nullptr : JfrMetadataParser(record).parse();
}

} // namespace stallview
