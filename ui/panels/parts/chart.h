#pragma once

#include "ui/view_state.h"

#include <qcustomplot.h>

#include <functional>

namespace stallview::ui {

/// What one point of a chart stands for.
struct ChartPoint {
    /// Plain text.
    QString toolTip;
    report::Place place;
};

/// A plot in the window's theme. A click on a point jumps to it, and the context menu exports and copies the chart.
///
/// To fill it: reset(), add plottables in the colours of theme(), set the ranges, replot().
class Chart : public QCustomPlot {
public:
    /// The title stands above the plot, and names it for assistive tools and in exports.
    Chart(ViewState& view, const QString& title);

    void setTitle(const QString& title);
    /// Removes all plottables and items, and takes on the current theme.
    void reset();
    /// Shows the named plottables beside the title.
    void showLegend();

    /// Makes the x axis show the range, in seconds from the trace's start. A click beside the points goes to its time.
    void setTimeAxis(TimeRange range);
    /// A time's coordinate on that axis.
    double coordinate(Time time) const { return toSeconds(time - m_view.origin()); }

    /// Labels the x axis at these coordinates, as far as there is room.
    void setLabelsBelow(const QMap<double, QString>& labels);
    /// The same for any axis.
    static void setLabels(QCPAxis* axis, const QMap<double, QString>& labels);

    enum class Unit : std::uint8_t { Seconds, Bytes, Share, Count };
    /// Without idle zeros: "20 ms".
    static QString tickText(double value, Unit unit);
    /// Labels the axis's ticks in the unit. Set a logarithmic scale before, if it is to have one.
    static void setUnit(QCPAxis* axis, Unit unit);

    /// Says what each point of the plottable is. Points count in the order of their keys.
    void describePoints(QCPAbstractPlottable* plottable, std::function<ChartPoint(int index)> describe);

    /// Draws the chart at its size on screen.
    void paintTo(QPaintDevice& device);

    QSize sizeHint() const override { return {360, 170}; }
    QSize minimumSizeHint() const override { return {160, 90}; }

protected:
    bool event(QEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    std::optional<ChartPoint> pointAt(QPointF position) const;
    void fitTitle();
    void exportPicture();

    ViewState& m_view;
    QCPLayoutGrid* m_header;
    QCPTextElement* m_title;
    bool m_hasTimeAxis = false;
    std::vector<std::pair<QCPAbstractPlottable*, std::function<ChartPoint(int)>>> m_described;
};

} // namespace stallview::ui
