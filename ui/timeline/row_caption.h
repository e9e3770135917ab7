#pragma once

#include "ui/timeline/row_model.h"

namespace stallview {

/// The words of a row, safe to show.
struct RowCaption {
    QString name;
    /// At the right of the name, such as a tid.
    QString aside;
    /// For a heading: what stands in the place of bars.
    QString note;
    /// Whether the note tells of a problem.
    bool warns = false;
};

RowCaption captionOf(const Row& row, const RowModel& model, const ViewState& view);

} // namespace stallview
