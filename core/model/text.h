#pragma once

#include "core/model/time.h"

#include <QStringList>

#include <concepts>
#include <optional>

namespace stallview {

/// Three significant digits and a unit: "212 ms", "1.50 µs". From 100 s on, two units: "7 min 57 s", "20 h 17 min".
QString formatDuration(Duration duration);
/// "1,234,567", whatever the locale.
QString formatCount(std::int64_t count);
/// "1 thread", "1,234 threads".
template <std::integral Number>
QString counted(Number count, const QString& noun)
{
    return formatCount(static_cast<std::int64_t>(count)) + ' ' + noun + (count == 1 ? "" : "s");
}
/// "a", "a and b", "a, b and c".
QString listInWords(QStringList items, const char* conjunction = "and");

/// "12.0 MiB".
QString formatBytes(std::int64_t bytes);
/// "71.3 %" for 0.713.
QString formatShare(double share);
/// Exact seconds with nine decimals: "1.500000000".
QString formatSeconds(Duration duration);

/// A number with a unit, or several: "1.5s", "20 ms", "300us", "-7ns", "22h", "1h30m", "2 d 6 h 5 min".
std::optional<Duration> parseDuration(const QString& text);

/// Text from a trace on one line, with control and direction characters written as escapes such as "\x1b".
QString printable(const QString& text);
/// With an apostrophe in front if a spreadsheet would run it as a formula.
QString spreadsheetText(const QString& text);
/// A line to paste into a spreadsheet. The cells must be printable.
QString tabbedLine(const QStringList& cells);

} // namespace stallview
