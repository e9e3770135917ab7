#include "core/jvm/logs/line_prefix.h"

#include "core/jvm/logs/log_text.h"

#include <algorithm>

namespace stallview::jvm {
namespace {

constexpr bool isLowerCase(char character)
{
    return character >= 'a' && character <= 'z';
}

constexpr bool isUpperCase(char character)
{
    return character >= 'A' && character <= 'Z';
}

/// The length of the name of a host, program or container at the front.
std::size_t nameLength(std::string_view text)
{
    const auto* end = std::find_if_not(text.begin(), text.end(), [](char character) {
        return isLowerCase(character) || isUpperCase(character) || isDigit(character) || character == '-' ||
               character == '_' || character == '.' || character == '/' || character == '@';
    });
    return static_cast<std::size_t>(end - text.begin());
}

std::string_view takeWord(std::string_view& text)
{
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
}

/// A date, a time or a count. JDK 8's own stamps end with a colon, and are not.
bool isNumeric(std::string_view word)
{
    return !word.empty() && word.back() != ':' && std::all_of(word.begin(), word.end(), [](char character) {
        return (character >= '+' && character <= ':') || character == 'T' || character == 'Z';
    });
}

bool isCalendarName(std::string_view word)
{
    return word.size() == 3 && isUpperCase(word[0]) &&
           holdsText("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun", word);
}

/// A time in one of the ways of RFC 3339, syslog and `journalctl --output`.
bool takeCollectorTime(std::string_view& line)
{
    if (line.starts_with('[')) {
        // The seconds since boot: "[  123.456789] ".
        std::string_view rest = trimmedText(line.substr(1));
        if (!takeScaled(rest, 1, jvm_limits::latestTime.count()) || !takeText(rest, "] "))
            return false;
        line = rest;
        return true;
    }
    if (line.size() < 4 || !(isDigit(line[0]) || (line[3] == ' ' && isCalendarName(line.substr(0, 3)))))
        return false;
    const bool hasWeekday = !isDigit(line[0]) && line.size() > 8 && line[8] == '-';
    std::string_view rest = line;
    for (int words = 0; words < 4; ++words) {
        const std::string_view word = takeWord(rest);
        if (!word.empty() && !isCalendarName(word) && !isNumeric(word))
            return false;
        const bool isEpoch = word.size() > 10 && word[10] == '.';
        if (holdsText(word, ":") || isEpoch) {
            if (hasWeekday)
                takeWord(rest); // the zone
            line = rest;
            return true;
        }
    }
    return false;
}

/// "host java[231]: ", with or without one of the host and the pid.
std::string_view takeSyslogSource(std::string_view& line)
{
    std::string_view rest = line.substr(nameLength(line));
    const bool hasHost = takeText(rest, " ") && nameLength(rest) > 0;
    rest.remove_prefix(nameLength(rest));
    const bool hasPid = takeText(rest, "[") && takeInteger(rest) && takeText(rest, "]");
    const std::string_view source = line.substr(0, line.size() - rest.size());
    // The JVM's own "Application time: " begins with a capital.
    if (nameLength(line) == 0 || !(hasPid || (hasHost && isLowerCase(line[0]))) ||
        !(takeText(rest, ": ") || rest == ":"))
        return {};
    line = rest == ":" ? std::string_view() : rest;
    return source;
}

/// "<14>", and in RFC 5424 "1 time host program pid message-id data " after that.
std::string_view takeSyslogHeader(std::string_view& line)
{
    std::string_view rest = line.substr(1);
    if (!takeInteger(rest) || !takeText(rest, ">"))
        return {};
    line = rest;
    if (!takeText(rest, "1 "))
        return {};
    takeWord(rest);
    const std::string_view from = rest;
    for (int field = 0; field < 3; ++field)
        takeWord(rest);
    const std::string_view source = trimmedText(from.substr(0, from.size() - rest.size()));
    takeWord(rest);
    if (takeText(rest, "- ") || takeThrough(rest, "] "))
        line = rest;
    return source;
}

/// "shop-1  | ", in colour or not.
std::string_view takeComposeSource(std::string_view& line)
{
    std::string_view rest = line;
    const bool isColoured = takeText(rest, "\x1b[") && takeThrough(rest, "m");
    const std::string_view name = rest.substr(0, nameLength(rest));
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ', name.size())));
    if (name.empty() || !takeText(rest, "|"))
        return {};
    takeText(rest, " ");
    if (isColoured && takeText(rest, "\x1b[0m"))
        takeText(rest, " ");
    line = rest;
    return name;
}

} // namespace

[[gnu::flatten]] LinePrefix takeLinePrefix(std::string_view& line)
{
    LinePrefix prefix;
    if (line.empty() || line[0] == ' ')
        return prefix;
    if (takeText(line, "[pod/")) {
        prefix.source = line.substr(0, line.find(']'));
        takeThrough(line, "]");
        takeText(line, " ");
    } else if (line[0] == '<') {
        prefix.source = takeSyslogHeader(line);
    } else if (line[0] != '[') {
        prefix.source = takeComposeSource(line);
    }
    if (!takeCollectorTime(line))
        return prefix;
    if (takeText(line, "stdout ") || takeText(line, "stderr "))
        prefix.isPartial = takeWord(line) == "P";
    else if (prefix.source.empty())
        prefix.source = takeSyslogSource(line);
    return prefix;
}

std::string namesIn(std::string_view prefix)
{
    std::string names;
    while (!prefix.empty()) {
        const std::string_view word = prefix.substr(0, prefix.find_first_of(" \t,;\"[]"));
        prefix.remove_prefix(std::min(prefix.size(), word.size() + 1));
        if (!word.empty() && !isNumeric(word) && !isCalendarName(word))
            names.append(names.empty() ? "" : " ").append(word);
    }
    return names;
}

} // namespace stallview::jvm
