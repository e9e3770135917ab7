#include "core/jvm/logs/log_text.h"

#include <algorithm>
#include <charconv>

namespace stallview::jvm {
namespace {

/// The digits at a fixed place, or -1.
int fixedDigits(std::string_view text, std::size_t at, std::size_t count)
{
    if (at + count > text.size())
        return -1;
    int value = 0;
    for (const char digit : std::string_view(text.data() + at, count)) {
        if (!isDigit(digit))
            return -1;
        value = value * 10 + (digit - '0');
    }
    return value;
}

/// "+0530", "-08:00" or "Z". Anything else is zero.
Duration takeZone(std::string_view& text)
{
    if (takeText(text, "Z") || text.size() < 5 || (text[0] != '+' && text[0] != '-'))
        return 0ns;
    const std::size_t minutesAt = text[3] == ':' ? 4 : 3;
    const int hours = fixedDigits(text, 1, 2);
    const int minutes = fixedDigits(text, minutesAt, 2);
    if (hours < 0 || minutes < 0)
        return 0ns;
    const Duration east = (hours * 1h + minutes * 1min) * (text[0] == '+' ? 1 : -1);
    text.remove_prefix(minutesAt + 2);
    return east;
}

/// "(128M)" gives its size; "(25%)" is consumed too.
PackedOptional<std::int64_t> takeCapacity(std::string_view& text)
{
    std::string_view rest = text;
    if (!takeText(rest, "("))
        return std::nullopt;
    const PackedOptional<std::int64_t> size = takeSize(rest);
    if ((size || (takeInteger(rest) && takeText(rest, "%"))) && takeText(rest, ")"))
        text = rest;
    return size;
}

} // namespace

// A log has millions of numbers, and handing each back through a call costs more than reading it. So the functions
// that every line needs are flattened: all that they call is inlined.

std::optional<std::int64_t> takeHexInteger(std::string_view& text)
{
    std::uint64_t value = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value, 16);
    if (result.ec != std::errc() || value > static_cast<std::uint64_t>(jvm_limits::latestTime.count()))
        return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(result.ptr - text.data()));
    return static_cast<std::int64_t>(value);
}

PackedOptional<std::int64_t> takeScaled(std::string_view& text, std::int64_t unit, std::int64_t limit)
{
    std::string_view rest = text;
    const std::optional<std::int64_t> whole = takeInteger(rest);
    std::int64_t value = 0;
    if (!whole || __builtin_mul_overflow(*whole, unit, &value) || value > limit)
        return std::nullopt;
    if (rest.size() > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1])) {
        std::int64_t fraction = 0;
        std::int64_t scale = 1;
        for (rest.remove_prefix(1); !rest.empty() && isDigit(rest[0]); rest.remove_prefix(1)) {
            if (scale < 1'000'000'000) {
                fraction = fraction * 10 + (rest[0] - '0');
                scale *= 10;
            }
        }
        // Division is slow, and one is enough for all but the largest units.
        std::int64_t product = 0;
        value += __builtin_mul_overflow(unit, fraction, &product)
                     ? unit / scale * fraction + unit % scale * fraction / scale
                     : product / scale;
    }
    text = rest;
    return value;
}

[[gnu::flatten]] PackedOptional<Duration> takeLength(std::string_view& text, Duration unit)
{
    const PackedOptional<std::int64_t> length = takeScaled(text, unit.count(), jvm_limits::longestEvent.count());
    return length ? PackedOptional(Duration(*length)) : std::nullopt;
}

[[gnu::flatten]] PackedOptional<std::int64_t> takeSize(std::string_view& text)
{
    std::size_t unitAt = 0;
    while (unitAt < text.size() && (isDigit(text[unitAt]) || text[unitAt] == '.' || text[unitAt] == ','))
        ++unitAt;
    constexpr std::string_view units = "BKMGT";
    const std::ptrdiff_t power = std::ranges::find(units, unitAt < text.size() ? text[unitAt] : ' ') - units.begin();
    if (power == std::ssize(units))
        return std::nullopt;
    std::string_view number = text.substr(0, unitAt);
    const PackedOptional<std::int64_t> size =
        takeScaled(number, std::int64_t{1} << (10 * power), jvm_limits::largestHeap);
    if (!size || !number.empty())
        return std::nullopt;
    text.remove_prefix(unitAt + 1);
    return size;
}

[[gnu::flatten]] PackedOptional<Time> takeDateTime(std::string_view& text)
{
    constexpr std::size_t length = 23;
    if (text.size() < length || text[4] != '-' || text[10] != 'T')
        return std::nullopt;
    const int year = fixedDigits(text, 0, 4);
    const int month = fixedDigits(text, 5, 2);
    const int day = fixedDigits(text, 8, 2);
    const int hour = fixedDigits(text, 11, 2);
    const int minute = fixedDigits(text, 14, 2);
    const int second = fixedDigits(text, 17, 2);
    const int milli = fixedDigits(text, 20, 3);
    if (year < 1970 || year > 2095 || (month | day | hour | minute | second | milli) < 0)
        return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok())
        return std::nullopt;
    text.remove_prefix(length);
    return Time(std::chrono::sys_days(date)) + hour * 1h + minute * 1min + second * 1s + milli * 1ms + 500us -
           takeZone(text);
}

[[gnu::flatten]] std::optional<HeapChange> takeHeapChange(std::string_view& text)
{
    std::string_view rest = text;
    const PackedOptional<std::int64_t> before = takeSize(rest);
    if (!before)
        return std::nullopt;
    takeCapacity(rest);
    const PackedOptional<std::int64_t> after = takeText(rest, "->") ? takeSize(rest) : std::nullopt;
    if (!after)
        return std::nullopt;
    const HeapChange change{*before, *after, takeCapacity(rest)};
    text = rest;
    return change;
}

[[gnu::flatten]] LoggedSpace spaceNamed(std::string_view name)
{
    if (name == "PSYoungGen" || name == "DefNew" || name == "ParNew" || name == "ASParNew")
        return LoggedSpace::Young;
    if (name == "ParOldGen" || name == "PSOldGen" || name == "Tenured" || name == "CMS" || name == "ASCMS")
        return LoggedSpace::Old;
    const bool isMetaspace = name == "Metaspace" || name == "PSPermGen" || name == "Perm" || name == "CMS Perm";
    return isMetaspace ? LoggedSpace::Metaspace : LoggedSpace::Other;
}

void noteSpace(CollectionSpaces& spaces, LoggedSpace space, const HeapChange& change)
{
    if (space == LoggedSpace::Metaspace)
        spaces.metaspace = change.after;
    else if (space != LoggedSpace::Other)
        (space == LoggedSpace::Young ? spaces.young : spaces.old) = {change.before, change.after};
}

std::optional<StoppedTime> takeStoppedTime(std::string_view& text)
{
    std::string_view rest = text;
    const std::optional<Duration> total = takeLength(rest, 1s);
    if (!total || !takeText(rest, " seconds"))
        return std::nullopt;
    StoppedTime stop{*total};
    if (takeText(rest, ", Stopping threads took: "))
        stop.reaching = std::min(*total, takeLength(rest, 1s).value_or(0ns));
    text = rest;
    return stop;
}

} // namespace stallview::jvm
