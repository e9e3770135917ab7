#pragma once

#include "core/analysis/pause_causes.h"
#include "ui/panels/parts/panel.h"

namespace stallview::ui {

class ExplanationView;
class ShareLegend;
class ShareTable;

/// The JVMs' stops, longest first, beside the explanation of one.
class PausesPanel final : public Panel {
public:
    explicit PausesPanel(ViewState& view);

    bool appliesTo(const Trace& trace) const override { return !trace.jvms.empty(); }

protected:
    QWidget* createContent() override;
    void refresh() override;

private:
    void followCursor();
    std::optional<std::size_t> rowAtCursor() const;
    void explain(std::size_t row, bool raisesThreads);
    void arrangeDetails();

    ShareTable* m_stopsTable = nullptr;
    ShareTable* m_threadsTable = nullptr;
    ShareTable* m_phasesTable = nullptr;
    QTabBar* m_detailTabs = nullptr;
    ExplanationView* m_explanation = nullptr;
    QLabel* m_collection = nullptr;
    QLabel* m_unlisted = nullptr;
    ShareLegend* m_legend = nullptr;
    /// Keeps alive what m_stops and its table point into.
    TracePtr m_trace;
    std::shared_ptr<const std::vector<analysis::StopCause>> m_stops;
    std::vector<analysis::StopThread> m_threads;
    const JvmStop* m_explained = nullptr;
    bool m_isListing = false;
};

} // namespace stallview::ui
