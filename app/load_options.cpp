#include "app/load_options.h"

#include "core/model/clock_time.h"
#include "core/model/text.h"

#include <QFileInfo>

namespace stallview::app {

QList<QCommandLineOption> loadOptions()
{
    return {
        {"no-cache", "Neither reuse nor leave a cache."},
        {"only", "Decode only this range of an LTTng trace, such as 90s,91s. Either end may be left out.", "FROM,TO"},
        {"jobs", "Decoder processes (default: one a core).", "N"},
        {"jvm-offset", "Add this to the JVM's timestamps, such as 40us or -2.5s, instead of fitting its clock.", "D"},
        {"host-offset",
         "Add this to a host's timestamps, as in db-1=-2.5s, instead of fitting its clock. May be repeated.", "HOST=D"},
        {"pair", "Show these two events as spans, matched by the field ID if it is given. May be repeated.",
         "BEGIN,END[,ID]"},
        {"plot", "Show this numeric field of an event as a counter. May be repeated.", "EVENT,FIELD"},
        {"symbols", "Also look here for binaries, debug files, kallsyms and maps. May be repeated.", "FOLDER"},
    };
}

QList<QCommandLineOption> windowOptions()
{
    return loadOptions() << QCommandLineOption(
                                "compare",
                                "Compare this recording, as before, with PATH. Repeat it for each of its files.",
                                "BEFORE")
                         << QCommandLineOption({"h", "help"}, "Show this help.")
                         << QCommandLineOption({"v", "version"}, "Show the version.");
}

Result<load::LoadRequest> loadRequestFrom(const QCommandLineParser& arguments)
{
    load::LoadRequest request{.paths = arguments.positionalArguments(),
                              .jobs = arguments.value("jobs").toInt(),
                              .useCache = !arguments.isSet("no-cache")};
    if (arguments.isSet("jobs") && request.jobs < 1)
        return Error{QStringLiteral("--jobs takes a whole number from 1 up, not \"%1\"").arg(arguments.value("jobs"))};
    if (arguments.isSet("only")) {
        const QStringList ends = arguments.value("only").split(',');
        const auto isEnd = [](const QString& text) { return text.isEmpty() || isTimeText(text); };
        if (ends.size() != 2 || !std::ranges::all_of(ends, isEnd))
            return Error{
                QStringLiteral("--only takes FROM,TO, such as 90s,91s, not \"%1\"").arg(arguments.value("only"))};
        request.range = load::rangeBetween(ends[0], ends[1]);
    }
    if (arguments.isSet("jvm-offset")) {
        request.jvmOffset = parseDuration(arguments.value("jvm-offset"));
        if (!request.jvmOffset)
            return Error{"--jvm-offset takes a number with a unit, such as 40us or -2.5s"};
    }
    for (const QString& text : arguments.values("host-offset")) {
        const QString host = text.section('=', 0, -2);
        const std::optional<Duration> offset = parseDuration(text.section('=', -1));
        if (!text.contains('=') || host.isEmpty() || !offset)
            return Error{QStringLiteral("--host-offset takes HOST=D, such as db-1=-2.5s, not \"%1\"").arg(text)};
        request.tracking.hostOffsets[host] = *offset;
    }
    for (const QString& text : arguments.values("pair")) {
        const std::optional<trackers::EventPair> pair = trackers::EventPair::parse(text);
        if (!pair)
            return Error{QStringLiteral("--pair takes BEGIN,END or BEGIN,END,ID, not \"%1\"").arg(text)};
        request.tracking.pairs.push_back(*pair);
    }
    for (const QString& text : arguments.values("plot")) {
        const std::optional<trackers::PlottedField> plot = trackers::PlottedField::parse(text);
        if (!plot)
            return Error{QStringLiteral("--plot takes EVENT,FIELD, not \"%1\"").arg(text)};
        request.tracking.plots.push_back(*plot);
    }
    request.symbolFolders = arguments.values("symbols");
    for (const QString& folder : request.symbolFolders) {
        if (!QFileInfo(folder).isDir())
            return Error{QStringLiteral("--symbols takes a folder, which \"%1\" is not").arg(folder)};
    }
    return request;
}

} // namespace stallview::app
