#include "core/report/limit_tables.h"

#include "core/model/text.h"
#include "core/report/field_cells.h"

namespace stallview::report {

Table limitsTable(const Trace& trace, const std::vector<CheckedLimit>& limits)
{
    static constexpr std::array outcomes{"within", "unknown", "past"};
    Table table;
    for (const char* key :
         {"limit", "result", "value_ns", "value", "cause", "culprit", "begin_ns", "end_ns", "tid", "explanation"})
        table.columns.push_back({key, {}});
    for (const auto& [name, result] : limits) {
        const bool isPast = result.outcome == analysis::LimitResult::Outcome::Past;
        table.rows.push_back(
            {{name, QString(outcomes.at(indexOf(result.outcome))), cellOf(result.length), cellOf(result.amount),
              isPast ? Cell(analysis::causeName(result.cause)) : Cell(), textCell(result.culprit.name),
              result.range ? Cell(result.range->begin) : Cell(), result.range ? Cell(result.range->end) : Cell(),
              tidCell(trace, result.thread), (QStringList(result.sentence) + result.reasons).join(' ')},
             {result.range, result.thread}});
    }
    return table;
}

QString limitsText(const Trace& trace, const std::vector<CheckedLimit>& limits)
{
    static constexpr std::array outcomes{"Within", "CANNOT TELL", "PAST"};
    QString text;
    for (const auto& [name, result] : limits) {
        text +=
            outcomes.at(indexOf(result.outcome)) + (' ' + printable(name)) + ": " + printable(result.sentence) + '\n';
        for (const QString& reason : result.reasons)
            text += "   " + printable(reason) + '\n';
        if (result.range) {
            text += "   See " + cellText(result.range->begin, trace.extent.begin) + " to " +
                    cellText(result.range->end, trace.extent.begin) +
                    (isThread(result.thread) ? ", " + printable(trace.threadName(result.thread)) : QString()) + '\n';
        }
    }
    return text;
}

} // namespace stallview::report
