#include "core/load/jvm_file.h"

#include "core/jvm/jfr/reader.h"
#include "core/jvm/logs/readers.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QVersionNumber>
#include <QtEndian>

namespace stallview {
namespace {

struct LogFormat {
    /// Null for a format that is not read.
    JvmReading (*read)(LogInput&) = nullptr;
    QString refusal;
};

/// Null for any other file.
QVersionNumber jfrVersionOf(QIODevice& file)
{
    const QByteArray start = file.peek(8);
    if (start.size() < 8 || !start.startsWith(QByteArrayView("FLR\0", 4)))
        return {};
    return QVersionNumber(qFromBigEndian<quint16>(start.data() + 4), qFromBigEndian<quint16>(start.data() + 6));
}

std::optional<LogFormat> logFormatOf(std::string_view start)
{
    // Kernel streams and other binary files may quote anything.
    if (start.substr(0, 64).find('\0') != std::string_view::npos)
        return std::nullopt;

    const QString jitRefusal = ", which is not read. Record compilations with -XX:StartFlightRecording:"
                               "jdk.Compilation#threshold=0ms,jdk.CompilationFailure#enabled=true";
    const auto pattern = [](const char* text) { return QRegularExpression(text, QRegularExpression::MultilineOption); };
    static const std::pair<QRegularExpression, LogFormat> signs[]{
        {pattern(
             R"(<(?:exclusive-start|exclusive-end|gc-start|gc-op|cycle-start|initialized) id="\d|<verbosegc xmlns=)"),
         {readVerboseGc}},
        {pattern(R"(<verbosegc version="|<af type="\w+" id=")"),
         {nullptr, "this is the old IBM J9 verbose GC schema, which is not read. Record with -Xverbosegclog on "
                   "OpenJ9, or on IBM Java 7 or later"}},
        // Such a report quotes the last lines of the GC log.
        {pattern(R"(^# A fatal error has been detected by the Java|^# There is insufficient memory for the Java)"), {}},
        {pattern(R"((?:^|\] )(?:GC\(\d+\) +\w|Safepoint "\w+", Time since|G1HR +\w)|\]\[gc[a-z, ]*\] |)"
                 R"(\] Total time for which application threads|\] Using (?:G1|Serial|Parallel|Shenandoah|The Z Ga))"),
         {readHotspotLog}},
        {pattern(R"((?:^|\d: )\[(?:Full GC|GC)(?: \(| pause| \[| +\d+[KM]|--|\d)|\d: \[Pause [A-Z]|)"
                 R"(^CommandLine flags: .*-XX:\+PrintGC|\d: Total time for which application threads)"),
         {readHotspotLog}},
        {pattern(R"(^[+!] \((?:AOT |profiled )?[a-z -]+\) [\w/$]+\.[\w<>$]+\()"),
         {nullptr, "this is an OpenJ9 JIT log, which is not read. Record collections with -Xverbosegclog; compilations "
                   "are read only from a HotSpot JVM's -XX:StartFlightRecording"}},
        {pattern(R"(<hotspot_log version=)"), {nullptr, "this is a HotSpot LogCompilation file" + jitRefusal}},
        {pattern(R"((?:^ +\d+|\]) +\d+ [ %sbn!]{5,7} ?[0-4]? +[\w.$]+::[\w<>$]+ (?:@ \d+ )?\(\d+ bytes\))"),
         {nullptr, "this is HotSpot's PrintCompilation output" + jitRefusal}},
    };
    const QString text = QString::fromLatin1(start.data(), static_cast<qsizetype>(start.size()));
    for (const auto& sign : signs) {
        if (sign.first.match(text).hasMatch())
            return sign.second.read || !sign.second.refusal.isEmpty() ? std::optional(sign.second) : std::nullopt;
    }
    return std::nullopt;
}

Result<JvmReading> readLog(QIODevice& file, const std::stop_token& stop)
{
    LogInput log(file, stop);
    const std::optional<LogFormat> format = logFormatOf(log.text());
    if (!format)
        return Error{"this is no flight recording, HotSpot GC log or OpenJ9 verbose GC log"};
    if (!format->read)
        return Error{format->refusal};
    JvmReading reading = format->read(log);
    if (log.hasZeros())
        reading.warn("the log is damaged: zero bytes stand in place of some of its text");
    if (log.wasCut())
        reading.warn("the log was cut or could not be read further while it was being opened, so its end is missing");
    return reading;
}

} // namespace

bool isJvmFile(const QString& path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return false;
    // What a killed JVM leaves has no content to judge by.
    if (file.size() == 0)
        return path.endsWith(u".jfr");
    return !jfrVersionOf(file).isNull() || logFormatOf(LogInput(file, {}).text());
}

Result<JvmReading> readJvmFile(QIODevice& file, const JvmReadOptions& options)
{
    if (file.size() == 0) {
        return Error{"the file is empty. A JVM that was killed leaves its flight recording in the repository folder, "
                     "by default under the temporary folder; open that"};
    }
    const QVersionNumber jfr = jfrVersionOf(file);
    if (!jfr.isNull() && jfr.majorVersion() != 2) {
        return Error{"this is Flight Recorder format " + jfr.toString() +
                     ", and only 2.x is read. Record with "
                     "-XX:StartFlightRecording on OpenJDK 8u262, 11 or later"};
    }
    Result<JvmReading> reading = jfr.isNull() ? readLog(file, options.stop) : readJfr(file, options);
    if (reading && reading->recordings.empty())
        return Error{reading->diagnostics.empty() ? "it holds no JVM events" : reading->diagnostics.front().message};
    return reading;
}

} // namespace stallview
