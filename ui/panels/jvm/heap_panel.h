#pragma once

#include "core/analysis/heap_streams.h"
#include "ui/panels/jvm/jvm_panel.h"

class QAbstractButton;
class QCPItemStraightLine;
class QSlider;

namespace stallview::ui {

class TileGrid;
class TileLegend;

/// The heap's regions at the time cursor, and their history.
class HeapPanel final : public JvmPanel {
public:
    explicit HeapPanel(ViewState& view) : JvmPanel(view, "Heap") {}

private:
    QWidget* fillContent(QBoxLayout& lines) override;
    bool canShow(const Jvm& jvm) const override { return !jvm.regionEvents.empty(); }
    void showNothingRecorded() override;
    void refreshJvm(const std::shared_ptr<const Jvm>& jvm) override;

    QBoxLayout* createStepControls();
    void plotHistory(const analysis::HeapHistory& history, const analysis::HeapStream& stream);
    void showMoment();
    QString momentText() const;
    QString describeRegion(std::size_t region) const;

    Time moment() const;
    /// The position of the first step after the moment.
    std::size_t nextStep() const;
    void goToStep(std::size_t step);
    void stepBack();
    void goToFullCollection();

    std::shared_ptr<const Jvm> m_jvm;
    std::shared_ptr<const analysis::HeapRegions> m_regions;
    analysis::JvmScope m_scope;
    std::vector<analysis::HeapStream> m_streams;
    std::vector<analysis::HeapStep> m_steps;
    /// Stands in for the time cursor when the JVM is not on the timeline.
    std::optional<Time> m_ownCursor;
    std::function<double(Time)> m_coordinate;

    QComboBox* m_streamChooser = nullptr;
    QAbstractButton* m_play = nullptr;
    QAbstractButton* m_full = nullptr;
    QSlider* m_slider = nullptr;
    QLabel* m_moment = nullptr;
    QLabel* m_summary = nullptr;
    TileGrid* m_grid = nullptr;
    TileLegend* m_legend = nullptr;
    Chart* m_history = nullptr;
    QCPItemStraightLine* m_cursorLine = nullptr;
};

} // namespace stallview::ui
