#pragma once

#include "core/report/timeline_search.h"
#include "ui/panels/parts/latest_task.h"
#include "ui/view_state.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;

namespace stallview::ui {

/// Searches the whole trace in the background, marks the hits, counts them and steps through them.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    enum class Step : std::uint8_t { Previous, Next };

    explicit SearchBar(ViewState& view);

    QLineEdit& box() const { return *m_box; }
    bool isSearching() const { return m_delay.isActive() || m_task.isRunning(); }
    bool hasHits() const { return m_found && !m_found->hits.places().empty(); }
    /// From the time cursor, or else from the edge of the view. It wraps around.
    void step(Step step);

signals:
    void hitsChanged();

private:
    struct Found {
        report::SearchHits hits;
        analysis::Highlights marks;
        /// Why events are missing from it.
        QString problem;
    };

    void restart();
    void search();
    void take(std::shared_ptr<const Found> found);
    void mark();
    void showCount();

    ViewState& m_view;
    QLineEdit* m_box;
    QLabel* m_count;
    QTimer m_delay;
    std::shared_ptr<const Found> m_found;
    std::optional<std::size_t> m_current;
    /// Whether the view's highlights are still those of the search.
    bool m_ownsMarks = false;
    /// Asked for before there was anything to step to.
    std::optional<Step> m_wantedStep;
    LatestTask m_task;
};

} // namespace stallview::ui
