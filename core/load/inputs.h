#pragma once

#include "core/ctf/packets/source_reader.h"
#include "core/load/unpack_folder.h"

namespace stallview {

/// What the user's paths hold.
struct Inputs {
    std::vector<ctf::TraceFolder> traces;
    QStringList jvmFiles;
    /// How many of the paths hold a trace.
    int pathsWithTraces = 0;
    std::vector<Diagnostic> diagnostics;

    /// Set once an archive is unpacked.
    std::shared_ptr<UnpackFolder> unpacked;
    /// By where it is unpacked, the latest first.
    std::map<QString, QString, std::greater<>> archives;

    /// The text with unpacked files named by their archive, as in "/a/b.zip/kernel", which can be opened again.
    QString asUserKnowsIt(QString text) const;
};

/// Searches folders and unpacks archives. Fails for a path that holds nothing to show.
Result<Inputs> findInputs(const QStringList& paths, const std::stop_token& stop);

} // namespace stallview
