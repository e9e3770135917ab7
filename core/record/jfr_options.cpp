#include "core/record/jfr_options.h"

#include "core/model/data_files.h"
#include "core/record/lttng_commands.h"

#include <QFileInfo>

namespace stallview::record {
namespace {

/// Quoted only where needed, which keeps the usual line readable.
QString jfrOptionValue(const QString& path)
{
    const bool isPlain = shellQuoted(path) == path && !path.contains(',') && !path.contains('=');
    return isPlain ? path : '"' + path + '"';
}

} // namespace

Result<QString> javaOptionsForRecording(const QString& folder)
{
    const QString settings = dataFile("stallview.jfc");
    if (!QFileInfo::exists(settings))
        return Error{settings + " is missing; install Stallview again, or pass --no-jfr"};
    for (const QString& path : {folder, settings}) {
        // The first would end the value, the others are expanded, and JFR has no escapes that all versions know.
        if (path.contains('"') || path.contains('%') || path.contains('\\'))
            return Error{R"(a JVM cannot be given a path with ", % or \ in it: )" + path +
                         "\nChoose another folder, or pass --no-jfr."};
    }
    // Given a folder, JFR names the file after the process. Without maxsize=0 it keeps only the last 250 MB.
    // The repository is what is left of a JVM that gets killed; one that exits removes its own.
    const QStringList options{
        "-XX:StartFlightRecording=settings=" + jfrOptionValue(settings) + ",filename=" + jfrOptionValue(folder) +
            ",dumponexit=true,maxsize=0",
        "-XX:FlightRecorderOptions=repository=" + jfrOptionValue(folder),
    };
    // The JVM splits the variable by the shell's rules for quotes.
    return (qEnvironmentVariable(javaOptionsVariable) + ' ' + shellLine(options)).trimmed();
}

} // namespace stallview::record
