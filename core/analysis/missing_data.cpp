#include "core/analysis/missing_data.h"

namespace stallview::analysis {

QStringList warningsAbout(const Trace& trace, TimeRange range, std::initializer_list<Diagnostic::Kind> kinds)
{
    QStringList messages;
    for (const Diagnostic& diagnostic : trace.diagnostics) {
        const bool isElsewhere = diagnostic.range && diagnostic.placesIn(range).empty();
        if (!isElsewhere && std::ranges::find(kinds, diagnostic.kind) != kinds.end())
            messages << (diagnostic.message.endsWith('.') ? diagnostic.message : diagnostic.message + '.');
    }
    return messages;
}

} // namespace stallview::analysis
