#include "core/load/jvm_file.h"

#include "core/jvm/jfr/reader.h"
#include "core/jvm/logs/gc_log.h"
#include "core/jvm/logs/log_envelope.h"
#include "core/jvm/logs/log_format.h"

#include <QFileInfo>
#include <QVersionNumber>
#include <QtEndian>

namespace stallview::load {
namespace {

/// Null for any other file.
QVersionNumber jfrVersionOf(QIODevice& file)
{
    const QByteArray start = file.peek(8);
    if (start.size() < 8 || !start.startsWith(QByteArrayView("FLR\0", 4)))
        return {};
    return QVersionNumber(qFromBigEndian<quint16>(start.data() + 4), qFromBigEndian<quint16>(start.data() + 6));
}

Result<jvm::JvmReading> readLog(QIODevice& file, const std::stop_token& stop)
{
    const std::optional<jvm::LogFormat> format = jvm::logFormatOf(file, stop);
    if (!format)
        return Error{"this is no flight recording, HotSpot GC log or OpenJ9 verbose GC log"};
    if (!format->refusal.isEmpty())
        return Error{format->refusal};
    file.seek(0);
    jvm::LogInput log(file, stop);
    jvm::JvmReading reading = jvm::readGcLog(log);
    for (jvm::JvmRecording& recording : reading.recordings)
        recording.jvm.recorded.isIncomplete |= log.hasZeros() || log.wasCut();
    if (log.hasZeros())
        reading.warn("the log is damaged: zero bytes stand in place of some of its text");
    if (log.wasCut())
        reading.warn("the log was cut or could not be read further while it was being opened, so its end is missing");
    return reading;
}

bool hasFewGcLinesAmongOthers(QIODevice& file)
{
    constexpr int mostQuotes = 20;
    int gcLines = 0;
    int otherLines = 0;
    jvm::LogInput log(file, {});
    jvm::forEachLogLine(log, [&](const jvm::LogLine& line) {
        if (gcLines <= mostQuotes)
            ++(jvm::holdsGcLine(line.text) ? gcLines : otherLines);
    });
    return gcLines > 0 && gcLines <= std::min(mostQuotes, 2 * otherLines);
}

/// Whoever quotes a log picks its lines, shortens them or leaves their decorators out.
bool isAsJvmWroteIt(const jvm::JvmRecording& recording)
{
    const Jvm& jvm = recording.jvm;
    if (recording.source == jvm::JvmRecording::Source::HotspotLog && recording.serials) {
        const std::int64_t ids = recording.serials->second - recording.serials->first + 1;
        const bool skipsCollections = jvm.recorded.isIncomplete && ids > std::ssize(jvm.collections) + 1;
        if (skipsCollections || (jvm.timeBase == JvmTimeBase::None && !recording.startsRun))
            return false;
    }
    return recording.startsRun || recording.hasEvents();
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
    return !jfrVersionOf(file).isNull() || jvm::logFormatOf(file, {});
}

bool onlyQuotesGcLog(const QString& path)
{
    constexpr qint64 longestNote = 1 << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || file.size() > longestNote || !jfrVersionOf(file).isNull() ||
        !hasFewGcLinesAmongOthers(file) || !file.seek(0))
        return false;
    const Result<jvm::JvmReading> reading = readLog(file, {});
    return reading && std::ranges::none_of(reading->recordings, isAsJvmWroteIt);
}

Result<jvm::JvmReading> readJvmFile(QIODevice& file, const jvm::JvmReadOptions& options)
{
    if (file.size() == 0) {
        if (const auto* named = qobject_cast<const QFileDevice*>(&file); !named || !named->fileName().endsWith(u".jfr"))
            return Error{"the file is empty. If it is a GC log, the JVM has written nothing to it yet, or it was just "
                         "rotated"};
        return Error{"the file is empty. A JVM that was killed leaves its flight recording in the repository folder, "
                     "by default under the temporary folder; open that"};
    }
    const QVersionNumber jfr = jfrVersionOf(file);
    if (!jfr.isNull() && jfr.majorVersion() != 2) {
        return Error{"this is Flight Recorder format " + jfr.toString() +
                     ", and only 2.x is read. Record with "
                     "-XX:StartFlightRecording on OpenJDK 8u262, 11 or later"};
    }
    Result<jvm::JvmReading> reading = jfr.isNull() ? readLog(file, options.stop) : jvm::readJfr(file, options);
    if (reading && reading->recordings.empty())
        return Error{reading->diagnostics.empty() ? "it holds no JVM events" : reading->diagnostics.front().message};
    return reading;
}

} // namespace stallview::load
