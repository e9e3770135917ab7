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
    const QString convert = ", which is not read. Open the perf.data that it was made from.";
    const QString recordAgain = ", which is not read. Record with stallview record, or with perf sched record and "
                                "perf data convert --to-ctf.";

    if (start.startsWith("\x17\x08\x44tracing"))
        return "this is trace-cmd's format" + recordAgain;
    if (isPerfettoTrace(start))
        return "this is a Perfetto trace" + recordAgain;

    // An event's line begins "name-12 [003] 1.000000: " from ftrace, and "name 12 [003] 1.000000: " from perf.
    static const QRegularExpression ftrace(
        R"(^# tracer: \w|\S-\d+ +(?:\([ \d-]+\) )?\[\d{3,4}\] [ \w.]{0,20}\d\.\d{6,9}: )",
        QRegularExpression::MultilineOption);
    static const QRegularExpression perf(R"(^# perf version : |[ /]\d+ +\[\d{3,4}\] +\d+\.\d{6,9}: )",
                                         QRegularExpression::MultilineOption);
    // Up to the first zero byte, since a binary file may quote anything.
    const QString text = QString::fromLatin1(start.constData());
    if (text.contains(ftrace))
        return "this is ftrace text" + recordAgain;
    return text.contains(perf) ? "this is the text of perf script" + convert : QString();
}

} // namespace stallview::load
