#pragma once

#include "core/report/table_writer.h"
#include "ui/timeline/row_model.h"

namespace stallview::ui {

/// What the trace says about the row at the time, for a tooltip or the Selection panel. The first figure names the
/// row. A fact that the trace lacks is left out.
std::vector<report::Figure> inspect(const ViewState& view, RowId row, Time time);

/// The tooltip, as rich text, for the pixel of a row that covers the range.
QString barToolTip(const ViewState& view, RowId row, TimeRange pixel, Time time);
QString nameToolTip(const ViewState& view, const RowModel& model, const Row& row);

} // namespace stallview::ui
