#include "core/load/recording_parts.h"

#include <QCryptographicHash>

namespace stallview::load {
namespace {

std::vector<Landmark> landmarksOf(const Jvm& jvm)
{
    std::vector<Landmark> landmarks;
    landmarks.reserve(jvm.pauses.size() + jvm.stops.size() + jvm.heap.size() / 2);
    // Each list is in order already, or nearly, so merging them costs less than one sort.
    const auto append = [&](const auto& events, auto add) {
        const auto earlier = [](const Landmark& left, const Landmark& right) { return left.time < right.time; };
        const std::ptrdiff_t known = std::ssize(landmarks);
        std::ranges::for_each(events, add);
        if (!std::is_sorted(landmarks.begin() + known, landmarks.end(), earlier))
            std::stable_sort(landmarks.begin() + known, landmarks.end(), earlier);
        std::inplace_merge(landmarks.begin(), landmarks.begin() + known, landmarks.end(), earlier);
    };
    const auto addLength = [&](const auto& event) {
        landmarks.push_back({event.range.end, event.range.length().count()});
    };
    append(jvm.pauses, addLength);
    append(jvm.stops, addLength);
    append(jvm.heap, [&](const HeapReading& sample) {
        if (sample.when == HeapReading::When::AfterGc)
            landmarks.push_back({sample.time, sample.used});
    });
    return landmarks;
}

} // namespace

QString identityFrom(QStringList words)
{
    words.sort();
    return QCryptographicHash::hash(words.join('\n').toUtf8(), QCryptographicHash::Sha256).toHex().left(32);
}

RecordingPart partOf(const jvm::JvmRecording& recording, bool wantsLandmarks)
{
    const Jvm& jvm = recording.jvm;
    const bool isFlight = recording.source == jvm::JvmRecording::Source::Jfr;
    RecordingPart part{.kind = isFlight ? RecordingPart::Kind::Jfr : RecordingPart::Kind::Log,
                       .recorded = recording.window};
    jvm::forEachEventList([&](auto list) {
        for (const auto& event : jvm.*list)
            part.recorded = jvm::hullOf(part.recorded, jvm::extentOf(event));
    });
    part.placed = part.recorded;

    const QString pid = jvm.pid == Tid::Unknown ? QString() : QStringLiteral(", pid %1").arg(valueOf(jvm.pid));
    if (isFlight && recording.startMark) {
        part.id = QStringLiteral("JVM started at %1").arg(*recording.startMark) + pid;
        return part;
    }
    if (wantsLandmarks)
        part.landmarks = std::make_shared<const std::vector<Landmark>>(landmarksOf(jvm));
    part.id = QStringLiteral("JVM file from %1").arg(toNs(recording.window.begin)) + pid;
    // Many logs begin at the same uptime.
    if (jvm.timeBase == JvmTimeBase::Uptime || jvm.timeBase == JvmTimeBase::None)
        part.id += QStringLiteral(", until %1").arg(toNs(recording.window.end));
    return part;
}

} // namespace stallview::load
