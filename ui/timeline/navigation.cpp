#include "ui/timeline/navigation.h"

#include "core/analysis/worst_minute.h"
#include "ui/row_items.h"
#include "ui/timeline/time_scale.h"

#include <cmath>

namespace stallview::ui {

void zoomAround(ViewState& view, Time anchor, double factor)
{
    const TimeRange range = view.visibleRange();
    if (!range.empty())
        view.setVisibleRange(
            zoomed(range, anchor, std::max(factor, toSeconds(ViewState::shortestView) / toSeconds(range.length()))));
}

void panBy(ViewState& view, double share)
{
    const TimeRange range = view.visibleRange();
    const Duration shift(std::llround(share * static_cast<double>(range.length().count())));
    view.setVisibleRange({range.begin + shift, range.end + shift});
}

void zoomToSelection(ViewState& view)
{
    const std::optional<SelectedState>& state = view.selectedState();
    const std::optional<TimeRange> range = view.selectedRange()    ? view.selectedRange()
                                           : state && state->range ? state->range
                                                                   : view.markedRange();
    if (range)
        view.zoomTo({range->begin - range->length() / 20, range->end + range->length() / 20});
}

void stepState(ViewState& view, Direction direction, bool extendsRange)
{
    const std::optional<SelectedState> selected = view.selectedState();
    if (!selected)
        return;
    const TimeRange visible = view.visibleRange();
    const bool forwards = direction == Direction::Next;
    const Time start = view.timeCursor().value_or(forwards ? visible.begin : visible.end);
    const TimeRange from = selected->range.value_or(TimeRange{start, start});
    const std::optional<TimeRange> next = forwards ? itemAfter(*view.trace(), selected->row, from.end)
                                                   : itemBefore(*view.trace(), selected->row, from.begin);
    if (!next)
        return;
    if (extendsRange)
        view.setSelectedRange(view.selectedRange().value_or(from).united(*next));
    view.setSelectedState(SelectedState{selected->row, next});
    view.setTimeCursor(next->begin);
    const Time nearEdge = forwards ? next->begin : next->end - 1ns;
    if (!visible.contains(nearEdge)) {
        const Time begin = nearEdge - visible.length() / 2;
        view.setVisibleRange({begin, begin + visible.length()});
    }
}

const SchedMark* selectedWakeByThread(const ViewState& view)
{
    const std::optional<SelectedState>& selected = view.selectedState();
    if (!selected || !selected->range || !trackOf(*view.trace(), selected->row) || !isThread(view.selectedThread()))
        return nullptr;
    const SchedMark* wake = wakeAround(view.trace()->thread(view.selectedThread()), selected->range->begin);
    return wake && wake->waker == Waker::Thread && isThread(wake->wakerThread()) ? wake : nullptr;
}

void jumpToWaker(ViewState& view)
{
    // Just before, since the waker may leave its state with the same timestamp.
    if (const SchedMark* wake = selectedWakeByThread(view))
        view.jumpTo({TimeRange{wake->time - 1ns, wake->time}, wake->wakerThread()});
}

bool hasMinuteOfStops(const Trace& trace)
{
    return std::ranges::any_of(trace.jvms, [&](const auto& jvm) {
        return jvm->clock.isPlaced() && !jvm->stops.empty() && jvm->extent.clippedTo(trace.extent).length() >= 1min;
    });
}

void jumpToWorstMinute(ViewState& view)
{
    RaisedRows worst{.title = "The worst minute"};
    Duration stopped{};
    for (const analysis::JvmScope& scope : analysis::jvmScopes(*view.trace(), view.trace()->extent)) {
        const std::optional<analysis::WorstMinute> minute = analysis::worstMinuteOf(scope);
        if (minute && minute->stopped > stopped && scope.jvm->clock.isPlaced()) {
            stopped = minute->stopped;
            worst.range = minute->range;
            worst.finding = scope.jvm->name + ' ' + minute->phrase;
        }
    }
    if (stopped > 0ns) {
        view.jumpTo({worst.range});
        view.setOverlay({});
        view.setRaisedRows(worst);
    }
}

Result<Time> parseTimeIn(const ViewState& view, const QString& text)
{
    TimeContext context = timeContextOf(*view.trace());
    context.zone = view.timeMode() == TimeMode::Utc ? TimeZone::Utc : TimeZone::Local;
    const Result<Time> time = parseTime(text, context);
    bool isNumber = false;
    text.toDouble(&isNumber);
    return isNumber && (!time || *time < view.origin()) ? parseTime(text + 's', context) : time;
}

} // namespace stallview::ui
