#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/event_helpers.h"
#include "tests/support/test_data.h"

#include <QFileInfo>
#include <QLibrary>
#include <QRegularExpression>
#include <QtEndian>

#include <cstdlib>

namespace stallview::bench {
namespace {

constexpr int copiesOfRecording = 1200;
/// Longer than either recording.
constexpr qint64 secondsBetweenCopies = 3;

void stretchText(const QString& from, QFile& out)
{
    static const QRegularExpression time(R"(^([^#].*? )(\d+)(\.\d+: .*\n))", QRegularExpression::MultilineOption);
    std::vector<std::tuple<QByteArray, qint64, QByteArray>> lines;
    for (const QRegularExpressionMatch& line : time.globalMatch(QString::fromUtf8(test::readFile(from))))
        lines.emplace_back(line.captured(1).toUtf8(), line.captured(2).toLongLong(), line.captured(3).toUtf8());
    for (int copy = 0; copy < copiesOfRecording; ++copy) {
        for (const auto& [before, seconds, after] : lines)
            out.write(before + QByteArray::number(seconds + copy * secondsBetweenCopies) + after);
    }
}

/// In version 6 the CPUs' pages come last, and each begins with its time. The result is compressed, as the original.
void stretchDat(const QString& from, QFile& out)
{
    constexpr qsizetype pageBytes = 4096;
    constexpr int cpus = 4;
    const QString plain = out.fileName() + ".6";
    test::runProgram("trace-cmd", {"convert", "-i", from, "-o", plain, "--file-version", "6"});
    QByteArray bytes = test::readFile(plain);
    const qsizetype table = bytes.lastIndexOf(QByteArrayView("flyrecord", 10)) + 10;
    const auto number = [](const char* at) { return qFromLittleEndian<qint64>(at); };
    QByteArray stretched = bytes.left(number(bytes.constData() + table));
    for (qsizetype entry = table; entry < table + qsizetype{16} * cpus; entry += 16) {
        QByteArray pages = bytes.mid(number(bytes.constData() + entry), number(bytes.constData() + entry + 8));
        qToLittleEndian<qint64>(stretched.size(), stretched.data() + entry);
        qToLittleEndian<qint64>(pages.size() * copiesOfRecording, stretched.data() + entry + 8);
        for (int copy = 0; copy < copiesOfRecording; ++copy) {
            stretched += pages;
            for (qsizetype at = 0; at < pages.size(); at += pageBytes)
                qToLittleEndian<qint64>(number(pages.constData() + at) + secondsBetweenCopies * 1'000'000'000,
                                        pages.data() + at);
        }
    }
    test::writeFile(plain, stretched);
    test::runProgram("trace-cmd",
                     {"convert", "-i", plain, "-o", out.fileName(), "--file-version", "7", "--compression", "zstd"});
    QFile::remove(plain);
}

/// The file that the variable names, or else a reference recording many times over, which is made on first use.
QString largeInput(const char* variable, const QString& recording, const QString& name,
                   void (*stretch)(const QString&, QFile&))
{
    if (qEnvironmentVariableIsSet(variable))
        return qEnvironmentVariable(variable);
    const QString folder = test::unpacked(test::referencePath("stalls/" + recording + ".tar.xz"));
    QString path = folder + "/large-" + name;
    if (QFile part(path + ".part"); !folder.isEmpty() && !QFileInfo::exists(path) && part.open(QIODevice::WriteOnly)) {
        stretch(folder + '/' + recording + '/' + name, part);
        part.rename(path);
    }
    if (QFileInfo(path).size() == 0)
        qFatal("Set STALLVIEW_DATA to the reference data, or %s to a recording of your own", variable);
    return path;
}

/// What its window does before it draws anything. Nothing if it is not installed.
std::optional<Duration> timeOfKernelShark(const QString& path)
{
    QLibrary library("kshark", 2);
    const auto instance = reinterpret_cast<bool (*)(void**)>(library.resolve("kshark_instance"));
    const auto open = reinterpret_cast<int (*)(void*, const char*)>(library.resolve("kshark_open"));
    const auto load = reinterpret_cast<ssize_t (*)(void*, void***)>(library.resolve("kshark_load_all_entries"));
    const auto release = reinterpret_cast<void (*)(void*)>(library.resolve("kshark_free"));
    void* context = nullptr;
    if (!instance || !open || !load || !release || !instance(&context))
        return std::nullopt;
    void** entries = nullptr;
    ssize_t count = 0;
    const Duration time = timeOf([&] { count = open(context, qPrintable(path)) < 0 ? 0 : load(context, &entries); });
    std::for_each_n(entries, std::max<ssize_t>(count, 0), std::free);
    std::free(entries);
    release(context);
    return count > 0 ? std::optional(time) : std::nullopt;
}

/// Returns the time of a cold load.
Duration measureInput(const QString& name, const QString& path)
{
    const Duration load = percentile({timeOfColdLoad(path), timeOfColdLoad(path), timeOfColdLoad(path)}, 0.5);
    const TracePtr trace = loaded(path);
    report(name + ": events", formatCount(std::int64_t(trace->events)), formatBytes(QFileInfo(path).size()));
    report(name + ": cold load, cache written", formatDuration(load));
    const load::EventReader reader = test::readerOf(trace);
    const auto jump = [&](int tenths) {
        const Time from = trace->extent.begin + trace->extent.length() / 10 * tenths;
        int left = 100;
        const auto take = [&](const EventRecord&) { return --left > 0; };
        return formatDuration(timeOf([&] {
            static_cast<void>(reader.read({{from, Time::max()}, {}, FieldStyle::Text}, {take}));
        }));
    };
    const QString first = jump(9);
    report(name + ": a jump in Events", jump(5), "the first: " + first);
    report(name + ": private memory, worker included", formatBytes(peakMemoryOfColdLoad(path)));
    return load;
}

void measureFtrace()
{
    const QString text = largeInput("STALLVIEW_FTRACE_TEXT", "native-ftrace", "trace.txt", stretchText);
    const double megabytesASecond = double(QFileInfo(text).size()) / 1e6 / toSeconds(measureInput("ftrace text", text));
    report("ftrace text: speed", QString::number(megabytesASecond, 'f', 0) + " MB/s", "target 150 MB/s");

    const QString dat = largeInput("STALLVIEW_TRACE_DAT", "native-trace-cmd", "trace.dat", stretchDat);
    const Duration load = measureInput("trace.dat", dat);
    const Duration yardstick = timeOfProgram("sh", {"-c", R"(trace-cmd report -i "$0" >/dev/null 2>&1)", dat});
    report("trace.dat: trace-cmd report", formatDuration(yardstick));
    report("trace.dat: cold load / trace-cmd report", ratioOf(load, yardstick), "target 0.50");
    const std::optional<Duration> kernelShark = timeOfKernelShark(dat);
    report("trace.dat: KernelShark's load", kernelShark ? formatDuration(*kernelShark) : "not installed");
}

const Registration ftraceRegistration("formats", measureFtrace);

} // namespace
} // namespace stallview::bench
