#include "core/jvm/logs/clean_log.h"

#include "core/jvm/logs/log_envelope.h"
#include "core/jvm/logs/log_format.h"
#include "core/jvm/logs/unified_line.h"
#include "core/jvm/recording.h"

#include <QRegularExpression>

namespace stallview::jvm {
namespace {

/// An option, or the words with which a JVM introduces its arguments.
bool mayQuoteCommandLine(const QString& line)
{
    static const QRegularExpression sign(
        R"((?:^|[\s"'=\[,])--?[A-Za-z]|\bjava |java_command|java_class_path|jvm_args|jvm_flags|Command ?[Ll]ine|_OPTIONS)");
    return line.contains(sign);
}

/// The lines and pieces of lines in logs that have no tags: JDK 8's, OpenJ9's, and a unified one without decorators.
bool looksLikeGcText(const QString& line)
{
    static const QRegularExpression shape(
        R"(\d ?(?:secs|seconds|ms\b)|\d[BKMG]?\s*->\s*\d|\d[KMG]\b.*(?:used|free)|(?:used|total|size) \d|\bGC\b)"
        R"(|\[(?:Par|Def|PS|CMS|ASPar|ASCMS|G1|Tenured|Meta|Perm|Times|YG|Rescan|Concurrent|Pause|Eden|Unloading|Finalize))"
        R"(|Reference|^- age |^\{?Heap\b|^\}$|\((?:promotion|concurrent mode|to-space) |^Using |, built on |^Memory: |^Allocation pacing)"
        R"(|^[-+\d\s.:,TZ\[\]#]+$|\[ *(?:threads|time): |^[\d.]+: \w[\w ]* \[[\d ]+\] +\[)"
        R"(|^<[?/]?[\w-]+(?: [\w:-]+="|\s*/?>|$)|^[\w-]+="[^"]*"(?: |/?>|$))");
    return line.contains(shape);
}

QString plainFlagsIn(const QString& line)
{
    static const QRegularExpression plain(R"(^-XX:(?:[+-]\w+|\w+=[\d.]+[kKmMgG]?)$)");
    return "CommandLine flags: " + line.split(' ').filter(plain).join(' ');
}

class LogCleaner {
public:
    /// Empty if none of it stays.
    QString clean(std::string_view bytes)
    {
        const UnifiedLine unified = UnifiedLine::parse(bytes);
        // What stands before the decorators is the application's output.
        if (unified.hasOurTag)
            return bytesAsText(bytes.substr(unified.prefix.size()));
        QString line = bytesAsText(bytes);
        if (line.contains(u"CommandLine flags: "))
            return plainFlagsIn(line);
        if (m_isInArguments || line.contains(u"<vmarg"))
            return withoutVmArguments(line);
        if (line.startsWith(u"<attribute name=\"gcPolicy\""))
            return line;
        return !mayQuoteCommandLine(line) && (looksLikeGcText(line) || holdsGcLine(bytes)) ? line : QString();
    }

private:
    /// OpenJ9 lists them between <vmargs> and </vmargs>, where a value may run over several lines.
    QString withoutVmArguments(const QString& line)
    {
        static const QRegularExpression command(R"(<vmarg name="-Dsun.java.command=([^" ]*))");
        static const QRegularExpression pid(R"(<vmarg name="-Dsun.java.launcher.pid=\d+")");
        QString kept;
        if (const qsizetype begin = line.indexOf(u"<vmargs>"); begin >= 0 && !std::exchange(m_isInArguments, true))
            kept = line.left(begin) + "<vmargs>";
        if (const QRegularExpressionMatch found = command.match(line); found.hasMatch())
            kept += "<vmarg name=\"-Dsun.java.command=" + programNameOf(found.captured(1)) + "\" />";
        if (const QRegularExpressionMatch found = pid.match(line); found.hasMatch())
            kept += found.captured() + " />";
        if (const qsizetype end = line.lastIndexOf(u"</vmargs>"); end >= 0 && std::exchange(m_isInArguments, false))
            kept += line.mid(end);
        return kept;
    }

    bool m_isInArguments = false;
};

} // namespace

void copyLogWithoutSecrets(QIODevice& in, QIODevice& out, const std::stop_token& stop)
{
    LogInput log(in, stop);
    LogCleaner cleaner;
    forEachLogLine(log, [&](const LogLine& line) {
        const QString kept = cleaner.clean(line.text);
        if (kept.isEmpty())
            return;
        // In kubectl's notation, so that the lines of several JVMs stay apart.
        const QString source = bytesAsText(line.source).replace('[', '(').replace(']', ')');
        out.write(((source.isEmpty() ? QString() : "[pod/" + source + "] ") + kept).toLatin1());
        if (line.end != LineEnd::EndOfFile)
            out.write("\n");
    });
}

} // namespace stallview::jvm
