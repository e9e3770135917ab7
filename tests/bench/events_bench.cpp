#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/event_helpers.h"
#include "tests/ui/panel_helpers.h"
#include "ui/panels/events/event_table.h"
#include "ui/panels/events/events_panel.h"

#include <QCoreApplication>
#include <QScrollBar>

#include <random>

namespace stallview::bench {
namespace {

void waitUntil(const std::function<bool()>& isDone)
{
    QTimer heartbeat;
    heartbeat.start(2ms);
    while (!isDone())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void measureEventTable(const QString& name, const TracePtr& trace)
{
    ui::ViewState view;
    view.setTrace(trace);
    ui::EventsPanel panel(view);
    panel.resize(1000, 220);
    panel.show();
    waitUntil([&] { return panel.isIdle(); });
    ui::EventTable& table = *test::findNamed<ui::EventTable>(panel, "Events");

    std::mt19937 random(1);
    std::vector<Duration> seeks;
    for (int i = 0; i < 20; ++i) {
        const Time time = trace->eventTimes[random() % trace->eventTimes.size()];
        seeks.push_back(timeOf([&] {
            view.setTimeCursor(time);
            waitUntil([&] { return table.currentEvent() && table.currentEvent()->time == time; });
        }));
        waitUntil([&] { return panel.isIdle(); });
    }
    report("event table at a point in time, median, " + name, percentile(seeks, 0.5), 200ms);
    report("event table at a point in time, worst, " + name, percentile(seeks, 1), 200ms);

    std::vector<Duration> pages(2000);
    for (Duration& page : pages) {
        page = timeOf([&] {
            table.scrollBar()->triggerAction(QScrollBar::SliderPageStepAdd);
            QCoreApplication::processEvents();
            waitUntil([&] { return table.showsEventIn(test::wholeOf(*trace)); });
        });
    }
    report("event table, next page, worst of 2000, " + name, percentile(pages, 1), 50ms);
}

void measureEventSearch(const TracePtr& trace)
{
    const load::EventReader reader = test::readerOf(trace);
    const std::array<std::pair<QString, EventQuery>, 4> queries{{
        {"every event as JSON", {test::wholeOf(*trace), {}, FieldStyle::Json}},
        {"search by name", {test::wholeOf(*trace), {.names = {"sched_process_*"}}, FieldStyle::Text}},
        {"search by thread", {test::wholeOf(*trace), {.tid = trace->threads.back().tid}, FieldStyle::Text}},
        {"search in fields", {test::wholeOf(*trace), {.text = "lttng"}, FieldStyle::Text}},
    }};
    for (const auto& each : queries) {
        std::optional<Error> error;
        const Duration taken =
            timeOf([&] { error = reader.read(each.second, {[](const EventRecord&) { return true; }}); });
        report(each.first + ", busy", error ? error->message : formatDuration(taken));
    }
}

const Registration eventsBenchmark("events", [] {
    measureEventTable("busy", loaded(busyFolder()));
    measureEventTable("large", loaded(largeFolder()));
    measureEventSearch(loaded(busyFolder()));
});

} // namespace
} // namespace stallview::bench
