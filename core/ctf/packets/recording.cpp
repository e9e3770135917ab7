#include "core/ctf/packets/recording.h"

#include "core/ctf/packets/boots.h"

#include <QFileInfo>

#include <array>
#include <set>
#include <span>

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
    return {hostName(source), QVersionNumber::fromString(metadata.env("kernel_release") + metadata.env("release")),
            QVersionNumber::fromString(metadata.env("tracer_major") + '.' + metadata.env("tracer_minor") + '.' +
                                       metadata.env("tracer_patchlevel")),
            metadata.isPerf() ? kernel::Tracepoints::Kernel : kernel::Tracepoints::Lttng};
}

void addCpus(kernel::HostSetup& host, const Source& source)
{
    std::set<int> cpus(host.cpus.begin(), host.cpus.end());
    for (const Stream& stream : source.streams) {
        if (stream.cpu)
            cpus.insert(*stream.cpu);
    }
    host.cpus.assign(cpus.begin(), cpus.end());
}

/// Two sessions that record the same event would each hold every one of them.
bool shareAnEvent(const Source& left, const Source& right)
{
    std::set<std::string_view> names;
    for (const EventClass& event : left.metadata.events)
        names.insert(event.name);
    return std::ranges::any_of(right.metadata.events, [&](const EventClass& event) {
        return names.contains(event.name) && !event.name.starts_with("lttng_statedump_");
    });
}

/// Whether the kernel traces are sessions that ran side by side on one machine. Clones of a running virtual machine
/// share its boot id, so the name counts too.
bool ranSideBySide(const Source& source, const Source& leader)
{
    return areOfOneBoot(source, leader) && hostName(source) == hostName(leader) && overlapOnOneClock(source, leader);
}

bool areOfOneSession(const Source& left, const Source& right)
{
    return std::ranges::all_of(std::array{"trace_name", "trace_creation_datetime"}, [&](const char* key) {
        return !left.metadata.env(key).isEmpty() && left.metadata.env(key) == right.metadata.env(key);
    });
}

/// Makes the first kernel trace of each host its leader. The other sessions of that host follow it.
void chooseKernelLeaders(std::vector<Source> traces, std::vector<Source>& leaders, std::vector<Source>& followers)
{
    for (Source& source : traces) {
        const auto leader =
            std::ranges::find_if(leaders, [&](const Source& other) { return ranSideBySide(source, other); });
        source.host = static_cast<HostId>(leader - leaders.begin());
        const auto clashes = [&](const Source& other) {
            return other.host == source.host && shareAnEvent(source, other);
        };
        if (leader != leaders.end() && !clashes(*leader) && std::ranges::none_of(followers, clashes)) {
            adoptClock(source, *leader);
            followers.push_back(std::move(source));
        } else {
            source.host = static_cast<HostId>(leaders.size());
            leaders.push_back(std::move(source));
        }
    }
}

/// Why the traces cannot be the hosts of one timeline. Empty if they can.
QString whyApart(const std::vector<Source>& leaders, TraceSelection selection)
{
    TimeRange shared = allTime;
    for (auto source = leaders.begin(); source != leaders.end(); ++source) {
        shared = shared.clippedTo(source->time);
        for (auto other = leaders.begin(); other != source; ++other) {
            if (ranSideBySide(*source, *other))
                return "sessions of one host that recorded some of the same events, which would count twice";
            // One name at one time, in two boots, is two machines.
            if (hostName(*source) == hostName(*other) &&
                !(areOfDifferentBoots(*source, *other) && source->time.overlaps(other->time)))
                return "unrelated recordings";
        }
    }
    return selection == TraceSelection::Named || !shared.empty() ? QString() : "unrelated recordings";
}

/// Whether they may yet be machines whose clocks were far apart. Traces of one name that were only found in a folder
/// are taken for one machine's, which saves decoding them all.
bool mayBeLinked(const std::vector<Source>& leaders, TraceSelection selection)
{
    for (auto source = leaders.begin(); source != leaders.end(); ++source) {
        for (auto other = leaders.begin(); other != source; ++other) {
            if (hostName(*source) == hostName(*other) &&
                (selection != TraceSelection::Named || !areOfDifferentBoots(*source, *other)))
                return false;
        }
    }
    return true;
}

