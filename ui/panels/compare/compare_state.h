#pragma once

#include "core/analysis/comparison.h"
#include "ui/panels/compare/side.h"
#include "ui/panels/parts/latest_task.h"
#include "ui/view_state.h"

namespace stallview::ui {

/// What the window compares. One side is the open recording in the window's own view, which the other panels describe.
/// The other side has a view of its own, and the two pan and zoom as one.
class CompareState : public QObject {
    Q_OBJECT

public:
    explicit CompareState(ViewState& own);

    bool isActive() const { return m_other.trace() != nullptr; }
    /// Whether both sides are ranges of the open recording.
    bool isWithinOne() const { return m_isWithinOne; }
    Side ownSide() const { return m_ownSide; }
    ViewState& otherView() { return m_other; }
    ViewState& view(Side side) { return side == m_ownSide ? m_own : m_other; }
    /// The part of its recording that is compared. Absent for all of it or, within one recording, until it is chosen.
    const std::optional<TimeRange>& range(Side side) const { return sideOf(m_ranges, side); }
    /// "all 8.16 s", "2.00 s from 4.100 s".
    QString rangeText(Side side) const;
    /// "Before: my-trace, all 8.16 s".
    QString sideText(Side side) const;

    /// Absent until both are known.
    std::optional<analysis::ComparedSides> sides() const;
    /// Null until it has been worked out for sides().
    const std::shared_ptr<const analysis::Comparison>& result() const { return m_result; }
    const std::optional<Error>& failure() const { return m_failure; }

    void compareWith(TracePtr trace, Side side);
    /// Narrows the side to the range. With no comparison yet, it begins one within the open recording.
    void setRange(Side side, TimeRange range);
    void swapSides();
    /// Has the two recordings change views, so that the other panels describe the other one.
    void exchangeViews();
    void end();

    /// Puts these times one above the other.
    void alignAt(analysis::BeforeAndAfter<Time> times);
    /// At the starts of what is compared, and shows all of that.
    void alignAtStarts();
    /// Goes to a case on each side that has one, and aligns them.
    void showCases(const analysis::BeforeAndAfter<std::optional<analysis::LatencyCase>>& cases, const QString& title);

signals:
    /// A comparison has begun or ended, or what it compares has changed.
    void sidesChanged();
    void resultChanged();
    void viewsExchanged();

private:
    const ViewState& viewOf(Side side) const { return side == m_ownSide ? m_own : m_other; }
    TimeRange comparedRange(Side side) const;
    void setShift(Duration shift);
    void show(TimeRange inOwnView);
    void followTrace(bool isSameRecording);
    void copyLook();
    void follow(const ViewState& leader);
    void restart();
    void analyse();

    ViewState& m_own;
    ViewState m_other;
    Side m_ownSide = Side::After;
    bool m_isWithinOne = false;
    analysis::BeforeAndAfter<std::optional<TimeRange>> m_ranges;
    /// What turns a time of the own view into the one at the same place in the other.
    Duration m_shift{};
    /// While set, the views' changes are this object's own doing.
    bool m_isSteering = false;
    std::shared_ptr<const analysis::Comparison> m_result;
    std::optional<Error> m_failure;
    LatestTask m_analysis;
};

} // namespace stallview::ui
