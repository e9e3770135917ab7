#include "core/analysis/thread_filter.h"

#include "core/analysis/process_tree.h"

#include <mutex>

namespace stallview::analysis {
namespace {

constexpr QLatin1String treePrefix("tree:");

} // namespace

struct ThreadFilter::Trees {
    std::vector<Term> roots;

    std::mutex mutex;
    /// By ThreadId, for the trace that was last asked about.
    std::vector<bool> holds;
    const Trace* trace = nullptr;
};

ThreadFilter::ThreadFilter(const QString& text)
{
    const auto add = [](std::vector<Term>& terms, const QString& part) {
        bool isNumber = false;
        const auto number = static_cast<Tid>(part.toInt(&isNumber));
        if (!part.isEmpty())
            terms.push_back(
                {QStringMatcher(part, Qt::CaseInsensitive), isNumber ? std::optional(number) : std::nullopt});
    };
    for (const QString& part : text.split(',')) {
        const QString term = part.trimmed();
        add(m_terms, term);
        if (!term.startsWith(treePrefix, Qt::CaseInsensitive))
            continue;
        if (!m_trees)
            m_trees = std::make_shared<Trees>();
        add(m_trees->roots, term.mid(treePrefix.size()).trimmed());
        // A pid means one family, and not also those with these digits in a name.
        if (!m_trees->roots.empty() && m_trees->roots.back().number)
            m_trees->roots.back().text.reset();
    }
}

QString ThreadFilter::textForTree(const Thread& thread)
{
    return treePrefix + QString::number(valueOf(thread.pid == Tid::Unknown ? thread.tid : thread.pid));
}

bool ThreadFilter::matches(const std::vector<Term>& terms, const Thread& thread)
{
    return std::ranges::any_of(terms, [&](const Term& term) {
        return term.number == thread.tid || term.number == thread.pid ||
               (term.text && term.text->indexIn(thread.name) >= 0);
    });
}

bool ThreadFilter::passes(const Trace& trace, ThreadId id) const
{
    if (isEmpty() || !isThread(id))
        return isEmpty();
    return (m_trees && isInTree(trace, id)) || matches(m_terms, trace.thread(id));
}

bool ThreadFilter::isInTree(const Trace& trace, ThreadId id) const
{
    const std::scoped_lock lock(m_trees->mutex);
    std::vector<bool>& holds = m_trees->holds;
    if (m_trees->trace != &trace || holds.size() != trace.threads.size()) {
        const ProcessTree tree(trace);
        std::vector<bool> isChosen(tree.processes().size());
        for (std::size_t i = 0; i < trace.threads.size(); ++i) {
            if (matches(m_trees->roots, trace.threads[i]))
                isChosen[tree.processOf(static_cast<ThreadId>(i))] = true;
        }
        for (const std::uint32_t process : tree.depthFirst()) {
            if (const std::uint32_t parent = tree.parentOf(process); parent != ProcessTree::none && isChosen[parent])
                isChosen[process] = true;
        }
        holds.resize(trace.threads.size());
        for (std::size_t i = 0; i < holds.size(); ++i)
            holds[i] = isChosen[tree.processOf(static_cast<ThreadId>(i))];
        m_trees->trace = &trace;
    }
    return holds[indexOf(id)];
}

} // namespace stallview::analysis
