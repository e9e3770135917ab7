#include "ui/timeline/timeline_view.h"

#include "ui/focus_ring.h"
#include "ui/timeline/inspection.h"
#include "ui/timeline/navigation.h"
#include "ui/timeline/timeline_input.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>

namespace stallview::ui {
namespace {

constexpr int timeScrollSteps = 1'000'000'000;

} // namespace

TimelineView::TimelineView(ViewState& view) : m_view(view), m_model(view)
{
    setAccessibleName("Timeline");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(*this);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setAccessibleName("Rows");
    horizontalScrollBar()->setAccessibleName("Time");
    setMinimumSize(360, 120);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    viewport()->setMouseTracking(true);
    new TimelineInput(view, *this);

    for (const auto change :
         {&ViewState::visibleRangeChanged, &ViewState::selectedRangeChanged, &ViewState::selectedStateChanged,
          &ViewState::timeCursorChanged, &ViewState::overlayChanged, &ViewState::highlightsChanged,
          &ViewState::cpuColorsChanged, &ViewState::bookmarksChanged, &ViewState::timeModeChanged})
        connect(&view, change, this, &TimelineView::redraw);
    connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &TimelineView::redraw);
    connect(&m_model.foldLoads(), &FoldLoads::ready, this, &TimelineView::redraw);
    m_model.foldManyCpus();
    connect(&m_model, &RowModel::aboutToChange, this, &TimelineView::rememberTopRow);
    connect(&m_model, &RowModel::changed, this, &TimelineView::restoreTopRow);

    const auto scrollToTop = [this] { verticalScrollBar()->setValue(0); };
    connect(&view, &ViewState::traceChanged, this, [this, scrollToTop](bool isSameRecording) {
        if (isSameRecording)
            return;
        scrollToTop();
        wantThreadsInView();
    });
    connect(&view, &ViewState::raisedRowsChanged, this, [this, scrollToTop] {
        if (!m_view.raisedRows().threads.empty())
            scrollToTop();
    });
    connect(&view, &ViewState::filterChanged, this, [this, scrollToTop] {
        m_view.filter().isEmpty() && !m_view.activeRange() ? scrollToTop() : showFirstThreads();
    });
    connect(&view, &ViewState::threadOrderChanged, this, &TimelineView::showFirstThreads);
    connect(&view, &ViewState::rowWanted, this, &TimelineView::reveal);
    connect(&view, &ViewState::selectedStateChanged, this, &TimelineView::describeSelection);
    connect(&view, &ViewState::visibleRangeChanged, this, &TimelineView::updateTimeScrollBar);
    connect(horizontalScrollBar(), &QScrollBar::actionTriggered, this, &TimelineView::scrollTime);
}

TimeScale TimelineView::scale() const
{
    const int width = viewport()->width();
    return {m_view.visibleRange(), m_view.origin(), static_cast<double>(metrics().names(width)),
            static_cast<double>(width), devicePixelRatioF()};
}

/// Pinned rows that would leave the others too little room scroll with them.
int TimelineView::fixedHeight() const
{
    return m_model.pinnedHeight() <= (viewport()->height() - metrics().ruler()) * 2 / 3 ? m_model.pinnedHeight() : 0;
}

std::vector<RowBand> TimelineView::bands() const
{
    const int ruler = metrics().ruler();
    const int fixed = fixedHeight();
    const int shift = ruler - verticalScrollBar()->value();
    const int bottom = viewport()->height();
    std::vector<RowBand> result;
    if (fixed > 0)
        result.push_back({m_model.rowsBetween(0, fixed), ruler, ruler, ruler + fixed});
    result.push_back({m_model.rowsBetween(ruler + fixed - shift, bottom - shift), shift, ruler + fixed, bottom});
    return result;
}

const Row* TimelineView::rowAt(int y) const
{
    for (const RowBand& band : bands()) {
        const std::span<const Row> found = m_model.rowsBetween(y - band.shift, y - band.shift + 1);
        if (y >= band.top && y < band.bottom && !found.empty())
            return found.data();
    }
    return nullptr;
}

QRect TimelineView::rowRect(RowId id) const
{
    const Row* row = m_model.find(id);
    if (!row)
        return {};
    const int scrolled = row->top < fixedHeight() ? 0 : verticalScrollBar()->value();
    return {0, row->top + metrics().ruler() - scrolled, viewport()->width(), row->height};
}

void TimelineView::scrollTo(RowId id)
{
    const Row* row = m_model.find(id);
    if (!row || row->top < fixedHeight())
        return;
    const int lowest = row->bottom() + metrics().ruler() - viewport()->height();
    verticalScrollBar()->setValue(std::min(std::max(verticalScrollBar()->value(), lowest), row->top - fixedHeight()));
}

