#include "core/analysis/length_bins.h"

#include <cmath>

namespace stallview::analysis {

std::span<const Duration> lengthBinEdges()
{
    static const std::vector<Duration> edges = [] {
        constexpr int decades = 18;
        std::vector<Duration> all{0ns};
        for (int step = 0; step <= decades * binsPerDecade; ++step)
            all.emplace_back(std::llround(std::pow(10.0, double(step) / binsPerDecade)));
        all.push_back(Duration::max());
        return all;
    }();
    return edges;
}

} // namespace stallview::analysis
