#include "core/report/why_tables.h"

#include "core/analysis/why_text.h"
#include "core/model/text.h"
#include "core/report/field_cells.h"

#include <QJsonArray>
#include <QJsonObject>

namespace stallview::report {
namespace {

Nested sharesCell(const analysis::Explanation& explanation)
{
    QJsonObject json;
    QStringList texts;
    for (std::size_t i = 0; i < analysis::causeCount && !explanation.range.empty(); ++i) {
        const double share = toSeconds(explanation.timeByCause[i]) / toSeconds(explanation.range.length());
        json[analysis::causeName(static_cast<analysis::Cause>(i))] = share;
        if (share > 0)
            texts << analysis::causeName(static_cast<analysis::Cause>(i)) + ' ' + formatShare(share);
    }
    return {json, texts.join(", ")};
}

QJsonObject linkJson(const Trace& trace, const analysis::ChainLink& link)
{
    QJsonArray stack;
    for (const NameId frame : trace.stacks.frames(link.stack))
        stack.append(trace.name(frame));
    const bool hasThread = isThread(link.thread);
    const QString host = hasThread ? trace.hosts.value(valueOf(trace.thread(link.thread).host)) : QString();
    return {{"tid", cellJson(tidCell(trace, link.thread))},
            {"name", cellJson(textCell(hasThread ? trace.thread(link.thread).name : QString()))},
            {"host", cellJson(textCell(host))},
            {"begin_ns", cellJson(link.range.begin)},
            {"end_ns", cellJson(link.range.end)},
            {"time_ns", cellJson(link.time)},
            {"cause", analysis::causeName(link.cause)},
            {"culprit", cellJson(textCell(link.culprit.name))},
            {"culprit_tid", cellJson(tidCell(trace, link.culprit.thread))},
            {"call", cellJson(textCell(link.call))},
            {"object", cellJson(textCell(link.object))},
            {"inferred", link.isInferred},
            {"stack", stack}};
}

Nested chainCell(const Trace& trace, const analysis::Explanation& explanation)
{
    QJsonArray json;
    QStringList texts;
    for (const analysis::ChainLink& link : explanation.chain) {
        json.append(linkJson(trace, link));
        texts << trace.threadName(link.thread) + ' ' + analysis::linkPhrase(link);
    }
    return {json, texts.join("; ")};
}

} // namespace

std::vector<TableColumn> whyColumns()
{
    return {{"begin_ns", "Begin"},  {"end_ns", ""},      {"duration_ns", "Length"},
            {"tid", "TID"},         {"name", ""},        {"cause", "Cause"},
            {"culprit", "Culprit"}, {"culprit_tid", ""}, {"explanation", "Explanation"},
            {"advice", ""},         {"estimated", ""},   {"shares", ""},
            {"chain", ""}};
}

TableRow whyRow(const Trace& trace, const analysis::Explanation& explanation)
{
    const analysis::Culprit culprit = explanation.culprit();
    return {{explanation.range.begin, explanation.range.end, explanation.range.length(),
             tidCell(trace, explanation.thread), explanation.subject, analysis::causeName(explanation.cause()),
             textCell(culprit.name), tidCell(trace, culprit.thread), explanation.sentence, textCell(explanation.advice),
             explanation.isEstimated, sharesCell(explanation), chainCell(trace, explanation)},
            {explanation.range, explanation.thread}};
}

} // namespace stallview::report
