#include "core/record/jfr_options.h"

#include "core/model/data_files.h"
#include "core/record/shell.h"

#include <QFileInfo>

#include <map>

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
    const Result<QString> settings = jfrSettingsFile();
    if (!settings)
        return settings.error();
    for (const QString& path : {folder, *settings}) {
        // The first would end the value, the others are expanded, and JFR has no escapes that all versions know.
        if (path.contains('"') || path.contains('%') || path.contains('\\'))
            return Error{R"(a JVM cannot be given a path with ", % or \ in it: )" + path +
                         "\nChoose another folder, or pass --no-jfr."};
    }
    // Given a folder, JFR names the file after the process. Without maxsize=0 it keeps only the last 250 MB.
    // The repository is what is left of a JVM that gets killed; one that exits removes its own.
    const QStringList options{
        "-XX:StartFlightRecording=settings=" + jfrOptionValue(*settings) + ",filename=" + jfrOptionValue(folder) +
            ",dumponexit=true,maxsize=0",
        "-XX:FlightRecorderOptions=repository=" + jfrOptionValue(folder),
    };
    // The JVM splits the variable by the shell's rules for quotes.
    return (qEnvironmentVariable(javaOptionsVariable) + ' ' + shellLine(options)).trimmed();
}

Result<QString> jfrSettingsFile()
{
    const QString path = dataFile("stallview.jfc");
    if (!QFileInfo(path).isReadable())
        return Error{path + " is missing; install Stallview again, or pass --no-jfr"};
    return path;
}

Result<QByteArray> jfrSettingsFor(const std::vector<Trigger>& triggers)
{
    const Result<QString> path = jfrSettingsFile();
    if (!path)
        return path.error();
    QFile file(*path);
    QString settings = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    std::map<QString, Duration> leastLimits;
    for (const Trigger& trigger : triggers) {
        const Duration limit = trigger.limit.value_or(0ns);
        if (trigger.kind == Trigger::Kind::Event && !leastLimits.emplace(trigger.event, limit).second)
            leastLimits[trigger.event] = std::min(leastLimits[trigger.event], limit);
    }
    // Of two settings, the later one counts.
    for (const auto& [event, limit] : leastLimits) {
        QString added = R"(<setting name="enabled">true</setting>)";
        // The file has no threshold above 1 ms. The JDK's other events could flood the recording without one.
        if (settings.contains('"' + event + '"') ? limit < 1ms && limit > 0ns : event.startsWith("jdk."))
            added += QStringLiteral(R"(<setting name="threshold">%1 ns</setting>)").arg(limit.count());
        settings.replace("</configuration>", "<event name=\"" + event + "\">" + added + "</event></configuration>");
    }
    return settings.toUtf8();
}

} // namespace stallview::record
