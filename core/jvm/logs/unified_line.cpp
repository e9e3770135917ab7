#include "core/jvm/logs/unified_line.h"

namespace stallview::jvm {
namespace {

/// A count of milliseconds above this (2001) is a time of day, not an uptime.
constexpr std::int64_t epochMillisFrom = 1'000'000'000'000;

class DecoratorReader {
public:
    /// Consumes a run of "[...]". False if nothing in it is like a decorator.
    bool read(std::string_view& text, UnifiedLine& line)
    {
        while (text.starts_with('[')) {
            const std::size_t close = nextBracket(text, 1);
            if (close == text.size() || text[close] == '[')
                break;
            decorator(text.substr(1, close - 1), line);
            text.remove_prefix(close + 1);
        }
        // One number alone may be either.
        if (m_numbers == 1)
            line.pidOrTid = line.stamp.pid;
        if (m_numbers != 2)
            line.stamp.pid = line.stamp.tid = Tid::Unknown;
        return line.stamp.isTimed() || line.hasOurTag || m_hasLevel || m_numbers > 0;
    }

private:
    void decorator(std::string_view text, UnifiedLine& line)
    {
        if (text.empty() || !isDigit(text[0])) {
            if (text.starts_with("gc") || text.starts_with("safepoint")) {
                line.hasOurTag = true;
                line.tags = text;
            }
            line.isDetail |= text.starts_with("debug") || text.starts_with("trace");
            m_hasLevel |= line.isDetail || text.starts_with("info");
            return;
        }
        LogStamp& stamp = line.stamp;
        if (const PackedOptional<Time> wall = takeDateTime(text)) {
            stamp.wall = *wall;
            m_numbers = 0;
            return;
        }
        text = trimmedText(text);
        std::string_view unit = text;
        const std::int64_t number = takeInteger(unit).value_or(-1);
        if (number < 0)
            return;
        if (unit.empty() && number <= std::numeric_limits<std::int32_t>::max()) {
            (m_numbers++ == 0 ? stamp.pid : stamp.tid) = static_cast<Tid>(number);
            return;
        }
        if (unit == "ns") {
            stamp.steady = Duration(number);
            stamp.steadyResolution = 1ns;
        } else if (unit == "ms" && number < jvm_limits::latestTime / 1ms) {
            if (number > epochMillisFrom)
                stamp.wall = Time(number * 1ms + 500us);
            else if (!stamp.steady)
                stamp.steady = number * 1ms + 500us;
        } else if (const auto seconds = takeScaled(text, 1'000'000'000, jvm_limits::latestTime.count());
                   seconds && text == "s") {
            stamp.steady = Duration(*seconds);
        }
        m_numbers = 0;
    }

    int m_numbers = 0;
    bool m_hasLevel = false;
};

bool isKnownMessage(std::string_view message)
{
    return message.starts_with("GC(") || message.starts_with("Safepoint \"") || message.starts_with("G1HR");
}

} // namespace

[[gnu::flatten]] UnifiedLine UnifiedLine::parse(std::string_view line)
{
    // One object is returned on every path, so that it is not copied.
    UnifiedLine parsed{.message = line};
    if (isKnownMessage(line))
        return parsed;
    const std::string_view whole = line;
    std::optional<UnifiedLine> fallback;
    for (std::size_t open = line.find('['); open != std::string_view::npos; open = line.find('[')) {
        line.remove_prefix(open);
        const std::size_t before = line.size();
        if (DecoratorReader().read(line, parsed) && line.starts_with(' ')) {
            parsed.prefix = whole.substr(0, whole.size() - before);
            parsed.message = line.substr(1);
            if (parsed.hasOurTag || isKnownMessage(parsed.message))
                return parsed;
            // It may be the application's own stamp, with the JVM's further on.
            if (!fallback)
                fallback = parsed;
        }
        parsed = {.message = whole};
        if (line.size() == before)
            line.remove_prefix(1);
    }
    if (fallback)
        parsed = *fallback;
    return parsed;
}

} // namespace stallview::jvm
