#include "core/jvm/logs/jdk8_text.h"

#include <algorithm>

namespace stallview::jvm {
namespace {

using Dialect = Jdk8Dialect;

bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> prefixes)
{
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](std::string_view prefix) { return text.starts_with(prefix); });
}

constexpr bool isDecimalMark(char character)
{
    return character == '.' || character == ',';
}

/// Where the digits and decimal marks at the end of the text begin.
std::size_t lastNumberIn(std::string_view text)
{
    std::size_t begin = text.size();
    while (begin > 0 && (isDigit(text[begin - 1]) || isDecimalMark(text[begin - 1])))
        --begin;
    return begin;
}

/// The JVM writes every time with decimals, so a number without them is cut, or something else.
bool hasDecimals(std::string_view number)
{
    return std::any_of(number.begin(), number.end(), isDecimalMark);
}

constexpr std::size_t dateLength = 28;
constexpr std::size_t zoneDigits = 4;

/// Whether the text ends like "2016-04-14T22:37:25.036+".
bool endsBeforeZoneDigits(std::string_view text)
{
    if (!text.ends_with('+') && !text.ends_with('-'))
        return false;
    text.remove_prefix(text.size() - std::min(text.size(), dateLength - zoneDigits));
    return static_cast<bool>(takeDateTime(text));
}

/// Consumes " (System.gc())", and gives what is inside. G1's words for the kind of pause are left alone.
std::string_view takeCause(std::string_view& text)
{
    std::string_view rest = text;
    if (!takeText(rest, " (") || startsWithAny(rest, {"young", "mixed", "partial"}))
        return {};
    int depth = 1;
    for (std::size_t at = 0; at < rest.size(); ++at) {
        depth += (rest[at] == '(') - (rest[at] == ')');
        if (depth == 0) {
            text = rest.substr(at + 1);
            return rest.substr(0, at);
        }
    }
    return {};
}

/// Consumes up to the sizes, times and stamps that follow a name.
std::string_view takeName(std::string_view& text)
{
    std::size_t end = 0;
    for (int depth = 0; end < text.size() && text[end] != ',' && text[end] != ':' && (depth > 0 || !isDigit(text[end]));
         ++end)
        depth += (text[end] == '(') - (text[end] == ')');
    const std::string_view name = trimmedText(text.substr(0, end));
    text.remove_prefix(name.size());
    return name;
}

/// For the text after "[GC". Several options print straight behind it, and so may the application.
std::optional<Jdk8Title> takeTitleAfterGc(std::string_view& text, bool isLikeRecord)
{
    if (takeText(text, " pause"))
        return Jdk8Title{Jdk8Role::Young, Dialect::G1, takeCause(text)};
    if (takeText(text, " remark"))
        return Jdk8Title{Jdk8Role::Remark, Dialect::G1};
    if (takeText(text, " cleanup"))
        return Jdk8Title{Jdk8Role::Cleanup, Dialect::G1};
    // String deduplication belongs to no cycle, and its sizes are not the heap's.
    if (startsWithAny(text, {" Worker", " ref-proc", " concurrent-string"}))
        return std::nullopt;
    if (takeText(text, " concurrent-"))
        return Jdk8Title{Jdk8Role::Concurrent, Dialect::G1, takeName(text)};

    const std::string_view next = trimmedText(text);
    if (!isLikeRecord && !next.empty() && !isDigit(next[0]) &&
        !startsWithAny(next, {"(", "--", "{Heap", "TLAB", "Before GC", "Adaptive", "Desired"}))
        return std::nullopt;
    const std::string_view cause = takeCause(text);
    if (cause == "CMS Initial Mark")
        return Jdk8Title{Jdk8Role::InitialMark, Dialect::Cms};
    if (cause == "CMS Final Remark")
        return Jdk8Title{Jdk8Role::Remark, Dialect::Cms, cause};
    return Jdk8Title{Jdk8Role::Young, Dialect::Plain, cause};
}

} // namespace

[[gnu::flatten]] std::optional<Jdk8Title> takeJdk8Title(std::string_view& text, bool isLikeRecord)
{
    if (takeText(text, "GC"))
        return takeTitleAfterGc(text, isLikeRecord);
    if (takeText(text, "Full GC"))
        return Jdk8Title{Jdk8Role::Full, Dialect::Plain, takeCause(text)};
    if (takeText(text, "Incremental GC") || takeText(text, "Inc GC"))
        return Jdk8Title{Jdk8Role::Incremental, Dialect::Plain, takeCause(text)};
    if (takeText(text, "ParNew"))
        return Jdk8Title{Jdk8Role::Young, Dialect::Generation};
    if (takeText(text, "CMS-concurrent-") || takeText(text, "ASCMS-concurrent-"))
        return Jdk8Title{Jdk8Role::Concurrent, Dialect::Cms, takeName(text)};
    if (takeText(text, "Concurrent "))
        return Jdk8Title{Jdk8Role::Concurrent, Dialect::Shenandoah, takeName(text)};
    if (takeText(text, "Pause Full"))
        return Jdk8Title{Jdk8Role::Full, Dialect::Shenandoah, takeCause(text)};
    if (text.starts_with("Pause ") && startsWithAny(text, {"Pause Init ", "Pause Final ", "Pause Degenerated"}))
        return Jdk8Title{Jdk8Role::CyclePause, Dialect::Shenandoah, takeName(text)};
    return std::nullopt;
}

