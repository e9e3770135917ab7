#include "core/analysis/length_bins.h"

#include <array>
#include <cmath>

namespace stallview::analysis {
namespace {

struct LengthBins {
    std::array<Duration, lengthBinCount + 1> edges{};
    /// The bin of each step's shortest length.
    std::array<std::uint8_t, lengthStepCount> firstOfStep{};

    LengthBins() noexcept
    {
        for (std::size_t bin = 1; bin < lengthBinCount; ++bin)
            edges[bin] = Duration(std::llround(std::pow(10.0, double(bin - 1) / binsPerDecade)));
        edges.back() = Duration::max();
        for (std::size_t bin = 1; bin < lengthBinCount; ++bin)
            std::fill(firstOfStep.begin() + lengthStepOf(edges[bin] - 1ns) + 1, firstOfStep.end(), bin);
    }
};

const LengthBins lengthBins;

} // namespace

std::span<const Duration> lengthBinEdges()
{
    return lengthBins.edges;
}

std::size_t lengthBinOf(Duration length)
{
    // A step is narrower than a bin, so it holds one edge at most.
    const std::size_t bin = lengthBins.firstOfStep[lengthStepOf(length)];
    return std::min(bin + (length >= lengthBins.edges[bin + 1] ? 1 : 0), lengthBinCount - 1);
}

} // namespace stallview::analysis
