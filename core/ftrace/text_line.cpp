#include "core/ftrace/text_line.h"

#include "core/ftrace/stack_joiner.h"
#include "core/ftrace/text_scanning.h"

#include <array>

namespace stallview::ftrace {
namespace {

constexpr std::size_t longestComm = 15;

/// Looked up, since tests for ranges are mispredicted at each underscore.
constexpr auto isInEventName = [] {
    std::array<bool, 256> table{};
    for (int code = 0; code < 128; ++code)
        table[code] = isWordCharacter(char(code)) || code == '.';
    return table;
}();

void dropLastSpaces(std::string_view& text)
{
    while (text.ends_with(' '))
        text.remove_suffix(1);
}

std::optional<int> takeLastId(std::string_view& text)
{
    std::size_t begin = text.size();
    while (begin > 0 && isDigit(text[begin - 1]))
        --begin;
    std::string_view digits = text.substr(begin);
    text.remove_suffix(digits.size());
    return digits.empty() || digits.size() > 9 ? std::nullopt : std::optional(int(*takeDecimal(digits)));
}

/// From the right, since a name may hold anything.
bool readTask(std::string_view text, EventLine& event)
{
    dropLastSpaces(text);
    if (text.ends_with(')')) {
        text.remove_suffix(1);
        event.pid = takeLastId(text).value_or(kernel::Event::absent);
        while (text.ends_with(' ') || text.ends_with('-'))
            text.remove_suffix(1);
        if (!text.ends_with('('))
            return false;
        text.remove_suffix(1);
        dropLastSpaces(text);
    }
    const std::optional<int> tid = takeLastId(text);
    if (!tid || !text.ends_with('-'))
        return false;
    text.remove_suffix(1);
    event.tid = *tid;
    // trace-cmd puts the name of an instance first.
    if (const std::size_t colon = text.size() > longestComm + 1 ? text.find(": ") : std::string_view::npos;
        colon != std::string_view::npos && colon + 2 + longestComm < text.size())
        text.remove_prefix(colon + 2);
    takeSpaces(text);
    event.comm = text == "<...>" || text == "<unknown>" ? std::string_view() : text;
    return true;
}

bool takeTime(std::string_view& text, EventLine& event)
{
    constexpr std::size_t nanosecondDigits = 9;
    constexpr std::uint64_t latest = toNs(tracepoints::latestTime);
    std::string_view rest = text;
    std::optional<std::uint64_t> ns = takeDecimal(rest);
    const std::size_t wholeDigits = text.size() - rest.size();
    event.isCounted = !takeText(rest, ".");
    if (!ns || wholeDigits > (event.isCounted ? 19 : 10))
        return false;
    if (!event.isCounted) {
        const std::string_view fraction = takeWhile(rest, isDigit);
        for (std::size_t i = 0; i < nanosecondDigits; ++i)
            *ns = *ns * 10 + (i < fraction.size() ? unsigned(fraction[i] - '0') : 0);
    }
    if (!takeText(rest, ":") || *ns >= latest)
        return false;
    event.time = timeFromNs(std::int64_t(*ns));
    text = rest;
    return true;
}

void readName(std::string_view text, EventLine& event)
{
    takeSpaces(text);
    // trace-cmd report --ts-diff
    if (takeText(text, "(+")) {
        takeWhile(text, [](char character) { return character != ' '; });
        takeSpaces(text);
    }
    event.body = text;
    event.name = takeWhile(text, [](char character) { return isInEventName[std::uint8_t(character)]; });
    if (!event.name.empty() && takeText(text, ":")) {
        takeSpaces(text);
        event.body = text;
    } else if (text.starts_with('(') && text.ends_with(')') && takeText(event.name, "sys_")) {
        event.namePrefix = "sys_enter_";
        event.body = text.substr(1, text.size() - 2);
    } else if (takeText(text, " -> ") && takeText(event.name, "sys_")) {
        event.namePrefix = "sys_exit_";
        event.body = text;
    } else {
        event.name = event.body == "<stack trace>"                      ? kernelStackName
                     : event.body == "<user stack trace>"               ? userStackName
                     : event.body.find(" <-") != std::string_view::npos ? "function"
                                                                        : "unnamed";
    }
}

/// The CPU's number begins at the position.
std::optional<EventLine> eventAround(std::string_view line, std::size_t cpuAt, bool hasBrackets)
{
    std::string_view rest = line.substr(cpuAt);
    const std::optional<std::uint64_t> cpu = takeDecimal(rest);
    const std::size_t digits = line.size() - cpuAt - rest.size();
    const bool isCpu =
        hasBrackets ? digits >= 3 && takeText(rest, "]")
                    : digits >= 1 && !rest.empty() && std::string_view(".dDbX").find(rest[0]) != std::string_view::npos;
    EventLine event;
    if (!isCpu || digits > 4 || *cpu >= std::uint64_t(kernel::maxCpus) || !readTask(line.substr(0, cpuAt - 1), event))
        return std::nullopt;
    takeSpaces(rest);
    if (!takeTime(rest, event)) {
        // The flags, of which PREEMPT_RT has more.
        takeWhile(rest, [](char character) { return character != ' '; });
        takeSpaces(rest);
        if (!takeTime(rest, event))
            return std::nullopt;
    }
    event.cpu = int(*cpu);
    // trace-cmd report -l cuts it.
    event.comm = hasBrackets ? event.comm : std::string_view();
    readName(rest, event);
    return event;
}

} // namespace

[[gnu::flatten]] std::optional<EventLine> parseEventLine(std::string_view line)
{
    // A thread's name may begin like a comment, but it is then padded.
    if (line.starts_with("# "))
        return std::nullopt;
    // No task's name and numbers take more room, even after the name of an instance.
    const std::string_view start = line.substr(0, 256);
    for (const char before : {'[', ' '}) {
        for (std::size_t at = start.find(before); at != std::string_view::npos; at = start.find(before, at + 1)) {
            if (std::optional<EventLine> event = eventAround(line, at + 1, before == '['))
                return event;
        }
    }
    return std::nullopt;
}

std::optional<LossLine> parseLossLine(std::string_view line)
{
    // After the name of any instance.
    line.remove_prefix(std::min(line.find("CPU:"), line.size()));
    const std::optional<std::uint64_t> cpu = takeText(line, "CPU:") ? takeDecimal(line) : std::nullopt;
    if (!cpu || *cpu >= std::uint64_t(kernel::maxCpus) || !takeText(line, " ["))
        return std::nullopt;
    takeText(line, "LOST ");
    const std::uint64_t events = takeDecimal(line).value_or(0);
    takeSpaces(line);
    return line.starts_with("EVENTS") ? std::optional(LossLine{int(*cpu), events}) : std::nullopt;
}

std::optional<std::string_view> parseFrameLine(std::string_view line)
{
    takeSpaces(line);
    if (!takeText(line, "=>"))
        return std::nullopt;
    takeWhile(line, [](char character) { return character == ' ' || character == '<' || character == '('; });
    return line.substr(0, line.find_first_of(" +>)"));
}

bool isRemark(std::string_view line)
{
    takeSpaces(line);
    constexpr std::array<std::string_view, 5> starts{"#", "cpus=", "version = ", "capturing trace", "TRACE:"};
    return line.empty() || line.ends_with(" is empty") ||
           std::ranges::any_of(starts, [&](std::string_view start) { return line.starts_with(start); });
}

} // namespace stallview::ftrace
