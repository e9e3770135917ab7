#include "core/load/foreign_formats.h"

#include <QFile>
#include <QRegularExpression>

namespace stallview::load {
namespace {

/// Perfetto's files have no magic number. They are protobuf records, each a byte 10, a length and that many bytes.
bool isPerfettoTrace(const QByteArray& start)
{
    constexpr int enoughRecords = 3;
    qsizetype at = 0;
    for (int records = 0; records < enoughRecords; ++records) {
        if (at >= start.size() || start[at++] != '\n')
            return false;
        qsizetype length = 0;
        for (unsigned shift = 0, byte = 0x80; byte >= 0x80 && shift < 28 && at < start.size(); shift += 7) {
            byte = static_cast<unsigned char>(start[at++]);
            length |= qsizetype(byte & 0x7fU) << shift;
        }
        at += length;
    }
    // Lines of text can fit that by chance.
    return start.contains('\0') || !start.first(std::min<qsizetype>(start.size(), 64)).isValidUtf8();
}

} // namespace

QString refusalOfForeignTrace(const QString& path)
{
    QFile file(path);
    const QByteArray start = file.open(QIODevice::ReadOnly) ? file.read(16 << 10) : QByteArray();
    if (isPerfettoTrace(start))
        return "this is a Perfetto trace. Turn it into ftrace text with Perfetto's tool, and open that: "
               "traceconv systrace FILE trace.txt";

    // An event's line begins "name 12 [003] 1.000000: ".
    static const QRegularExpression perf(R"(^# perf version : |[ /]\d+ +\[\d{3,4}\] +\d+\.\d{6,9}: )",
                                         QRegularExpression::MultilineOption);
    // Up to the first zero byte, since a binary file may quote anything.
    if (QString::fromLatin1(start.constData()).contains(perf))
        return "this is the text of perf script, which is not read. Open the perf.data that it was made from.";
    return {};
}

} // namespace stallview::load
