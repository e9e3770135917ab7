#include "core/analysis/comparison_parts.h"
#include "core/analysis/heap_allocation.h"
#include "core/analysis/stop_coverage.h"
#include "core/model/text.h"

#include <QRegularExpression>

#include <utility>

namespace stallview::analysis {
namespace {

/// The runs of one program, on each side.
using MatchedJvms = BeforeAndAfter<std::vector<JvmScope>>;

/// By the program's name, which is empty where each side has only one.
std::map<QString, MatchedJvms> matchJvms(const ComparedSides& sides)
{
    static const QRegularExpression instance(R"(( \(pid \d+\))?(, run \d+)?$)");
    BeforeAndAfter<std::map<QString, std::vector<JvmScope>>> programs;
    for (const SideOf side : bothSides) {
        for (JvmScope scope : jvmScopes(*on(side, sides).trace, on(side, sides).range)) {
            // The last event lies at the very end.
            scope.range = scope.range.clippedTo({scope.jvm->extent.begin, scope.jvm->extent.end + 1ns});
            if (!scope.range.empty())
                on(side, programs)[QString(scope.jvm->name).remove(instance)].push_back(scope);
        }
    }
    const bool isPlain = programs.before.size() == 1 && programs.after.size() == 1;
    std::map<QString, MatchedJvms> matches;
    for (const SideOf side : bothSides) {
        for (const auto& [name, scopes] : on(side, programs))
            on(side, matches[isPlain ? QString() : name]) = scopes;
    }
    return matches;
}

class JvmGatherer {
public:
    JvmGatherer(GatheredSubjects& result, const ComparedSides& sides, const QString& program, const MatchedJvms& jvms)
        : m_result(result), m_sides(sides), m_jvms(jvms), m_of(program.isEmpty() ? program : " of " + program)
    {
    }

    void gather()
    {
        const BeforeAndAfter<bool> isWhole = each([](const JvmScope& scope) {
            return !scope.jvm->recorded.isIncomplete && scope.jvm->timeBase != JvmTimeBase::None;
        });
        m_hasRates = isWhole.before && isWhole.after;
        if (!m_hasRates)
            m_result.doubt("The JVM's files" + m_of +
                           " lack events or timestamps on a side, so only the lengths of pauses are compared.");
        const JvmScope& last = m_jvms.after.back();
        if (last.jvm->endsInPause && last.range.end >= last.jvm->extent.end)
            m_result.doubts << "The log" + m_of + " ends inside a pause, whose length is unknown.";
        gatherStops();
        if (m_hasRates) {
            gatherCollections();
            gatherCompiler();
        }
        gatherSettings();
    }

private:
    using Rates = TimeSlices::Rates;
    using Rise = ComparedSubject::Rise;
    using Tier = ComparedSubject::Tier;

    template <class Has>
    BeforeAndAfter<bool> each(Has has) const
    {
        return {std::ranges::all_of(m_jvms.before, has), std::ranges::all_of(m_jvms.after, has)};
    }

    bool bothRecorded(bool Jvm::Recorded::*events, const QString& what)
    {
        return m_result.bothHave(each([&](const JvmScope& scope) { return scope.jvm->recorded.*events; }), what + m_of);
    }

    ComparedSubject named(ComparedSubject subject) const
    {
        subject.name += m_of;
        subject.words += m_of;
        return subject;
    }

    /// `add(scope, sample)` adds one JVM's cases.
    template <class Add>
    void offerCases(ComparedSubject subject, Add add)
    {
        BeforeAndAfter<CaseSample> cases;
        for (const SideOf side : bothSides) {
            for (const JvmScope& scope : on(side, m_jvms))
                add(scope, on(side, cases));
        }
        m_result.offer(m_sides, named(std::move(subject)).withCases(std::move(cases)));
    }

    /// `add(scope, slices, rates)` fills one JVM's rates. Several runs of a program stand side by side.
    template <class Add>
    void offerRates(ComparedSubject subject, Add add)
    {
        BeforeAndAfter<Rates> all;
        for (const SideOf side : bothSides) {
            const std::vector<JvmScope>& scopes = on(side, m_jvms);
            const Duration longest =
                std::ranges::max(scopes, {}, [](const JvmScope& scope) { return scope.range.length(); }).range.length();
            for (const JvmScope& scope : scopes) {
                // The slices of a brief run would count for as much as those of a long one.
                if (scope.range.length() < longest / 2)
                    continue;
                Rates rates(TimeSlices::count);
                add(scope, TimeSlices(scope.range), rates);
                on(side, all).insert(on(side, all).end(), rates.begin(), rates.end());
            }
        }
        if (m_hasRates && all.before.size() >= fewestComparedCases && all.after.size() >= fewestComparedCases)
            m_result.offer(m_sides, named(std::move(subject)).withRates(std::move(all)));
    }

