#include "ui/timeline/navigation.h"

#include "core/model/text.h"
#include "ui/row_items.h"
#include "ui/timeline/time_scale.h"

#include <QRegularExpression>
#include <QTime>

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

std::optional<Time> parseTimeIn(const ViewState& view, const QString& text)
{
    static const QRegularExpression clock(R"(^\s*(\d\d?:\d\d:\d\d)(\.\d{1,9})?\s*$)");
    const QRegularExpressionMatch match = clock.match(text);
    if (!match.hasMatch()) {
        const std::optional<Time> time = parseTime(text, view.origin());
        const bool isInTrace = time && *time >= view.origin();
        return isInTrace ? time : parseTime(text + 's', view.origin());
    }
    const QTime wanted = QTime::fromString(match.captured(1), "H:mm:ss");
    const std::optional<Duration> fraction = parseDuration('0' + match.captured(2) + 's');
    if (!wanted.isValid() || !fraction)
        return std::nullopt;
    const TimeMode zone = view.timeMode() == TimeMode::Utc ? TimeMode::Utc : TimeMode::Local;
    const std::chrono::seconds ahead(QTime::fromString(formatTime(view.origin(), {}, zone, 0)).secsTo(wanted));
    return std::chrono::floor<std::chrono::seconds>(view.origin()) + (ahead + 24h) % 24h + *fraction;
}

} // namespace stallview::ui
