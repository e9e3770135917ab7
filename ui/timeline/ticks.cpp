#include "ui/timeline/ticks.h"

#include <QRegularExpression>

#include <array>

namespace stallview::ui {
namespace {

struct TickStep {
    Duration whole;
    Duration minor;
};

TickStep tickStepFrom(Duration least)
{
    static constexpr std::array<TickStep, 16> onClocks{{{10s, 2s},
                                                        {15s, 5s},
                                                        {30s, 5s},
                                                        {1min, 10s},
                                                        {2min, 30s},
                                                        {5min, 1min},
                                                        {10min, 2min},
                                                        {15min, 5min},
                                                        {30min, 5min},
                                                        {1h, 10min},
                                                        {2h, 30min},
                                                        {3h, 1h},
                                                        {6h, 1h},
                                                        {12h, 3h},
                                                        {24h, 6h},
                                                        {48h, 12h}}};
    if (least > 5s && least <= onClocks.back().whole)
        return *std::ranges::lower_bound(onClocks, least, {}, &TickStep::whole);
    constexpr Duration longest = 24h * 10'000;
    Duration power = least > 5s ? Duration(24h) : 1ns;
    while (power * 5 < least && power < longest)
        power *= 10;
    const Duration step = power * (least <= power ? 1 : least <= power * 2 ? 2 : 5);
    return {step, std::max(step / (step == power * 2 ? 4 : 5), 1ns)};
}

/// The first time from `from` on that is a whole number of steps from `zero`.
Time nextMultiple(Time from, Time zero, Duration step)
{
    const Time near = from - (from - zero) % step;
    return near < from ? near + step : near;
}

/// The same on a zone's clocks, which may be put forward or back on the way.
Time nextOnClocks(Time from, TimeZone zone, Duration step)
{
    const Duration before = zoneOffsetAt(from, zone);
    const Time unchanged = nextMultiple(from, Time(-before), step);
    const Duration after = zoneOffsetAt(unchanged, zone);
    const Time changed = nextMultiple(from, Time(-after), step);
    return zoneOffsetAt(changed, zone) == after ? changed : nextMultiple(unchanged, Time(-after), step);
}

} // namespace

bool Ticks::beginsDay(Time time) const
{
    return mode != TimeMode::Relative && (time.time_since_epoch() + zoneOffsetAt(time, zoneOf(mode))) % 24h == 0ns;
}

QString Ticks::label(Time time) const
{
    static const QRegularExpression idleZeros(R"( 0+ (h|min|s)|(?<= )0(?=\d))");
    if (mode == TimeMode::Relative)
        return formatOffset(time - origin, decimals).remove(idleZeros);
    if (beginsDay(time))
        return formatClock(time, zoneOf(mode), "ddd d MMM");
    return step >= 1min ? formatClock(time, zoneOf(mode), "HH:mm") : formatTime(time, origin, mode, decimals);
}

Ticks ticksIn(TimeRange range, Duration spacing, Time origin, TimeMode mode)
{
    const TickStep step = tickStepFrom(spacing);
    Ticks ticks{.step = step.whole, .minorStep = step.minor, .origin = origin, .mode = mode};
    for (Duration unit = 1s; unit > ticks.step; unit /= 10)
        ++ticks.decimals;
    const auto next = [&](Time from) {
        return mode == TimeMode::Relative ? nextMultiple(from, origin, ticks.step)
                                          : nextOnClocks(from, zoneOf(mode), ticks.step);
    };
    // Where clocks are put back, a round time comes again sooner than a label has room for.
    for (Time time = next(range.begin); time <= range.end; time = next(time + ticks.step / 2 + 1ns))
        ticks.times.push_back(time);
    return ticks;
}

Ticks ticksFitting(TimeRange range, Duration tenCharacters, Time origin, TimeMode mode)
{
    constexpr qsizetype gap = 3;
    for (Duration spacing = tenCharacters;;) {
        Ticks ticks = ticksIn(range, spacing, origin, mode);
        const auto fits = [&](Time time) {
            return tenCharacters / 10 * (ticks.label(time).size() + gap) <= ticks.step;
        };
        if (ticks.times.size() < 2 || std::ranges::all_of(ticks.times, fits))
            return ticks;
        spacing = ticks.step + 1ns;
    }
}

} // namespace stallview::ui
