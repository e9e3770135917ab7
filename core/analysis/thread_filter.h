#pragma once

#include "core/model/trace.h"

#include <QStringMatcher>

namespace stallview::analysis {

/// What the user typed to choose threads: parts of names, tids or pids, apart by commas. With none, all pass.
/// After "tree:", a term takes in the whole process of each thread that it matches, and all its descendants.
class ThreadFilter {
public:
    explicit ThreadFilter(const QString& text = {});

    /// The text that chooses the thread's process and its descendants.
    static QString textForTree(const Thread& thread);

    bool isEmpty() const { return m_terms.empty(); }
    bool passes(const Trace& trace, ThreadId id) const;

private:
    struct Term {
        std::optional<QStringMatcher> text;
        std::optional<Tid> number;
    };
    struct Trees;

    static bool matches(const std::vector<Term>& terms, const Thread& thread);
    bool isInTree(const Trace& trace, ThreadId id) const;

    std::vector<Term> m_terms;
    /// Null without such a term. Copies share it.
    std::shared_ptr<Trees> m_trees;
};

} // namespace stallview::analysis
