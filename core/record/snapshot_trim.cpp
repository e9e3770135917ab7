#include "core/record/snapshot_trim.h"

#include "core/ctf/packets/source_reader.h"
#include "core/files/save_file.h"
#include "core/record/lttng_commands.h"

#include <QDirIterator>

namespace stallview::record {
namespace {

std::vector<TraceFiles> tracesUnder(const QString& folder)
{
    std::vector<TraceFiles> traces;
    for (QDirIterator found(folder, {"metadata"}, QDir::Files, QDirIterator::Subdirectories); found.hasNext();) {
        const QDir trace = found.nextFileInfo().dir();
        traces.push_back({trace.path(), {}});
        for (const QString& name : trace.entryList(QDir::Files)) {
            if (name != "metadata")
                traces.back().files << trace.filePath(name);
        }
    }
    return traces;
}

std::optional<Error> dropStart(const QString& path, qint64 bytes)
{
    QFile whole(path);
    if (!whole.open(QIODevice::ReadOnly) || !whole.seek(bytes))
        return Error{"cannot read " + path + ": " + whole.errorString()};
    return files::saveFile(path, [&](files::FileOutput& out) {
        for (QByteArray block; !(block = whole.read(1 << 20)).isEmpty();)
            out.write(block);
    });
}

} // namespace

Result<BufferReach> trimSnapshot(const QString& folder, Time from)
{
    BufferReach reach;
    for (const ctf::Source& source : ctf::readSources(tracesUnder(folder), {}).sources) {
        for (const ctf::Stream& stream : source.streams) {
            const QString& path = stream.files.front().path;
            if (QFileInfo(path).fileName().startsWith(mainChannel)) {
                const Duration length = source.time.end - stream.packets.front().time.begin;
                reach.length = std::min(length, reach.length.value_or(length));
            }
            // The last stays in any case: a stream with no packets would count as lost.
            const auto first = std::find_if(stream.packets.begin(), stream.packets.end() - 1,
                                            [&](const ctf::Packet& packet) { return packet.time.end >= from; });
            if (std::optional<Error> error = first->offset > 0 ? dropStart(path, first->offset) : std::nullopt)
                return *error;
        }
    }
    return reach;
}

} // namespace stallview::record
