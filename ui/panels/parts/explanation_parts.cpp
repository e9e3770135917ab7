#include "ui/panels/parts/explanation_parts.h"

#include "core/analysis/finding_text.h"
#include "core/analysis/why_text.h"
#include "core/model/text.h"
#include "ui/cause_color.h"

#include <algorithm>

namespace stallview::ui {
namespace {

/// A link of no thread, such as that of saturated CPUs, has no one to be said of.
QString textOfLink(const Trace& trace, const analysis::ChainLink& link)
{
    if (isThread(link.thread))
        return trace.threadName(link.thread) + ' ' + analysis::linkPhrase(link);
    return analysis::causeTitle(link.cause) + " for " + formatDuration(link.time) +
           (link.culprit.name.isEmpty() ? QString() : ": " + link.culprit.name);
}

} // namespace

ShareBar barOfCauses(const analysis::Explanation& explanation)
{
    ShareBar bar;
    for (std::size_t i = 0; i < analysis::causeCount; ++i) {
        const auto cause = static_cast<analysis::Cause>(i);
        if (const Duration time = explanation.timeByCause[i]; time > 0ns)
            bar.push_back({causeColor(cause), toSeconds(time) / toSeconds(explanation.range.length()),
                           analysis::causeTitle(cause)});
    }
    std::ranges::stable_sort(bar, std::greater(), &BarPart::share);
    return bar;
}

std::vector<SentenceList::Item> itemsOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    std::vector<SentenceList::Item> items;
    for (const analysis::ChainLink& link : explanation.chain) {
        items.push_back({.color = causeColor(link.cause),
                         .sentence = (items.empty() ? "" : "↳ ") + textOfLink(trace, link),
                         .place = {link.range.empty() ? explanation.range : link.range, link.thread}});
    }
    return items;
}

QString stacksOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    constexpr std::size_t mostFrames = 24;
    QStringList lines;
    for (const analysis::ChainLink& link : explanation.chain) {
        if (link.stack == StackId::None)
            continue;
        lines << (isThread(link.thread) ? printable(trace.threadName(link.thread)) + " was in" : "In");
        StackId stack = link.stack;
        for (std::size_t i = 0; stack != StackId::None && i < mostFrames; ++i, stack = trace.stacks.node(stack).caller)
            lines << "  " + printable(trace.name(trace.stacks.node(stack).frame));
        if (stack != StackId::None)
            lines << "  …";
    }
    return lines.join('\n');
}

QString figuresOfFinding(const analysis::Finding& finding)
{
    QStringList figures{analysis::causeTitle(finding.worst.cause())};
    if (finding.trend)
        figures << "over " + formatDuration(finding.trend->length());
    else if (!finding.cases.empty())
        figures << analysis::timesText(finding.cases.size());
    if (finding.lost > 0ns)
        figures << formatDuration(finding.lost) + " lost";
    return figures.join("  ·  ");
}

analysis::Explanation worstCaseOf(const analysis::Finding& finding)
{
    analysis::Explanation worst = finding.worst;
    if (finding.cases.size() > 1 && worst.sentence != finding.sentence)
        worst.sentence.prepend("The worst case: ");
    if (!finding.advice.isEmpty())
        worst.advice = finding.advice;
    return worst;
}

} // namespace stallview::ui
