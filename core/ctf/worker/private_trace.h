#pragma once

#include "core/ctf/worker/protocol.h"
#include "core/files/file_descriptor.h"

#include <QTemporaryDir>

namespace stallview::ctf {

/// A trace that holds just what one job is to decode, so that nothing else in the user's folder can upset the
/// library. Its folder holds links only: to whole files, or to copies in memory.
class PrivateTrace {
public:
    PrivateTrace(const QString& parentFolder, const std::string& metadata);

    QString path() const { return m_folder.path(); }

    /// Adds the packet run as a stream file named by its id. Fails if its bytes cannot be read any more.
    bool add(const PacketRun& packetRun, const PacketFormat& format);
    /// Removes a packet run that is done with.
    void release(const PacketRun& packetRun);

private:
    const files::FileDescriptor& addCopy(const QString& name);

    QTemporaryDir m_folder;
    std::map<QString, files::FileDescriptor> m_copies;
};

} // namespace stallview::ctf
