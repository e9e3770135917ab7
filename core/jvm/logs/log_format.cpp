#include "core/jvm/logs/log_format.h"

#include "core/jvm/logs/log_input.h"

#include <QByteArrayMatcher>
#include <QRegularExpression>

namespace stallview::jvm {
namespace {

QRegularExpression linePattern(const char* text)
{
    return QRegularExpression(text, QRegularExpression::MultilineOption);
}

std::optional<LogFormat> refusalOf(const QString& start)
{
    const QString jitRefusal = ", which is not read. Record compilations with -XX:StartFlightRecording:"
                               "jdk.Compilation#threshold=0ms,jdk.CompilationFailure#enabled=true";
    static const std::pair<QRegularExpression, QString> signs[]{
        {linePattern(R"(<verbosegc version="|<af type="\w+" id=")"),
         "this is the old IBM J9 verbose GC schema, which is not read. Record with -Xverbosegclog on OpenJ9, or on "
         "IBM Java 7 or later"},
        {linePattern(
             R"(\[memory *\](?:\[[^\]\n]*\])* (?:GC (?:mode|strategy)|<start>-<end>|\[[YO]C#\d|[\d.-]+: .*GC ))"),
         "this is a JRockit GC log, which is not read. Record with -Xlog:gc* on HotSpot, or with -Xverbosegclog on "
         "OpenJ9"},
        {linePattern(R"(^[+!] \((?:AOT |profiled )?[a-z -]+\) [\w/$]+\.[\w<>$]+\()"),
         "this is an OpenJ9 JIT log, which is not read. Record collections with -Xverbosegclog; compilations are read "
         "only from a HotSpot JVM's -XX:StartFlightRecording"},
        {linePattern(R"(<hotspot_log version=)"), "this is a HotSpot LogCompilation file" + jitRefusal},
        {linePattern(R"((?:^ +\d+|\]) +\d+ [ %sbn!]{5,7} ?[0-4]? +[\w.$]+::[\w<>$]+ (?:@ \d+ )?\(\d+ bytes\))"),
         "this is HotSpot's PrintCompilation output" + jitRefusal},
    };
    for (const auto& sign : signs) {
        if (sign.first.match(start).hasMatch())
            return LogFormat{sign.second};
    }
    return std::nullopt;
}

} // namespace

bool holdsGcLine(std::string_view text)
{
    // A quote is \W{1,2}, since JSON and CSV escape it.
    static const QRegularExpression gcLine = linePattern(
        // OpenJ9
        R"((?:<|\\u003[cC])(?:(?:exclusive-start|exclusive-end|gc-start|gc-op|cycle-start|initialized) id=\W{1,2}\d)"
        R"(|verbosegc xmlns=))"
        // Unified
        R"(|(?:^|\] )(?:GC\(\d+\) +\w|G1HR +\w)|\bGC\(\d+\) (?:\w: )?Pause [A-Z]|Safepoint \W{1,2}\w+\W{1,2}, Time since)"
        R"(|(?<![A-Z]|[A-Z] )\]\[gc(?:,[a-z,]+)? *\] |\] Using (?:G1|Serial|Parallel|Shenandoah|The Z Ga))"
        R"(|Total time for which application threads were stopped: \d)"
        // JDK 8 and older, and native images
        R"(|(?:^|\d: )\[(?:Full |Incremental )?GC(?:[ \d(-]|Adaptive|$)|\[(?:Full |Incremental )?GC\b.{0,400}\d secs\])"
        R"(|\d: \[(?:Pause [A-Z]|CMS-concurrent-|ParNew)|^CommandLine flags: .*-XX:\+PrintGC)");
    // The pattern is slow, so it is tried only on lines that have one of these.
    static const QByteArrayMatcher words[]{
        QByteArrayMatcher("GC"),          QByteArrayMatcher("][gc"),     QByteArrayMatcher(" id="),
        QByteArrayMatcher("Safepoint "),  QByteArrayMatcher("] Using "), QByteArrayMatcher("were stopped: "),
        QByteArrayMatcher("verbosegc "),  QByteArrayMatcher("G1HR"),     QByteArrayMatcher(": [Pause "),
        QByteArrayMatcher(": [CMS-conc"), QByteArrayMatcher(": [ParNew")};
    constexpr std::size_t reach = 500;
    const auto size = static_cast<qsizetype>(text.size());
    for (const QByteArrayMatcher& word : words) {
        for (qsizetype at = word.indexIn(text.data(), size); at >= 0; at = word.indexIn(text.data(), size, at + 1)) {
            const auto hit = static_cast<std::size_t>(at);
            const std::size_t from = hit - std::min(hit, reach);
            const std::size_t begin = from + text.substr(from, hit - from).find_last_of("\r\n") + 1;
            const std::size_t end = hit + std::min(text.substr(hit, reach).find_first_of("\r\n"), reach);
            if (gcLine.match(bytesAsText(text.substr(begin, end - begin))).hasMatch())
                return true;
            at = std::max(at, static_cast<qsizetype>(std::min(end, hit + reach / 5)) - 1);
        }
    }
    return false;
}

std::optional<LogFormat> logFormatOf(QIODevice& file, const std::stop_token& stop)
{
    LogInput log(file, stop);
    const std::string_view start = log.text().substr(0, 128);
    // Kernel streams and other binary files may quote anything, and a crash report quotes the GC log's last lines.
    const bool isCrashReport = start.starts_with('#') && (holdsText(start, "# A fatal error has been detected") ||
                                                          holdsText(start, "# There is insufficient memory for"));
    if (start.substr(0, 64).find('\0') != std::string_view::npos || isCrashReport)
        return std::nullopt;
    if (holdsGcLine(log.text()))
        return LogFormat{};
    std::optional<LogFormat> refusal = refusalOf(bytesAsText(log.text()));
    constexpr std::size_t overlap = 1'000;
    while (!log.hasZeros() && log.bytesRead() <= jvm_limits::textBeforeLog &&
           log.advance(log.text().size() - std::min(log.text().size(), overlap))) {
        if (holdsGcLine(log.text()))
            return LogFormat{};
    }
    return refusal;
}

} // namespace stallview::jvm
