#include "app/run_command.h"

#include "app/load_options.h"
#include "core/files/file_output.h"
#include "core/model/clock_time.h"
#include "core/model/out_of_memory.h"
#include "core/model/text.h"

#include <QMap>

#include <unistd.h>

namespace stallview::app {
namespace {

const QMap<QString, report::Format> formatsByName{
    {"table", report::Format::Text}, {"csv", report::Format::Csv}, {"json", report::Format::Json}};

/// Those among its choices for --format that the command writes itself.
QStringList ownFormats(const Command& command)
{
    const auto choices = command.choices.find("format");
    QStringList names = choices == command.choices.end() ? QStringList() : choices->second;
    names.removeIf([](const QString& name) { return formatsByName.contains(name); });
    return names;
}

QString formatsInWords(const Command& command, const QString& first)
{
    return listInWords(QStringList{first, "csv", "json"} + ownFormats(command), "or");
}

std::optional<report::Format> formatNamed(const QString& name)
{
    const auto found = formatsByName.find(name);
    return found == formatsByName.end() ? std::nullopt : std::optional(*found);
}

QString misuseOfCommonOptions(const Command& command, const QCommandLineParser& parser)
{
    if (parser.positionalArguments().isEmpty())
        return "name a trace folder or a JVM file";
    const QString format = parser.value("format");
    if (!formatNamed(format) && !ownFormats(command).contains(format))
        return QStringLiteral("--format takes %1, not \"%2\"").arg(formatsInWords(command, "table"), format);
    for (const QString option : {"from", "to"}) {
        if (parser.isSet(option) && !isTimeText(parser.value(option)))
            return QStringLiteral("--%1 takes epoch nanoseconds or a time such as 1.5s, 22h, 03:00:00 or "
                                  "2026-03-11T03:00:00Z, not \"%2\"")
                .arg(option, parser.value(option));
    }
    return {};
}

Result<TracePtr> loadWithProgressBar(const load::LoadRequest& request)
{
    if (!isatty(STDERR_FILENO))
        return load::loadTrace(request);
    constexpr int width = 30;
    const auto draw = [](double done) {
        std::fprintf(stderr, "\rLoading [%-*s] %3.0f %%", width, QByteArray(int(done * width), '#').data(), done * 100);
    };
    Result<TracePtr> trace = load::loadTrace(request, {.progress = draw});
    std::fputs("\r\x1b[K", stderr);
    return trace;
}

/// Null if it fails. `where` goes before each warning.
TracePtr loadAndTell(const load::LoadRequest& request, const QString& where = {})
{
    const Result<TracePtr> loaded = loadWithProgressBar(request);
    if (!loaded) {
        tellUser((QStringList(loaded.error().message) + loaded.error().choices).join('\n'));
        return nullptr;
    }
    for (const Diagnostic& diagnostic : (*loaded)->diagnostics) {
        if (diagnostic.isWarning())
            tellUser("warning: " + printable(where + diagnostic.message));
    }
    return *loaded;
}

ExitStatus runOnTrace(const Command& command, const QCommandLineParser& parser, const load::LoadRequest& request)
{
    const TracePtr loaded = loadAndTell(request, command.paths ? "in " + request.paths.front() + ": " : QString());
    if (!loaded)
        return ExitStatus::UnusableInput;
    const Trace& trace = *loaded;
    // The program ends next, which frees a long log's events quicker than their destructors would.
    [[maybe_unused]] static const auto* const keptJvms = new std::vector(trace.jvms);

    const bool isChosen = parser.isSet("from") || parser.isSet("to");
    const Result<TimeRange> range =
        isChosen ? rangeFrom(parser, timeContextOf(trace), {trace.extent.begin, trace.extent.end + 1ns})
                 : trace.mainRange();
    if (!range)
        return fail(ExitStatus::WrongUsage, range.error().message);
    if (range->empty())
        tellUser("warning: the range holds nothing of the trace, which is " + formatDuration(trace.extent.length()) +
                 " long");

    files::FileOutput out(STDOUT_FILENO);
    const report::Format format = formatNamed(parser.value("format")).value_or(report::Format::Text);
    ExitStatus status = ExitStatus::Done;
    const auto run = [&] { status = command.run({parser, request.paths, loaded, *range, format, out, request.jobs}); };
    if (const std::optional<Error> error = catchOutOfMemory(run))
        return fail(ExitStatus::UnusableInput, request.paths.front() + ": " + error->message + " for " + command.name +
                                                   ". Narrow the range with --from and --to.");
    if (!out.flush() && !out.hasReaderLeft())
        return fail(ExitStatus::UnusableInput, "cannot write the result: " + out.errorString());
    return status;
}

} // namespace

QStringList formatNames()
{
    return formatsByName.keys();
}

QList<QCommandLineOption> optionsOf(const Command& command)
{
    QList<QCommandLineOption> options = command.options;
    if (command.run) {
        options.append({"format", formatsInWords(command, "table (default)") + '.', "FORMAT", "table"});
        options += rangeOptions() + loadOptions();
    }
    return options << QCommandLineOption({"h", "help"}, "Show this help.");
}

TracePtr loadAnother(const Invocation& call, const QStringList& paths)
{
    if (paths == call.paths)
        return call.trace;
    // The options have served for the first recording, so they are sound.
    load::LoadRequest request = *loadRequestFrom(call.arguments);
    request.paths = paths;
    request.wantsJvmLanes = true;
    return loadAndTell(request, "in " + paths.front() + ": ");
}

ExitStatus runCommand(const Command& command, const QStringList& arguments)
{
    const auto misuse = [&](const QString& what) {
        return fail(ExitStatus::WrongUsage, what + "\nSee: stallview " + command.name + " --help");
    };
    QCommandLineParser parser;
    parser.setApplicationDescription(command.summary);
    parser.addOptions(optionsOf(command));
    if (!parser.parse(arguments))
        return misuse(parser.errorText());
    if (parser.isSet("help")) {
        std::printf("Usage: stallview %s [options] %s\n%s", qPrintable(command.name), qPrintable(command.operands),
                    qUtf8Printable(parser.helpText().section('\n', 1)));
        return ExitStatus::Done;
    }
    if (const QString what = command.misuse ? command.misuse(parser) : QString(); !what.isEmpty())
        return misuse(what);
    if (command.runWithoutTrace)
        return command.runWithoutTrace(parser);
    if (const QString what = misuseOfCommonOptions(command, parser); !what.isEmpty())
        return misuse(what);
    Result<load::LoadRequest> request = loadRequestFrom(parser);
    if (request) {
        request->wantsJvmLanes = command.paints || command.usesLanes;
        request->paths = command.paths ? command.paths(parser) : request->paths;
    }
    return request ? runOnTrace(command, parser, *request) : misuse(request.error().message);
}

} // namespace stallview::app
