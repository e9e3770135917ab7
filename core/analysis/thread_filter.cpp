#include "core/analysis/thread_filter.h"

namespace stallview {

ThreadFilter::ThreadFilter(const QString& text)
{
    for (const QString& part : text.split(',')) {
        bool isNumber = false;
        const auto number = static_cast<Tid>(part.toInt(&isNumber));
        if (!part.trimmed().isEmpty())
            m_terms.push_back(
                {QStringMatcher(part.trimmed(), Qt::CaseInsensitive), isNumber ? std::optional(number) : std::nullopt});
    }
}

bool ThreadFilter::passes(const Trace& trace, ThreadId id) const
{
    if (isEmpty() || !isThread(id))
        return isEmpty();
    const Thread& thread = trace.thread(id);
    return std::ranges::any_of(m_terms, [&](const Term& term) {
        return term.number == thread.tid || term.number == thread.pid || term.text.indexIn(thread.name) >= 0;
    });
}

} // namespace stallview
