#include "core/jvm/logs/xml_tags.h"

#include "core/jvm/limits.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace stallview::jvm {

XmlTagScanner::XmlTagScanner(std::vector<std::string_view> openings, IsUnread isUnread, Visit visit, LineCount& damaged)
    : m_openings(std::move(openings)), m_isUnread(isUnread), m_visit(std::move(visit)), m_damaged(damaged)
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
    QByteArray& batch = m_waiting.text;
    const qsizetype begin = batch.size();
    m_waiting.tags.push_back({*kind, begin, lineNumber});
    batch.append("<e");
    appendAttributes(tag.substr(std::min(tag.find(' '), tag.size())));
    batch.append("/>");
    // Thread names come in any encoding, and nothing that is read needs more than ASCII.
    for (char& character : std::span(batch.begin() + begin, batch.end())) {
        if (const auto code = static_cast<unsigned char>(character); code < ' ' || code > '~') [[unlikely]]
            character = code < ' ' ? ' ' : '?';
    }
    constexpr qsizetype leastWorthAThread = 128 << 10;
    // Parsing takes about three times as long as all the rest.
    constexpr std::size_t mostAtOnce = 3;
    if (batch.size() >= leastWorthAThread) {
        Batch full = std::exchange(m_waiting, m_parsing.size() == mostAtOnce ? visitOldest() : Batch());
        m_parsing.push_back(std::async(std::launch::async | std::launch::deferred, parsed, std::move(full)));
    }
}

void XmlTagScanner::appendAttributes(std::string_view text)
{
    std::size_t kept = 0;
    for (std::size_t at = 0, open = 0; (open = text.find('"', at)) != std::string_view::npos;) {
        const std::size_t close = text.find('"', open + 1);
        if (close == std::string_view::npos)
            break;
        if (m_isUnread(text.substr(at, open - at))) {
            m_waiting.text.append(text.data() + kept, static_cast<qsizetype>(at - kept));
            kept = close + 1;
        }
        at = close + 1;
    }
    m_waiting.text.append(text.data() + kept, static_cast<qsizetype>(text.size() - kept));
}

void XmlTagScanner::flush()
{
    while (!m_parsing.empty())
        visitOldest();
    m_waiting = visit(parsed(std::move(m_waiting)));
}

XmlTagScanner::Batch XmlTagScanner::parsed(Batch batch)
{
    // After a damaged tag the parser starts anew, which costs as much as it is given.
    constexpr std::size_t mostTagsAtOnce = 256;
    // Parsing never makes a word longer.
    batch.words.resize(std::max<std::size_t>(batch.words.size(), batch.text.size()));
    QChar* free = batch.words.data();
    const auto keep = [&](QStringView word) {
        QChar* const begin = std::exchange(free, std::copy(word.begin(), word.end(), free));
        return QStringView(begin, free);
    };
    std::vector<Tag>& tags = batch.tags;
    for (std::size_t next = 0; next < tags.size();) {
        const std::size_t until = std::min(tags.size(), next + mostTagsAtOnce);
        const qsizetype end = until < tags.size() ? tags[until].begin : batch.text.size();
        QXmlStreamReader xml("<log>" + batch.text.sliced(tags[next].begin, end - tags[next].begin));
        xml.setNamespaceProcessing(false);
        xml.readNextStartElement();
        for (; next < until && xml.readNextStartElement(); ++next) {
            const std::size_t known = batch.attributes.size();
            for (const QXmlStreamAttributes all = xml.attributes(); const QXmlStreamAttribute& attribute : all)
                batch.attributes.push_back({keep(attribute.qualifiedName()), keep(attribute.value())});
            tags[next].attributeCount = batch.attributes.size() - known;
            xml.readNext();
        }
        next += next < until ? 1 : 0;
    }
    return batch;
}

XmlTagScanner::Batch XmlTagScanner::visit(Batch batch)
{
    std::span<const XmlAttribute> attributes = batch.attributes;
    for (const Tag& tag : batch.tags) {
        if (tag.attributeCount)
            m_visit(tag.kind, attributes.first(*tag.attributeCount), tag.lineNumber);
        else
            m_damaged.add(tag.lineNumber);
        attributes = attributes.subspan(tag.attributeCount.value_or(0));
    }
    batch.text.resize(0);
    batch.tags.clear();
    batch.attributes.clear();
    return batch;
}

XmlTagScanner::Batch XmlTagScanner::visitOldest()
{
    Batch oldest = m_parsing.front().get();
    m_parsing.pop_front();
    return visit(std::move(oldest));
}

} // namespace stallview::jvm
