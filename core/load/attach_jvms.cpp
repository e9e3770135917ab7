#include "core/load/attach_jvms.h"

namespace stallview {

bool isJvmFile(const QString&)
{
    return false;
}

std::optional<Error> attachJvms(Trace& trace, const QStringList& files, std::optional<Duration>, const std::stop_token&)
{
    if (trace.cpus.empty())
        return Error{files.join(", ") + ": no reader for this input"};
    return std::nullopt;
}

} // namespace stallview
