#include "app/load_options.h"

#include "app/command.h"
#include "core/model/text.h"

namespace stallview {

QList<QCommandLineOption> loadOptions()
{
    return {
        {"no-cache", "Neither reuse nor leave a cache."},
        {"jobs", "Decoder processes (default: one a core).", "N"},
        {"jvm-offset", "Add this to the JVM's timestamps, such as 40us or -2.5s, instead of fitting its clock.", "D"},
    };
}

QList<QCommandLineOption> windowOptions()
{
    return loadOptions() << QCommandLineOption({"h", "help"}, "Show this help.")
                         << QCommandLineOption({"v", "version"}, "Show the version.");
}

Result<LoadRequest> loadRequestFrom(const QCommandLineParser& arguments)
{
    LoadRequest request{.paths = arguments.positionalArguments(),
                        .jobs = arguments.value("jobs").toInt(),
                        .useCache = !arguments.isSet("no-cache")};
    if (arguments.isSet("jobs") && request.jobs < 1)
        return Error{QStringLiteral("--jobs takes a whole number from 1 up, not \"%1\"").arg(arguments.value("jobs"))};
    if (arguments.isSet("jvm-offset")) {
        request.jvmOffset = parseDuration(arguments.value("jvm-offset"));
        if (!request.jvmOffset)
            return Error{"--jvm-offset takes a number with a unit, such as 40us or -2.5s"};
    }
    return request;
}

} // namespace stallview
