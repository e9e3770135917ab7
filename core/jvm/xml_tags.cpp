#include "core/jvm/xml_tags.h"

#include "core/jvm/limits.h"

namespace stallview {
namespace {

/// Tags rewritten as empty elements, one after another.
class XmlTagBatch {
public:
    bool isFull() const { return m_tags.size() >= 256; }

    void add(int kind, std::string_view tag)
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
    std::int64_t flush(const std::function<void(int, const QXmlStreamAttributes&)>& visit)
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
        int kind = 0;
        qsizetype begin = 0;
    };

    QByteArray m_text;
    std::vector<Tag> m_tags;
};

} // namespace

XmlTagScan forEachXmlTag(std::string_view text, const std::stop_token& stop,
                         const std::function<std::optional<int>(std::string_view tag)>& classify,
                         const std::function<void(int, const QXmlStreamAttributes&)>& visit)
{
    XmlTagScan scan;
    XmlTagBatch batch;
    for (std::size_t open = text.find('<'); open != std::string_view::npos && !stop.stop_requested();) {
        const std::size_t next = text.find('<', open + 1);
        const std::string_view rest = text.substr(open, std::min(next - open, jvm_limits::logLine));
        const std::size_t close = rest.find('>');
        open = next;
        if (close == std::string_view::npos && next == std::string_view::npos) {
            scan.endsInTag = true;
        } else if (const std::optional<int> kind = classify(rest.substr(1, close - 1))) {
            if (close == std::string_view::npos)
                ++scan.damaged;
            else
                batch.add(*kind, rest.substr(0, close));
        }
        if (batch.isFull())
            scan.damaged += batch.flush(visit);
    }
    scan.damaged += batch.flush(visit);
    return scan;
}

} // namespace stallview
