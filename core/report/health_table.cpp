#include "core/report/health_table.h"

#include <algorithm>

namespace stallview::report {

std::vector<Diagnostic> warningsFirst(std::vector<Diagnostic> diagnostics)
{
    std::stable_partition(diagnostics.begin(), diagnostics.end(), std::mem_fn(&Diagnostic::isWarning));
    return diagnostics;
}

Table healthTable(const Trace& trace)
{
    static const QStringList kinds{"Lost", "Skipped", "Inconsistent", "Not recorded"};
    Table table{{{"kind", "Kind"}, {"message", "Finding"}, {"begin_ns", "First at"}, {"remedy", ""}}};
    for (const Diagnostic& each : warningsFirst(trace.diagnostics)) {
        table.rows.push_back({{kinds[valueOf(each.kind)], each.message, each.range ? Cell(each.range->begin) : Cell(),
                               textCell(each.remedy)},
                              {each.range}});
    }
    return table;
}

} // namespace stallview::report
