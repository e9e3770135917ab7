#include "core/analysis/comparison_parts.h"
#include "core/analysis/finding_text.h"
#include "core/analysis/missing_data.h"
#include "core/analysis/span_summary.h"
#include "core/model/event_record.h"
#include "core/model/java_events.h"
#include "core/model/text.h"

#include <QRegularExpression>

#include <cmath>

namespace stallview::analysis {
namespace {

/// The spans with one value of a field.
struct ValueTally {
    BeforeAndAfter<double> count;
    BeforeAndAfter<double> logLengths;
};

struct FieldTally {
    /// By the value as text. It stops growing just beyond mostSplitValues.
    std::map<QString, ValueTally> values;
    bool isText = false;
};

struct SpanCases {
    BeforeAndAfter<CaseSample> cases;
    /// Of a wait the time, and of any other span the count.
    BeforeAndAfter<TimeSlices::Rates> rates;
    /// A park is a wait for a lock or for work, by what it parks on. A mix of both counts as idle.
    Category category = Category::General;
};

/// The spans of one name, on both sides.
struct NamedSpans {
    ValueTally all;
    double squaredLogLengths = 0;
    std::map<QString, FieldTally> fields;
    Category category = Category::General;
    bool areCalls = false;
    BeforeAndAfter<Duration> longestUnfinished;

