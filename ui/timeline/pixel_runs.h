#pragma once

#include "core/model/state.h"
#include "ui/timeline/time_scale.h"

#include <QRgb>

namespace stallview::ui {

/// Neighbouring pixel columns of a bar that look alike: layers of colour, from the bar's floor up.
struct PixelRun {
    struct Layer {
        /// A share of the bar's height.
        float height;
        QRgb color;
    };

    int firstColumn = 0;
    int endColumn = 0;
    /// Translucent, above the layers. It shows that something happened which is too brief for its share to be seen.
    QRgb hint = 0;
    std::uint32_t layerCount = 0;
    std::array<Layer, stateCount> layers;

    void add(float height, QRgb color)
    {
        if (height > 0)
            layers[layerCount++] = {height, color};
    }
};

using PixelRuns = std::vector<PixelRun>;

inline float shareOf(Duration part, Duration whole)
{
    return static_cast<float>(part.count()) / static_cast<float>(whole.count());
}

/// Calls `fill(i, run)` for each bucket that holds any time, and joins neighbours of one equal layer.
template <class Fill>
PixelRuns runsOf(const Buckets& buckets, Fill fill)
{
    PixelRuns runs;
    runs.reserve(buckets.size());
    for (std::size_t i = 0; i < buckets.size(); ++i) {
        PixelRun run;
        run.firstColumn = buckets.columns[i];
        run.endColumn = buckets.columns[i + 1];
        const bool isEmpty = buckets.range(i).empty();
        if (!isEmpty)
            fill(i, run);
        PixelRun* last = !runs.empty() && runs.back().endColumn == run.firstColumn ? &runs.back() : nullptr;
        if (last && (isEmpty ||
                     (run.layerCount == 1 && last->layerCount == 1 && run.hint == last->hint &&
                      run.layers[0].height == last->layers[0].height && run.layers[0].color == last->layers[0].color)))
            last->endColumn = run.endColumn;
        else if (run.layerCount > 0)
            runs.push_back(run);
    }
    return runs;
}

} // namespace stallview::ui
