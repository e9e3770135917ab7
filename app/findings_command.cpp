#include "app/command.h"
#include "core/analysis/findings.h"
#include "core/report/finding_tables.h"

namespace stallview::app {
namespace {

ExitStatus printFindings(const Invocation& call)
{
    const analysis::Findings findings = analysis::findStalls(*call.trace, call.range);
    if (call.format == report::Format::Text) {
        call.out.write(report::findingsText(*call.trace, findings).toUtf8());
        return ExitStatus::Done;
    }
    for (const QString& blindSpot : findings.blindSpots)
        tellUser("note: " + blindSpot);
    call.print(report::findingsTable(*call.trace, findings));
    return ExitStatus::Done;
}

const CommandRegistration findingsCommand({
    .name = "findings",
    .summary = "What stalled and who caused it, worst first.",
    .run = printFindings,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