bool isOldGeneration(std::string_view text)
{
    takeText(text, "AS");
    return (takeText(text, "CMS") && !startsWithAny(text, {" Perm", "-"})) || text.starts_with("Tenured") ||
           text.starts_with("Train MSC");
}

bool isJdk8Phase(std::string_view text)
{
    return isOldGeneration(text) ||
           startsWithAny(text,
                         {"ParNew", "ASParNew", "DefNew", "Train", "Rescan", "weak refs", "class unloading",
                          "GC ref-proc", "Finalize Marking", "Unloading", "Class Histogram", "Heap Dump", "Preclean",
                          "pre compact", "marking phase", "reference processing", "compaction phase"});
}

[[gnu::flatten]] LogStamp jdk8StampBefore(std::string_view text)
{
    LogStamp stamp;
    for (int part = 0; part < 3 && text.ends_with(": "); ++part) {
        text.remove_suffix(2);
        std::string_view date = text.substr(text.size() - std::min(text.size(), dateLength));
        stamp.wall = takeDateTime(date);
        if (stamp.wall)
            break;
        std::string_view number = text.substr(lastNumberIn(text));
        text.remove_suffix(number.size());
        // Another thread's uptime may come between a date's zone and its colon.
        if (number.size() > zoneDigits && endsBeforeZoneDigits(text))
            number.remove_prefix(zoneDigits);
        if (text.ends_with('#')) {
            text.remove_suffix(1);
        } else if (!stamp.steady && hasDecimals(number)) {
            if (const auto uptime = takeScaled(number, 1'000'000'000, jvm_limits::latestTime.count()))
                stamp.steady = Duration(*uptime);
        }
    }
    return stamp;
}

PackedOptional<Duration> takeNativeImageStamp(std::string_view& text)
{
    if (text.empty() || !isDigit(text[0]))
        return std::nullopt;
    std::string_view rest = text;
    const std::optional<std::int64_t> uptime = takeScaled(rest, 1'000'000, jvm_limits::latestTime.count());
    if (!uptime || !takeText(rest, " msec: ") || !startsWithAny(rest, {"Full GC", "Incremental GC"}))
        return std::nullopt;
    text = rest;
    return Duration(*uptime);
}

[[gnu::flatten]] PackedOptional<Duration> jdk8LengthAtEnd(std::string_view text)
{
    const std::size_t space = text.rfind(' ');
    const std::string_view unit = text.substr(space + 1);
    if (space == std::string_view::npos || (unit != "secs" && unit != "sec" && unit != "ms"))
        return std::nullopt;
    text = text.substr(0, space);
    std::string_view number = text.substr(lastNumberIn(text));
    text.remove_suffix(number.size());
    if (!hasDecimals(number) || (!text.ends_with(' ') && !text.ends_with('/')))
        return std::nullopt;
    const PackedOptional<Duration> length = takeLength(number, unit == "ms" ? 1ms : 1000ms);
    return number.empty() ? length : std::nullopt;
}

std::optional<HeapChange> jdk8HeapIn(std::string_view text)
{
    std::size_t begin = text.find("->");
    if (begin == std::string_view::npos)
        return std::nullopt;
    while (begin > 0 && text[begin - 1] != ' ' && text[begin - 1] != '-')
        --begin;
    if (text.substr(0, begin).ends_with(": "))
        return std::nullopt;
    text.remove_prefix(begin);
    return takeHeapChange(text);
}

[[gnu::flatten]] std::optional<GcCpuTimes> jdk8CpuTimesIn(std::string_view text)
{
    const auto field = [&](std::string_view label) {
        return takeText(text, label) ? takeLength(text, 1s) : std::nullopt;
    };
    const std::optional<Duration> user = field("Times: user=");
    const std::optional<Duration> system = field(" sys=");
    const std::optional<Duration> real = field(", real=");
    return user && system && real ? std::optional(GcCpuTimes{*user, *system, *real}) : std::nullopt;
}

} // namespace stallview::jvm
