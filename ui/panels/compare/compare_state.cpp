#include "ui/panels/compare/compare_state.h"

#include "core/model/text.h"
#include "core/report/latency_tables.h"

#include <QScopedValueRollback>

namespace stallview::ui {
namespace {

TimeRange movedBy(TimeRange range, Duration shift)
{
    return {range.begin + shift, range.end + shift};
}

} // namespace

CompareState::CompareState(ViewState& own) : m_own(own)
{
    connect(&own, &ViewState::traceChanged, this, &CompareState::followTrace);
    for (const ViewState* view : {&own, &m_other})
        connect(view, &ViewState::visibleRangeChanged, this, [this, view] { follow(*view); });
    for (const auto change : {&ViewState::filterChanged, &ViewState::threadOrderChanged, &ViewState::rowHeightChanged,
                              &ViewState::cpuColorsChanged, &ViewState::timeModeChanged})
        connect(&own, change, this, &CompareState::copyLook);
    connect(&own, &ViewState::filterChanged, this, &CompareState::analyse);
    connect(&m_analysis, &LatestTask::failed, this, [this](const Error& error) {
        m_failure = error;
        emit resultChanged();
    });
}

TimeRange CompareState::comparedRange(Side side) const
{
    const TimeRange extent = viewOf(side).trace()->extent;
    const TimeRange all{extent.begin, extent.end + 1ns};
    return range(side).value_or(all).clippedTo(all);
}

QString CompareState::rangeText(Side side) const
{
    const TimeRange compared = comparedRange(side);
    if (range(side))
        return formatDuration(compared.length()) + " from " + viewOf(side).timeText(compared.begin, 3);
    if (m_isWithinOne)
        return QStringLiteral("select a range here, and press ") + (side == Side::Before ? "B" : "Shift+B");
    return "all " + formatDuration(compared.length());
}

QString CompareState::sideText(Side side) const
{
    return sideTitle(side) + ": " + printable(viewOf(side).trace()->title) + ", " + rangeText(side);
}

std::optional<analysis::ComparedSides> CompareState::sides() const
{
    if (!isActive() || (m_isWithinOne && !(m_ranges.before && m_ranges.after)))
        return std::nullopt;
    analysis::ComparedSides sides;
    for (const Side side : bothSides) {
        sideOf(sides, side) = {viewOf(side).trace(), comparedRange(side), analysis::ThreadFilter(m_own.filter())};
    }
    return sides;
}

void CompareState::compareWith(TracePtr trace, Side side)
{
    m_isWithinOne = false;
    m_ownSide = opposite(side);
    m_ranges = {};
    const QScopedValueRollback steering(m_isSteering, true);
    m_other.setTrace(std::move(trace));
    m_own.clearSelection();
    restart();
}

void CompareState::setRange(Side side, TimeRange range)
{
    const QScopedValueRollback steering(m_isSteering, true);
    if (!isActive()) {
        m_isWithinOne = true;
        m_ownSide = opposite(side);
        m_other.setTrace(m_own.trace());
    }
    sideOf(m_ranges, side) = range;
    for (const Side each : bothSides)
        view(each).setSelectedRange(this->range(each));
    restart();
}

void CompareState::swapSides()
{
    m_ownSide = opposite(m_ownSide);
    std::swap(m_ranges.before, m_ranges.after);
    // Their headings tell of a comparison that is no more.
    for (const Side side : bothSides)
        view(side).setRaisedRows({});
    analyse();
    emit sidesChanged();
}

void CompareState::exchangeViews()
{
    const QScopedValueRollback steering(m_isSteering, true);
    const TracePtr own = m_own.trace();
    const TimeRange visible = m_other.visibleRange();
    const QString filter = m_own.filter();
    m_own.setTrace(m_other.trace());
    m_other.setTrace(own);
    m_ownSide = opposite(m_ownSide);
    m_own.setFilter(filter);
    copyLook();
    setShift(-m_shift);
    show(visible);
    emit sidesChanged();
    emit viewsExchanged();
}

void CompareState::end()
{
    if (!isActive())
        return;
    m_other.setTrace(nullptr);
    m_own.setReach(std::nullopt);
    m_ranges = {};
    m_isWithinOne = false;
    analyse();
    emit sidesChanged();
}

void CompareState::restart()
{
    copyLook();
    alignAtStarts();
    analyse();
    emit sidesChanged();
}

void CompareState::alignAt(analysis::BeforeAndAfter<Time> times)
{
    setShift(sideOf(times, opposite(m_ownSide)) - sideOf(times, m_ownSide));
}

void CompareState::setShift(Duration shift)
{
    const QScopedValueRollback steering(m_isSteering, true);
    m_shift = shift;
    const TimeRange reach = m_own.trace()->extent.united(movedBy(m_other.trace()->extent, -m_shift));
    m_own.setReach(reach);
    m_other.setReach(movedBy(reach, m_shift));
    show(m_own.visibleRange());
}

void CompareState::show(TimeRange inOwnView)
{
    m_own.zoomTo(inOwnView);
    m_other.zoomTo(movedBy(m_own.visibleRange(), m_shift));
}

void CompareState::alignAtStarts()
{
    // While a range is still to be chosen, the whole recording is there to choose from.
    const auto shown = [&](Side side) { return sides() ? comparedRange(side) : m_own.trace()->extent; };
    alignAt({shown(Side::Before).begin, shown(Side::After).begin});
    const Time begin = shown(m_ownSide).begin;
    const Duration length = std::max(shown(Side::Before).length(), shown(Side::After).length());
    show({begin, begin + length});
}

void CompareState::showCases(const analysis::BeforeAndAfter<std::optional<analysis::LatencyCase>>& cases,
                             const QString& title)
{
    const QScopedValueRollback steering(m_isSteering, true);
    analysis::BeforeAndAfter<Time> begins;
    Duration longest{};
    for (const Side side : bothSides) {
        ViewState& shown = view(side);
        shown.setSelectedState(std::nullopt);
        shown.setTimeCursor(std::nullopt);
        shown.setOverlay({});
        const std::optional<analysis::LatencyCase>& one = sideOf(cases, side);
        sideOf(begins, side) = one ? one->range.begin : comparedRange(side).begin;
        if (!one) {
            shown.setRaisedRows({});
            continue;
        }
        longest = std::max(longest, one->range.length());
        RaisedRows rows{.title = title + ", " + formatDuration(one->range.length()), .outlastsJumps = false};
        rows.range = one->range;
        if (isThread(one->thread))
            rows.threads = {one->thread};
        shown.setRaisedRows(rows);
        shown.jumpTo(report::placeOf(*one));
    }
    if (!cases.before && !cases.after)
        return alignAtStarts();
    alignAt(begins);
    const Time begin = sideOf(begins, m_ownSide);
    show({begin - longest / 8, begin + longest + longest / 8});
}

void CompareState::followTrace(bool isSameRecording)
{
    if (!isActive() || m_isSteering)
        return;
    if (!isSameRecording)
        return end();
    const QScopedValueRollback steering(m_isSteering, true);
    if (m_isWithinOne)
        m_other.updateTrace(m_own.trace());
    setShift(m_shift);
    analyse();
    emit sidesChanged();
}

void CompareState::copyLook()
{
    if (!isActive())
        return;
    m_other.setFilter(m_own.filter());
    m_other.setThreadOrder(m_own.threadOrder());
    m_other.setRowHeight(m_own.rowHeight());
    m_other.setColorsCpusByThread(m_own.colorsCpusByThread());
    m_other.setTimeMode(m_own.timeMode());
}

void CompareState::follow(const ViewState& leader)
{
    if (!isActive() || m_isSteering)
        return;
    const QScopedValueRollback steering(m_isSteering, true);
    const bool isOwn = &leader == &m_own;
    (isOwn ? m_other : m_own).setVisibleRange(movedBy(leader.visibleRange(), isOwn ? m_shift : -m_shift));
}

void CompareState::analyse()
{
    m_analysis.stop();
    m_result.reset();
    m_failure.reset();
    if (const std::optional<analysis::ComparedSides> compared = sides()) {
        m_analysis.start([this, compared = *compared](const LatestTask::Context& context) {
            return [this, result = std::make_shared<const analysis::Comparison>(
                              analysis::compare(compared, context.stop()))] {
                m_result = result;
                emit resultChanged();
            };
        });
    }
    emit resultChanged();
}

} // namespace stallview::ui
