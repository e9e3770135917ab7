#include "core/analysis/comparison_parts.h"
#include "core/model/text.h"

#include <cmath>

namespace stallview::analysis {
namespace {

QString measureOf(const Shift& shift, bool hasCases)
{
    if (!shift.quantile)
        return hasCases ? "mean" : "rate";
    return *shift.quantile == 0.5 ? "median" : 'p' + QString::number(*shift.quantile * 100);
}

/// For a change, or for what looks like one and is not proved.
QString sentenceOfShift(const Change& change, const ComparedSubject& subject, const Shift& shift, const QString& cause)
{
    const bool isProved = change.isChange();
    const QString values =
        amountText(change.unit, shift.value.before) + " to " + amountText(change.unit, shift.value.after);
    const QString ending = isProved ? "." : ", but that may be noise.";
    if (!subject.hasCases())
        return subject.words + (shift.rose() ? " rose from " : " fell from ") + values + ending;
    QString figures = " (" + change.measure + ' ' + values;
    if (subject.isInterval) {
        return subject.words + (isProved ? " are" : " look") + (shift.rose() ? " further apart" : " closer together") +
               figures + ')' + ending;
    }
    if (!shift.quantile || subject.topic == ChangeTopic::Gc) {
        figures += ", longest " + formatDuration(subject.cases.before.longest().range.length()) + " to " +
                   formatDuration(subject.cases.after.longest().range.length());
    }
    const double quantile = shift.quantile.value_or(0.5);
    return subject.words + (isProved ? " takes " : " seems to take ") +
           amountText(change.unit, std::abs(shift.value.after - shift.value.before)) +
           (shift.rose() ? " longer" : " less") +
           (quantile > 0.5 ? " in its slowest " + QString::number(100 - quantile * 100) + " %" : QString()) +
           (cause.isEmpty() ? cause : ", " + cause) + figures + ')' + ending;
}

QString sentenceOfNoShift(const Change& change, const ComparedSubject& subject, const Shift& shift)
{
    const QString words = subject.isInterval
                              ? "The time between " + subject.words.first(1).toLower() + subject.words.mid(1)
                              : subject.words;
    const QString values = " (" + (subject.hasCases() ? change.measure + ' ' : QString()) +
                           amountText(change.unit, shift.value.before) + " before, " +
                           amountText(change.unit, shift.value.after) + " after).";
    if (change.verdict == Verdict::TooFew)
        return words + " has too few cases to tell a change from noise" + values;
    const auto [low, high] = std::minmax(shift.value.before, shift.value.after);
    constexpr double closeEnough = 1.1;
    return words + (high <= low * closeEnough ? " is unchanged" : " shows no clear change") + values;
}

QString evidenceOf(const Change& change)
{
    static constexpr std::array words{"", "Likely", "Very likely", "Almost certain"};
    const auto& [before, after] = change.sides;
    const QString basis = before.count && after.count
                              ? formatCount(*before.count) + " and " + counted(*after.count, "case")
                              : "the rates in each tenth of the two runs";
    if (change.isChange())
        return words.at(indexOf(change.sureness)) + (", from " + basis + '.');
    if (change.verdict == Verdict::TooFew)
        return "Too few or too uneven to tell, from " + basis + '.';
    return "Within noise or too small to matter, from " + basis + '.';
}

} // namespace

QString amountText(Change::Unit unit, double value)
{
    if (unit == Change::Unit::PerSecond) {
        constexpr double manyASecond = 100;
        const auto [factor, period] = value == 0 || value >= 0.1 ? std::pair(1, "/s")
                                      : value * 60 >= 0.1        ? std::pair(60, "/min")
                                                                 : std::pair(3600, "/h");
        return (value >= manyASecond ? formatCount(std::llround(value)) : QString::number(value * factor, 'g', 3)) +
               period;
    }
    const std::int64_t whole = std::llround(std::min(value, 0x1p62));
    if (unit == Change::Unit::BytesPerSecond)
        return formatBytes(whole) + "/s";
    if (unit == Change::Unit::Nanoseconds)
        return formatDuration(Duration(whole));
    return whole == 0 ? QString("0") : formatDuration(Duration(whole)) + "/s";
}

void putIntoWords(Change& change, const ComparedSubject& subject, const Shift& shift,
                  const std::optional<ExtraTime>& extra)
{
    change.measure = measureOf(shift, subject.hasCases());
    change.sentence =
        extra ? sentenceOfShift(change, subject, shift, extra->phrase) : sentenceOfNoShift(change, subject, shift);
    change.evidence = evidenceOf(change);
}

QString summaryOf(const std::vector<Change>& changes)
{
    const auto countOf = [&](Verdict verdict) { return std::ranges::count(changes, verdict, &Change::verdict); };
    if (changes.empty())
        return "The two sides have nothing in common to compare.";
    if (countOf(Verdict::TooFew) == std::ssize(changes))
        return "There are too few cases to tell whether anything changed.";
    QStringList parts{countOf(Verdict::Worse) > 0 ? formatCount(countOf(Verdict::Worse)) + " got worse"
                                                  : QString("none got clearly worse")};
    for (const auto& [verdict, words] : {std::pair(Verdict::Better, " got better"),
                                         std::pair(Verdict::Different, " changed without being worse or better"),
                                         std::pair(Verdict::TooFew, " had too few cases to tell")}) {
        if (countOf(verdict) > 0)
            parts << formatCount(countOf(verdict)) + words;
    }
    return "Of " + counted(changes.size(), "figure") + " compared, " + listInWords(parts) + '.';
}

} // namespace stallview::analysis
