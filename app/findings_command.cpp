#include "app/command.h"
#include "core/analysis/findings.h"
#include "core/report/finding_tables.h"

namespace stallview {
namespace {

ExitStatus printFindings(const Invocation& call)
{
    const Findings findings = findStalls(*call.trace, call.range);
    if (call.format == Format::Text) {
        call.out.write(findingsText(*call.trace, findings).toUtf8());
        return ExitStatus::Done;
    }
    for (const QString& blindSpot : findings.blindSpots)
        report("note: " + blindSpot);
    call.print(findingsTable(*call.trace, findings));
    return ExitStatus::Done;
}

const CommandRegistration findingsCommand({
    .name = "findings",
    .summary = "What stalled and who caused it, worst first.",
    .run = printFindings,
    .usesLanes = true,
});

} // namespace
} // namespace stallview
