#include "ui/panels/jvm/jvm_panel.h"

#include "core/model/text.h"
#include "ui/panels/parts/chart.h"
#include "ui/widgets.h"

#include <QComboBox>
#include <QVBoxLayout>

namespace stallview::ui {

JvmPanel::JvmPanel(ViewState& view, const QString& title) : Panel(view, title, Qt::RightDockWidgetArea) {}

bool JvmPanel::appliesTo(const Trace& trace) const
{
    return std::ranges::any_of(trace.jvms, [this](const auto& jvm) { return canShow(*jvm); });
}

QWidget* JvmPanel::createContent()
{
    m_chooser = new QComboBox;
    m_chooser->setAccessibleName("JVM");
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(m_chooser, &QComboBox::activated, this, [this] {
        m_chosenName = m_chooser->currentText();
        invalidate();
    });
    auto* content = new QWidget;
    QVBoxLayout* lines = tightColumn(content);
    lines->addLayout(insetLines({m_chooser}));
    setMainControl(fillContent(*lines));
    return content;
}

void JvmPanel::refresh()
{
    const Trace& trace = *view().trace();
    std::vector<std::shared_ptr<const Jvm>> jvms;
    std::copy_if(trace.jvms.begin(), trace.jvms.end(), std::back_inserter(jvms),
                 [this](const auto& jvm) { return canShow(*jvm); });
    if (jvms.empty())
        return trace.loadedUntil ? showNotLoaded() : showNothingRecorded();
    std::stable_partition(jvms.begin(), jvms.end(), [](const auto& jvm) { return jvm->clock.isPlaced(); });

    m_chooser->clear();
    for (const auto& jvm : jvms)
        m_chooser->addItem(printable(jvm->name));
    m_chooser->setCurrentIndex(std::max(0, m_chooser->findText(m_chosenName)));
    m_chooser->setVisible(trace.jvms.size() > 1);
    refreshJvm(jvms[static_cast<std::size_t>(m_chooser->currentIndex())]);
}

analysis::JvmScope JvmPanel::scopeOf(const Jvm& jvm) const
{
    return chartedScope(jvm, view().analysedRange());
}

analysis::JvmScope chartedScope(const Jvm& jvm, TimeRange onTimeline)
{
    const TimeRange range = jvm.scope(onTimeline);
    return {&jvm, range.overlaps(jvm.extent) ? range.clippedTo(jvm.extent) : range};
}

QBoxLayout* insetLines(const QList<QWidget*>& widgets)
{
    auto* lines = new QVBoxLayout;
    lines->setContentsMargins(10, 6, 10, 0);
    lines->setSpacing(5);
    for (QWidget* widget : widgets)
        lines->addWidget(widget);
    return lines;
}

std::function<double(Time)> startTimeChart(Chart& chart, const analysis::JvmScope& scope)
{
    chart.reset();
    if (scope.jvm->clock.isPlaced()) {
        chart.setTimeAxis(scope.range);
        return [&chart](Time time) { return chart.coordinate(time); };
    }
    Chart::setUnit(chart.xAxis, Chart::Unit::Seconds);
    chart.xAxis->setRange(0, toSeconds(scope.range.length()));
    return [begin = scope.range.begin](Time time) { return toSeconds(time - begin); };
}

} // namespace stallview::ui
