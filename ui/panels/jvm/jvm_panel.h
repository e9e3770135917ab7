#pragma once

#include "core/analysis/jvm_scope.h"
#include "ui/panels/parts/panel.h"

class QBoxLayout;
class QComboBox;
class QTabBar;

namespace stallview::ui {

class Chart;
class TableView;

/// A panel about one JVM. With several, the user picks it at the top.
class JvmPanel : public Panel {
public:
    JvmPanel(ViewState& view, const QString& title);

    bool appliesTo(const Trace& trace) const final;

protected:
    /// Adds the panel's own widgets, and returns its main control.
    virtual QWidget* fillContent(QBoxLayout& lines) = 0;
    /// Whether the JVM has anything for this panel.
    virtual bool canShow(const Jvm& jvm) const = 0;
    /// Calls showEmpty() for when none has.
    virtual void showNothingRecorded() = 0;
    virtual void refreshJvm(const std::shared_ptr<const Jvm>& jvm) = 0;

    /// That of the view's range.
    analysis::JvmScope scopeOf(const Jvm& jvm) const;

private:
    QWidget* createContent() final;
    void refresh() final;

    QComboBox* m_chooser = nullptr;
    QString m_chosenName;
};

/// What the range stands for in the JVM, without the part that its files do not cover.
analysis::JvmScope chartedScope(const Jvm& jvm, TimeRange onTimeline);

/// The widgets one under the other, inset from the panel's edges.
QBoxLayout* insetLines(const QList<QWidget*>& widgets);

/// Resets the chart and gives it the scope's time axis, which for an unplaced JVM counts from its own beginning.
/// Returns what gives a time's coordinate.
std::function<double(Time)> startTimeChart(Chart& chart, const analysis::JvmScope& scope);

} // namespace stallview::ui
