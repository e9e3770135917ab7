#include "core/report/comparison_tables.h"

#include "core/model/text.h"

#include <cmath>

namespace stallview::report {

QString verdictTitle(analysis::Verdict verdict)
{
    static constexpr std::array titles{"Worse", "Better", "Different", "Same", "Too few cases"};
    return titles.at(indexOf(verdict));
}

QString topicTitle(analysis::ChangeTopic topic)
{
    static constexpr std::array titles{"Span", "GC", "Compiler", "State", "System call", "I/O"};
    return titles.at(indexOf(topic));
}

QString changeValueText(analysis::Change::Unit unit, std::optional<double> value)
{
    using Unit = analysis::Change::Unit;
    if (!value)
        return {};
    const std::int64_t whole = std::llround(*value);
    const QString amount = unit == Unit::BytesPerSecond ? formatBytes(whole)
                           : unit == Unit::PerSecond    ? QString::number(*value, 'f', 1)
                                                        : formatDuration(Duration(whole));
    return unit == Unit::Nanoseconds ? amount : amount + "/s";
}

Table changesTable(const analysis::Comparison& comparison)
{
    Table table{{{"verdict", "Change"},
                 {"name", "Name"},
                 {"before", "Before"},
                 {"after", "After"},
                 {"explanation", "Explanation"}},
                {}};
    for (const analysis::Change& change : comparison.changes) {
        table.rows.push_back(
            {{verdictTitle(change.verdict), change.name, changeValueText(change.unit, change.sides.before.value),
              changeValueText(change.unit, change.sides.after.value), change.sentence},
             {}});
    }
    return table;
}

Table settingsTable(const analysis::Comparison& comparison)
{
    const auto stated = [](const QString& value) { return value.isEmpty() ? Cell() : Cell(value); };
    Table table{{{"name", "Setting"}, {"before", "Before"}, {"after", "After"}, {"set_by", "Set by"}}, {}};
    for (const analysis::SettingChange& setting : comparison.settings) {
        table.rows.push_back({{"-XX:" + setting.name, stated(setting.value.before), stated(setting.value.after),
                               QString(setting.isChosen ? "user" : "JVM")},
                              {}});
    }
    return table;
}

} // namespace stallview::report
