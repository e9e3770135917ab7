#pragma once

#include "core/jvm/logs/log_input.h"

#include <QXmlStreamReader>

#include <functional>
#include <span>
#include <string_view>

namespace stallview {

struct XmlTagScan {
    /// Wanted tags that were not well-formed.
    std::int64_t damaged = 0;
    bool endsInTag = false;
};

/// Calls `visit(position, attributes)` for each start tag that begins with one of the openings. Verbose GC logs are
/// often no XML document: they are unfinished, joined or mixed with other output. So each tag is parsed on its own.
XmlTagScan forEachXmlTag(LogInput& log, std::span<const std::string_view> openings,
                         const std::function<void(std::size_t, const QXmlStreamAttributes&)>& visit);

} // namespace stallview
