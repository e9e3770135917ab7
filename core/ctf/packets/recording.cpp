#include "core/ctf/packets/recording.h"

#include <QFileInfo>

#include <set>

namespace stallview::ctf {
namespace {

constexpr std::size_t maxStreams = 16'384;

QString commonFolder(const QStringList& folders)
{
    QString common = folders.front();
    while (common.size() > 1 && !std::ranges::all_of(folders, [&](const QString& folder) {
               return (folder + '/').startsWith(common + '/');
           }))
        common = QFileInfo(common).path();
    return common;
}

/// The session's folder, where its JVM files and user-space traces lie too.
QString sessionFolder(const Source& source)
{
    const QFileInfo folder(commonFolder(source.folders));
    return folder.fileName() == "kernel" || folder.fileName() == "archives" ? folder.path() : folder.filePath();
}

QString hostName(const Source& source)
{
    const QString name = source.metadata.env("hostname") + source.metadata.env("host");
    return name.isEmpty() ? QFileInfo(sessionFolder(source)).fileName() : name;
}

kernel::HostSetup hostSetup(const Source& source)
{
    const Metadata& metadata = source.metadata;
    kernel::HostSetup host{
        hostName(source), QVersionNumber::fromString(metadata.env("kernel_release") + metadata.env("release")),
        QVersionNumber::fromString(metadata.env("tracer_major") + '.' + metadata.env("tracer_minor") + '.' +
                                   metadata.env("tracer_patchlevel")),
        metadata.env("tracer_name") == "perf"};
    std::set<int> cpus;
    for (const Stream& stream : source.streams) {
        if (stream.cpu)
            cpus.insert(*stream.cpu);
    }
    host.cpus.assign(cpus.begin(), cpus.end());
    return host;
}

bool belongTogether(const std::vector<Source>& leaders, Selection selection)
{
    std::set<QString> names;
    TimeRange shared = allTime;
    for (const Source& source : leaders) {
        names.insert(hostName(source));
        shared = shared.clippedTo(source.time);
    }
    return names.size() == leaders.size() && (selection == Selection::Named || !shared.empty());
}

Error chooseAmong(const std::vector<Source>& leaders)
{
    QStringList choices;
    for (const Source& source : leaders)
        choices << sessionFolder(source);
    // Where a session's folder holds another recording too, only the trace's own folder tells them apart.
    for (std::size_t i = 0; i < leaders.size(); ++i) {
        const QString inside = choices[qsizetype(i)] + '/';
        const auto liesInside = [&](const Source& other) { return other.folders.front().startsWith(inside); };
        if (std::ranges::count_if(leaders, liesInside) > 1)
            choices[qsizetype(i)] = commonFolder(leaders[i].folders);
    }
    return {commonFolder(choices) +
                QStringLiteral(": holds %1 unrelated recordings. Open one of them.").arg(choices.size()),
            choices};
}

} // namespace

Result<Recording> openRecording(const std::vector<TraceFolder>& folders, Selection selection,
                                const std::stop_token& stop)
{
    Recording recording;
    std::vector<Source> sources = readSources(folders, recording.diagnostics, stop);
    if (sources.empty())
        return Error{recording.diagnostics.empty() ? "Cancelled" : recording.diagnostics.front().message};

    // Each kernel trace leads a host. Without any, the first user-space trace does.
    const auto isKernel = [](const Source& source) { return !source.metadata.isUserSpace(); };
    const auto followers =
        std::max(std::stable_partition(sources.begin(), sources.end(), isKernel), sources.begin() + 1);
    recording.sources.assign(std::move_iterator(sources.begin()), std::move_iterator(followers));
    if (!belongTogether(recording.sources, selection))
        return chooseAmong(recording.sources);
    for (Source& leader : recording.sources) {
        leader.host = static_cast<HostId>(recording.hosts.size());
        recording.hosts.push_back(hostSetup(leader));
    }

    for (auto follower = followers; follower != sources.end(); ++follower) {
        const auto host = std::ranges::find(recording.hosts, hostName(*follower), &kernel::HostSetup::name);
        const auto position = static_cast<std::size_t>(host - recording.hosts.begin());
        if (host == recording.hosts.end() || !recording.sources[position].time.overlaps(follower->time)) {
            recording.diagnostics.push_back(
                {Diagnostic::Kind::Skipped,
                 follower->folders.front() + ": recorded on another host or at another time."});
            continue;
        }
        follower->host = static_cast<HostId>(position);
        recording.sources.push_back(std::move(*follower));
    }

    std::size_t streams = 0;
    for (const Source& source : recording.sources)
        streams += source.streams.size();
    if (streams > maxStreams)
        return Error{folders.front().path + ": the recording has more than 16,384 streams. Open a part of it."};
    return recording;
}

} // namespace stallview::ctf
