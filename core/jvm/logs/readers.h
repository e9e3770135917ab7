#pragma once

#include "core/jvm/logs/log_input.h"
#include "core/jvm/logs/unified_line.h"
#include "core/jvm/recording.h"

#include <memory>

namespace stallview::jvm {

/// What a reader made of a line.
enum class LineUse : std::uint8_t {
    Foreign, ///< it is not of this grammar
    Noted,   ///< it is, but it gave no event
    Whole,   ///< it was a whole record of a kind that is read
};

/// Takes the lines that one JVM, or several in turn, wrote in one of HotSpot's two grammars.
class HotspotReader {
public:
    virtual ~HotspotReader() = default;

    /// Null before the first event.
    virtual LogRun* currentRun() = 0;
    virtual JvmReading finish() = 0;

    /// Where records begin that had to be left out. The caller warns of them.
    LineCount unread;
};

class UnifiedReader : public HotspotReader {
public:
    virtual LineUse read(const UnifiedLine& line, std::int64_t lineNumber) = 0;
};

/// For JDK 8 and older. It takes any line.
class Jdk8Reader : public HotspotReader {
public:
    virtual void read(std::string_view line, std::int64_t lineNumber) = 0;
};

std::unique_ptr<UnifiedReader> makeUnifiedReader();
std::unique_ptr<Jdk8Reader> makeJdk8Reader();

/// For OpenJ9's XML. It takes any text, in pieces of any size.
class XmlReader {
public:
    virtual ~XmlReader() = default;

    virtual void read(std::string_view text, std::int64_t lineNumber) = 0;
    virtual JvmReading finish() = 0;

    LineCount unread;
};

std::unique_ptr<XmlReader> makeXmlReader();

} // namespace stallview::jvm
