#include "core/load/format1_files.h"

#include "core/load/recording_parts.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

namespace stallview::load {
namespace {

QString format1Title(const QString& path)
{
    const QString name = QFileInfo(path).fileName();
    return name.left(name.indexOf(".tar."));
}

/// The names by which the JVM's files may have been opened before: with their folders, and not yet rotated or packed.
QSet<QString> likelyTitles(const Jvm& jvm)
{
    static const QRegularExpression laterEnding(R"((\.\d+)?(\.(gz|xz|zst|bz2|lz4|zip))?$)");
    QSet<QString> titles{"", ".", ".."};
    for (const QString& file : jvm.files) {
        const QString title = format1Title(file);
        titles << title << QString(title).remove(laterEnding) << title.section('.', 0, -2)
               << format1Title(QFileInfo(file).absolutePath());
    }
    return titles;
}

class Format1Search {
public:
    Format1Search(const Trace& trace, const QStringList& names)
        : m_trace(trace), m_groups(partGroupsOf(trace)), m_names(names.begin(), names.end())
    {
        for (const QString& path : trace.paths)
            m_givenTitles << format1Title(path);
    }

    std::vector<Format1File> run()
    {
        if (m_trace.parts.empty())
            addTimeline();
        else
            addHosts();
        for (const auto& jvm : m_trace.jvms) {
            if (isOnTimeline(*jvm, m_trace))
                addJvm(*jvm);
        }
        return std::move(m_found);
    }

private:
    static bool isUndated(const Jvm& jvm)
    {
        return jvm.timeBase == JvmTimeBase::Uptime || jvm.timeBase == JvmTimeBase::None;
    }

    void add(Format1File file)
    {
        if (m_names.remove(file.name))
            m_found.push_back(std::move(file));
    }

    void addTimeline()
    {
        const bool isShared = std::ranges::all_of(m_trace.jvms, [](const auto& jvm) { return isUndated(*jvm); });
        add({m_trace.identity, m_groups, m_trace.extent, m_trace.extent, isShared});
    }

    /// Any set of the hosts may have been open. Of more than ten, it tries all and each alone.
    void addHosts()
    {
        const auto hosts =
            std::span(m_groups).first(indexOf(std::ranges::max(m_trace.parts, {}, &RecordingPart::host).host) + 1);
        const auto addSet = [&](const QString& name, std::span<const PartGroup> set) {
            add({name, {set.begin(), set.end()}, set[0][0].recorded, set[0][0].placed});
        };
        addSet(m_trace.identity, hosts);
        for (const RecordingPart& part : m_trace.parts)
            addSet(identityFrom({part.id}), std::array{PartGroup{part}});
        for (unsigned bits = 1; hosts.size() <= 10 && bits < 1U << hosts.size(); ++bits) {
            QStringList ids;
            std::vector<PartGroup> set;
            for (std::size_t host = 0; host < hosts.size(); ++host) {
                if ((bits >> host & 1U) != 0)
                    ids << set.emplace_back(hosts[host]).front().id;
            }
            addSet(identityFrom(ids), set);
        }
    }

    /// It may have been open whole or in part, and then lay on its own clock.
    void addJvm(const Jvm& jvm)
    {
        const QSet<QString> titles = likelyTitles(jvm) + m_givenTitles;
        const auto addBeginning = [&](TimeRange stored, TimeRange placed) {
            for (const QString& title : titles) {
                const QString name = identityFrom({QString::number(toNs(stored.begin)), title});
                if (m_names.contains(name))
                    add({name, {jvm.parts}, stored, placed, isUndated(jvm), m_givenTitles.contains(title)});
            }
        };
        const auto unshifted = [&](Time placed) {
            Time time = placed - jvm.clock.offset;
            for (int step = 0; step < 8; ++step)
                time = placed - jvm.clock.shiftAt(time);
            return time;
        };
        // A drifting clock's times were rounded.
        for (const Duration rounding : {0ns, -1ns, 1ns})
            addBeginning({unshifted(jvm.extent.begin) + rounding, unshifted(jvm.extent.end)}, jvm.extent);
        // Rotated files have many names, and so many beginnings that only the oldest are tried.
        constexpr std::size_t mostParts = 32;
        for (const RecordingPart& part : std::span(jvm.parts).first(std::min(jvm.parts.size(), mostParts)))
            addBeginning(part.recorded, part.placed);
    }

    const Trace& m_trace;
    std::vector<PartGroup> m_groups;
    QSet<QString> m_names;
    QSet<QString> m_givenTitles;
    std::vector<Format1File> m_found;
};

} // namespace

std::vector<Format1File> format1FilesOf(const Trace& trace, const QStringList& names)
{
    return names.isEmpty() ? std::vector<Format1File>() : Format1Search(trace, names).run();
}

} // namespace stallview::load
