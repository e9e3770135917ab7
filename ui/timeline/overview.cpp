#include "ui/timeline/overview.h"
#include "ui/cause_color.h"

#include "core/analysis/event_rate.h"
#include "core/model/text.h"
#include "ui/timeline/fold_pixels.h"
#include "ui/timeline/highlight_pixels.h"
#include "ui/timeline/lane_pixels.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/state_pixels.h"
#include "ui/timeline/timeline_input.h"

#include <QMouseEvent>

#include <set>

namespace stallview::ui {
namespace {

constexpr double overviewInset = 5;

QString traceSummary(const Trace& trace)
{
    QStringList facts{formatDuration(trace.extent.length())};
    if (trace.events > 0 && !trace.loadedUntil)
        facts << counted(trace.events, "event");
    return facts.join("  ·  ");
}

/// A flag over each case. Where they crowd, the worse finding has the place.
void drawFindingMarks(Canvas& canvas, const std::vector<FindingMark>& marks, const TimeScale& whole)
{
    constexpr double half = 5;
    std::set<int> taken;
    for (const FindingMark& mark : marks) {
        const double left = whole.clampedX(mark.range.begin);
        const double right = whole.clampedX(mark.range.end);
        const double x = (left + right) / 2;
        if (!taken.insert(static_cast<int>(x / (2 * half))).second)
            continue;
        const auto flag = [x](double size) { return QPolygonF({{x - size, 0}, {x + size, 0}, {x, 1.8 * size}}); };
        canvas.fillPolygon(flag(half + 1.5), theme().base);
        canvas.fill(QRectF(left, 0, right - left, 3), causeColor(mark.cause));
        canvas.fillPolygon(flag(half), causeColor(mark.cause));
    }
}

/// On the scale of its peak.
PixelRuns eventRateRuns(const Trace& trace, const Buckets& buckets, const Theme& colors)
{
    const std::vector<analysis::EventRate> rates = analysis::eventRates(trace, buckets.times);
    double peak = 0;
    for (const analysis::EventRate& rate : rates)
        peak = std::max(peak, rate.perSecond());
    const QRgb color = mixed(colors.base, colors.heap, 0.8).rgb();
    auto rate = rates.begin();
    return runsOf(buckets, [&](std::size_t i, PixelRun& run) {
        double most = 0;
        for (; rate != rates.end() && rate->range.begin < buckets.times[i + 1]; ++rate) {
            most = std::max(most, rate->perSecond());
            if (rate->range.end > buckets.times[i + 1])
                break;
        }
        if (most > 0)
            run.add(static_cast<float>(most / peak), color);
    });
}

/// For a trace with no CPUs: the open spans, if they are few enough to read at once, and else the rate of events.
PixelRuns activityRuns(const Trace& trace, const Buckets& buckets, const Theme& colors)
{
    constexpr std::size_t mostRead = 500'000;
    std::vector<ThreadId> threads(trace.threads.size());
    for (std::size_t i = 0; i < threads.size(); ++i)
        threads[i] = static_cast<ThreadId>(i);
    const PixelRuns runs =
        analysis::itemsOfThreads(trace, threads) > mostRead
            ? PixelRuns()
            : threadLoadRuns(analysis::threadLoads(trace, threads, buckets.times), buckets, 1, colors);
    return runs.empty() ? eventRateRuns(trace, buckets, colors) : runs;
}

} // namespace

Overview::Overview(ViewState& view, const TimelineView& timeline) : m_view(view), m_timeline(timeline)
{
    setAccessibleName("Overview of the whole trace");
    setFixedHeight(metrics().line * 3);
    setMouseTracking(true);
    const auto redraw = [this] {
        m_picture = {};
        update();
    };
    connect(&view, &ViewState::findingMarksChanged, this, redraw);
    connect(&view, &ViewState::traceChanged, this, redraw);
    connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, redraw);
    for (const auto change : {&ViewState::visibleRangeChanged, &ViewState::selectedRangeChanged,
                              &ViewState::bookmarksChanged, &ViewState::highlightsChanged})
        connect(&view, change, this, qOverload<>(&QWidget::update));
}

TimeScale Overview::scale() const
{
    const TimeScale below = m_timeline.scale();
    return {m_view.trace()->extent, m_view.origin(), below.left(), below.right(), devicePixelRatioF()};
}

void Overview::drawTrace()
{
    const Trace& trace = *m_view.trace();
    const Theme& colors = theme();
    const TimeScale whole = scale();
    m_picture = QImage(size() * devicePixelRatioF(), QImage::Format_RGB32);
    m_picture.setDevicePixelRatio(devicePixelRatioF());
    m_picture.fill(colors.base);
    TextCache texts;
    Canvas canvas(m_picture, texts);
    const double line = metrics().line;
    const QRectF caption(12, height() / 2.0 - line - 1, whole.left() - 20, line + 1);
    canvas.text(caption, printable(trace.title), {Face::Bold, colors.text});
    canvas.text(caption.translated(0, line + 1), traceSummary(trace), {Face::Small, colors.mutedText});
    canvas.fill(QRectF(0, height() - 1, width(), 1), colors.grid);

    // Many CPUs share a fixed number of look-ups, so that a snapshot never holds the window up.
    constexpr std::size_t mostLookUps = 60'000;
    const int fine = qRound(whole.pixelRatio());
    const int coarse = static_cast<int>(whole.columns() * trace.cpus.size() / mostLookUps) + 1;
    const bool hasStrip =
        std::ranges::any_of(trace.lanes, [](const Lane& lane) { return lane.info.isInOverview && lane.spans(); });
    const double top = overviewInset + (hasStrip ? 7 : 0);
    const double bottom = height() - overviewInset;
    if (trace.hasKernelTrace())
        canvas.runs(loadRuns(trace, whole.buckets(std::max(2 * fine, coarse)), colors), whole, top, bottom);
    else if (std::ranges::none_of(trace.lanes,
                                  [](const Lane& lane) { return lane.info.isInOverview && lane.counter(); }))
        canvas.runs(activityRuns(trace, whole.buckets(2 * fine), colors), whole, top, bottom);
    for (const Lane& lane : trace.lanes) {
        if (!lane.info.isInOverview)
            continue;
        if (const SpanLane* spans = lane.spans()) {
            const Buckets buckets = whole.buckets(fine);
            const std::vector<SpanTotals> totals = spanTotals(spans->outermostFrom(0), buckets);
            canvas.runs(spanRuns(totals, buckets, colors), whole, overviewInset, overviewInset + 5);
        } else if (!trace.hasKernelTrace()) {
            canvas.runs(counterRuns(*lane.counter(), whole.buckets(), colors, 0.04F), whole, top, bottom);
        }
    }
    drawFindingMarks(canvas, m_view.findingMarks(), whole);
    if (trace.loadedUntil)
        canvas.hatch({QPointF(whole.clampedX(*trace.loadedUntil), overviewInset), QPointF(whole.right(), bottom)},
                     colors);
}

