#pragma once

#include <QFont>

#include <array>

namespace stallview::ui {

enum class Face : std::uint8_t { Plain, Bold, Small, SmallBold, Title };

/// The timeline's fonts and sizes in logical pixels. They follow the application's font.
struct Metrics {
    std::array<QFont, 5> fonts;
    /// The height of a line of text.
    int line = 0;

    const QFont& font(Face face) const { return fonts[static_cast<std::size_t>(face)]; }
    int row() const { return line + 6; }
    int bar() const { return line + 2; }
    int heading() const { return line + 9; }
    int ruler() const { return line + 11; }
    /// Under a CPU's bar: the threads that wait for it.
    int queueLane() const { return 5; }
    /// For a CPU that is one of many.
    int denseRow() const { return line + 1; }
    /// For spans under a thread, or under other spans.
    int spanRow() const { return line; }
    /// The width of the rows' names in a timeline this wide.
    int names(int width) const { return std::clamp(width / 5, line * 14, line * 19); }
};

const Metrics& metrics();

} // namespace stallview::ui