    /// What either side's flight recording left out is left out of both.
    FlightEventSetting kept;
    QString field;
    /// By the field's value.
    std::map<QString, SpanCases> groups;
};

using SpansByName = std::map<QString, NamedSpans>;

/// Absent for a value that cannot name a kind of span.
std::optional<QString> kindText(const FieldValue& value)
{
    if (value.type == Field::Type::Text)
        return value.text;
    if (value.type == Field::Type::Boolean)
        return value.bits != 0 ? "yes" : "no";
    return value.type == Field::Type::Integer ? std::optional(QString::number(value.bits)) : std::nullopt;
}

/// Calls `visit(NamedSpans&, FoundSpan)` for the whole spans that begin in the range, and notes the unfinished.
template <class Visit>
void forEachComparedSpan(const ComparedSides& sides, SideOf which, SpansByName& names, const std::stop_token& stop,
                         Visit visit)
{
    const ComparedSide& side = on(which, sides);
    std::vector<NamedSpans*> byId(side.trace->names.size() + 1);
    const auto offer = [&](const FoundSpan& found) {
        if (found.isInstant || found.span->range.begin < side.range.begin)
            return;
        NamedSpans*& named = byId[std::min(indexOf(found.span->name), byId.size() - 1)];
        named = named ? named : &names[side.trace->name(found.span->name)];
        if (found.isTimed())
            visit(*named, found);
        else
            on(which, named->longestUnfinished) =
                std::max(on(which, named->longestUnfinished), found.span->range.length());
    };
    forEachSpan(*side.trace, {side.range, {}, {side.filter, {}}}, offer, stop);
}

void tallyFields(NamedSpans& named, SideOf side, const Trace& trace, const FoundSpan& found)
{
    const Lane& lane = trace.lane(found.lane);
    named.category = found.span->category;
    named.areCalls = lane.info.content == LaneInfo::Content::Calls;
    ++on(side, named.all.count);
    if (found.span->fieldCount == 0)
        return;
    const double logLength = std::log1p(static_cast<double>(found.span->range.length().count()));
    on(side, named.all.logLengths) += logLength;
    named.squaredLogLengths += logLength * logLength;
    forEachField(*lane.spans(), *found.span, [&](const Field& field) {
        FieldTally& tally = named.fields[trace.name(field.name)];
        if (tally.values.size() > mostSplitValues)
            return;
        const FieldValue value = FieldValue::of(field, *lane.spans(), trace);
        if (const std::optional<QString> text = kindText(value)) {
            tally.isText = value.type == Field::Type::Text;
            ValueTally& ofValue = tally.values[*text];
            ++on(side, ofValue.count);
            on(side, ofValue.logLengths) += logLength;
        }
    });
}

/// Whether the sides have most of its values in common, which they do not for a port or a version.
bool isSharedKind(const FieldTally& field, const NamedSpans& named)
{
    BeforeAndAfter<double> shared;
    for (const auto& [text, value] : field.values) {
        for (const SideOf side : bothSides)
            on(side, shared) += on(otherThan(side), value.count) > 0 ? on(side, value.count) : 0;
    }
    return field.values.size() <= mostSplitValues &&
           (2 * shared.before > named.all.count.before || 2 * shared.after > named.all.count.after);
}

/// The share of the variation in length that goes with the field, beyond what any field would get by chance.
double explainedBy(const FieldTally& field, const NamedSpans& named)
{
    const auto squared = [](const ValueTally& tally) {
        return std::pow(tally.logLengths.before, 2) / std::max(1.0, tally.count.before) +
               std::pow(tally.logLengths.after, 2) / std::max(1.0, tally.count.after);
    };
    double ofValues = 0;
    for (const auto& [text, value] : field.values)
        ofValues += squared(value);
    const double variation = named.squaredLogLengths - squared(named.all);
    const double spans = named.all.count.before + named.all.count.after;
    const double freedom = spans - 2 * static_cast<double>(field.values.size());
    if (variation <= 0 || 2 * freedom < spans)
        return 0;
    return 1 - (named.squaredLogLengths - ofValues) / freedom / (variation / (spans - 2));
}

/// The field that tells the kinds of these spans apart. Empty if there is none.
QString kindFieldOf(const QString& name, const NamedSpans& named)
{
    if (const JavaEventType* type = javaEventType(name.toStdString())) {
        const auto label = named.fields.find(QString::fromUtf8(type->label.data(), std::ssize(type->label)));
        const bool isOneSided = std::min(named.all.count.before, named.all.count.after) == 0;
        const bool isKind =
            label != named.fields.end() && label->second.isText &&
            (isOneSided ? label->second.values.size() <= mostSplitValues : isSharedKind(label->second, named));
        return isKind ? label->first : QString();
    }
    // More requests that time out are a regression, and no other mix.
    static const QRegularExpression outcome(
        "status|result|outcome|err|fail|success|time_?d?_?out|slow|retr|^(ret|rc|ok)$",
        QRegularExpression::CaseInsensitiveOption);
    constexpr double leastExplained = 0.1;
    constexpr double leastSpansOfKind = 20;
    const double fewest = std::min(named.all.count.before, named.all.count.after);
    QString best;
    std::pair<bool, double> bestRank{false, -1};
    for (const auto& [fieldName, field] : named.fields) {
        if (field.values.size() < 2 || fieldName.contains(outcome) || !isSharedKind(field, named))
            continue;
        const double explained = explainedBy(field, named);
        const bool isPlainKind = field.isText && fewest >= leastSpansOfKind * static_cast<double>(field.values.size());
        // A text is the program's own word for a kind. A number may be a size that the change itself has moved.
        const std::pair rank(field.isText, explained);
        if ((isPlainKind || explained >= leastExplained) && rank > bestRank)
            std::tie(best, bestRank) = std::pair(fieldName, rank);
    }
    return best;
}

/// Absent unless a flight recording was set to hold the type.
std::optional<FlightEventSetting> flightSettingOf(const Trace& trace, const QString& name)
{
    std::optional<FlightEventSetting> setting;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms) {
        if (const auto found = jvm->recorded.flightEvents.find(name); found != jvm->recorded.flightEvents.end())
            setting = setting.value_or(found->second).with(found->second);
    }
    return setting;
}

/// "checkout", "shop:request with priority=3" or "A wait for the lock on Inventory".
QString wordsForSpans(const QString& name, const NamedSpans& named, const QString& value, bool isAmbiguous)
{
    if (named.groups.at(value).category == Category::Lock && javaEventType(name.toStdString()) && !value.isEmpty())
        return "the lock on " + shortClassName(value);
    if (value.isEmpty())
        return name;
    if (javaEventType(name.toStdString()))
        return name + " on " + shortClassName(value);
    return named.fields.at(named.field).isText && !isAmbiguous ? value : name + " with " + named.field + '=' + value;
}

class SpanGatherer {
public:
    SpanGatherer(const ComparedSides& sides, const std::stop_token& stop) : m_sides(sides), m_stop(stop) {}

