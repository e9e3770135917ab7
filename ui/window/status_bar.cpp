#include "ui/window/status_bar.h"

#include "core/model/text.h"
#include "ui/icons.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include <algorithm>

namespace stallview::ui {
namespace {

constexpr int progressSteps = 200;

} // namespace

StatusBar::StatusBar(const ViewState& view)
    : m_view(view), m_summary(new QLabel), m_progress(new QProgressBar), m_cancel(new QToolButton),
      m_pointer(new QLabel), m_selection(new QLabel), m_warnings(new QToolButton)
{
    setSizeGripEnabled(false);
    setFixedHeight(fontMetrics().height() + 12);
    m_summary->setObjectName("traceSummary");
    m_pointer->setObjectName("pointerTime");
    m_selection->setObjectName("selectionLength");
    m_pointer->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_progress->setAccessibleName("Loading progress");
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(180);
    m_cancel->setText("Cancel");
    m_cancel->setAccessibleName("Cancel loading");
    m_warnings->setAccessibleName("Warnings");
    m_warnings->setProperty("role", "warning");
    m_warnings->setIcon(themedIcon("warning"));
    m_warnings->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_warnings->setToolTip("Show what was lost or could not be read");
    for (QWidget* widget : std::initializer_list<QWidget*>{m_summary, m_progress, m_cancel})
        addWidget(widget);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_selection, m_pointer, m_warnings})
        addPermanentWidget(widget);

    connect(m_cancel, &QToolButton::clicked, this, &StatusBar::cancelClicked);
    connect(m_warnings, &QToolButton::clicked, this, &StatusBar::warningsClicked);
    connect(&view, &ViewState::traceChanged, this, &StatusBar::describeTrace);
    connect(&view, &ViewState::selectedRangeChanged, this, &StatusBar::describeSelection);
    setProgress(std::nullopt);
}

void StatusBar::setProgress(std::optional<double> done)
{
    m_progress->setValue(qRound(done.value_or(0) * progressSteps));
    if (done && !m_progress->isHidden())
        return;
    clearMessage();
    m_progress->setVisible(done.has_value());
    m_cancel->setVisible(done.has_value());
    describeTrace();
}

void StatusBar::setPointerTime(const ViewState& pointedAt, std::optional<Time> time)
{
    m_pointer->setText(time ? pointedAt.timeText(*time) : QString());
}

void StatusBar::describeTrace()
{
    const TracePtr& trace = m_view.trace();
    QStringList facts;
    if (!m_progress->isHidden()) {
        facts << "Loading";
    } else if (trace && trace->loadedUntil) {
        facts << "Loading stopped at " + formatDuration(*trace->loadedUntil - trace->extent.begin) +
                     ". F5 loads it all.";
    } else if (trace) {
        if (trace->hasKernelTrace())
            facts << counted(trace->cpus.size(), "CPU");
        if (trace->hasKernelTrace() || !trace->threads.empty())
            facts << counted(trace->threads.size(), "thread");
        if (trace->events > 0)
            facts << counted(trace->events, "event");
        if (trace->eventSource && !trace->countsLostEvents)
            facts << "lost events not known";
        if (!trace->jvms.empty())
            facts << counted(trace->jvms.size(), "JVM");
    }
    m_summary->setText(facts.join("  ·  "));
    // Of a fixed width, so that moving the pointer lays nothing out anew.
    const bool isLong = trace && trace->extent.length() >= 1min;
    m_pointer->setFixedWidth(
        fontMetrics().horizontalAdvance(isLong ? "0 d 00 h 00 min 00.000000000 s" : "00:00:00.000000000") + 24);
    const std::size_t warnings = trace ? std::ranges::count_if(trace->diagnostics, &Diagnostic::isWarning) : 0;
    m_warnings->setText(counted(warnings, "warning"));
    m_warnings->setVisible(warnings > 0);
    describeSelection();
}

void StatusBar::describeSelection()
{
    const std::optional<TimeRange>& range = m_view.selectedRange();
    m_selection->setText(range ? "Selected: " + formatDuration(range->length()) : QString());
}

} // namespace stallview::ui
