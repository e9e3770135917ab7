#include "core/jvm/readers.h"

#include "core/jvm/log_text.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace stallview {
namespace {

struct JvmFileFormat {
    /// Null for a format that is not read.
    JvmReading (*read)(FileBytes, const JvmReadOptions&) = nullptr;
    QString refusal;
};

/// The bytes themselves, unless a byte-order mark asks for a copy in `storage`.
FileBytes asUtf8(FileBytes bytes, QByteArray& storage)
{
    const QByteArrayView view(bytes.data(), static_cast<qsizetype>(bytes.size()));
    const auto encoding = QStringConverter::encodingForData(view);
    if (!encoding)
        return bytes;
    if (*encoding == QStringConverter::Utf8)
        return bytes.subspan(3);
    storage = QString(QStringDecoder(*encoding).decode(view)).toUtf8();
    return std::as_bytes(std::span(storage.constData(), static_cast<std::size_t>(storage.size())));
}

std::optional<JvmFileFormat> jfrFormatOf(std::string_view start)
{
    if (start.size() < 8 || !start.starts_with(std::string_view("FLR\0", 4)))
        return std::nullopt;
    if (start[4] == 0 && start[5] == 2)
        return JvmFileFormat{readJfr};
    return JvmFileFormat{nullptr, QString("this is Flight Recorder format %1.%2, and only 2.x is read. Record with "
                                          "-XX:StartFlightRecording on OpenJDK 8u262, 11 or later")
                                      .arg(static_cast<std::uint8_t>(start[5]))
                                      .arg(static_cast<std::uint8_t>(start[7]))};
}

std::optional<JvmFileFormat> jvmFormatOf(FileBytes utf8)
{
    const std::string_view start = textOf(utf8).substr(0, jvmSniffBytes);
    if (auto jfr = jfrFormatOf(start))
        return jfr;
    // Kernel streams and other binary files may quote anything. A log cut in place starts with zeros, though.
    const std::size_t first = start.find_first_not_of('\0');
    if (first == std::string_view::npos || start.substr(first, 64).find('\0') != std::string_view::npos)
        return std::nullopt;

    const QString jitRefusal = ", which is not read. Record compilations with -XX:StartFlightRecording:"
                               "jdk.Compilation#threshold=0ms,jdk.CompilationFailure#enabled=true";
    const auto pattern = [](const char* text) { return QRegularExpression(text, QRegularExpression::MultilineOption); };
    static const std::pair<QRegularExpression, JvmFileFormat> signs[]{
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
         {readUnifiedLog}},
        {pattern(R"((?:^|\d: )\[(?:Full GC|GC)(?: \(| pause| \[| +\d+[KM]|--|\d)|\d: \[Pause [A-Z]|)"
                 R"(^CommandLine flags: .*-XX:\+PrintGC|\d: Total time for which application threads)"),
         {readJdk8Log}},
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

} // namespace

bool looksLikeJvmFile(FileBytes start)
{
    QByteArray storage;
    return jvmFormatOf(asUtf8(start, storage)).has_value();
}

Result<JvmReading> readJvmFile(FileBytes bytes, const JvmReadOptions& options)
{
    if (bytes.empty()) {
        return Error{"the file is empty. A JVM that was killed leaves its flight recording in the repository folder, "
                     "by default under the temporary folder; open that"};
    }
    QByteArray storage;
    bytes = asUtf8(bytes, storage);
    const std::optional<JvmFileFormat> format = jvmFormatOf(bytes);
    if (!format)
        return Error{"this is no flight recording, HotSpot GC log or OpenJ9 verbose GC log"};
    if (!format->read)
        return Error{format->refusal};
    JvmReading reading = format->read(bytes, options);
    const std::string_view text = textOf(bytes);
    if (format->read != readJfr && text.find('\0', text.find_first_not_of('\0')) != std::string_view::npos)
        reading.warn("the log is damaged: zero bytes stand in place of some of its text");
    if (reading.recordings.empty())
        return Error{reading.diagnostics.empty() ? "it holds no JVM events" : reading.diagnostics.front().message};
    return reading;
}

} // namespace stallview
