#pragma once

#include "ui/timeline/canvas.h"
#include "ui/view_state.h"

namespace stallview::ui {

/// What the colours and heights in the view's rows mean, wrapped to a width.
class Legend {
public:
    Legend(const ViewState& view, const Theme& colors, int width);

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
