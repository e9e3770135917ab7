#pragma once

class QMenu;

namespace stallview::ui {

/// Adds a submenu that changes the states' colours in the current theme, and applies those chosen earlier.
void addStateColorMenu(QMenu& parent);

} // namespace stallview::ui
