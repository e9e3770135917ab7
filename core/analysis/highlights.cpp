#include "core/analysis/highlights.h"

namespace stallview::analysis {

Highlights::Highlights(QString label, std::vector<Highlight> highlights) : m_label(std::move(label))
{
    std::ranges::sort(highlights, {}, [](const Highlight& each) { return each.range.begin; });
    for (const Highlight& each : highlights) {
        const TimeRange range{each.range.begin, std::max(each.range.end, each.range.begin + 1ns)};
        appendJoined(m_all, range);
        if (isThread(each.thread))
            appendJoined(m_byThread[each.thread], range);
    }
}

std::span<const TimeRange> Highlights::on(ThreadId thread) const
{
    const auto found = m_byThread.find(thread);
    return found == m_byThread.end() ? std::span<const TimeRange>() : found->second;
}

} // namespace stallview::analysis