    GatheredSubjects gather()
    {
        for (const SideOf side : bothSides) {
            const ComparedSide& own = on(side, m_sides);
            forEachComparedSpan(m_sides, side, m_names, m_stop, [&](NamedSpans& named, const FoundSpan& found) {
                tallyFields(named, side, *own.trace, found);
            });
            m_countsAreWhole &= warningsAbout(*own.trace, own.range, {Diagnostic::Kind::Lost}).isEmpty();
        }
        if (m_stop.stop_requested())
            return {};
        int splitNames = 0;
        for (auto& [name, named] : m_names) {
            named.field = kindFieldOf(name, named);
            splitNames += !named.field.isEmpty() && !javaEventType(name.toStdString()) ? 1 : 0;
            for (const SideOf side : bothSides) {
                const auto own = flightSettingOf(*on(side, m_sides).trace, name).value_or(FlightEventSetting());
                named.kept = named.kept.with(own);
            }
        }
        m_areKindsAmbiguous = splitNames > 1;
        for (const SideOf side : bothSides)
            collect(side);
        for (auto& [name, named] : m_names)
            offerGroups(name, named);
        tellOfTheRest();
        return std::move(m_result);
    }

private:
    void collect(SideOf side)
    {
        const ComparedSide& own = on(side, m_sides);
        const TimeSlices slices(own.range);
        forEachComparedSpan(m_sides, side, m_names, m_stop, [&](NamedSpans& named, const FoundSpan& found) {
            if (found.span->range.length() < named.kept.threshold)
                return;
            const std::optional<QString> value =
                named.field.isEmpty() ? std::nullopt : kindText(fieldNamed(*own.trace, found, named.field));
            SpanCases& group = named.groups[value.value_or(QString())];
            const bool isFirst = group.cases.before.count() + group.cases.after.count() == 0;
            group.category = isFirst || group.category == found.span->category ? found.span->category : Category::Sleep;
            on(side, group.cases).add(found.asCase());
            if (isWait(named.category))
                slices.addTime(on(side, group.rates), found.span->range);
            else if (!named.areCalls)
                slices.add(on(side, group.rates), found.span->range.begin);
        });
    }

    bool isWanted(const QString& name) const
    {
        return EventFilter{.names = m_sides.after.onlySpans}.wantsName(name.toStdString());
    }

    void offerGroups(const QString& name, NamedSpans& named)
    {
        const bool isOwn = named.category == Category::General && !named.areCalls && !name.startsWith(u"jdk.");
        const bool isRecordedOnBoth = std::ranges::all_of(bothSides, [&](SideOf side) {
            return on(side, named.all.count) > 0 || flightSettingOf(*on(side, m_sides).trace, name) ||
                   m_sides.before.trace == m_sides.after.trace;
        });
        Duration longestBefore = named.longestUnfinished.before;
        for (auto& [value, group] : named.groups) {
            longestBefore = std::max(longestBefore, group.cases.before.longest().range.length());
            const QString fullName = value.isEmpty() ? name : name + ' ' + named.field + '=' + value;
            if (!isWanted(name) && !isWanted(fullName))
                continue;
            const QString words = wordsForSpans(name, named, value, m_areKindsAmbiguous);
            for (const SideOf side : bothSides) {
                if (on(otherThan(side), group.cases).count() == 0 && (isOwn || !isRecordedOnBoth)) {
                    on(side, m_unmatched) << fullName;
                    m_lacksBaselineSpans |= side == SideOf::Before && !named.areCalls;
                }
            }
            // A flight recording lacks the waits that outlast it, which are much of all idle time.
            if (isRecordedOnBoth && m_countsAreWhole && !named.kept.isThrottled && !named.areCalls &&
                group.category != Category::Sleep)
                m_result.offer(m_sides,
                               rateOf(name, group.category, fullName, words).withRates(std::move(group.rates)));
            m_result.offer(m_sides,
                           lengthOf(name, group.category, fullName, words, isOwn).withCases(std::move(group.cases)));
        }
        if (isOwn && isWanted(name) && named.all.count.before > 0 &&
            named.longestUnfinished.after > 2 * longestBefore) {
            m_result.doubt("Unfinished spans are left out, and one of " + name + " lasted at least " +
                           formatDuration(named.longestUnfinished.after) + " after, far longer than any before.");
        }
    }