    static ComparedSubject timeRate(ChangeTopic topic, const QString& name, const QString& words)
    {
        const bool isGc = topic == ChangeTopic::Gc;
        return {.topic = topic,
                .name = name,
                .words = words,
                .unit = Change::Unit::NanosecondsPerSecond,
                .tier = isGc ? Tier::Program : Tier::Load,
                .rise = isGc ? Rise::IsWorse : Rise::IsNeutral,
                .cause = isGc ? Cause::Gc : Cause::Unknown,
                .margin = 0.25,
                .leastDifference = 1e6};
    }

    static ComparedSubject mishapRate(ChangeTopic topic, const QString& name, const QString& what)
    {
        const bool isGc = topic == ChangeTopic::Gc;
        return {.topic = topic,
                .name = name,
                .words = "The rate of " + what,
                .unit = Change::Unit::PerSecond,
                .rise = Rise::IsWorse,
                .cause = isGc ? Cause::Gc : Cause::Unknown,
                .margin = isGc ? 0.5 : 1,
                .leastDifference = isGc ? 0.0 : 1.0};
    }

    void gatherStops()
    {
        if (bothRecorded(&Jvm::Recorded::pauses, "GC pauses")) {
            offerCases({.topic = ChangeTopic::Gc,
                        .name = "GC pauses",
                        .words = "A GC pause",
                        .tier = Tier::Program,
                        .rise = Rise::IsWorse,
                        .cause = Cause::Gc,
                        .margin = 0.1,
                        .leastDifference = 0.5e6},
                       [](const JvmScope& scope, CaseSample& sample) {
                           for (const GcPause& pause : eventsOverlapping(scope.jvm->pauses, scope.range))
                               sample.add({pause.range});
                       });
            offerRates(timeRate(ChangeTopic::Gc, "GC pause time", "The time in GC pauses"),
                       [](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                           for (const GcPause& pause : eventsOverlapping(scope.jvm->pauses, scope.range))
                               slices.addTime(rates, pause.range);
                       });
        }
        if (m_result.bothHave(each([](const JvmScope& scope) { return unseenPartOfStops(scope) == 0ns; }),
                              "every safepoint" + m_of)) {
            offerRates(timeRate(ChangeTopic::Gc, "Other stopped time", "The time in stops outside GC pauses"),
                       [](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                           const Jvm::Covered& covered = scope.jvm->covered;
                           for (std::size_t i = 0; i < rates.size(); ++i) {
                               const TimeRange slice = slices.slice(i);
                               const Duration other = covered.stops.within(slice) - covered.pauses.within(slice);
                               rates[i] = slices.perSecond(static_cast<double>(other.count()));
                           }
                       });
        }
        if (bothRecorded(&Jvm::Recorded::allocationStalls, "allocation stalls")) {
            offerRates(timeRate(ChangeTopic::Gc, "Allocation stalls", "The threads' time in allocation stalls"),
                       [](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                           scope.forEach(scope.jvm->allocationStalls, [&](const AllocationStall& stall) {
                               if (stall.kind != AllocationStall::Kind::Relocation)
                                   slices.add(rates, stall.range.begin, static_cast<double>(stall.length().count()));
                           });
                       });
        }
    }

