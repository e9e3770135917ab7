#include "core/model/text.h"

#include <QLocale>
#include <QRegularExpression>

#include <array>
#include <cmath>

namespace stallview {

QString formatDuration(Duration duration)
{
    if (std::chrono::abs(duration) < 1us)
        return QStringLiteral("%1 ns").arg(duration.count());
    static const std::array<QString, 3> units{" µs", " ms", " s"};
    double value = static_cast<double>(duration.count()) / 1000;
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit)
        value /= 1000;
    const int decimals = std::abs(value) >= 99.95 ? 0 : std::abs(value) >= 9.995 ? 1 : 2;
    return QString::number(value, 'f', decimals) + units[unit];
}

QString formatCount(std::int64_t count)
{
    static const QLocale english(QLocale::English);
    return english.toString(static_cast<qlonglong>(count));
}

QString formatBytes(std::int64_t bytes)
{
    return QLocale::c().formattedDataSize(bytes, 1);
}

QString formatShare(double share)
{
    return QString::number(share * 100, 'f', 1) + " %";
}

QString formatSeconds(Duration duration)
{
    const auto parts = std::lldiv(std::chrono::abs(duration).count(), Duration(1s).count());
    return QString::asprintf("%s%lld.%09lld", duration < 0ns ? "-" : "", parts.quot, parts.rem);
}

std::optional<Duration> parseDuration(const QString& text)
{
    static const QRegularExpression pattern(R"(^\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*(ns|us|µs|ms|s)\s*$)");
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    const QString unit = match.captured(2);
    const double scale = unit == "s" ? 1e9 : unit == "ms" ? 1e6 : unit == "ns" ? 1 : 1e3;
    const double nanoseconds = match.captured(1).toDouble() * scale;
    constexpr double century = 3.2e18;
    if (std::abs(nanoseconds) > century)
        return std::nullopt;
    return Duration(std::llround(nanoseconds));
}

std::optional<Time> parseTime(const QString& text, Time origin)
{
    bool isInteger = false;
    if (const qint64 epochNs = text.toLongLong(&isInteger); isInteger)
        return epochNs < 0 ? std::nullopt : std::optional(timeFromNs(epochNs));
    const std::optional<Duration> offset = parseDuration(text);
    return offset ? std::optional(origin + *offset) : std::nullopt;
}

QString printable(const QString& text)
{
    const auto needsEscape = [](QChar character) {
        const char16_t code = character.unicode();
        return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
               (code >= 0x2066 && code <= 0x2069) || code >= 0xfffe;
    };
    if (std::none_of(text.begin(), text.end(), needsEscape))
        return text;
    QString result;
    for (const QChar character : text) {
        if (!needsEscape(character))
            result += character;
        else if (character == '\n' || character == '\t')
            result += character == '\n' ? "\\n" : "\\t";
        else
            result += QString::asprintf(character.unicode() < 0x100 ? "\\x%02x" : "\\u%04x", character.unicode());
    }
    return result;
}

QString spreadsheetText(const QString& text)
{
    return !text.isEmpty() && QStringView(u"=+-@").contains(text.front()) ? '\'' + text : text;
}

QString tabbedLine(const QStringList& cells)
{
    QStringList safe;
    for (const QString& cell : cells)
        safe << spreadsheetText(cell);
    return safe.join('\t') + '\n';
}

} // namespace stallview
