#include "app/compare_options.h"

#include "app/span_patterns.h"

namespace stallview::app {

QList<QCommandLineOption> sideOptions(const QString& side)
{
    return {{side + "-from", "As --from, for the " + side + " side alone.", "T"},
            {side + "-to", "As --to, for the " + side + " side alone.", "T"}};
}

Result<analysis::ComparedSide> sideOf(const QCommandLineParser& arguments, const TracePtr& trace, const QString& side)
{
    const TimeRange all{trace->extent.begin, trace->extent.end + 1ns};
    const Result<TimeRange> common = rangeFrom(arguments, timeContextOf(*trace), all);
    const Result<TimeRange> own = rangeFrom(arguments, timeContextOf(*trace), all, side + '-');
    if (!common || !own)
        return (common ? own : common).error();
    const auto edge = [&](const QString& option, Time TimeRange::*end) {
        return (arguments.isSet(side + '-' + option) ? *own
                : arguments.isSet(option)            ? *common
                                                     : trace->mainRange()).*
               end;
    };
    const TimeRange range{edge("from", &TimeRange::begin), edge("to", &TimeRange::end)};
    return analysis::ComparedSide{trace, range.clippedTo(all), analysis::ThreadFilter(arguments.value("filter")),
                                  spanPatternsOf(arguments, "span")};
}

} // namespace stallview::app
