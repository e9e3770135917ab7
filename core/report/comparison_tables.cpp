#include "core/report/comparison_tables.h"

#include "core/model/text.h"
#include "core/report/stack_tables.h"

#include <QJsonArray>
#include <QLocale>

#include <cmath>
#include <map>

namespace stallview::report {
namespace {

using ChangeUnit = analysis::Change::Unit;

/// Its cells by the keys of their columns. The rest are absent.
void addKeyedRow(Table& table, const std::vector<std::pair<QString, Cell>>& cells)
{
    TableRow& row = table.rows.emplace_back(TableRow{std::vector<Cell>(table.columns.size()), {}});
    for (const auto& [key, cell] : cells)
        row.cells.at(std::ranges::find(table.columns, key, &TableColumn::key) - table.columns.begin()) = cell;
}

void addChangeRow(Table& table, const analysis::Change& change)
{
    static constexpr std::array verdicts{"worse", "better", "different", "same", "too-few"};
    static constexpr std::array topics{"span", "gc", "compiler", "state", "syscall", "io"};
    static constexpr std::array surenesses{"", "likely", "very-likely", "almost-certain"};
    static constexpr std::array units{"ns", "ns/s", "bytes/s", "1/s"};
    const QString verdict = verdicts.at(indexOf(change.verdict));
    const bool hasDirection = change.verdict == analysis::Verdict::Worse || change.verdict == analysis::Verdict::Better;
    const bool isTime = change.unit == ChangeUnit::Nanoseconds || change.unit == ChangeUnit::NanosecondsPerSecond;
    std::vector<std::pair<QString, Cell>> cells{{"name", change.name},
                                                {"change", hasDirection ? verdict : QString("same")},
                                                {"cause", analysis::causeName(change.cause)},
                                                {"explanation", change.sentence},
                                                {"topic", QString(topics.at(indexOf(change.topic)))},
                                                {"verdict", verdict},
                                                {"sureness", textCell(surenesses.at(indexOf(change.sureness)))},
                                                {"measure", change.measure},
                                                {"unit", QString(units.at(indexOf(change.unit)))},
                                                {"evidence", change.evidence},
                                                {"example", textCell(change.example)}};
    for (const auto& [key, side] :
         {std::pair(QString("before"), change.sides.before), std::pair(QString("after"), change.sides.after)}) {
        cells.emplace_back(key, cellOf(side.value));
        cells.emplace_back(key + "_count", cellOf(side.count));
        if (isTime && side.value)
            cells.emplace_back(key + "_ns", Duration(std::llround(*side.value)));
        if (side.worst) {
            cells.emplace_back(key + "_worst_begin_ns", side.worst->range.begin);
            cells.emplace_back(key + "_worst_end_ns", side.worst->range.end);
        }
    }
    addKeyedRow(table, cells);
}

/// With the keys that every row has a value for.
void addRemarkRow(Table& table, const QString& name, const QString& sentence,
                  std::vector<std::pair<QString, Cell>> cells)
{
    cells.insert(cells.end(), {{"name", name},
                               {"change", QString("same")},
                               {"cause", analysis::causeName(analysis::Cause::Unknown)},
                               {"explanation", sentence}});
    addKeyedRow(table, cells);
}

QString listUnder(const QString& heading, QStringList lines, qsizetype most, const QString& others)
{
    if (lines.size() > most + 1) {
        const qsizetype rest = lines.size() - most;
        lines = lines.first(most) << formatCount(rest) + " more" + others + "; --all lists them.";
    }
    QString text = lines.isEmpty() ? QString() : '\n' + heading + ":\n";
    for (const QString& line : std::as_const(lines))
        text += "- " + printable(line) + '\n';
    return text;
}

/// The stacks with a value of their own, the largest difference first.
std::vector<analysis::CallTree::Index> stacksByDifference(const analysis::StackDifference& difference)
{
    std::vector<analysis::CallTree::Index> stacks;
    for (analysis::CallTree::Index i = 0; i < difference.tree.size(); ++i) {
        if (difference.tree[i].self > 0)
            stacks.push_back(i);
    }
    std::ranges::stable_sort(stacks, std::greater(), [&](analysis::CallTree::Index i) {
        return std::abs(difference.rates[i].self.after - difference.rates[i].self.before);
    });
    return stacks;
}

} // namespace

QString verdictTitle(analysis::Verdict verdict)
{
    static constexpr std::array titles{"Worse", "Better", "Different", "Same", "Too few cases"};
    return titles.at(indexOf(verdict));
}

QString changeValueText(ChangeUnit unit, std::optional<double> value)
{
    return value ? analysis::amountText(unit, *value) : QString();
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
    Table table{{{"name", "Setting"}, {"before", "Before"}, {"after", "After"}, {"set_by", "Set by"}}, {}};
    for (const analysis::SettingChange& setting : comparison.settings) {
        table.rows.push_back({{"-XX:" + setting.name, textCell(setting.value.before), textCell(setting.value.after),
                               textCell(setting.isChosen    ? "user"
                                        : setting.isDerived ? "JVM"
                                                            : "")},
                              {}});
    }
    return table;
}

Table comparisonTable(const analysis::Comparison& comparison)
{
    Table table;
    for (const char* key : {"name",
                            "before_ns",
                            "after_ns",
                            "change",
                            "cause",
                            "explanation",
                            "topic",
                            "verdict",
                            "sureness",
                            "measure",
                            "unit",
                            "before",
                            "after",
                            "before_count",
                            "after_count",
                            "evidence",
                            "example",
                            "before_worst_begin_ns",
                            "before_worst_end_ns",
                            "after_worst_begin_ns",
                            "after_worst_end_ns"})
        table.columns.push_back({key, {}});
    const auto unchanged = std::ranges::find_if_not(comparison.changes, &analysis::Change::isChange);
    const auto addChange = [&](const analysis::Change& change) { addChangeRow(table, change); };
    std::for_each(comparison.changes.begin(), unchanged, addChange);
    for (const analysis::SettingChange& setting : comparison.settings) {
        addRemarkRow(table, "-XX:" + setting.name, setting.sentence,
                     {{"topic", QString("setting")},
                      {"verdict", QString("different")},
                      {"before", textCell(setting.value.before)},
                      {"after", textCell(setting.value.after)}});
    }
    std::for_each(unchanged, comparison.changes.end(), addChange);
    for (const QString& sentence : comparison.notCompared)
        addRemarkRow(table, "not compared", sentence, {{"verdict", QString("not-compared")}});
    return table;
}

QString comparisonText(const analysis::Comparison& comparison, bool wantsAll)
{
    using analysis::Verdict;
    const qsizetype most = wantsAll ? std::ssize(comparison.changes) + std::ssize(comparison.settings) : 8;
    QString text = comparison.summary + '\n';
    std::map<Verdict, QStringList> sentences;
    int number = 0;
    for (const analysis::Change& change : comparison.changes) {
        if (change.verdict != Verdict::Worse && change.verdict != Verdict::Better) {
            sentences[change.verdict] << change.sentence + (change.isChange() ? ' ' + change.evidence : QString());
            continue;
        }
        text += '\n' + QString::number(++number) + ". " + verdictTitle(change.verdict) + ": " +
                printable(change.sentence) + "\n   " + change.evidence + '\n';
        if (!change.example.isEmpty())
            text += "   " + printable(change.example) + '\n';
    }
    QStringList settings;
    qsizetype notDerived = 0;
    for (const analysis::SettingChange& setting : comparison.settings) {
        settings << setting.sentence + (setting.isDerived ? " The JVM chose that." : "");
        notDerived += setting.isDerived ? 0 : 1;
    }
    return text +
           listUnder("JVM settings that differ", settings,
                     wantsAll         ? most
                     : notDerived > 0 ? notDerived
                                      : most,
                     " that the JVM chose") +
           listUnder("Changed, but neither worse nor better in itself", sentences[Verdict::Different], most, {}) +
           listUnder("Too few cases to be sure", sentences[Verdict::TooFew], most, {}) +
           listUnder("No change found", sentences[Verdict::Same], most, {}) +
           listUnder("Not compared", comparison.notCompared, comparison.notCompared.size(), {});
}

Table stackDifferenceTable(const analysis::StackDifference& difference)
{
    constexpr std::size_t framesShown = 4;
    const SampleSet::Unit unit = difference.measure.unit;
    const auto rateCell = [&](double rate) {
        return Nested{rate, unit == SampleSet::Unit::Samples ? QString::number(rate, 'f', 2) + "/s"
                                                             : stackValueText(unit, std::llround(rate)) + "/s"};
    };
    Table table{{{"before", "Before"}, {"after", "After"}, {"unit", {}}, {"frames", "Stack"}}, {}};
    for (const analysis::CallTree::Index i : stacksByDifference(difference)) {
        const std::vector<NameId> path = difference.tree.pathTo(i);
        QJsonArray frames;
        for (const NameId frame : path)
            frames.append(difference.frames->name(frame));
        table.rows.push_back(
            {{rateCell(difference.rates[i].self.before), rateCell(difference.rates[i].self.after),
              stackUnitName(unit) + "/s", Nested{frames, briefStackText(*difference.frames, path, framesShown)}},
             {}});
    }
    return table;
}

void writeFoldedDifference(QIODevice& out, const analysis::StackDifference& difference, Duration after)
{
    for (const analysis::CallTree::Index i : stacksByDifference(difference)) {
        QStringList frames;
        for (const NameId frame : difference.tree.pathTo(i))
            frames << foldedFrameText(*difference.frames, frame);
        QString line = frames.isEmpty() ? QString("[no stack]") : frames.join(';');
        for (const double rate : {difference.rates[i].self.before, difference.rates[i].self.after})
            line += ' ' + QString::number(std::round(rate * toSeconds(after) * 100) / 100, 'f',
                                          QLocale::FloatingPointShortest);
        out.write((line + '\n').toUtf8());
    }
}

} // namespace stallview::report
