#include "tests/support/synthetic_trace.h"
#include "tests/support/test_registry.h"
#include "ui/timeline/canvas.h"
#include "ui/timeline/state_pixels.h"

#include <QPicture>

#include <random>

namespace stallview::ui {
namespace {

constexpr int laneWidth = 300;
constexpr int laneHeight = 17;

enum class Channel : std::uint8_t { Blue = 0, Green = 8, Red = 16 };

std::vector<Interval> allIntervals(const Track& track)
{
    std::vector<Interval> intervals;
    track.forEach(track.extent(), [&](const Interval& interval) {
        intervals.push_back(interval);
        return true;
    });
    return intervals;
}

/// Running is pure red and system calls pure green, on black, so a channel's sum is a state's height.
Theme channelTheme()
{
    Theme colors = Theme::dark();
    colors.states.fill(Qt::black);
    colors.states[indexOf(State::Running)] = Qt::red;
    colors.states[indexOf(State::Syscall)] = Qt::green;
    colors.states[indexOf(State::WaitCpu)] = Qt::blue;
    return colors;
}

QImage blackLane(double pixelRatio)
{
    QImage image(QSize(laneWidth, laneHeight) * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Qt::black);
    return image;
}

double channelShare(const QImage& image, int x, Channel channel)
{
    double sum = 0;
    for (int y = 0; y < image.height(); ++y)
        sum += (image.pixel(x, y) >> valueOf(channel) & 0xffU) / 255.0;
    return sum / image.height();
}

PixelRuns withoutHints(PixelRuns runs)
{
    for (PixelRun& run : runs)
        run.hint = 0;
    return runs;
}

} // namespace

class PixelsTest : public QObject {
    Q_OBJECT

private slots:
    void sharesEqualBruteForce()
    {
        std::mt19937_64 random(3);
        TextCache texts;
        for (unsigned seed = 1; seed <= 24; ++seed) {
            const Trace trace = test::syntheticTrace({.threads = 4, .turns = 600, .seed = seed});
            const Track& track = seed % 2 == 0 ? trace.cpus[0].states : trace.threads[0].states;
            const std::vector<Interval> intervals = allIntervals(track);
            const Duration length = trace.extent.length() / (1 << (seed % 8));
            const Time begin = trace.extent.begin + Duration(random() % (trace.extent.length() - length + 1ns).count());
            const double ratio = 1 + seed % 3 * 0.5;
            const TimeScale scale({begin, begin + length}, trace.extent.begin, 0, laneWidth, ratio);
            const Buckets buckets = scale.buckets();
            QImage image = blackLane(ratio);
            Canvas(image, texts).runs(withoutHints(stateRuns(track, buckets, channelTheme())), scale, 0, laneHeight);

            for (std::size_t i = 0; i < buckets.size(); ++i) {
                StateTotals time;
                for (const Interval& interval : intervals)
                    time[interval.state()] += interval.range.clippedTo(buckets.range(i)).length();
                for (const auto& [state, channel] :
                     {std::pair(State::Running, Channel::Red), std::pair(State::Syscall, Channel::Green),
                      std::pair(State::WaitCpu, Channel::Blue)}) {
                    const double share = toSeconds(time[state]) / toSeconds(buckets.range(i).length());
                    QVERIFY(std::abs(channelShare(image, buckets.columns[i], channel) - share * heightOf(state)) <
                            0.002);
                }
            }
        }
    }

    void vectorsShowWhatScanLinesShow()
    {
        const Trace trace = test::syntheticTrace({.threads = 4, .turns = 300});
        const TimeScale scale(trace.extent, trace.extent.begin, 0, laneWidth, 1);
        const PixelRuns runs = withoutHints(stateRuns(trace.cpus[0].states, scale.buckets(), channelTheme()));
        TextCache texts;
        QImage direct = blackLane(1);
        Canvas(direct, texts).runs(runs, scale, 0, laneHeight);
        QPicture vectors;
        Canvas(vectors, texts).runs(runs, scale, 0, laneHeight);
        constexpr int magnified = 8;
        QImage played = blackLane(magnified);
        played.setDevicePixelRatio(1);
        {
            QPainter painter(&played);
            painter.scale(magnified, magnified);
            painter.drawPicture(0, 0, vectors);
        }
        for (int x = 0; x < laneWidth; ++x) {
            for (const auto channel : {Channel::Red, Channel::Green})
                QVERIFY(std::abs(channelShare(direct, x, channel) - channelShare(played, x * magnified + 4, channel)) <
                        0.01);
        }
    }

    void aViewNarrowerThanItsPixelsHasNoHoles()
    {
        const Trace trace = test::syntheticTrace({});
        const Time begin = trace.extent.begin + trace.extent.length() / 2;
        const TimeScale scale({begin, begin + 100ns}, trace.extent.begin, 0, 1700, 1);
        int reached = 0;
        for (const PixelRun& run : stateRuns(trace.cpus[0].states, scale.buckets(), Theme::light())) {
            QCOMPARE(run.firstColumn, reached);
            reached = run.endColumn;
        }
        QCOMPARE(reached, 1700);
    }

    void theQueueShowsWhenThreadsWait()
    {
        const Trace trace = test::syntheticTrace({.cpus = 1, .threads = 2, .turns = 50});
        const Buckets buckets = TimeScale(trace.extent, trace.extent.begin, 0, laneWidth, 1).buckets();
        double area = 0;
        for (const PixelRun& run : queueRuns(trace.cpus[0], buckets, Theme::light(), Qt::white))
            area += run.layers[run.layerCount - 1].height * static_cast<double>(run.endColumn - run.firstColumn);
        const double waited = toSeconds(trace.threads[0].states.totals(trace.extent)[State::WaitCpu]);
        const double oneThreadsHeight = 0.4;
        QVERIFY(std::abs(area / laneWidth - oneThreadsHeight * waited / toSeconds(trace.extent.length())) < 1e-4);
    }
};

STALLVIEW_TEST(PixelsTest)

} // namespace stallview::ui

#include "pixels_test.moc"
