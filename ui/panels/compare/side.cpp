#include "ui/panels/compare/side.h"

#include "ui/theme.h"

namespace stallview::ui {

QString sideTitle(Side side)
{
    return side == Side::Before ? "Before" : "After";
}

QColor sideColor(Side side)
{
    return side == Side::Before ? theme().mutedText : theme().accent;
}

} // namespace stallview::ui
