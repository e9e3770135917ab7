#pragma once

#include "ui/view_state.h"

namespace stallview::ui {

struct SelectedStack {
    /// "Blocked in".
    QString title;
    /// From the root in. Empty if the selected state or span has no known stack.
    std::vector<NameId> frames;
};

SelectedStack selectedStack(const ViewState& view);

} // namespace stallview::ui
