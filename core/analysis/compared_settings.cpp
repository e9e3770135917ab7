#include "core/analysis/comparison_parts.h"
#include "core/model/text.h"

#include <QLocale>

namespace stallview::analysis {
namespace {

QString settingText(const QString& name, const JvmSetting* setting, bool isExact)
{
    if (!setting)
        return {};
    if (const bool* isOn = std::get_if<bool>(&setting->value))
        return *isOn ? "true" : "false";
    if (const double* real = std::get_if<double>(&setting->value))
        return QString::number(*real, 'g', QLocale::FloatingPointShortest);
    // Below this, a size may count words or kibibytes.
    constexpr std::int64_t leastInBytes = 1 << 20;
    const std::int64_t number = std::get<std::int64_t>(setting->value);
    return !isExact && name.endsWith(u"Size") && number >= leastInBytes ? formatBytes(number) : QString::number(number);
}

/// A log's header names the collector, but not its flag.
JvmSettings settingsWithCollector(const Jvm& jvm)
{
    static constexpr std::pair<Collector, const char*> flags[]{{Collector::Serial, "UseSerialGC"},
                                                               {Collector::Parallel, "UseParallelGC"},
                                                               {Collector::Cms, "UseConcMarkSweepGC"},
                                                               {Collector::G1, "UseG1GC"},
                                                               {Collector::Zgc, "UseZGC"},
                                                               {Collector::Shenandoah, "UseShenandoahGC"},
                                                               {Collector::Epsilon, "UseEpsilonGC"}};
    JvmSettings settings = jvm.settings;
    for (const auto& [collector, name] : flags) {
        if (jvm.collector != Collector::Unknown)
            settings.byName.try_emplace(name, JvmSetting{jvm.collector == collector});
    }
    return settings;
}

} // namespace

std::vector<SettingChange> settingChanges(const Jvm& before, const Jvm& after)
{
    const BeforeAndAfter<JvmSettings> settings{settingsWithCollector(before), settingsWithCollector(after)};
    const bool listChanges =
        before.settings.extent == JvmSettings::Extent::Changed && after.settings.extent == JvmSettings::Extent::Changed;
    std::map<QString, BeforeAndAfter<const JvmSetting*>> byName;
    for (const SideOf side : bothSides) {
        for (const auto& [name, setting] : on(side, settings).byName)
            on(side, byName[name]) = &setting;
    }
    std::vector<SettingChange> changes;
    for (const auto& entry : byName) {
        const QString& name = entry.first;
        const BeforeAndAfter<const JvmSetting*> setting = entry.second;
        const auto isFrom = [&](JvmSetting::Origin origin) {
            return [&, origin](SideOf side) { return on(side, setting) && on(side, setting)->origin == origin; };
        };
        const bool isChosen = std::ranges::any_of(bothSides, isFrom(JvmSetting::Origin::User));
        const bool listAll = std::min(before.settings.extent, after.settings.extent) == JvmSettings::Extent::All;
        const bool differs = setting.before && setting.after ? setting.before->value != setting.after->value
                                                             : listChanges || (listAll && isChosen);
        // The JVM draws its addresses by lot.
        if (!differs || (name.endsWith(u"Address") && !isChosen))
            continue;
        const bool isExact = settingText(name, setting.before, false) == settingText(name, setting.after, false);
        const BeforeAndAfter<QString> value{settingText(name, setting.before, isExact),
                                            settingText(name, setting.after, isExact)};
        const auto inWords = [&](const QString& text) {
            return !text.isEmpty() ? text : listChanges ? QString("its default") : QString("an unstated value");
        };
        changes.push_back(
            {name, value, isChosen, std::ranges::all_of(bothSides, isFrom(JvmSetting::Origin::Jvm)),
             "-XX:" + name + " went from " + inWords(value.before) + " to " + inWords(value.after) + '.'});
    }
    std::ranges::stable_sort(changes, {}, [](const SettingChange& change) {
        return std::tuple(!change.isChosen, change.isDerived, change.name != u"MaxHeapSize");
    });
    return changes;
}

} // namespace stallview::analysis
