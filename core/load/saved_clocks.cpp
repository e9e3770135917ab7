#include "core/load/saved_clocks.h"

#include "core/files/save_file.h"
#include "core/jvm/clock/processes.h"
#include "core/jvm/limits.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>

namespace stallview::load {
namespace {

const QString savedClocksName = QStringLiteral("/stallview-clocks.json");
constexpr qint64 largestSavedClocks = 1 << 20;

const std::map<QString, ClockFit::Method> savedMethods{{"wall-clock", ClockFit::Method::WallClock},
                                                       {"threads", ClockFit::Method::Threads},
                                                       {"manual", ClockFit::Method::Manual}};

/// The same for its files with and without their secrets.
QString savedNameOf(const Jvm& jvm)
{
    QStringList ids;
    for (const RecordingPart& part : jvm.parts)
        ids << part.id;
    ids.sort();
    return ids.join("; ");
}

QJsonObject savedEntryFor(const Trace& trace, const Jvm& jvm)
{
    QFile file(QFileInfo(jvm.files.value(0)).path() + savedClocksName);
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly))
        return {};
    const QJsonDocument saved = QJsonDocument::fromJson(file.read(largestSavedClocks));
    return saved["trace"] == trace.identity ? saved["jvms"][savedNameOf(jvm)].toObject() : QJsonObject();
}

/// Nothing for numbers that no fit gives.
std::optional<ClockFit> savedClockIn(const QJsonObject& entry)
{
    const auto method = savedMethods.find(entry["method"].toString());
    const Duration offset(entry["offset_ns"].toInteger());
    const Duration pivot(entry["pivot_ns"].toInteger());
    const Duration uncertainty(entry["uncertainty_ns"].toInteger(-1));
    const auto isInReach = [](Duration each) {
        return each >= -jvm_limits::latestTime && each <= jvm_limits::latestTime;
    };
    if (method == savedMethods.end() || !isInReach(offset) || !isInReach(pivot) || uncertainty > 24h ||
        std::abs(entry["rate"].toDouble()) > 0.5)
        return std::nullopt;
    return ClockFit{method->second,
                    offset,
                    entry["rate"].toDouble(),
                    Time(pivot),
                    uncertainty < 0ns ? std::nullopt : std::optional(uncertainty),
                    entry["explanation"].toString()};
}

} // namespace

std::optional<Error> saveJvmClocks(const Trace& trace, const QString& folder)
{
    const QString origin = "As before the trace was cut: ";
    QJsonObject jvms;
    for (const auto& jvm : trace.jvms) {
        const ClockFit& clock = jvm->clock;
        for (const auto& [name, method] : savedMethods) {
            if (method == clock.method)
                jvms[savedNameOf(*jvm)] =
                    QJsonObject{{"method", name},
                                {"offset_ns", qint64{clock.offset.count()}},
                                {"rate", clock.rate},
                                {"pivot_ns", qint64{toNs(clock.pivot)}},
                                {"uncertainty_ns", qint64{clock.uncertainty.value_or(-1ns).count()}},
                                {"explanation", origin + QString(clock.explanation).remove(origin)},
                                {"host", int(valueOf(jvm->host))},
                                {"pid", valueOf(jvm->kernelPid)}};
        }
    }
    const QByteArray json = QJsonDocument(QJsonObject{{"trace", trace.identity}, {"jvms", jvms}}).toJson();
    return files::saveFile(folder + savedClocksName, [&](QIODevice& out) { out.write(json); });
}

bool placeAsSaved(Trace& trace, jvm::JvmRecording& recording)
{
    const QJsonObject entry = savedEntryFor(trace, recording.jvm);
    const std::optional<ClockFit> clock = savedClockIn(entry);
    if (!clock)
        return false;
    const std::vector<jvm::CandidateProcess> processes =
        jvm::candidateProcesses(trace, recording.jvm, recording.source == jvm::JvmRecording::Source::VerboseGc);
    recording.jvm.clock = *clock;
    jvm::retime(recording, *clock);
    // The likeliest comes first. Threads whose forks the cut lacks have no pid, but their tids can identify them.
    const auto process = std::ranges::find_if(processes, [&](const jvm::CandidateProcess& each) {
        const bool hasPid = each.pid != Tid::Unknown;
        return valueOf(each.host) == entry["host"].toInt() &&
               (hasPid ? valueOf(each.pid) == entry["pid"].toInt() : each.isIdentified);
    });
    if (process != processes.end())
        jvm::adoptProcess(trace, recording.jvm, *process);
    return true;
}

} // namespace stallview::load
