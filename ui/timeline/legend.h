#pragma once

#include "ui/timeline/canvas.h"
#include "ui/timeline/row_model.h"

#include <bitset>

namespace stallview::ui {

/// What rows can show.
struct LegendScope {
    bool hasStates = false;
    std::bitset<categoryCount> categories;
    /// Whether a folded group's heat strip has a line of no category, such as that of interrupts.
    bool hasGreyHeat = false;
};

LegendScope legendScopeOf(const Trace& trace);
LegendScope legendScopeOf(const Trace& trace, const std::vector<std::span<const Row>>& rows);

/// What the colours and heights in the view's rows mean, wrapped to a width.
class Legend {
public:
    Legend(const ViewState& view, const Theme& colors, int width)
        : Legend(view, colors, width, legendScopeOf(*view.trace()))
    {
    }
    Legend(const ViewState& view, const Theme& colors, int width, const LegendScope& scope);

    int height() const;
    QStringList titles() const;
    void paint(Canvas& canvas, int top) const;

private:
    struct Entry {
        QString title;
        /// Invalid for hatching.
        QColor color;
        float height = 1;
        bool isMark = false;
        QRectF place;
    };

    const Theme& m_colors;
    int m_width;
    std::vector<Entry> m_entries;
};

} // namespace stallview::ui
