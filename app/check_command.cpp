#include "app/compare_options.h"
#include "app/run_command.h"
#include "core/model/text.h"
#include "core/report/limit_tables.h"

#include <QRegularExpression>

namespace stallview::app {
namespace {

using analysis::Limit;

struct LimitOption {
    const char* name;
    Limit::Kind kind;
    const char* value;
    const char* help;
    /// What it takes, for an error.
    const char* form;
};

constexpr const char* lengthForm = "a length such as 20ms";
constexpr const char* percentForm = "a percentage above 1, such as 99.5";

constexpr LimitOption limitOptions[]{
    {"max-stop", Limit::Kind::Stop, "D", "The longest that a JVM may stop, for any reason.", lengthForm},
    {"max-pause", Limit::Kind::Pause, "D", "The longest GC pause.", lengthForm},
    {"min-throughput", Limit::Kind::Throughput, "PERCENT", "The least share of the time without a stop or stall.",
     percentForm},
    {"min-gc-throughput", Limit::Kind::GcThroughput, "PERCENT", "The least share outside GC pauses.", percentForm},
    {"max-allocation-stall", Limit::Kind::AllocationStall, "D", "The longest allocation stall.", lengthForm},
    {"max-allocation-stalls", Limit::Kind::AllocationStalls, "N", "The most allocation stalls.", "a whole number"},
    {"max-span", Limit::Kind::Span, "GLOB=[pN:]D", "The longest such span, or their percentile. May be repeated.",
     "GLOB=D or GLOB=pN:D, such as 'shop:*=200ms' or 'shop:*=p99:20ms'"},
    {"max-wakeup", Limit::Kind::Wakeup, "TEXT=[pN:]D", "The same for the wake-up latency of threads with this name.",
     "TEXT=D or TEXT=pN:D, such as audio=1ms or audio=p99.9:200us"},
};

std::optional<Limit> parseLimit(Limit::Kind kind, QString text)
{
    Limit limit{kind};
    bool isNumber = false;
    if (kind == Limit::Kind::AllocationStalls) {
        limit.amount = text.toUInt(&isNumber);
        return isNumber ? std::optional(limit) : std::nullopt;
    }
    if (kind == Limit::Kind::Throughput || kind == Limit::Kind::GcThroughput) {
        // Whoever writes 0.99 means 99 %, and must not pass with 0.99 %.
        limit.amount = text.left(text.size() - (text.endsWith('%') ? 1 : 0)).toDouble() / 100;
        return limit.amount > 0.01 && limit.amount <= 1 ? std::optional(limit) : std::nullopt;
    }
    if (kind == Limit::Kind::Span || kind == Limit::Kind::Wakeup) {
        static const QRegularExpression form(R"(^(.*\S.*)=(?:p(\d\d?(?:\.\d{1,4})?):)?([^=]+)$)");
        const QRegularExpressionMatch match = form.match(text);
        limit.subject = match.captured(1);
        if (match.capturedLength(2) > 0)
            limit.quantile = match.captured(2).toDouble() / 100;
        text = match.captured(3);
    }
    limit.length = parseDuration(text).value_or(-1ns);
    return limit.length >= 0ns && limit.quantile != 0.0 ? std::optional(limit) : std::nullopt;
}

/// By the option as it was given.
Result<std::vector<std::pair<QString, Limit>>> limitsOf(const QCommandLineParser& arguments)
{
    std::vector<std::pair<QString, Limit>> limits;
    for (const LimitOption& option : limitOptions) {
        for (const QString& text : arguments.values(option.name)) {
            const std::optional<Limit> limit = parseLimit(option.kind, text);
            if (!limit)
                return Error{QStringLiteral("--%1 takes %2, not \"%3\"").arg(option.name, option.form, text)};
            limits.emplace_back(QStringLiteral("--%1 %2").arg(option.name, text), *limit);
        }
    }
    return limits;
}

QString misuseOfCheck(const QCommandLineParser& arguments)
{
    for (const QString option : {"baseline-from", "baseline-to", "span"}) {
        if (arguments.isSet(option) && !arguments.isSet("baseline"))
            return "--" + option + " goes with --baseline";
    }
    const auto limits = limitsOf(arguments);
    return limits ? QString() : limits.error().message;
}

/// Other commands clip the range, but a check would then pass for a time that it has not seen.
QStringList doubtsOnRange(const Invocation& call)
{
    const TimeRange extent = call.trace->extent;
    const Result<TimeRange> asked = rangeFrom(call.arguments, timeContextOf(*call.trace), {Time::min(), Time::max()});
    const bool reachesOut = asked && ((call.arguments.isSet("from") && asked->begin < extent.begin) ||
                                      (call.arguments.isSet("to") && asked->end > extent.end + 1ns));
    return reachesOut ? QStringList("The range reaches beyond the recording, which is " +
                                    formatDuration(extent.length()) + " long.")
                      : QStringList();
}

ExitStatus runCheck(const Invocation& call)
{
    const QCommandLineParser& arguments = call.arguments;
    const auto limits = limitsOf(arguments);
    if (limits->empty() && !arguments.isSet("baseline"))
        return fail(ExitStatus::UnusableInput, "no limit is given, so nothing is checked\nSee: stallview check --help");
    analysis::ComparedSide run{call.trace, call.range, analysis::ThreadFilter(arguments.value("filter"))};
    std::vector<report::CheckedLimit> checked;
    for (const auto& [name, limit] : *limits)
        checked.push_back({name, analysis::checkLimit(run, limit)});

    if (const QStringList paths = arguments.values("baseline"); !paths.isEmpty()) {
        analysis::LimitResult result{.sentence = "The baseline cannot be read."};
        if (const TracePtr trace = loadAnother(call, paths)) {
            const Result<analysis::ComparedSide> baseline = sideOf(arguments, trace, "baseline");
            if (!baseline)
                return fail(ExitStatus::WrongUsage, baseline.error().message);
            run.onlySpans = baseline->onlySpans;
            result = analysis::checkAgainstBaseline(analysis::compare({*baseline, run}));
        }
        checked.push_back({"--baseline " + paths.join(' '), result});
    }

    auto worst = analysis::LimitResult::Outcome::Within;
    for (report::CheckedLimit& each : checked) {
        each.result.doubt(doubtsOnRange(call));
        worst = std::max(worst, each.result.outcome);
    }
    if (call.format == report::Format::Text)
        call.out.write(report::limitsText(*call.trace, checked).toUtf8());
    else
        call.print(report::limitsTable(*call.trace, checked));
    return std::array{ExitStatus::Done, ExitStatus::UnusableInput, ExitStatus::PastLimit}.at(indexOf(worst));
}

QList<QCommandLineOption> checkOptions()
{
    QList<QCommandLineOption> options;
    for (const LimitOption& option : limitOptions)
        options.append({option.name, option.help, option.value});
    options.append(
        {"baseline", "Nothing may be worse than in this recording. Repeat it for further files of it.", "FILE"});
    options << sideOptions("baseline");
    options.append({"span", "Compare only these spans with the baseline. May be repeated.", "GLOB"});
    options.append({"filter", "For --max-span and --baseline, only threads with this in their name.", "TEXT"});
    return options;
}

const CommandRegistration checkCommand({
    .name = "check",
    .summary = "Gate a build: exit 0 within the limits, 3 past one, and 1 when the recording cannot tell.",
    .options = checkOptions(),
    .misuse = misuseOfCheck,
    .run = runCheck,
    .usesLanes = true,
});

} // namespace
} // namespace stallview::app
