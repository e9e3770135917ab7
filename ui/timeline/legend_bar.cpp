#include "ui/timeline/legend_bar.h"

#include "ui/timeline/legend.h"

namespace stallview::ui {

LegendBar::LegendBar(const ViewState& view) : m_view(view)
{
    setAccessibleName("Legend");
    connect(&view, &ViewState::traceChanged, this, &LegendBar::fit);
    connect(&view, &ViewState::overlayChanged, this, &LegendBar::fit);
    connect(&view, &ViewState::raisedRowsChanged, this, &LegendBar::fit);
    connect(&view, &ViewState::cpuColorsChanged, this, &LegendBar::fit);
}

void LegendBar::fit()
{
    if (!m_view.trace())
        return;
    const Legend legend(m_view, theme(), width());
    setFixedHeight(legend.height());
    setAccessibleDescription(legend.titles().join(", "));
    update();
}

void LegendBar::resizeEvent(QResizeEvent*)
{
    fit();
}

void LegendBar::paintEvent(QPaintEvent*)
{
    if (!m_view.trace())
        return;
    TextCache texts;
    Canvas canvas(*this, texts);
    Legend(m_view, theme(), width()).paint(canvas, 0);
}

} // namespace stallview::ui