void TimelineView::reveal(RowId id)
{
    m_model.uncover(id);
    if (!m_model.find(id)) {
        m_view.setFilter({});
        m_view.setActiveRange(std::nullopt);
        m_model.uncover(id);
    }
    const int before = verticalScrollBar()->value();
    scrollTo(id);
    // A row that had to be fetched is shown among its neighbours, not at the edge.
    if (const int after = verticalScrollBar()->value(); after != before)
        verticalScrollBar()->setValue(after + (after > before ? 1 : -1) * verticalScrollBar()->pageStep() / 3);
}

void TimelineView::wantThreadsInView()
{
    m_wantsThreadsInView = true;
    viewport()->update();
}

/// Only while the user has not begun to look around.
void TimelineView::foldCpusThatHideThreads()
{
    const Row* heading = m_model.find(RowId::of(Heading::Threads));
    // A process's heading may come before its first thread.
    const int needed = heading ? heading->bottom() + 2 * metrics().row() : 0;
    if (needed > viewport()->height() - metrics().ruler() && verticalScrollBar()->value() == 0 &&
        !m_view.selectedState() && m_model.rows().front().id != RowId::of(Heading::Raised))
        m_model.setFolded(RowId::of(Heading::Cpus), true);
}

/// Brings the first threads into view, and the rows above them too if there is room.
void TimelineView::showFirstThreads()
{
    if (const Row* heading = m_model.find(RowId::of(Heading::Threads))) {
        const int top = heading->top - fixedHeight();
        verticalScrollBar()->setValue(top > verticalScrollBar()->pageStep() * 2 / 3 ? top : 0);
    }
}

void TimelineView::zoom(double factor)
{
    const TimeRange range = m_view.visibleRange();
    const Time middle = range.begin + range.length() / 2;
    const Time cursor = m_view.timeCursor().value_or(middle);
    const bool pointsAtTime = m_pointer && m_pointer->x() >= scale().left();
    zoomAround(m_view,
               pointsAtTime             ? scale().timeAt(m_pointer->x())
               : range.contains(cursor) ? cursor
                                        : middle,
               factor);
}

void TimelineView::setPointer(std::optional<QPoint> position)
{
    if (position && (!m_view.trace() || position->x() < scale().left()))
        position.reset();
    for (const std::optional<QPoint>& point : {m_pointer, position}) {
        if (point)
            viewport()->update(point->x() - 1, 0, 3, viewport()->height());
    }
    m_pointer = position;
    emit pointerMoved(position ? std::optional(scale().timeAt(position->x())) : std::nullopt);
}

void TimelineView::setZoomPreview(std::optional<TimeRange> range)
{
    m_zoomPreview = range;
    viewport()->update();
}

void TimelineView::redraw()
{
    m_isFrameStale = true;
    viewport()->update();
}

void TimelineView::rememberTopRow()
{
    const int top = verticalScrollBar()->value() + fixedHeight();
    const std::span<const Row> rows = m_model.rowsBetween(top, top + 1);
    m_topRow.reset();
    if (verticalScrollBar()->value() > 0 && !rows.empty())
        m_topRow = {rows.front().id, top - rows.front().top};
}

void TimelineView::restoreTopRow()
{
    updateRowScrollBar();
    if (const Row* row = m_topRow ? m_model.find(m_topRow->first) : nullptr;
        row && m_topRow && row->top >= fixedHeight())
        verticalScrollBar()->setValue(row->top + m_topRow->second - fixedHeight());
    redraw();
}

void TimelineView::updateRowScrollBar()
{
    const int room = viewport()->height() - metrics().ruler();
    verticalScrollBar()->setRange(0, std::max(0, m_model.height() - room));
    verticalScrollBar()->setPageStep(room - fixedHeight());
    verticalScrollBar()->setSingleStep(metrics().row());
    verticalScrollBar()->setEnabled(verticalScrollBar()->maximum() > 0);
}

void TimelineView::updateTimeScrollBar()
{
    const TimeRange range = m_view.visibleRange();
    const double whole = m_view.trace() ? toSeconds(std::max(m_view.reach().length(), range.length())) : 1;
    const auto steps = [whole](Duration duration) { return qRound(toSeconds(duration) / whole * timeScrollSteps); };
    QScrollBar* bar = horizontalScrollBar();
    bar->setRange(0, timeScrollSteps - steps(range.length()));
    bar->setPageStep(std::max(1, steps(range.length())));
    bar->setValue(steps(range.begin - m_view.reach().begin));
    bar->setEnabled(bar->maximum() > 0);
}

