#include "app/command.h"
#include "app/load_options.h"
#include "core/load/cut.h"
#include "core/model/text.h"

#include <cstdio>

namespace stallview::app {
namespace {

QString misuseOfCut(const QCommandLineParser& arguments)
{
    if (arguments.positionalArguments().isEmpty())
        return "name a trace folder";
    if (arguments.value("output").isEmpty())
        return "name the folder to save with -o DIR";
    if (arguments.isSet("only") || !(arguments.isSet("from") || arguments.isSet("to")))
        return "give the range with --from and --to";
    const Result<load::LoadRequest> request = loadRequestFrom(arguments);
    return request ? QString() : request.error().message;
}

ExitStatus runCut(const QCommandLineParser& arguments)
{
    load::LoadRequest request = *loadRequestFrom(arguments);
    ExitStatus failure = ExitStatus::UnusableInput;
    request.range = [&](const TimeContext& context) {
        Result<TimeRange> range = rangeFrom(arguments, context, {Time::min(), Time::max()});
        failure = range ? failure : ExitStatus::WrongUsage;
        return range;
    };
    const Result<load::SavedCut> cut = load::saveCut(request, arguments.value("output"));
    if (!cut)
        return fail(failure, (QStringList(cut.error().message) + cut.error().choices).join('\n'));
    for (const QString& warning : cut->warnings)
        tellUser("warning: " + printable(warning));
    std::printf("Saved %s, which contains:\n", qUtf8Printable(printable(arguments.value("output"))));
    for (const QString& line : cut->contents)
        std::printf("- %s\n", qUtf8Printable(printable(line)));
    return ExitStatus::Done;
}

QList<QCommandLineOption> cutOptions()
{
    QList<QCommandLineOption> options = rangeOptions();
    options.append({{"o", "output"}, "A new or empty folder.", "DIR"});
    // It takes those of the other commands, but few of them bear on a cut.
    for (QCommandLineOption option : loadOptions()) {
        if (!QStringList{"jobs", "host-offset"}.contains(option.names().front()))
            option.setFlags(QCommandLineOption::HiddenFromHelp);
        options << option;
    }
    return options;
}

const CommandRegistration cutCommand({
    .name = "cut",
    .summary = "Save a range as a small LTTng trace, with its JVM files cleared of secrets.",
    .options = cutOptions(),
    .misuse = misuseOfCut,
    .runWithoutTrace = runCut,
    .operands = "--from T --to T -o DIR PATH...",
});

} // namespace
} // namespace stallview::app