    void gatherCollections()
    {
        if (!bothRecorded(&Jvm::Recorded::collections, "collections"))
            return;
        offerCases({.topic = ChangeTopic::Gc,
                    .name = "Time between collections",
                    .words = "Collections",
                    .tier = Tier::Program,
                    .cause = Cause::Gc,
                    .margin = 0.1,
                    .isInterval = true},
                   [](const JvmScope& scope, CaseSample& sample) {
                       std::optional<Time> last;
                       scope.forEach(scope.jvm->collections, [&](const Collection& collection) {
                           if (const std::optional<Time> previous = std::exchange(last, collection.range.begin))
                               sample.add({{*previous, *last}});
                       });
                   });
        const auto countOf = [](auto isCounted) {
            return [isCounted](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                scope.forEach(scope.jvm->collections, [&](const Collection& collection) {
                    slices.add(rates, collection.range.begin, std::invoke(isCounted, collection) ? 1 : 0);
                });
            };
        };
        offerRates(mishapRate(ChangeTopic::Gc, "Full collections", "full collections"), countOf(&Collection::isFull));
        const auto failures = each([](const JvmScope& scope) { return scope.jvm->recorded.evacuationFailures; });
        if (failures.before && failures.after) {
            offerRates(mishapRate(ChangeTopic::Gc, "Failed evacuations", "failed evacuations"),
                       countOf(&Collection::evacuationFailed));
        }
        offerRates({.topic = ChangeTopic::Gc,
                    .name = "Allocation rate",
                    .words = "The allocation rate",
                    .unit = Change::Unit::BytesPerSecond,
                    .margin = 0.25,
                    .leastDifference = 1 << 20},
                   [](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                       rates.clear();
                       for (std::size_t i = 0; i < TimeSlices::count; ++i) {
                           if (const std::optional<double> rate = allocationRateOf({scope.jvm, slices.slice(i)}))
                               rates.push_back(*rate);
                       }
                   });
    }

    void gatherCompiler()
    {
        if (bothRecorded(&Jvm::Recorded::compilations, "compilations")) {
            Duration threshold{};
            for (const SideOf side : bothSides) {
                for (const JvmScope& scope : on(side, m_jvms))
                    threshold = std::max(threshold, scope.jvm->recorded.compilationThreshold);
            }
            const QString which = threshold > 0ns ? " of " + formatDuration(threshold) + " or more" : QString();
            offerRates(timeRate(ChangeTopic::Compiler, "Compile time", "The time in compilations" + which),
                       [&](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                           scope.forEach(scope.jvm->compilations, [&](const Compilation& compilation) {
                               if (compilation.range.length() >= threshold)
                                   slices.addTime(rates, compilation.range);
                           });
                       });
        }
        const auto countOf = [](auto events) {
            return [events](const JvmScope& scope, const TimeSlices& slices, Rates& rates) {
                for (const auto& event : eventsDuring(scope.jvm->*events, scope.range))
                    slices.add(rates, event.time);
            };
        };
        if (bothRecorded(&Jvm::Recorded::deoptimizations, "deoptimisations"))
            offerRates(mishapRate(ChangeTopic::Compiler, "Deoptimisations", "deoptimisations"),
                       countOf(&Jvm::deoptimizations));
        if (bothRecorded(&Jvm::Recorded::compilationFailures, "failed compilations"))
            offerRates(mishapRate(ChangeTopic::Compiler, "Failed compilations", "failed compilations"),
                       countOf(&Jvm::compilationFailures));
    }

    void gatherSettings()
    {
        const Jvm& before = *m_jvms.before.back().jvm;
        const Jvm& after = *m_jvms.after.back().jvm;
        for (SettingChange& change : settingChanges(before, after)) {
            change.sentence.insert(change.sentence.indexOf(' '), m_of);
            m_result.settings.push_back(std::move(change));
        }
        const auto extent = std::min(before.settings.extent, after.settings.extent);
        if (&before == &after)
            return;
        if (before.settings.byName.empty() || after.settings.byName.empty())
            m_result.notCompared << "The JVM's files" + m_of + " do not state its -XX settings on both sides.";
        else if (extent == JvmSettings::Extent::Some)
            m_result.notCompared << "A GC log's header states only the main -XX settings" + m_of +
                                        ". A flight recording has all.";
    }

    GatheredSubjects& m_result;
    const ComparedSides& m_sides;
    const MatchedJvms& m_jvms;
    /// " of OrderService", where there are several programs.
    QString m_of;
    bool m_hasRates = false;
};

} // namespace

GatheredSubjects gatherJvms(const ComparedSides& sides, const std::stop_token& stop)
{
    GatheredSubjects result;
    for (const auto& [program, jvms] : matchJvms(sides)) {
        if (!stop.stop_requested() &&
            result.bothHave({!jvms.before.empty(), !jvms.after.empty()}, "the JVM " + program))
            JvmGatherer(result, sides, program, jvms).gather();
    }
    return result;
}

} // namespace stallview::analysis
