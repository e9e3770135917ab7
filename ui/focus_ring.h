#pragma once

#include <QFocusEvent>

namespace stallview::ui {

bool cameByKeyboard(const QFocusEvent& event);

/// Outlines the widget while it has a focus that came by keyboard. For those that the style leaves unmarked.
void addFocusRing(QWidget& widget);

} // namespace stallview::ui
