#pragma once

#include "ui/panels/compare/compare_state.h"

#include <QWidget>

class QSplitter;

namespace stallview::ui {

class SideHeading;
class TimelineView;

/// The window's middle: the overview, the timeline and the legend. In a comparison, Before lies above After, and each
/// has a heading in place of the overview.
class TimelineStack final : public QWidget {
public:
    TimelineStack(ViewState& view, CompareState& comparison);

    TimelineView& ownTimeline() const { return *m_own; }
    TimelineView& otherTimeline() const { return *m_other; }
    bool isOtherFocused() const;
    /// What the keys act on: the one with the focus, or else the window's own.
    TimelineView& focusedTimeline() const { return isOtherFocused() ? *m_other : *m_own; }
    ViewState& focusedView() const { return isOtherFocused() ? m_comparison.otherView() : m_view; }

private:
    void arrange();

    ViewState& m_view;
    CompareState& m_comparison;
    TimelineView* m_own;
    TimelineView* m_other;
    QWidget* m_overview;
    SideHeading* m_ownHeading;
    SideHeading* m_otherHeading;
    QSplitter* m_splitter;
};

} // namespace stallview::ui
