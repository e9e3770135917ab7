#include "tests/bench/bench.h"

#include "core/load/workers.h"
#include "core/model/text.h"
#include "tests/support/test_data.h"

#include <QApplication>
#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

namespace stallview::bench {
namespace {

std::map<QString, std::function<void()>>& groups()
{
    static std::map<QString, std::function<void()>> all;
    return all;
}

int runGroups(int argc, char** argv)
{
    // Beside the program rather than in /tmp, which may be memory.
    const QTemporaryDir home(QFileInfo(test::stallviewProgram()).path() + "/benchmark-home");
    test::keepUserFilesIn(home);
    const QApplication application(argc, argv);
    QCoreApplication::setApplicationName("stallview");

    const QStringList wanted = QCoreApplication::arguments().mid(1);
    if (!std::ranges::all_of(wanted, [](const QString& name) { return groups().contains(name); })) {
        std::puts("Usage: benchmark [GROUP...]\nGroups:");
        for (const auto& [name, run] : groups())
            std::printf("  %s\n", qPrintable(name));
        return 2;
    }
    if (wanted.size() == 1) {
        std::printf("\n[%s]\n", qPrintable(wanted.front()));
        groups().at(wanted.front())();
        return 0;
    }
    // A process each, so that no group's memory or warm state counts for another.
    for (const auto& [name, run] : groups()) {
        if ((wanted.isEmpty() || wanted.contains(name)) &&
            QProcess::execute(QCoreApplication::applicationFilePath(), {name}) != 0)
            return 1;
    }
    return 0;
}

} // namespace

Registration::Registration(const QString& name, std::function<void()> run)
{
    groups()[name] = [earlier = groups()[name], run = std::move(run)] {
        if (earlier)
            earlier();
        run();
    };
}

QString busyFolder()
{
    QString folder = qEnvironmentVariable("STALLVIEW_BUSY");
    folder = folder.isEmpty() ? test::recording("busy") : folder;
    if (folder.isEmpty())
        qFatal("Set STALLVIEW_DATA to the reference data, or STALLVIEW_BUSY and STALLVIEW_LARGE to traces of your own");
    return folder;
}

QString largeFolder()
{
    QString folder = qEnvironmentVariable("STALLVIEW_LARGE", busyFolder() + "-large");
    if (!QFileInfo::exists(folder)) {
        const QStringList arguments{test::referencePath("../tools/stretch-trace"), busyFolder() + "/kernel", folder,
                                    "10"};
        if (test::runProgram("python3", arguments).status != 0) {
            QDir(folder).removeRecursively();
            qFatal("Cannot make the large trace; set STALLVIEW_LARGE to one");
        }
    }
    return folder;
}

TracePtr loaded(const QString& folder)
{
    const Result<TracePtr> trace = load::loadTrace({{folder}});
    if (!trace)
        qFatal("%s", qPrintable(trace.error().message));
    return *trace;
}

Duration timeOf(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::steady_clock::now() - start;
}

Duration medianOf(int runs, const std::function<void()>& work)
{
    std::vector<Duration> samples(runs);
    std::ranges::generate(samples, [&] { return timeOf(work); });
    return percentile(std::move(samples), 0.5);
}

Duration percentile(std::vector<Duration> samples, double share)
{
    std::ranges::sort(samples);
    return samples.at(std::min(samples.size() - 1, static_cast<std::size_t>(share * double(samples.size()))));
}

Duration timeOfProgram(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    bool hasEnded = false;
    const Duration time = timeOf([&] {
        process.start(program, arguments, QIODevice::ReadOnly);
        hasEnded = process.waitForFinished(-1);
    });
    if (!hasEnded || process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        qFatal("%s %s failed: %s", qPrintable(program), qPrintable(arguments.join(' ')),
               process.readAllStandardError().constData());
    return time;
}

Duration timeOfStallview(const QStringList& arguments)
{
    return timeOfProgram(test::stallviewProgram(), arguments);
}

QString ratioOf(Duration part, Duration whole)
{
    return QString::number(toSeconds(part) / toSeconds(whole), 'f', 2);
}

void report(const QString& measure, const QString& figure, const QString& target)
{
    std::puts(qUtf8Printable(measure.leftJustified(64) + ' ' + figure.rightJustified(12) + "   " + target));
    std::fflush(stdout);
}

void report(const QString& measure, Duration figure, Duration target)
{
    report(measure, formatDuration(figure), "target " + formatDuration(target) + (figure > target ? "   MISSED" : ""));
}

} // namespace stallview::bench

int main(int argc, char** argv)
{
    const std::optional<int> status = stallview::load::runIfWorker(argc, argv);
    return status ? *status : stallview::bench::runGroups(argc, argv);
}
