#pragma once

#include "core/analysis/highlights.h"
#include "core/analysis/thread_filter.h"
#include "core/model/event_source.h"
#include "core/report/table.h"

namespace stallview::report {

/// What the user looks for: a text in either case, perhaps after "state:", "span:", "event:" or "field:".
struct SearchQuery {
    enum class Scope : std::uint8_t { Everything, States, Spans, EventNames, EventFields };

    explicit SearchQuery(const QString& typed, analysis::ThreadFilter filter = analysis::ThreadFilter());

    bool looksAt(Scope wanted) const { return scope == Scope::Everything || scope == wanted; }
    bool matches(const QString& words) const { return words.contains(text, Qt::CaseInsensitive); }

    Scope scope = Scope::Everything;
    QString text;
    analysis::ThreadFilter threads;
};

/// The places found, of which only the earliest are kept past a limit.
class SearchHits {
public:
    explicit SearchHits(std::size_t limit = 500'000) : m_limit(limit) {}

    /// False if it lies past those that are kept, as every later one then does.
    bool add(const Place& place);
    /// Call after adding, before reading.
    void sort();

    /// In time order. Each has a range.
    const std::vector<Place>& places() const { return m_places; }
    /// Set if there are too many: from this time on, some are left out.
    const std::optional<Time>& cutAt() const { return m_cutAt; }
    analysis::Highlights highlights(const QString& label) const;

private:
    std::size_t m_limit;
    std::vector<Place> m_places;
    std::optional<Time> m_cutAt;
};

/// Finds states by their name or detail, and spans by their name or label. Matching states that touch are one hit.
void searchStatesAndSpans(const Trace& trace, const SearchQuery& query, SearchHits& hits,
                          const std::stop_token& stop = {});

/// Which events the query wants, of those counted. Nothing if there are none, and so nothing to decode.
std::optional<EventFilter> searchedEvents(const SearchQuery& query, const std::vector<EventCount>& counts);

} // namespace stallview::report
