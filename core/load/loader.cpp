#include "core/load/loader.h"

namespace stallview {

Result<TracePtr> loadTrace(const LoadRequest& request, const LoadObserver&, const std::stop_token&)
{
    return Error{request.paths.join(", ") + ": no reader for this input"};
}

} // namespace stallview
