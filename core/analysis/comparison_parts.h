#pragma once

#include "core/analysis/case_sample.h"
#include "core/analysis/jvm_scope.h"
#include "core/analysis/significance.h"

#include <map>

// What the files of a comparison share. Some gather subjects, comparison.cpp judges them, and change_text.cpp tells.

namespace stallview::analysis {

enum class SideOf : std::uint8_t { Before, After };

inline constexpr std::array bothSides{SideOf::Before, SideOf::After};

auto& on(SideOf side, auto& both)
{
    return side == SideOf::Before ? both.before : both.after;
}

inline SideOf otherThan(SideOf side)
{
    return side == SideOf::Before ? SideOf::After : SideOf::Before;
}

/// "before" or "after".
inline QString sideName(SideOf side)
{
    return side == SideOf::Before ? "before" : "after";
}

/// Cuts a range into equal slices, whose rates show how much a rate varies by itself.
class TimeSlices {
public:
    static constexpr std::size_t count = 10;
    using Rates = std::vector<double>;

    explicit TimeSlices(TimeRange range);

    const std::array<Time, count + 1>& edges() const { return m_edges; }
    TimeRange slice(std::size_t index) const { return {m_edges[index], m_edges[index + 1]}; }
    double perSecond(double amount) const { return amount * m_perSecond; }

    /// Passes over what lies outside. Empty rates stand for zeros.
    void add(Rates& rates, Time time, double amount = 1) const;
    /// In nanoseconds, to each slice its part.
    void addTime(Rates& rates, TimeRange range) const;

private:
    std::array<Time, count + 1> m_edges;
    double m_perSecond;
};

/// Something that both sides have, with what they measured: either cases or rates.
struct ComparedSubject {
    /// What an increase means.
    enum class Rise : std::uint8_t {
        IsWorse,
        IsNeutral,     ///< it may be more load, or more idleness
        IsWorseIfHeld, ///< it depends on what the extra time went on
    };
    /// Changes rank by this first. Each tier has its own part of the chance of a false alarm.
    enum class Tier : std::uint8_t {
        Program, ///< its own spans, and what stops it
        Detail,
        Load,
    };

    ChangeTopic topic = ChangeTopic::Span;
    QString name;
    /// To begin a sentence with: "checkout", "orderd's time on a CPU".
    QString words;
    Change::Unit unit = Change::Unit::Nanoseconds;
    Tier tier = Tier::Detail;
    Rise rise = Rise::IsNeutral;
    /// Where the subject itself tells it.
    Cause cause = Cause::Unknown;
    /// A change must exceed this share of the smaller value, and this much in the unit.
    double margin = 0;
    double leastDifference = 0;
    /// For cases: it must also add up to this much time a second.
    Duration leastImpact{};
    /// Whether the cases are the times between things that happen, which `words` names.
    bool isInterval = false;
    QString spanName;

    BeforeAndAfter<CaseSample> cases;
    BeforeAndAfter<TimeSlices::Rates> rates;

    bool hasCases() const { return unit == Change::Unit::Nanoseconds; }
    ComparedSubject withCases(BeforeAndAfter<CaseSample> measured) &&;
    ComparedSubject withRates(BeforeAndAfter<TimeSlices::Rates> measured) &&;
};

/// The work of one topic.
struct GatheredSubjects {
    std::vector<ComparedSubject> subjects;
    std::vector<SettingChange> settings;
    QStringList notCompared;
    QStringList doubts;

    /// Passes over one that lacks cases on a side, or is too small on both for any change to matter.
    void offer(const ComparedSides& sides, ComparedSubject subject);
    /// Says what was not compared, where that may hide a regression.
    void doubt(const QString& sentence);
    /// Whether both sides recorded it. If only one did, it says so, as a doubt too.
    bool bothHave(BeforeAndAfter<bool> has, const QString& what);
};

GatheredSubjects gatherSpans(const ComparedSides& sides, const std::stop_token& stop);
GatheredSubjects gatherJvms(const ComparedSides& sides, const std::stop_token& stop);
GatheredSubjects gatherStatesAndIo(const ComparedSides& sides, const std::stop_token& stop);
GatheredSubjects gatherSyscalls(const ComparedSides& sides, const std::stop_token& stop);

std::vector<SettingChange> settingChanges(const Jvm& before, const Jvm& after);

/// What the difference between two sides' cases went on.
struct ExtraTime {
    Cause cause = Cause::Unknown;
    /// "nearly all of it in fsync". Empty if the recordings do not tell.
    QString phrase;
    /// The explanation of one of the longer cases.
    QString example;
};

ExtraTime extraTimeOf(const ComparedSides& sides, const ComparedSubject& subject, const Shift& shift,
                      const std::stop_token& stop);

/// Writes the measure, sentence and evidence, from the rest. The extra time is absent where the sides look alike.
void putIntoWords(Change& change, const ComparedSubject& subject, const Shift& shift,
                  const std::optional<ExtraTime>& extra);
QString summaryOf(const std::vector<Change>& changes);

} // namespace stallview::analysis
