#include "ui/panels/parts/panel.h"

#include "core/model/out_of_memory.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QAction>
#include <QPainter>
#include <QStackedLayout>
#include <QTabBar>
#include <QVBoxLayout>

namespace stallview::ui {

Panel::Panel(ViewState& view, const QString& title, Qt::DockWidgetArea area)
    : m_view(view), m_area(area), m_pages(new QStackedLayout(this))
{
    setWindowTitle(title);
    setAccessibleName(title + " panel");
    m_pages->setSizeConstraint(QLayout::SetNoConstraint);
    setMinimumSize(280, 110);
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &Panel::refreshIfDue);
    connect(&m_analysis, &LatestTask::failed, this, &Panel::showFailure);
    connect(&view, &ViewState::traceChanged, this, [this](bool isSameRecording) {
        // The places in a result of a whole trace need not exist in its reload.
        if (!isSameRecording || !m_view.trace()->loadedUntil)
            m_analysis.stop();
        if (!isSameRecording && m_content)
            showEmpty({});
        m_isStale = true;
        // Snapshots come quickly, and the cores are better spent on loading.
        constexpr auto whileLoading = 700ms;
        if (!m_view.trace() || !m_view.trace()->loadedUntil)
            m_delay.start(0ms);
        else if (!m_delay.isActive())
            m_delay.start(whileLoading);
    });
    connect(&view, &ViewState::selectedRangeChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::timeModeChanged, this, &Panel::invalidate);
    connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &Panel::invalidate);
}

void Panel::invalidate()
{
    constexpr auto gatherChanges = 15ms;
    m_isStale = true;
    if (!m_delay.isActive() || m_delay.remainingTimeAsDuration() > gatherChanges)
        m_delay.start(gatherChanges);
}

void Panel::takeFocus()
{
    setFocus(Qt::ShortcutFocusReason);
    refreshIfDue();
    passFocusOn();
}

QTabBar* Panel::viewTabs()
{
    buildContent();
    return m_viewTabs;
}

void Panel::passFocusOn()
{
    if (window()->focusWidget() == this && m_mainControl && m_mainControl->isVisible())
        m_mainControl->setFocus(Qt::ShortcutFocusReason);
}

QTabBar* Panel::createViewTabs(const QString& name, const QStringList& titles)
{
    QTabBar* tabs = m_viewTabs = innerTabs(name, titles);
    connect(tabs, &QTabBar::currentChanged, this, &Panel::invalidate);
    for (const int step : {1, -1}) {
        const auto turn = [tabs, step] {
            tabs->setCurrentIndex((tabs->currentIndex() + tabs->count() + step) % tabs->count());
        };
        QAction* action = addAction(QString(), this, turn);
        action->setShortcuts(
            QKeySequence::listFromString(step > 0 ? "Ctrl+Tab; Ctrl+PgDown" : "Ctrl+Shift+Tab; Ctrl+PgUp"));
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    }
    return tabs;
}

void Panel::showEvent(QShowEvent*)
{
    if (m_isStale && !m_delay.isActive())
        invalidate();
}

void Panel::paintEvent(QPaintEvent*)
{
    QPainter(this).fillRect(rect(), theme().base);
}

void Panel::buildContent()
{
    if (!m_content) {
        m_content = createContent();
        m_pages->addWidget(m_content);
    }
}

void Panel::refreshIfDue()
{
    if (!m_isStale || !isVisible() || !m_view.trace())
        return;
    buildContent();
    m_isStale = false;
    m_isEmpty = false;
    if (const std::optional<Error> error = catchOutOfMemory([this] { refresh(); }))
        showFailure(*error);
    // A refresh that neither analyses nor shows a notice has filled the content itself.
    if (!m_isEmpty && !m_analysis.isRunning()) {
        showContent();
        passFocusOn();
    }
}

QWidget* Panel::createNotice()
{
    m_headline = plainLabel({}, LabelRole::Heading);
    m_headline->setObjectName("emptyHeadline");
    m_explanation = plainLabel({}, LabelRole::Muted);
    m_command = new CommandBox;
    auto* column = new QWidget;
    column->setMaximumWidth(620);
    auto* lines = new QVBoxLayout(column);
    lines->addStretch();
    for (QLabel* label : {m_headline, m_explanation}) {
        label->setAlignment(Qt::AlignHCenter);
        lines->addWidget(label);
    }
    lines->addWidget(m_command);
    lines->addStretch();
    auto* notice = new QWidget;
    (new QHBoxLayout(notice))->addWidget(column);
    return notice;
}

void Panel::showEmpty(const QString& headline, const QString& explanation, const QString& command)
{
    m_analysis.stop();
    m_isEmpty = true;
    if (!m_notice) {
        m_notice = createNotice();
        m_pages->addWidget(m_notice);
    }
    m_headline->setText(headline);
    m_explanation->setText(explanation);
    m_command->setCommand(command);
    m_pages->setCurrentWidget(m_notice);
}

void Panel::showNotLoaded()
{
    showEmpty("Not loaded yet", "This appears once the whole trace has been read.");
}

void Panel::showFailure(const Error& error)
{
    showEmpty("This cannot be shown", "For so long a range, " + error.message + ". Select a shorter one.");
}

void Panel::showContent()
{
    if (m_content)
        m_pages->setCurrentWidget(m_content);
}

} // namespace stallview::ui
