#include "core/analysis/findings.h"

#include "core/analysis/slow_rounds.h"
#include "core/analysis/why.h"
#include "core/analysis/why_text.h"
#include "core/model/text.h"

namespace stallview {

Findings findStalls(const Trace& trace, TimeRange range, const std::stop_token& stop)
{
    constexpr std::size_t mostFindings = 8;
    Findings findings;
    const SlowRounds rounds(trace, range, stop);
    for (std::size_t i = 0; i < trace.threads.size(); ++i) {
        Finding finding{.victim = trace.threads[i].name};
        for (const SlowCase& one : rounds.of(static_cast<ThreadId>(i)).cases) {
            if (one.kind != SlowCase::Kind::Round || one.range.length() < leastWorthTelling(range))
                continue;
            if (finding.cases.empty())
                finding.worst = explain(trace, one.thread, one.range, {}, stop);
            finding.cases.push_back(one.range);
            finding.lost += one.lost();
        }
        if (finding.cases.empty())
            continue;
        std::ranges::sort(finding.cases, {}, &TimeRange::begin);
        finding.sentence = finding.victim + " stalled " + counted(finding.cases.size(), "time") + ", for up to " +
                           formatDuration(finding.worst.range.length()) + ". At worst it " +
                           chainPhrase(trace, finding.worst.chain, false) + '.';
        finding.advice = finding.worst.advice;
        findings.list.push_back(std::move(finding));
    }
    std::ranges::stable_sort(findings.list, std::greater(), &Finding::lost);
    findings.list.resize(std::min(findings.list.size(), mostFindings));
    return findings;
}

} // namespace stallview
