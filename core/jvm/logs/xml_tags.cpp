#include "core/jvm/logs/xml_tags.h"

#include "core/jvm/limits.h"

#include <algorithm>
#include <span>

namespace stallview::jvm {

XmlTagScanner::XmlTagScanner(std::vector<std::string_view> openings, Visit visit, LineCount& damaged)
    : m_openings(std::move(openings)), m_visit(std::move(visit)), m_damaged(damaged)
{
    for (std::size_t kind = 0; kind < m_openings.size(); ++kind)
        m_kindsByInitial[static_cast<unsigned char>(m_openings[kind][0])].push_back(kind);
}

void XmlTagScanner::read(std::string_view text, std::int64_t lineNumber)
{
    std::size_t open = text.find('<');
    if (isInTag()) {
        m_unfinished += text.substr(0, open);
        if (open != std::string_view::npos || holdsText(text, ">") || m_unfinished.size() > jvm_limits::logLine)
            add(std::exchange(m_unfinished, {}), m_unfinishedLine);
    }
    while (open != std::string_view::npos) {
        text.remove_prefix(open);
        open = text.find('<', 1);
        if (open == std::string_view::npos && !text.ends_with('>') && !holdsText(text, ">")) {
            m_unfinished = text;
            m_unfinishedLine = lineNumber;
        } else {
            add(text.substr(0, open), lineNumber);
        }
    }
}

void XmlTagScanner::add(std::string_view text, std::int64_t lineNumber)
{
    const std::string_view name = text.substr(1);
    if (name.empty())
        return;
    const std::vector<std::size_t>& kinds = m_kindsByInitial[static_cast<unsigned char>(name[0])];
    const auto kind = std::ranges::find_if(kinds, [&](std::size_t each) {
        // The last character rules most out without a call of memcmp().
        const std::string_view wanted = m_openings[each];
        return name.size() >= wanted.size() && name[wanted.size() - 1] == wanted.back() && name.starts_with(wanted);
    });
    if (kind == kinds.end())
        return;
    const std::size_t close = text.substr(0, jvm_limits::logLine).find('>');
    if (close == std::string_view::npos)
        return m_damaged.add(lineNumber);
    const std::string_view tag = text.substr(0, text[close - 1] == '/' ? close - 1 : close);
    const qsizetype begin = m_batch.size();
    m_tags.push_back({*kind, begin, lineNumber});
    // The parser's time goes by the character, and the name is known by now.
    const std::string_view attributes = tag.substr(std::min(tag.find(' '), tag.size()));
    m_batch.append("<e").append(attributes.data(), static_cast<qsizetype>(attributes.size())).append("/>");
    // Thread names come in any encoding, and nothing that is read needs more than ASCII.
    for (char& character : std::span(m_batch.begin() + begin, m_batch.end())) {
        if (const auto code = static_cast<unsigned char>(character); code < ' ' || code > '~') [[unlikely]]
            character = code < ' ' ? ' ' : '?';
    }
    if (m_tags.size() >= 256)
        flush();
}

void XmlTagScanner::flush()
{
    for (std::size_t next = 0; next < m_tags.size();) {
        QXmlStreamReader xml("<log>" + m_batch.sliced(m_tags[next].begin));
        xml.setNamespaceProcessing(false);
        xml.readNextStartElement();
        for (; next < m_tags.size() && xml.readNextStartElement(); ++next) {
            m_visit(m_tags[next].kind, xml.attributes(), m_tags[next].lineNumber);
            xml.readNext();
        }
        if (next < m_tags.size())
            m_damaged.add(m_tags[next++].lineNumber);
    }
    m_tags.clear();
    m_batch.resize(0);
}

} // namespace stallview::jvm
