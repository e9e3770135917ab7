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
    const TimeRange range{(arguments.isSet(side + "-from") ? own : common)->begin,
                          (arguments.isSet(side + "-to") ? own : common)->end};
    return analysis::ComparedSide{trace, range.clippedTo(all), analysis::ThreadFilter(arguments.value("filter")),
                                  spanPatternsOf(arguments, "span")};
}

} // namespace stallview::app
