#pragma once

#include "ui/timeline/canvas.h"
#include "ui/timeline/row_model.h"

namespace stallview::ui {

/// Consecutive rows, moved by `shift` and cut to the picture's stretch from `top` to `bottom`.
struct RowBand {
    std::span<const Row> rows;
    int shift = 0;
    int top = 0;
    int bottom = 0;
};

/// All that one picture of the ruler and rows depends on.
struct Scene {
    const ViewState& view;
    const RowModel& model;
    const Theme& colors;
    TimeScale scale;
    int width = 0;
    int rulerTop = 0;
    /// From top to bottom, with no room between them. On screen the first may be the pinned rows.
    std::vector<RowBand> bands;
    /// Whether folded rows wait for their summaries, as a picture's must.
    FoldLoads::Patience patience = FoldLoads::Patience::Waits;
    /// A picture has the raised rows' sentence above the ruler, where there is room for all of it.
    bool isPicture = false;

    const Trace& trace() const { return *view.trace(); }
    /// Such a picture leaves out the arrows that are no part of the proof.
    bool isProof() const { return isPicture && !view.overlay().empty() && view.overlayKind() == OverlayKind::Chain; }
    int rowsTop() const { return rulerTop + metrics().ruler(); }
    int rowsBottom() const { return bands.back().bottom; }
};

/// Draws the ruler, the rows and all that lies over them. On an image, it draws the rows on all cores.
void paintScene(Canvas& canvas, const Scene& scene);

} // namespace stallview::ui
