#pragma once

#include "core/model/trace.h"

#include <QStringMatcher>

namespace stallview {

/// What the user typed to choose threads: parts of names, tids or pids, apart by commas. With none, all pass.
class ThreadFilter {
public:
    explicit ThreadFilter(const QString& text = {});

    bool isEmpty() const { return m_terms.empty(); }
    bool passes(const Trace& trace, ThreadId id) const;

private:
    struct Term {
        QStringMatcher text;
        std::optional<Tid> number;
    };

    std::vector<Term> m_terms;
};

} // namespace stallview
