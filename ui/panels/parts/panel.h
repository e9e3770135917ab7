#pragma once

#include "ui/panels/parts/latest_task.h"
#include "ui/view_state.h"

#include <QTimer>
#include <QWidget>

#include <functional>

class QLabel;
class QStackedLayout;
class QTabBar;

namespace stallview::ui {

class CommandBox;

/// The content of a dock. It does no work while hidden, and builds its widgets when it is first needed.
///
/// refresh() is called, once the panel is visible and a trace is open, after the trace, the selected range, the
/// theme or the time mode has changed. To follow anything else, connect its signal to invalidate().
class Panel : public QWidget {
    Q_OBJECT

public:
    Panel(ViewState& view, const QString& title, Qt::DockWidgetArea area);

    QString title() const { return windowTitle(); }
    Qt::DockWidgetArea area() const { return m_area; }
    /// False while a refresh is due or an analysis runs.
    bool isUpToDate() const { return !m_isStale && !m_analysis.isRunning(); }

    /// Whether the recording has something for it, in any range. If not, it has no tab until the user asks for it, and
    /// then refresh() says how to record what is missing. Asked of every snapshot, so it must be quick.
    virtual bool appliesTo(const Trace&) const { return true; }

    /// Asks for a refresh(), soon if the panel is visible and else when it is shown.
    void invalidate();
    /// Gives the keyboard to its main control, as soon as that is shown.
    void takeFocus();
    /// Those that createViewTabs() made, or null. It builds the widgets.
    QTabBar* viewTabs();

protected:
    /// Called once, before the first refresh().
    virtual QWidget* createContent() = 0;
    virtual void refresh() = 0;

    ViewState& view() const { return m_view; }

    /// Runs `work(const Trace&, TimeRange, const std::stop_token&)` on another thread for the view's analysed range,
    /// then `show(result)` on this one with the content in front. A newer call, showEmpty() or another recording stops
    /// the work and drops its result. `work` captures by value and never `this`.
    template <class Work, class Show>
    void analyse(Work work, Show show)
    {
        m_analysis.start([this, work, show, trace = m_view.trace(),
                          range = m_view.analysedRange()](const LatestTask::Context& context) {
            auto result =
                std::make_shared<decltype(work(*trace, range, context.stop()))>(work(*trace, range, context.stop()));
            return [this, show, result, trace] {
                showContent();
                show(std::move(*result));
                passFocusOn();
            };
        });
    }

    /// Replaces the content by a notice of what is missing, with the command or flag that records it.
    void showEmpty(const QString& headline, const QString& explanation = {}, const QString& command = {});
    /// The notice for what needs the whole trace, while that is loading or after a cancel.
    void showNotLoaded();

    /// What takeFocus() gives the keyboard to.
    void setMainControl(QWidget* control) { m_mainControl = control; }
    /// Tabs inside the panel, through which Ctrl+Tab steps from anywhere in it. Choosing one asks for a refresh().
    QTabBar* createViewTabs(const QString& name, const QStringList& titles);

    void showEvent(QShowEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void buildContent();
    void refreshIfDue();
    void showContent();
    void showFailure(const Error& error);
    void passFocusOn();
    QWidget* createNotice();

    ViewState& m_view;
    Qt::DockWidgetArea m_area;
    QStackedLayout* m_pages;
    QWidget* m_content = nullptr;
    QWidget* m_mainControl = nullptr;
    QTabBar* m_viewTabs = nullptr;
    QWidget* m_notice = nullptr;
    QLabel* m_headline = nullptr;
    QLabel* m_explanation = nullptr;
    CommandBox* m_command = nullptr;
    QTimer m_delay;

    bool m_isStale = true;
    /// Whether the last refresh() called showEmpty().
    bool m_isEmpty = false;
    LatestTask m_analysis;
};

} // namespace stallview::ui
