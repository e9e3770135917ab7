#pragma once

#include "core/jvm/logs/log_input.h"

#include <QXmlStreamReader>

#include <array>
#include <functional>
#include <string_view>
#include <vector>

namespace stallview::jvm {

/// Finds the start tags that begin with one of the openings. Verbose GC logs are often no XML document: they are
/// unfinished, joined or mixed with other output. So each tag is parsed on its own.
class XmlTagScanner {
public:
    /// Takes the position of the tag's opening, its attributes and its line number.
    using Visit = std::function<void(std::size_t, const QXmlStreamAttributes&, std::int64_t)>;

    /// An opening is a whole name, a space and maybe more. Wanted tags that are not well-formed are added to `damaged`.
    XmlTagScanner(std::vector<std::string_view> openings, Visit visit, LineCount& damaged);

    /// A tag may go on in the next piece of text.
    void read(std::string_view text, std::int64_t lineNumber);
    /// Visits the tags that are waiting: they are parsed in batches, which is quicker.
    void flush();
    bool isInTag() const { return !m_unfinished.empty(); }

private:
    struct Tag {
        std::size_t kind = 0;
        qsizetype begin = 0;
        std::int64_t lineNumber = 0;
    };

    /// Takes the text from one '<' up to the next.
    void add(std::string_view text, std::int64_t lineNumber);

    std::vector<std::string_view> m_openings;
    /// The positions of the openings, by their first byte.
    std::array<std::vector<std::size_t>, 256> m_kindsByInitial;
    Visit m_visit;
    LineCount& m_damaged;
    std::string m_unfinished;
    std::int64_t m_unfinishedLine = 0;
    /// The waiting tags, rewritten as empty elements.
    QByteArray m_batch;
    std::vector<Tag> m_tags;
};

} // namespace stallview::jvm
