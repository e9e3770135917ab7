#include "ui/panels/parts/chart.h"

#include "core/model/text.h"
#include "ui/focus_ring.h"
#include "ui/save_file.h"
#include "ui/theme.h"
#include "ui/timeline/ticks.h"
#include "ui/widgets.h"

#include <QClipboard>
#include <QToolTip>

#include <cmath>

namespace stallview::ui {
namespace {

constexpr double chartPictureScale = 2;
/// About how much of a plot's width or height is not its axis.
constexpr int roomAroundAxes = 60;

Time timeOn(const ViewState& view, double coordinate)
{
    return view.origin() + Duration(std::llround(coordinate * 1e9));
}

double roundStepFrom(double least)
{
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

template <class Ticker>
class UnitTicker : public Ticker {
public:
    UnitTicker(Chart::Unit unit, const QCPAxis& axis) : m_unit(unit), m_axis(axis) { this->setTickCount(4); }

protected:
    QString getTickLabel(double tick, const QLocale&, QChar, int) override { return Chart::tickText(tick, m_unit); }
    double getTickStep(const QCPRange& range) override
    {
        // The axis has no length yet when its ticks are made, but its plot has.
        const int room = (m_axis.parentPlot()->height() - roomAroundAxes) / 16;
        const double least = range.size() / (m_axis.orientation() == Qt::Vertical ? std::clamp(room, 1, 6) : 6);
        if (m_unit == Chart::Unit::Bytes)
            return std::exp2(std::ceil(std::log2(least)));
        const double step = roundStepFrom(least);
        return m_unit == Chart::Unit::Count ? std::max(1.0, step) : step;
    }

private:
    Chart::Unit m_unit;
    const QCPAxis& m_axis;
};

/// Has the ruler's ticks, as many as the axis has room for.
class TraceTimeTicker final : public QCPAxisTicker {
public:
    TraceTimeTicker(const ViewState& view, const QCPAxis& axis) : m_view(view), m_axis(axis) {}

protected:
    QVector<double> createTickVector(double, const QCPRange& range) override
    {
        const TimeRange shown{timeOn(m_view, range.lower), timeOn(m_view, range.upper)};
        const int tenCharacters = QFontMetrics(m_axis.tickLabelFont()).horizontalAdvance("0:00 0 min");
        const int labels = std::max(2, (m_axis.parentPlot()->width() - roomAroundAxes) / tenCharacters);
        m_ticks = ticksFitting(shown, shown.length() / labels, m_view.origin(), m_view.timeMode());
        QVector<double> coordinates;
        for (const Time time : m_ticks.times)
            coordinates << toSeconds(time - m_view.origin());
        return coordinates;
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override
    {
        // A double cannot hold days to the nanosecond.
        const auto distance = [wanted = timeOn(m_view, tick)](Time time) { return std::chrono::abs(time - wanted); };
        return m_ticks.label(std::ranges::min(m_ticks.times, {}, distance));
    }

private:
    const ViewState& m_view;
    const QCPAxis& m_axis;
    Ticks m_ticks;
};

/// Keeps every second, third or later of its evenly spaced labels, where they would touch.
class ThinningTicker final : public QCPAxisTickerText {
public:
    ThinningTicker(const QCPAxis& axis, const QMap<double, QString>& labels) : m_axis(axis) { setTicks(labels); }

protected:
    QVector<double> createTickVector(double, const QCPRange& range) override
    {
        constexpr int gap = 8;
        const QFontMetrics metrics(m_axis.tickLabelFont());
        int widest = 0;
        for (const QString& label : std::as_const(mTicks))
            widest = std::max(widest, metrics.horizontalAdvance(label));
        const bool isHorizontal = m_axis.orientation() == Qt::Horizontal;
        const int room = (isHorizontal ? m_axis.parentPlot()->width() : m_axis.parentPlot()->height()) - roomAroundAxes;
        const double least = range.size() * (isHorizontal ? widest + gap : metrics.height()) / std::max(1, room);
        QVector<double> kept;
        for (const double tick : mTicks.keys()) {
            if (kept.isEmpty() || tick - kept.last() >= least)
                kept << tick;
        }
        return kept;
    }

private:
    const QCPAxis& m_axis;
};

} // namespace

Chart::Chart(ViewState& view, const QString& title)
    : m_view(view), m_header(new QCPLayoutGrid), m_title(new QCPTextElement(this))
{
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, m_header);
    plotLayout()->setRowSpacing(0);
    plotLayout()->setRowStretchFactor(0, 0.001);
    m_header->addElement(0, 0, m_title);
    m_header->setMargins({10, 6, 8, 0});
    m_title->setFont(scaledFont(0.95, QFont::DemiBold));
    m_title->setTextFlags(Qt::AlignLeft | Qt::AlignVCenter);
    axisRect()->setMinimumMargins({12, 8, 18, 6});
    setTitle(title);
    connect(this, &QCustomPlot::beforeReplot, this, &Chart::fitTitle);
    setSelectionTolerance(10);
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(*this);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Export Chart…", this, &Chart::exportPicture);
    addAction("Copy Chart", this,
              [this] { QGuiApplication::clipboard()->setPixmap(toPixmap(0, 0, chartPictureScale)); });
    reset();
}

void Chart::setTitle(const QString& title)
{
    setAccessibleName(title);
}

/// QCustomPlot would make the plot as wide as its title, and draw the rest beyond the edge.
void Chart::fitTitle()
{
    const QMargins margins = m_header->margins() + m_title->margins();
    const int taken = legend->visible() ? legend->minimumOuterSizeHint().width() + m_header->columnSpacing() : 0;
    const int room = width() - margins.left() - margins.right() - taken;
    m_title->setText(QFontMetrics(m_title->font()).elidedText(accessibleName(), Qt::ElideMiddle, room));
}

void Chart::reset()
{
    m_described.clear();
    m_hasTimeAxis = false;
    clearPlottables();
    clearItems();
    const Theme& colors = theme();
    setBackground(colors.base);
    m_title->setTextColor(colors.text);
    for (QCPAxis* axis : {xAxis, yAxis, xAxis2, yAxis2}) {
        const bool isHorizontal = axis->orientation() == Qt::Horizontal;
        axis->setBasePen(isHorizontal ? QPen(colors.border) : QPen(Qt::NoPen));
        axis->setTickPen(axis->basePen());
        axis->setTickLength(0, isHorizontal ? 3 : 0);
        axis->setSubTicks(false);
        axis->setTickLabelFont(scaledFont(0.88));
        axis->setTickLabelColor(colors.mutedText);
        axis->setLabelFont(scaledFont(0.88));
        axis->setLabelColor(colors.mutedText);
        axis->grid()->setPen(isHorizontal ? QPen(Qt::NoPen) : QPen(colors.grid));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    legend->setBrush(Qt::NoBrush);
    legend->setBorderPen(Qt::NoPen);
    legend->setFont(scaledFont(0.88));
    legend->setTextColor(colors.mutedText);
    legend->setIconSize(10, 10);
    legend->setIconTextPadding(4);
}

void Chart::showLegend()
{
    if (!legend->visible()) {
        legend->setVisible(true);
        legend->setMargins({});
        legend->setColumnSpacing(10);
        m_header->addElement(0, 1, legend);
        m_header->setColumnStretchFactor(1, 0.001);
    }
    for (int i = 0; i < plottableCount(); ++i) {
        if (plottable(i)->name().isEmpty())
            plottable(i)->removeFromLegend();
    }
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
}

void Chart::setTimeAxis(TimeRange range)
{
    m_hasTimeAxis = true;
    xAxis->setTicker(QSharedPointer<TraceTimeTicker>::create(m_view, *xAxis));
    xAxis->setRange(coordinate(range.begin), coordinate(range.end));
}

void Chart::setLabelsBelow(const QMap<double, QString>& labels)
{
    setLabels(xAxis, labels);
}

void Chart::setLabels(QCPAxis* axis, const QMap<double, QString>& labels)
{
    axis->setTicker(QSharedPointer<ThinningTicker>::create(*axis, labels));
}

QString Chart::tickText(double value, Unit unit)
{
    static const QRegularExpression idleZeros(R"(\.0+(?= )|(\.\d*[1-9])0+(?= ))");
    if (value == 0 || unit == Unit::Count)
        return value == std::round(value) ? formatCount(std::llround(value)) : QString();
    QString text = unit == Unit::Seconds ? formatDuration(Duration(std::llround(value * 1e9)))
                   : unit == Unit::Bytes ? formatBytes(std::llround(value))
                                         : formatShare(value);
    return text.replace(idleZeros, "\\1");
}

void Chart::setUnit(QCPAxis* axis, Unit unit)
{
    if (axis->scaleType() == QCPAxis::stLogarithmic)
        axis->setTicker(QSharedPointer<UnitTicker<QCPAxisTickerLog>>::create(unit, *axis));
    else
        axis->setTicker(QSharedPointer<UnitTicker<QCPAxisTicker>>::create(unit, *axis));
}

void Chart::describePoints(QCPAbstractPlottable* plottable, std::function<ChartPoint(int)> describe)
{
    m_described.emplace_back(plottable, std::move(describe));
}

std::optional<ChartPoint> Chart::pointAt(QPointF position) const
{
    std::optional<ChartPoint> nearest;
    double least = selectionTolerance();
    for (const auto& [plottable, describe] : m_described) {
        QVariant details;
        const double distance = plottable->selectTest(position, false, &details);
        const auto points = details.value<QCPDataSelection>();
        if (distance >= 0 && distance < least && !points.isEmpty() &&
            points.dataRange().begin() < plottable->interface1D()->dataCount()) {
            least = distance;
            nearest = describe(points.dataRange().begin());
        }
    }
    return nearest;
}

bool Chart::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QCustomPlot::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<ChartPoint> point = pointAt(help->pos());
    QToolTip::showText(help->globalPos(), point ? plainToolTip(point->toolTip) : QString(), this);
    return true;
}

void Chart::mouseReleaseEvent(QMouseEvent* event)
{
    QCustomPlot::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton)
        return;
    if (const std::optional<ChartPoint> point = pointAt(event->position())) {
        m_view.jumpTo(point->place);
    } else if (m_hasTimeAxis && axisRect()->rect().contains(event->pos())) {
        const Time time = timeOn(m_view, xAxis->pixelToCoord(event->position().x()));
        m_view.jumpTo({TimeRange{time, time}});
    }
}

void Chart::paintTo(QPaintDevice& device)
{
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized, device.devType() != QInternal::Image);
    toPainter(&painter, width(), height());
}

void Chart::exportPicture()
{
    const QString path = askWhereToSave(this, accessibleName().toLower().replace(' ', '-'), {"png", "svg", "pdf"});
    if (!path.isEmpty())
        reportFailure(this, savePicture(path, size(), chartPictureScale, [this](QPaintDevice& out) { paintTo(out); }));
}

} // namespace stallview::ui
