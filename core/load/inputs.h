#pragma once

#include "core/load/trace_formats.h"
#include "core/load/unpack_folder.h"

#include <map>

namespace stallview::load {

/// What the user's paths hold.
struct Inputs {
    std::vector<TraceFiles> traces;
    /// That of all the traces. Null if there are none.
    const source::TraceFormat* format = nullptr;
    QStringList jvmFiles;
    /// How many of the paths hold a trace.
    int pathsWithTraces = 0;
    std::vector<Diagnostic> diagnostics;

    /// Holds what stands in for the user's paths: unpacked archives, and links to pipes and to names that are not
    /// UTF-8.
    std::shared_ptr<UnpackFolder> unpacked;
    /// Whether an archive broke off, or found no room.
    bool isUnpackedInPart = false;
    /// The path that each of those stands for, the latest first.
    std::map<QString, QString, std::greater<>> standIns;

    TraceFileSet traceFiles() const;
    /// An error about the path unless a range can be cut from the traces, or opened alone.
    std::optional<Error> refuseRanges(const QString& path) const;
    /// Null without traces.
    std::shared_ptr<const source::TraceSource> source() const;
    bool isStandIn(const QString& path) const;
    /// The text with unpacked files named by their archive, as in "/a/b.zip/kernel", which can be opened again.
    QString asUserKnowsIt(QString text) const;
    /// The path that a file would have if the user had unpacked it where it lies: "/a/gc.log.0" for "/a/gc.log.0.gz".
    QString nameIfUnpacked(const QString& path) const;
};

/// Searches folders and unpacks archives. Fails for a path that holds nothing to show.
Result<Inputs> findInputs(const QStringList& paths, const std::stop_token& stop, TraceFormats formats = traceFormats());

} // namespace stallview::load
