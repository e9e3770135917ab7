#include "core/analysis/why.h"

#include "core/analysis/cause_chain.h"
#include "core/analysis/why_text.h"

namespace stallview::analysis {

Explanation explain(const Trace& trace, ThreadId thread, TimeRange range, const QString& subject,
                    const std::stop_token& stop)
{
    Explanation result{thread, range, subject.isEmpty() ? trace.thread(thread).name : subject};
    if (range.empty())
        return result;
    HeldTime held = heldTimeOf(trace, thread, std::array{range});
    result.isEstimated = held.scale > 1;
    result.timeByCause = held.timeByCause();
    result.absorbRounding();
    result.chain = chainFrom(trace, std::move(held), stop);
    putIntoWords(trace, result);
    return result;
}

} // namespace stallview::analysis
