#pragma once

#include "core/jvm/logs/log_input.h"

#include <array>
#include <deque>
#include <functional>
#include <future>
#include <span>
#include <string_view>
#include <vector>

namespace stallview::jvm {

struct XmlAttribute {
    QStringView name;
    QStringView value;
};

/// Finds the start tags that begin with one of the openings. Verbose GC logs are often no XML document: they are
/// unfinished, joined or mixed with other output. So each tag is parsed on its own.
class XmlTagScanner {
public:
    /// Takes the position of the tag's opening, its attributes and its line number.
    using Visit = std::function<void(std::size_t, std::span<const XmlAttribute>, std::int64_t)>;
    /// Takes what stands before a value, as in ` percent=`. Such attributes are kept from the parser, to save its time.
    using IsUnread = bool (*)(std::string_view);

    /// An opening is a whole name, a space and maybe more. Wanted tags that are not well-formed are added to `damaged`.
    XmlTagScanner(std::vector<std::string_view> openings, IsUnread isUnread, Visit visit, LineCount& damaged);

    /// A tag may go on in the next piece of text.
    void read(std::string_view text, std::int64_t lineNumber);
    /// Visits the tags that are waiting: they are parsed in batches, and on other threads if there are many.
    void flush();
    bool isInTag() const { return !m_unfinished.empty(); }

private:
    struct Tag {
        std::size_t kind = 0;
        qsizetype begin = 0;
        std::int64_t lineNumber = 0;
        /// Absent until it is parsed, and if it is not well-formed.
        std::optional<std::size_t> attributeCount;
    };

    struct Batch {
        /// The tags, rewritten as empty elements.
        QByteArray text;
        std::vector<Tag> tags;
        /// Of all the tags in turn. They point into `words`.
        std::vector<XmlAttribute> attributes;
        std::vector<QChar> words;
    };

    static Batch parsed(Batch batch);
    /// Returns it empty, to be filled again.
    Batch visit(Batch batch);
    Batch visitOldest();
    /// Takes the text from one '<' up to the next.
    void add(std::string_view text, std::int64_t lineNumber);
    void appendAttributes(std::string_view text);

    std::vector<std::string_view> m_openings;
    /// The positions of the openings, by their first byte.
    std::array<std::vector<std::size_t>, 256> m_kindsByInitial;
    IsUnread m_isUnread;
    Visit m_visit;
    LineCount& m_damaged;
    std::string m_unfinished;
    std::int64_t m_unfinishedLine = 0;
    Batch m_waiting;
    std::deque<std::future<Batch>> m_parsing;
};

} // namespace stallview::jvm
