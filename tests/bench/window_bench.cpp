#include "core/analysis/totals.h"
#include "tests/bench/bench.h"
#include "tests/support/synthetic_trace.h"
#include "tests/support/test_data.h"
#include "ui/timeline/timeline_view.h"
#include "ui/window/main_window.h"
#include "ui/window/workspace.h"

#include <QCoreApplication>
#include <QScrollBar>
#include <QTabBar>
#include <QTimer>

namespace stallview::bench {
namespace {

constexpr QSize fullScreen(1920, 1080);

/// Runs the event loop until the condition holds, and returns the longest time between two of its turns.
Duration longestStallUntil(const std::function<bool()>& isDone)
{
    QTimer heartbeat;
    heartbeat.setTimerType(Qt::PreciseTimer);
    heartbeat.start(1ms);
    Duration longest{};
    while (!isDone())
        longest = std::max(longest, timeOf([] { QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents); }));
    return longest;
}

std::unique_ptr<ui::MainWindow> windowWithFirstRows(const QString& folder)
{
    auto window = std::make_unique<ui::MainWindow>(load::LoadRequest{.paths = {folder}, .useCache = false});
    window->resize(fullScreen);
    window->show();
    longestStallUntil([&] { return window->view().trace() || !window->isLoading(); });
    window->repaint();
    return window;
}

/// Each panel with each of its tabs, and the path of the busiest thread.
void measurePanels(const QString& name, ui::MainWindow& window)
{
    ui::ViewState& view = window.view();
    const Trace& trace = *view.trace();
    const ThreadId busiest = analysis::threadTotals(trace, trace.extent).front().thread;
    view.selectStateAt(ui::RowId::of(busiest), trace.thread(busiest).states.extent().begin);
    Duration slowest{};
    for (ui::Panel* panel : window.workspace().panels()) {
        if (!panel->appliesTo(trace))
            continue;
        const auto measure = [&](const QString& what, const std::function<void()>& choose) {
            const Duration time = timeOf([&] {
                choose();
                longestStallUntil([&] { return panel->isUpToDate(); });
                // Charts are drawn at the next turn.
                QCoreApplication::processEvents();
            });
            report(panel->title() + " panel" + what + " of the whole trace, " + name, time, 400ms);
            slowest = std::max(slowest, time);
        };
        measure({}, [&] { window.workspace().bringForward(*panel); });
        for (QTabBar* tabs : panel->findChildren<QTabBar*>()) {
            for (int tab = 0, first = tabs->currentIndex(); tab < tabs->count(); ++tab) {
                if (tab != first && tabs->isTabVisible(tab))
                    measure(", " + tabs->tabText(tab) + ',', [&] { tabs->setCurrentIndex(tab); });
            }
        }
    }
    report("the slowest panel of the whole trace, " + name, slowest, 400ms);
}

void measureLoading(const QString& name, const QString& folder)
{
    const Duration processStart = medianOf(3, [] { test::runStallview({"--version"}); });
    std::unique_ptr<ui::MainWindow> window;
    report("launch to first rows, " + name, processStart + timeOf([&] { window = windowWithFirstRows(folder); }),
           400ms);
    report("longest stall while loading, " + name, longestStallUntil([&] { return !window->isLoading(); }), 50ms);

    ui::ViewState& view = window->view();
    ui::Panel& totals = **std::ranges::find(window->workspace().panels(), QString("Selection"), &ui::Panel::title);
    window->workspace().bringForward(totals);
    const auto awaitTotals = [&] { longestStallUntil([&] { return totals.isUpToDate(); }); };
    awaitTotals();
    const Duration third = view.trace()->extent.length() / 3;
    view.setSelectedRange(TimeRange{view.origin() + third, view.origin() + 2 * third});
    report("totals of a selected range shown, " + name, timeOf(awaitTotals), 50ms);

    view.setSelectedRange(std::nullopt);
    measurePanels(name, *window);

    window = windowWithFirstRows(folder);
    report("close while loading, " + name, timeOf([&] { window.reset(); }), 200ms);
}

void measureRows(const QString& name, const test::TraceShape& shape)
{
    ui::ViewState view;
    ui::TimelineView timeline(view);
    timeline.resize(fullScreen);
    timeline.show();
    QCoreApplication::processEvents();
    const auto trace = std::make_shared<const Trace>(test::syntheticTrace(shape));
    view.setTrace(trace);
    const auto measure = [&](const QString& action, const std::function<void(bool)>& toggle) {
        const auto drawnAfter = [&](bool on) {
            return timeOf([&] {
                toggle(on);
                timeline.viewport()->repaint();
            });
        };
        std::vector<Duration> slower(5);
        for (Duration& time : slower) {
            time = drawnAfter(true);
            time = std::max(time, drawnAfter(false));
        }
        report(action + ", " + name, percentile(slower, 0.5), 50ms);
    };
    measure("take a snapshot", [&](bool) { view.updateTrace(trace); });
    measure("filter", [&](bool on) { view.setFilter(on ? "ker-9" : ""); });
    measure("sort",
            [&](bool on) { view.setThreadOrder(on ? ui::ThreadOrder::LongestWait : ui::ThreadOrder::Busiest); });
    measure("fold and expand", [&](bool on) { timeline.model().setProcessesFolded(on); });
    measure("scroll", [&](bool on) { timeline.verticalScrollBar()->setValue(on ? timeline.model().height() / 2 : 0); });
}

const Registration windowBenchmarks("window", [] {
    ui::prepareLook();
    ui::ThemeSwitch::instance().choose(ui::ThemeChoice::Light);
    measureLoading("busy", busyFolder());
    measureLoading("large", largeFolder());
    measureRows("100,000 threads, 256 CPUs",
                {.cpus = 256, .threads = 100'000, .threadsPerProcess = 8, .turns = 400'000});
    measureRows("100,000 processes", {.cpus = 4, .threads = 100'000, .threadsPerProcess = 1, .turns = 400'000});
});

} // namespace
} // namespace stallview::bench
