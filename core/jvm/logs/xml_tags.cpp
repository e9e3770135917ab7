#include "core/jvm/logs/xml_tags.h"

#include "core/jvm/limits.h"

namespace stallview {
namespace {

/// Tags rewritten as empty elements, one after another.
class XmlTagBatch {
public:
    bool isFull() const { return m_tags.size() >= 256; }

    void add(std::size_t kind, std::string_view tag)
    {
        if (tag.ends_with('/'))
            tag.remove_suffix(1);
        const qsizetype begin = m_text.size();
        m_tags.push_back({kind, begin});
        m_text.append(tag.data(), static_cast<qsizetype>(tag.size())).append("/>");
        // Thread names come in any encoding, and nothing that is read needs more than ASCII.
        std::for_each(m_text.begin() + begin, m_text.end(), [](char& character) {
            const auto code = static_cast<unsigned char>(character);
            character = code < ' ' ? ' ' : code > '~' ? '?' : character;
        });
    }

    /// Returns how many tags were ill-formed.
    std::int64_t flush(const std::function<void(std::size_t, const QXmlStreamAttributes&)>& visit)
    {
        std::int64_t damaged = 0;
        for (std::size_t next = 0; next < m_tags.size();) {
            QXmlStreamReader xml("<log>" + m_text.sliced(m_tags[next].begin));
            xml.setNamespaceProcessing(false);
            xml.readNextStartElement();
            while (next < m_tags.size() && xml.readNextStartElement()) {
                visit(m_tags[next++].kind, xml.attributes());
                xml.readNext();
            }
            if (next < m_tags.size()) {
                ++damaged;
                ++next;
            }
        }
        m_tags.clear();
        m_text.resize(0);
        return damaged;
    }

private:
    struct Tag {
        std::size_t kind = 0;
        qsizetype begin = 0;
    };

    QByteArray m_text;
    std::vector<Tag> m_tags;
};

std::optional<std::size_t> openingOf(std::string_view tag, std::span<const std::string_view> openings)
{
    for (std::size_t i = 0; i < openings.size() && !tag.empty(); ++i) {
        if (tag[0] == openings[i][0] && tag.starts_with(openings[i]))
            return i;
    }
    return std::nullopt;
}

} // namespace

XmlTagScan forEachXmlTag(LogInput& log, std::span<const std::string_view> openings,
                         const std::function<void(std::size_t, const QXmlStreamAttributes&)>& visit)
{
    XmlTagScan scan;
    XmlTagBatch batch;
    std::size_t open = 0;
    do {
        const std::string_view text = log.text();
        for (open = text.find('<'); open != std::string_view::npos;) {
            const std::size_t next = text.find('<', open + 1);
            const std::string_view rest = text.substr(open, std::min(next - open, jvm_limits::logLine));
            const std::size_t close = rest.find('>');
            if (close == std::string_view::npos && next == std::string_view::npos && rest.size() < jvm_limits::logLine)
                break;
            open = next;
            if (const std::optional<std::size_t> kind = openingOf(rest.substr(1, close - 1), openings)) {
                if (close == std::string_view::npos)
                    ++scan.damaged;
                else
                    batch.add(*kind, rest.substr(0, close));
            }
            if (batch.isFull())
                scan.damaged += batch.flush(visit);
        }
    } while (log.advance(std::min(open, log.text().size())));
    scan.endsInTag = open != std::string_view::npos;
    scan.damaged += batch.flush(visit);
    return scan;
}

} // namespace stallview
