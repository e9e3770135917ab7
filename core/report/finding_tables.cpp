#include "core/report/finding_tables.h"

#include "core/analysis/findings.h"
#include "core/model/clock_time.h"
#include "core/model/text.h"
#include "core/report/field_cells.h"

namespace stallview::report {
namespace {

/// Hours into a recording, people go by the clock.
QString dateInLongRecording(const Trace& trace, Time time)
{
    const DayClock clock = dayClockOf(trace);
    if (clock == DayClock::None || trace.extent.length() < longRecording)
        return {};
    return " (from " + formatDate(time, TimeZone::Local, clock) + ')';
}

} // namespace

Table findingsTable(const Trace& trace, const analysis::Findings& findings)
{
    Table table{{{"cause", "Cause"},
                 {"victim", "Victim"},
                 {"victim_tid", {}},
                 {"culprit", "Culprit"},
                 {"culprit_tid", {}},
                 {"begin_ns", "Worst at"},
                 {"end_ns", {}},
                 {"count", "Count"},
                 {"lost_ns", "Lost"},
                 {"explanation", "Finding"},
                 {"advice", "Next"}},
                {}};
    for (const analysis::Finding& finding : findings.list) {
        const analysis::Explanation& worst = finding.worst;
        table.rows.push_back({{analysis::causeName(worst.cause()), finding.victim, tidCell(trace, worst.thread),
                               textCell(worst.culprit().name), tidCell(trace, worst.culprit().thread),
                               worst.range.begin, worst.range.end, Count{std::ssize(finding.cases)}, finding.lost,
                               finding.sentence, textCell(finding.advice)},
                              {worst.range, worst.thread}});
    }
    return table;
}

QString findingsText(const Trace& trace, const analysis::Findings& findings)
{
    QString text = findings.list.empty() ? QString(analysis::nothingStandsOut) + '\n' : QString();
    int number = 0;
    for (const analysis::Finding& finding : findings.list) {
        const analysis::Explanation& worst = finding.worst;
        text += (number > 0 ? "\n" : "") + QString::number(number + 1) + ". " + printable(finding.sentence) + '\n';
        ++number;
        if (!worst.range.empty()) {
            text += "   Worst: " + cellText(worst.range.begin, trace.extent.begin) + " to " +
                    cellText(worst.range.end, trace.extent.begin) + dateInLongRecording(trace, worst.range.begin) +
                    (isThread(worst.thread) ? ", " + printable(trace.threadName(worst.thread)) : QString()) + '\n';
        }
        if (!finding.advice.isEmpty())
            text += "   Next: " + printable(finding.advice) + '\n';
    }
    if (!findings.blindSpots.isEmpty())
        text += "\nNot seen:\n";
    for (const QString& blindSpot : findings.blindSpots)
        text += "- " + printable(blindSpot) + '\n';
    return text;
}

} // namespace stallview::report
