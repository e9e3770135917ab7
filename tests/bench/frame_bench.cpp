#include "core/jvm/lanes/jvm_lanes.h"
#include "core/load/warm_up.h"
#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/synthetic_trace.h"
#include "ui/timeline/scene.h"

#include <random>

#include <unistd.h>

namespace stallview::bench {
namespace {

const Registration frameBenchmarks("frame", [] {
    ui::prepareLook();
    measureFrames("busy", loaded(busyFolder()), 1);
    const TracePtr large = loaded(largeFolder());
    // The kernel is still writing the new cache to disk.
    measureFrames("large, just loaded", large, 1);
    sync();
    measureFrames("large", large, 1);
    measureFrames("large", large, 2);
    measureFrames("large, CPUs by thread", large, 1, true);

    Trace crowded = test::syntheticTrace({.cpus = 4, .threads = 60, .turns = 1'000'000});
    crowded.jvms = {std::make_shared<Jvm>(test::syntheticJvm(crowded, 5000, 1'000'000))};
    jvm::addJvmLanes(crowded);
    measureFrames("all rows crowded, 1 M compilations", std::make_shared<const Trace>(std::move(crowded)), 1);
});

} // namespace

/// Full-screen frames at random places, from the whole trace down to a microsecond, each copied once as to a window.
void measureFrames(const QString& name, const TracePtr& trace, double pixelRatio, bool byThread)
{
    constexpr QSize screen(1920, 1080);
    constexpr int framesPerZoom = 101;
    // As the window does, in the background, once a trace is shown.
    report("warming up, " + name, formatDuration(timeOf([&] { load::warmUp(*trace); })));
    ui::ViewState view;
    view.setTrace(trace);
    view.setColorsCpusByThread(byThread);
    const ui::RowModel model(view);
    QImage image(screen * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    QImage window = image.copy();
    ui::TextCache texts;
    const int ruler = ui::metrics().ruler();
    const auto drawFrame = [&] {
        {
            ui::Canvas canvas(image, texts);
            const ui::TimeScale scale(view.visibleRange(), view.origin(), ui::metrics().names(screen.width()),
                                      screen.width(), pixelRatio);
            ui::paintScene(canvas, {view,
                                    model,
                                    ui::Theme::light(),
                                    scale,
                                    screen.width(),
                                    0,
                                    {{model.rowsBetween(0, screen.height() - ruler), ruler, ruler, screen.height()}}});
        }
        QPainter(&window).drawImage(0, 0, image);
    };
    drawFrame();

    std::mt19937_64 random(1);
    Duration worstMedian{};
    std::pair<Duration, Duration> worstTail;
    for (Duration length = trace->extent.length(); length > 1us; length /= 8) {
        std::vector<Duration> times;
        for (int i = 0; i < framesPerZoom; ++i) {
            const Duration shown = length - length / (4 * framesPerZoom) * i;
            const Time begin = view.origin() + Duration(random() % (trace->extent.length() - shown + 1ns).count());
            view.setVisibleRange({begin, begin + shown});
            times.push_back(timeOf(drawFrame));
        }
        worstMedian = std::max(worstMedian, percentile(times, 0.5));
        worstTail = std::max(worstTail, {percentile(times, 0.99), length});
    }
    report(QStringLiteral("frame, %1, %2 %, worst zoom, p99").arg(name).arg(pixelRatio * 100), worstTail.first,
           pixelRatio > 1 ? 16ms : 6ms);
    report("  median; the worst p99 is with " + formatDuration(worstTail.second) + " in view",
           formatDuration(worstMedian));
}

} // namespace stallview::bench
