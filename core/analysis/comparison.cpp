#include "core/analysis/comparison.h"

namespace stallview::analysis {

Comparison compare(const ComparedSides& /*sides*/, const std::stop_token& /*stop*/)
{
    return {{}, {}, {}, "Nothing was compared."};
}

} // namespace stallview::analysis
