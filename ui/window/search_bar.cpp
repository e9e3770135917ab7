#include "ui/window/search_bar.h"

#include "core/load/event_reader.h"
#include "core/model/text.h"
#include "ui/widgets.h"

#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLineEdit>

namespace stallview::ui {
namespace {

/// Calls `beforeDecoding` if there is anything to decode, which takes far longer than the rest of a search.
std::optional<Error> searchForEvents(const TracePtr& trace, const report::SearchQuery& query, report::SearchHits& hits,
                                     const std::function<void()>& beforeDecoding, const std::stop_token& stop)
{
    if (!load::hasEventsToList(*trace) || query.scope == report::SearchQuery::Scope::States ||
        query.scope == report::SearchQuery::Scope::Spans)
        return std::nullopt;
    const Result<load::EventReader> reader = load::EventReader::open(trace, stop);
    if (!reader)
        return reader.error();
    const std::optional<EventFilter> filter = report::searchedEvents(query, reader->summary().counts);
    if (!filter)
        return std::nullopt;
    beforeDecoding();
    const auto take = [&](const EventRecord& event) {
        return !query.threads.passes(*trace, event.thread) ||
               hits.add({TimeRange{event.time, event.time}, event.thread, event.cpu});
    };
    std::optional<Error> error = reader->read(
        {.range = {trace->extent.begin, hits.cutAt().value_or(trace->extent.end + 1ns)}, .filter = *filter}, {take},
        stop);
    hits.sort();
    return error;
}

} // namespace

SearchBar::SearchBar(ViewState& view)
    : m_view(view), m_box(searchBox("Search", "Search")), m_count(plainLabel({}, LabelRole::Muted))
{
    m_box->setToolTip("Finds states, spans and events. Begin with state:, span: or event: for one kind, or with field: "
                      "for the events' fields "
                      "(Ctrl+P)");
    m_box->setFixedWidth(m_box->fontMetrics().height() * 11);
    m_count->setObjectName("searchCount");
    m_count->setWordWrap(false);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins({});
    line->addWidget(m_box);
    line->addWidget(m_count);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);

    m_delay.setSingleShot(true);
    m_delay.setInterval(200ms);
    connect(&m_delay, &QTimer::timeout, this, &SearchBar::search);
    connect(m_box, &QLineEdit::textChanged, this, &SearchBar::restart);
    connect(m_box, &QLineEdit::returnPressed, this,
            [this] { step(QGuiApplication::keyboardModifiers() & Qt::ShiftModifier ? Step::Previous : Step::Next); });
    connect(&view, &ViewState::filterChanged, this, &SearchBar::restart);
    connect(&view, &ViewState::highlightsChanged, this, [this] { m_ownsMarks = false; });
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        if (!isSameRecording)
            m_box->clear();
        setEnabled(m_view.trace() != nullptr);
        restart();
    });
    connect(&m_task, &LatestTask::failed, this, [this](const Error& error) {
        take(std::make_shared<const Found>(Found{report::SearchHits(), {}, error.message}));
    });
    setEnabled(view.trace() != nullptr);
}

void SearchBar::restart()
{
    m_task.stop();
    m_delay.stop();
    m_wantedStep.reset();
    if (m_view.trace() && !m_view.trace()->loadedUntil && !report::SearchQuery(m_box->text()).text.isEmpty())
        m_delay.start();
    take(nullptr);
}

void SearchBar::search()
{
    const report::SearchQuery query(m_box->text(), analysis::ThreadFilter(m_view.filter()));
    m_task.start([this, query, trace = m_view.trace()](const LatestTask::Context& context) {
        report::SearchHits hits;
        const auto showing = [&](const QString& problem) -> std::function<void()> {
            auto found = std::make_shared<const Found>(Found{hits, hits.highlights(query.text), problem});
            return [this, found] { take(found); };
        };
        report::searchStatesAndSpans(*trace, query, hits, context.stop());
        const std::optional<Error> error = searchForEvents(
            trace, query, hits, [&] { context.post(showing({})); }, context.stop());
        return showing(error ? error->message : QString());
    });
}

void SearchBar::take(std::shared_ptr<const Found> found)
{
    m_found = std::move(found);
    m_current.reset();
    if (hasHits())
        mark();
    else if (m_ownsMarks)
        m_view.setHighlights({});
    showCount();
    emit hitsChanged();
    if (hasHits() && m_wantedStep)
        step(*std::exchange(m_wantedStep, std::nullopt));
}

void SearchBar::mark()
{
    m_view.setHighlights(m_found->marks);
    m_ownsMarks = true;
}

void SearchBar::step(Step step)
{
    if (!hasHits()) {
        m_wantedStep = step;
        return;
    }
    const std::vector<report::Place>& places = m_found->hits.places();
    const auto beginOf = [](const report::Place& place) { return place.range->begin; };
    const std::optional<Time> cursor = m_view.timeCursor();
    const bool isNext = step == Step::Next;
    std::size_t next = 0;
    if (m_current && cursor == std::max(beginOf(places[*m_current]), m_view.origin())) {
        next = *m_current + (isNext ? 1 : 0);
    } else {
        const Time from = cursor.value_or(isNext ? m_view.visibleRange().begin : m_view.visibleRange().end + 1ns);
        next = std::ranges::lower_bound(places, from, {}, beginOf) - places.begin();
    }
    m_current = (next + (isNext ? 0 : places.size() - 1)) % places.size();
    if (!m_ownsMarks)
        mark();
    showCount();
    m_view.jumpTo(places[*m_current]);
}

void SearchBar::showCount()
{
    QString text;
    QString detail;
    if (m_found) {
        const report::SearchHits& hits = m_found->hits;
        text = formatCount(std::ssize(hits.places())) + (hits.cutAt() ? "+" : "");
        text = m_current ? formatCount(std::int64_t(*m_current) + 1) + " of " + text : text + " found";
        text += isSearching() ? " so far" : m_found->problem.isEmpty() ? "" : ", incomplete";
        detail = hits.cutAt() && m_found->problem.isEmpty()
                     ? "Only those before " + m_view.timeText(*hits.cutAt()) + " are marked."
                     : m_found->problem;
    } else if (isSearching()) {
        text = "Searching…";
    } else if (m_view.trace() && m_view.trace()->loadedUntil && !m_box->text().isEmpty()) {
        text = "Not loaded yet";
    }
    m_count->setText(text);
    m_count->setToolTip(plainToolTip(detail));
}

} // namespace stallview::ui
