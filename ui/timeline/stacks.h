#pragma once

#include "core/model/jvm.h"
#include "core/model/trace.h"
#include "ui/theme.h"
#include "ui/timeline/time_scale.h"

// The geometry of the bars. Each function costs per bucket, however many events there are.

namespace stallview {

/// Some pixel columns of a lane that look alike: layers of colour, from the lane's floor up.
struct Stack {
    struct Layer {
        /// A share of the lane's height.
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

using Stacks = std::vector<Stack>;

/// How tall a state's bar is, as a share of its lane.
float heightOf(State state);

/// Each state's layer is as tall as its share of the bucket times heightOf(state).
Stacks stateStacks(const Track& track, const Buckets& buckets, const Theme& colors);
/// The same for the mean of all CPUs.
Stacks loadStacks(const Trace& trace, const Buckets& buckets, const Theme& colors);
/// The CPU's true share of time in threads, in the colour of a thread that ran in the bucket.
Stacks turnStacks(const Cpu& cpu, const Buckets& buckets, const Theme& colors);
/// The number of threads that wait for the CPU, hanging from the top of the lane; four fill it. A crowded bucket
/// shows the mean of its first part.
Stacks queueStacks(const Cpu& cpu, const Buckets& buckets, const Theme& colors, const QColor& ground);

Stacks coverageStacks(const Coverage& coverage, const Buckets& buckets, const QColor& color);
/// GC pauses, under the rest of the stops.
Stacks stopStacks(const Jvm& jvm, const Buckets& buckets, const Theme& colors);
/// Straight lines between the samples, under a line that is `lineShare` of the lane thick.
Stacks heapStacks(const Jvm& jvm, std::int64_t peak, const Buckets& buckets, const Theme& colors, float lineShare);

QColor threadColor(ThreadId thread, const Theme& colors);

} // namespace stallview