    /// A thread that parks, sleeps or reads a socket for longer may only have less to do.
    static ComparedSubject::Rise riseOf(Category category)
    {
        const bool mayBeIdle = category == Category::Sleep || category == Category::Network;
        return mayBeIdle ? ComparedSubject::Rise::IsNeutral : ComparedSubject::Rise::IsWorse;
    }

    static ComparedSubject lengthOf(const QString& name, Category category, const QString& fullName,
                                    const QString& words, bool isOwn)
    {
        return {.name = fullName,
                .words = category == Category::Lock ? "A wait for " + words : words,
                .tier = isOwn ? ComparedSubject::Tier::Program : ComparedSubject::Tier::Detail,
                .rise = riseOf(category),
                .margin = 0.1,
                .leastImpact = isOwn ? 0ms : 1ms,
                .spanName = name};
    }

    static ComparedSubject rateOf(const QString& name, Category category, const QString& fullName, const QString& words)
    {
        if (!isWait(category)) {
            return {.name = fullName + ": rate",
                    .words = "The rate of " + words,
                    .unit = Change::Unit::PerSecond,
                    .tier = ComparedSubject::Tier::Load,
                    .margin = 0.25,
                    .spanName = name};
        }
        const bool isLock = category == Category::Lock;
        return {.name = fullName + ": time",
                .words = (isLock ? "Waiting for " : "The time in ") + words,
                .unit = Change::Unit::NanosecondsPerSecond,
                .tier = isLock ? ComparedSubject::Tier::Detail : ComparedSubject::Tier::Load,
                .rise = isLock ? ComparedSubject::Rise::IsWorse : ComparedSubject::Rise::IsNeutral,
                .cause = isLock ? Cause::Lock : Cause::Unknown,
                .margin = isLock ? 1 : 0.5,
                .leastDifference = 10e6,
                .spanName = name};
    }

    void tellOfTheRest()
    {
        for (const SideOf side : bothSides) {
            if (on(side, m_unmatched).isEmpty())
                continue;
            m_result.notCompared << "Only the side " + sideName(side) + " has spans of " +
                                        namesText(on(side, m_unmatched)) + '.';
            if (side == SideOf::Before && m_lacksBaselineSpans)
                m_result.doubts << m_result.notCompared.back();
        }
        if (!m_countsAreWhole && !m_names.empty())
            m_result.notCompared << "Events were lost, so how often spans occur is not compared.";
    }

    const ComparedSides& m_sides;
    const std::stop_token& m_stop;
    SpansByName m_names;
    bool m_countsAreWhole = true;
    bool m_areKindsAmbiguous = false;
    bool m_lacksBaselineSpans = false;
    BeforeAndAfter<QStringList> m_unmatched;
    GatheredSubjects m_result;
};

} // namespace

GatheredSubjects gatherSpans(const ComparedSides& sides, const std::stop_token& stop)
{
    return SpanGatherer(sides, stop).gather();
}

} // namespace stallview::analysis
