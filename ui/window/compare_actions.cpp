#include "ui/timeline/timeline_view.h"
#include "ui/window/main_window.h"
#include "ui/window/timeline_stack.h"
#include "ui/window/window_actions.h"

#include <QMenuBar>

namespace stallview::ui {
namespace {

/// Where the span or state that the user has picked begins, or else the selected range, or else where they clicked.
std::optional<Time> chosenTimeIn(const ViewState& view)
{
    if (const std::optional<SelectedState>& state = view.selectedState(); state && state->range)
        return state->range->begin;
    return view.selectedRange() ? view.selectedRange()->begin : view.timeCursor();
}

} // namespace

void WindowActions::addCompareMenu()
{
    QMenu& menu = *m_window.menuBar()->addMenu("&Compare");
    CompareState* comparison = &m_window.comparison();
    const auto isComparing = [comparison] { return comparison->isActive(); };
    const auto isWhole = [this] { return m_window.canCompare(); };
    add(
        menu, {"compareWithRecording", "With &Another Recording…"}, [this] { m_window.chooseWhatToCompareWith(); },
        isWhole);
    for (const Side side : bothSides) {
        // A range of one recording means nothing in another.
        const auto selection = [this, comparison, side] {
            const bool hasTwo = comparison->isActive() && !comparison->isWithinOne();
            const ViewState& view = hasTwo ? comparison->view(side) : m_timelines.focusedView();
            const std::optional<TimeRange> range = view.selectedRange() ? view.selectedRange() : view.markedRange();
            return range == comparison->range(opposite(side)) && !hasTwo ? std::nullopt : range;
        };
        add(
            menu,
            side == Side::Before ? Entry{"useAsBefore", "Use the Selection as &Before", {Qt::Key_B}}
                                 : Entry{"useAsAfter", "Use the Selection as A&fter", {Qt::SHIFT | Qt::Key_B}},
            [=] { comparison->setRange(side, selection().value()); }, [=] { return isWhole() && selection(); });
    }
    menu.addSeparator();
    const auto chosenTime = [comparison](Side side) { return chosenTimeIn(comparison->view(side)); };
    add(
        menu, {"alignAtSelections", "A&lign at the Selections", {Qt::Key_L}},
        [=] {
            comparison->alignAt({chosenTime(Side::Before).value(), chosenTime(Side::After).value()});
        },
        [=] { return isComparing() && chosenTime(Side::Before) && chosenTime(Side::After); });
    add(
        menu, {"alignAtStarts", "Align at the S&tarts", {Qt::SHIFT | Qt::Key_L}},
        [comparison] { comparison->alignAtStarts(); }, isComparing);
    add(
        menu, {"otherTimeline", "Go to the &Other Timeline", {Qt::Key_F6}},
        [this] {
            (m_timeline.hasFocus() ? m_timelines.otherTimeline() : m_timeline).setFocus(Qt::ShortcutFocusReason);
        },
        isComparing);
    add(
        menu, {"exchangeViews", "Show the Other Recording in the &Panels"},
        [comparison] { comparison->exchangeViews(); }, [=] { return isComparing() && !comparison->isWithinOne(); });
    menu.addSeparator();
    add(
        menu, {"swapSides", "&Swap Before and After"}, [comparison] { comparison->swapSides(); }, isComparing);
    add(
        menu, {"endComparison", "&End the Comparison"}, [comparison] { comparison->end(); }, isComparing);
    connect(comparison, &CompareState::sidesChanged, this, &WindowActions::updateActions);
}

} // namespace stallview::ui
