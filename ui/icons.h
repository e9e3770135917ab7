#pragma once

#include <QIcon>

namespace stallview::ui {

/// The icon resources/icons/NAME.svg, always in the colour of the current theme's text.
QIcon themedIcon(const QString& name);

} // namespace stallview::ui
