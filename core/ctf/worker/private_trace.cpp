#include "core/ctf/worker/private_trace.h"

#include <sys/mman.h>
#include <sys/sendfile.h>

namespace stallview::ctf {

PrivateTrace::PrivateTrace(const QString& parentFolder, const std::string& metadata) : m_folder(parentFolder + "/job")
{
    addCopy("metadata").writeAll({std::as_bytes(std::span(metadata))});
}

const files::FileDescriptor& PrivateTrace::addCopy(const QString& name)
{
    const files::FileDescriptor& copy = m_copies[name] = files::FileDescriptor(memfd_create("stallview", MFD_CLOEXEC));
    if (m_folder.isValid())
        QFile::link("/proc/self/fd/" + QString::number(copy.get()), m_folder.filePath(name));
    return copy;
}

void PrivateTrace::release(const PacketRun& packetRun)
{
    const QString name = QString::number(packetRun.id);
    if (m_folder.isValid())
        QFile::remove(m_folder.filePath(name));
    m_copies.erase(name);
}

bool PrivateTrace::add(const PacketRun& packetRun, const PacketFormat& format)
{
    const QString name = QString::number(packetRun.id);
    QFile file(packetRun.path);
    if (!m_folder.isValid() || !file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return false;
    const Packet& last = packetRun.packets.back();
    const qint64 end = last.offset + last.size;
    const PacketSlice& slice = last.slice;
    if (packetRun.isWholeFile && slice.empty() && file.size() == end)
        return QFile::link(packetRun.path, m_folder.filePath(name));

    const files::FileDescriptor& copy = addCopy(name);
    const auto append = [&](off_t at, off_t until) {
        while (at < until && sendfile(copy.get(), file.handle(), &at, until - at) > 0) {
        }
        return at == until;
    };
    // A sliced packet is a packet run of its own.
    if (!slice.empty()) {
        const QByteArray header = format.headerOfSlice(file, last, slice);
        return !header.isEmpty() && copy.writeAll({std::as_bytes(std::span(header))}) &&
               append(last.offset + slice.beginByte, last.offset + slice.endByte());
    }
    const qint64 begin = packetRun.packets.front().offset;
    if (!append(begin, end))
        return false;
    if (!last.isShort)
        return true;
    QByteArray header = file.seek(last.offset) ? file.read(std::min(format.headerBytes(), last.size)) : QByteArray();
    format.shorten(header, last);
    return pwrite(copy.get(), header.data(), header.size(), last.offset - begin) == header.size();
}

} // namespace stallview::ctf