QRectF Overview::windowRect() const
{
    constexpr double narrowest = 4;
    const TimeScale whole = scale();
    const double left = whole.clampedX(m_view.visibleRange().begin);
    const double width = whole.clampedX(m_view.visibleRange().end) - left;
    return {left - std::max(0.0, narrowest - width) / 2, 2, std::max(width, narrowest), height() - 5.0};
}

void Overview::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    if (!m_view.trace())
        return;
    if (m_picture.size() != size() * devicePixelRatioF())
        drawTrace();
    painter.drawImage(0, 0, m_picture);
    const Theme& colors = theme();
    const TimeScale whole = scale();
    const QRectF window = windowRect();
    const bool isZoomed = m_view.visibleRange().length() < m_view.trace()->extent.length();
    if (isZoomed) {
        painter.fillRect(QRectF(QPointF(whole.left(), 0), window.bottomLeft()), withAlpha(colors.base, 0.55));
        painter.fillRect(QRectF(window.topRight(), QPointF(whole.right(), window.bottom())),
                         withAlpha(colors.base, 0.55));
    }
    for (const PixelStretch& stretch : highlightStretches(m_view.highlights().all(), whole))
        painter.fillRect(QRectF(stretch.left, 0, stretch.width(), overviewInset - 1), highlightColor(colors));
    const auto mark = [&](TimeRange range, const QColor& color) {
        const double left = whole.clampedX(range.begin);
        painter.fillRect(QRectF(left, height() - 4, std::max(2.0, whole.clampedX(range.end) - left), 3), color);
    };
    if (const std::optional<TimeRange>& selected = m_view.selectedRange())
        mark(*selected, colors.accent);
    for (const load::Bookmark& bookmark : m_view.bookmarks())
        mark(bookmark.range, colors.warning);
    if (isZoomed) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colors.accent, 1.5));
        painter.drawRoundedRect(window, 2, 2);
    }
}

Overview::Part Overview::partAt(double x) const
{
    constexpr double reach = 4;
    const QRectF window = windowRect();
    if (window.width() > 4 * reach && std::abs(x - window.left()) <= reach)
        return Part::LeftEdge;
    if (window.width() > 4 * reach && std::abs(x - window.right()) <= reach)
        return Part::RightEdge;
    const bool canMove = m_view.visibleRange().length() < m_view.trace()->extent.length();
    return canMove && x >= window.left() - reach && x <= window.right() + reach ? Part::Window : Part::Outside;
}

void Overview::mousePressEvent(QMouseEvent* event)
{
    if (m_view.trace() && event->position().x() >= scale().left() - 4)
        m_grip = Grip{partAt(event->position().x()), event->position().x(), m_view.visibleRange()};
}

void Overview::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_view.trace())
        return;
    const double x = event->position().x();
    if (!m_grip) {
        const Part part = partAt(x);
        setCursor(part == Part::Outside  ? Qt::ArrowCursor
                  : part == Part::Window ? Qt::OpenHandCursor
                                         : Qt::SizeHorCursor);
        return;
    }
    Grip& grip = *m_grip;
    grip.hasMoved = grip.hasMoved || std::abs(x - grip.x) > 2;
    if (!grip.hasMoved)
        return;
    const TimeScale whole = scale();
    const Time time = whole.timeAt(x);
    if (grip.part == Part::Window) {
        const Duration shift = time - whole.timeAt(grip.x);
        m_view.setVisibleRange({grip.range.begin + shift, grip.range.end + shift});
        return;
    }
    const Time fixed = grip.part == Part::Outside    ? whole.timeAt(grip.x)
                       : grip.part == Part::LeftEdge ? grip.range.end
                                                     : grip.range.begin;
    m_view.setVisibleRange(TimeRange{std::min(fixed, time), std::max(fixed, time)}.clippedTo(whole.range()));
}

void Overview::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<Grip> grip = std::exchange(m_grip, std::nullopt);
    if (!m_view.trace() || !grip || grip->hasMoved)
        return;
    const Time begin = scale().timeAt(event->position().x()) - grip->range.length() / 2;
    m_view.zoomTo({begin, begin + grip->range.length()});
}

void Overview::mouseDoubleClickEvent(QMouseEvent*)
{
    if (m_view.trace())
        m_view.zoomTo(m_view.trace()->extent);
}

void Overview::wheelEvent(QWheelEvent* event)
{
    const TimeRange range = m_view.visibleRange();
    zoomAround(m_view, range.begin + range.length() / 2, wheelZoomFactor(*event));
}

} // namespace stallview::ui
