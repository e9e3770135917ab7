#include "app/completion.h"
#include "app/load_options.h"
#include "app/run_command.h"
#include "app/signal_handlers.h"
#include "core/load/workers.h"
#include "core/model/out_of_memory.h"
#include "ui/window/run_window.h"

#include <QApplication>
#include <QFileInfo>
#include <QTemporaryDir>

#include <cerrno>
#include <cstdio>

using namespace stallview;
using namespace stallview::app;

namespace {

void printHelp(const QCommandLineParser& parser)
{
    std::puts("Usage: stallview [options] [PATH...]           open the window\n"
              "       stallview --compare BEFORE AFTER        open two recordings, one above the other\n"
              "       stallview COMMAND [options] PATH...     needs no display\n\n"
              "A PATH is an LTTng output folder, a folder above or below one, a metadata file,\n"
              "a perf.data, a trace.dat, ftrace text, a JFR recording, a GC log, or an archive\n"
              "of these.\n\nCommands:");
    for (const Command& command : commands())
        std::printf("  %-9s %s\n", qPrintable(command.name), qUtf8Printable(command.summary));
    std::printf("%s\nstallview COMMAND --help lists a command's options.\n",
                qUtf8Printable(parser.helpText().section('\n', 1)));
}

ExitStatus runWithoutCommand(int argc, char** argv)
{
    QCommandLineParser parser;
    parser.addOptions(windowOptions());
    {
        // The real application object needs a display, which help and usage errors must not.
        const QCoreApplication probe(argc, argv);
        if (!parser.parse(QCoreApplication::arguments()))
            return fail(ExitStatus::WrongUsage, parser.errorText() + "\nSee: stallview --help");
        if (parser.isSet("help"))
            printHelp(parser);
        else if (parser.isSet("version"))
            std::puts("stallview " STALLVIEW_VERSION);
        if (parser.isSet("help") || parser.isSet("version"))
            return ExitStatus::Done;
    }
    const Result<load::LoadRequest> request = loadRequestFrom(parser);
    if (!request)
        return fail(ExitStatus::WrongUsage, request.error().message);
    if (parser.isSet("compare") && request->paths.isEmpty())
        return fail(ExitStatus::WrongUsage, "--compare needs two recordings: stallview --compare BEFORE AFTER");
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        const QString first = request->paths.value(0);
        const bool isMistyped = !first.isEmpty() && !QFileInfo::exists(first);
        return fail(ExitStatus::WrongUsage,
                    (isMistyped ? first + " is neither a command nor a file"
                                : "there is no display for the window; the commands need none") +
                        "\nSee: stallview --help");
    }
    const QApplication application(argc, argv);
    return static_cast<ExitStatus>(ui::runWindow(*request, parser.values("compare")));
}

ExitStatus runWithCommand(const Command& command, int argc, char** argv)
{
    std::unique_ptr<QCoreApplication> application;
    // The command's options are not Qt's, even where they look alike.
    int ownArguments = 1;
    if (command.paints) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // Outside a desktop session, Qt 6.4 would warn that there is no such folder, and leave one in /tmp.
        const QTemporaryDir runtimeFolder;
        qputenv("XDG_RUNTIME_DIR", QFile::encodeName(runtimeFolder.path()));
        application = std::make_unique<QApplication>(ownArguments, argv);
    } else {
        application = std::make_unique<QCoreApplication>(ownArguments, argv);
    }
    QStringList arguments{"stallview"};
    for (int i = 2; i < argc; ++i)
        arguments << QString::fromUtf8(argv[i]);
    return runCommand(command, arguments);
}

const Command* commandNamed(const QString& name)
{
    const auto command = std::ranges::find(commands(), name, &Command::name);
    return command == commands().end() ? nullptr : &*command;
}

ExitStatus runProgram(int argc, char** argv)
{
    const auto argument = [&](int position) { return QString(position < argc ? argv[position] : ""); };
    if (argument(1) == completionOption) {
        printCompletions(commandNamed(argument(2)));
        return ExitStatus::Done;
    }
    const Command* command = commandNamed(argument(1));
    return command ? runWithCommand(*command, argc, argv) : runWithoutCommand(argc, argv);
}

} // namespace

int main(int argc, char** argv)
{
    if (const std::optional<int> status = load::runIfWorker(argc, argv))
        return *status;
    installSignalHandlers();
    QCoreApplication::setApplicationName("stallview");
    QCoreApplication::setApplicationVersion(STALLVIEW_VERSION);
    ExitStatus status = ExitStatus::Done;
    if (const std::optional<Error> error = catchOutOfMemory([&] { status = runProgram(argc, argv); }))
        status = fail(ExitStatus::UnusableInput, error->message);
    // Help, the version and the like go through stdio.
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        return valueOf(fail(ExitStatus::UnusableInput, "cannot write the result: " + qt_error_string(errno)));
    return valueOf(status);
}
