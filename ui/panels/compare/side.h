#pragma once

#include <QColor>

#include <array>

namespace stallview::ui {

enum class Side : std::uint8_t { Before, After };

inline constexpr std::array bothSides{Side::Before, Side::After};

template <class Pair>
auto& sideOf(Pair& pair, Side side)
{
    return side == Side::Before ? pair.before : pair.after;
}

constexpr Side opposite(Side side)
{
    return side == Side::Before ? Side::After : Side::Before;
}

/// "Before", "After".
QString sideTitle(Side side);
QColor sideColor(Side side);

} // namespace stallview::ui