/// Hosts of one name are told apart by their folders, or else by a number.
void nameApart(Recording& recording)
{
    std::map<QString, std::vector<std::size_t>> byName;
    for (std::size_t host = 0; host < recording.hosts.size(); ++host)
        byName[recording.hosts[host].name].push_back(host);
    for (const auto& [name, hosts] : byName) {
        QStringList folders;
        for (const std::size_t host : hosts)
            folders << QFileInfo(sessionFolder(recording.sources[host])).fileName();
        const bool foldersDiffer = folders.removeDuplicates() == 0;
        for (qsizetype i = 0; hosts.size() > 1 && i < std::ssize(hosts); ++i)
            recording.hosts[hosts[i]].name += " (" + (foldersDiffer ? folders[i] : QString::number(i + 1)) + ')';
    }
}

/// The host that a user-space trace belongs to. In a container it has a host name of its own, but the same boot.
Result<HostId> hostOf(const Source& source, std::span<const Source> leaders, TraceSelection selection)
{
    const auto isOfBoot = [&](const Source& leader) { return areOfOneBoot(source, leader); };
    const auto hasName = [&](const Source& leader) { return hostName(source) == hostName(leader); };
    auto leader = std::ranges::find_if(leaders, [&](const Source& each) { return isOfBoot(each) && hasName(each); });
    if (leader == leaders.end())
        leader = std::ranges::find_if(leaders, isOfBoot);
    if (leader == leaders.end())
        leader = std::ranges::find_if(leaders, hasName);
    if (leader == leaders.end())
        return Error{"recorded on another host, " + hostName(source)};
    // Processes with buffers of their own come and go, so their traces need not overlap.
    const bool mayLieApart =
        isOfBoot(*leader) &&
        (leader->metadata.isUserSpace() || selection == TraceSelection::Named || areOfOneSession(source, *leader));
    if (!mayLieApart && !overlapOnOneClock(source, *leader))
        return Error{areOfDifferentBoots(source, *leader) ? "recorded in another boot" : "recorded at another time"};
    return leader->host;
}

Error chooseAmong(const std::vector<Source>& leaders, const QString& what)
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
    return {commonFolder(choices) + QStringLiteral(": holds %1 %2. Open one of them.").arg(choices.size()).arg(what),
            choices};
}

} // namespace

Result<Recording> openRecording(const std::vector<TraceFiles>& folders, TraceSelection selection,
                                const std::stop_token& stop)
{
    Recording recording = readSources(folders, stop);
    if (recording.sources.empty())
        return recording.diagnostics.empty() ? Error::cancelled() : Error{recording.diagnostics.front().message};

    std::vector<Source> kernelTraces;
    std::vector<Source> userTraces;
    for (Source& source : std::exchange(recording.sources, {}))
        (source.metadata.isUserSpace() ? userTraces : kernelTraces).push_back(std::move(source));
    std::vector<Source> otherSessions;
    chooseKernelLeaders(std::move(kernelTraces), recording.sources, otherSessions);
    // Without any kernel trace, the first user-space trace leads.
    if (recording.sources.empty()) {
        recording.sources.push_back(std::move(userTraces.front()));
        userTraces.erase(userTraces.begin());
    }
    if (const QString why = whyApart(recording.sources, selection); !why.isEmpty()) {
        recording.unlessLinked = chooseAmong(recording.sources, why);
        if (!mayBeLinked(recording.sources, selection))
            return *recording.unlessLinked;
    }
    for (const Source& leader : recording.sources)
        recording.hosts.push_back(hostSetup(leader));
    nameApart(recording);
    std::ranges::move(otherSessions, std::back_inserter(recording.sources));
    for (const Source& source : recording.sources)
        addCpus(recording.hosts[indexOf(source.host)], source);

    for (Source& source : userTraces) {
        const Result<HostId> host =
            hostOf(source, std::span(recording.sources).first(recording.hosts.size()), selection);
        if (!host) {
            recording.diagnostics.push_back(
                {Diagnostic::Kind::Skipped,
                 source.folders.front() + ": " + host.error().message + ", and left out. Open it on its own."});
            continue;
        }
        source.host = *host;
        adoptClock(source, recording.sources[indexOf(*host)]);
        recording.sources.push_back(std::move(source));
    }

    std::size_t streams = 0;
    for (const Source& source : recording.sources)
        streams += source.streams.size();
    if (streams > maxStreams)
        return Error{folders.front().path + ": the recording has more than 16,384 streams. Open a part of it."};
    return recording;
}

} // namespace stallview::ctf
