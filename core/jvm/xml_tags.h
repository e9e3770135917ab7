#pragma once

#include <QXmlStreamReader>

#include <functional>
#include <stop_token>
#include <string_view>

namespace stallview {

struct XmlTagScan {
    /// Wanted tags that were not well-formed.
    std::int64_t damaged = 0;
    bool endsInTag = false;
};

/// Calls `visit(tag, attributes)` for each start tag for whose name `classify` gives a number. Verbose GC logs are
/// often no XML document: they are unfinished, joined or mixed with other output. So each tag is parsed on its own.
XmlTagScan forEachXmlTag(std::string_view text, const std::stop_token& stop,
                         const std::function<std::optional<int>(std::string_view tag)>& classify,
                         const std::function<void(int, const QXmlStreamAttributes&)>& visit);

} // namespace stallview