/// Steps are shares of the view, since deep in a long trace one of the bar's own units is wider than that.
void TimelineView::scrollTime(int action)
{
    if (!m_view.trace())
        return;
    const QScrollBar* bar = horizontalScrollBar();
    const double sign = action == QScrollBar::SliderSingleStepSub || action == QScrollBar::SliderPageStepSub ? -1 : 1;
    if (action == QScrollBar::SliderSingleStepAdd || action == QScrollBar::SliderSingleStepSub) {
        panBy(m_view, sign * 0.1);
    } else if (action == QScrollBar::SliderPageStepAdd || action == QScrollBar::SliderPageStepSub) {
        panBy(m_view, sign * 0.9);
    } else {
        const Time begin =
            zoomed(m_view.reach(), m_view.reach().begin, 1.0 * bar->sliderPosition() / timeScrollSteps).end;
        m_view.setVisibleRange({begin, begin + m_view.visibleRange().length()});
    }
}

void TimelineView::scrollContentsBy(int, int dy)
{
    if (dy != 0)
        redraw();
}

void TimelineView::resizeEvent(QResizeEvent*)
{
    updateRowScrollBar();
}

void TimelineView::paintEvent(QPaintEvent*)
{
    QPainter painter(viewport());
    if (!m_view.trace()) {
        painter.fillRect(viewport()->rect(), theme().base);
        return;
    }
    // Only now have all rows and the panels around them taken their room.
    if (!m_view.trace()->loadedUntil && std::exchange(m_wantsThreadsInView, false))
        foldCpusThatHideThreads();
    const double ratio = devicePixelRatioF();
    const TimeScale timeScale = scale();
    if (const QSize size = viewport()->size() * ratio; m_frame.size() != size || m_frame.devicePixelRatio() != ratio) {
        m_frame = QImage(size, QImage::Format_RGB32);
        m_frame.setDevicePixelRatio(ratio);
        m_isFrameStale = true;
    }
    if (std::exchange(m_isFrameStale, false)) {
        Canvas canvas(m_frame, m_texts);
        paintScene(canvas, {m_view, m_model, theme(), timeScale, viewport()->width(), 0, bands(),
                            FoldLoads::Patience::DrawsLater});
    }
    painter.drawImage(0, 0, m_frame);

    const double top = metrics().ruler();
    const double height = viewport()->height() - top;
    if (m_zoomPreview) {
        const double from = timeScale.clampedX(m_zoomPreview->begin);
        const double to = timeScale.clampedX(m_zoomPreview->end);
        painter.fillRect(QRectF(timeScale.left(), top, from - timeScale.left(), height), withAlpha(theme().base, 0.7));
        painter.fillRect(QRectF(to, top, timeScale.right() - to, height), withAlpha(theme().base, 0.7));
    }
    if (m_pointer)
        painter.fillRect(QRectF(m_pointer->x(), top, 1 / ratio, height), withAlpha(theme().text, 0.3));
}

QString TimelineView::toolTipAt(QPoint position) const
{
    const Row* row = rowAt(position.y());
    if (!row)
        return {};
    const TimeScale timeScale = scale();
    if (position.x() < timeScale.left() || row->id.isHeading())
        return position.x() < timeScale.left() ? nameToolTip(m_view, m_model, *row) : QString();
    const TimeRange pixel{timeScale.timeAt(position.x()), timeScale.timeAt(position.x() + 1)};
    return barToolTip(m_view, row->id, pixel, pointedTime(*m_view.trace(), timeScale, row->id, position.x()));
}

bool TimelineView::viewportEvent(QEvent* event)
{
    // Once a tooltip shows, it follows the pointer without the usual delay.
    const bool follows = event->type() == QEvent::MouseMove && QToolTip::isVisible();
    if (event->type() != QEvent::ToolTip && !follows)
        return QAbstractScrollArea::viewportEvent(event);
    const QPoint position = follows ? static_cast<QMouseEvent*>(event)->pos() : static_cast<QHelpEvent*>(event)->pos();
    QToolTip::showText(viewport()->mapToGlobal(position), toolTipAt(position), viewport());
    return true;
}

void TimelineView::describeSelection()
{
    QStringList facts;
    if (const std::optional<SelectedState>& selected = m_view.selectedState()) {
        for (const report::Figure& figure : inspect(m_view, selected->row, selected->range.value_or(TimeRange()).begin))
            facts << figure.name.title + ": " + report::cellText(figure.value, {});
    }
    setAccessibleDescription(facts.join(", "));
}

} // namespace stallview::ui
