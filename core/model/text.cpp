#include "core/model/text.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

#include <array>
#include <cmath>

namespace stallview {
namespace {

QString formatLongDuration(Duration length)
{
    const auto inUnits = [length](Duration large, const char* largeName, Duration small, const char* smallName) {
        const std::int64_t smalls = length / small + (length % small >= small / 2 ? 1 : 0);
        const auto parts = std::lldiv(smalls, large / small);
        return QString::number(parts.quot) + largeName +
               (parts.rem == 0 ? QString() : ' ' + QString::number(parts.rem) + smallName);
    };
    return length < 1h - 500ms  ? inUnits(1min, " min", 1s, " s")
           : length < 48h - 30s ? inUnits(1h, " h", 1min, " min")
                                : inUnits(24h, " d", 1h, " h");
}

} // namespace

QString formatDuration(Duration duration)
{
    if (std::chrono::abs(duration) >= 99'950ms)
        return (duration < 0ns ? "-" : "") + formatLongDuration(std::chrono::abs(duration));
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

QString listInWords(QStringList items, const char* conjunction)
{
    const QString last = items.isEmpty() ? QString() : items.takeLast();
    return items.isEmpty() ? last : items.join(", ") + ' ' + conjunction + ' ' + last;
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
    static const QRegularExpression part(R"((\d+\.?\d*|\.\d+)\s*(ns|us|µs|ms|s|min|m|h|d)\s*)");
    static const QHash<QString, Duration> units{{"ns", 1ns},   {"us", 1us}, {"µs", 1us}, {"ms", 1ms}, {"s", 1s},
                                                {"min", 1min}, {"m", 1min}, {"h", 1h},   {"d", 24h}};
    constexpr double century = 3.2e18;
    const QString all = text.trimmed();
    qsizetype position = all.startsWith('-') || all.startsWith('+') ? 1 : 0;
    Duration sum{};
    Duration lastUnit = Duration::max();
    do {
        const QRegularExpressionMatch match =
            part.match(all, position, QRegularExpression::NormalMatch, QRegularExpression::AnchorAtOffsetMatchOption);
        const Duration unit = units.value(match.captured(2));
        const double nanoseconds = match.captured(1).toDouble() * static_cast<double>(unit.count());
        if (!match.hasMatch() || unit >= lastUnit || nanoseconds + static_cast<double>(sum.count()) > century)
            return std::nullopt;
        sum += Duration(std::llround(nanoseconds));
        lastUnit = unit;
        position = match.capturedEnd();
    } while (position < all.size());
    return all.startsWith('-') ? -sum : sum;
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
