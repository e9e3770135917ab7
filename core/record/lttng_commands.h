#pragma once

#include "core/record/trace_options.h"

#include <QStringList>

namespace stallview::record {

enum class LttngDomains : std::uint8_t { Kernel, UserSpace, Both };

/// The arguments of `lttng` for each step of a session that records all that Stallview uses.
struct LttngCommands {
    QStringList create;
    /// The channels and their events.
    QList<QStringList> kernel;
    QList<QStringList> userSpace;
    QStringList start;
    /// Stops too, and waits until the buffers are written.
    QStringList destroy;
};

/// The kernel channel with the most events. Its stream files are named after it.
inline constexpr const char* mainChannel = "stallview";

LttngCommands lttngCommands(const QString& session, const QString& folder, const TraceOptions& options,
                            LttngDomains domains);

} // namespace stallview::record
