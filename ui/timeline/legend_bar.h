#pragma once

#include "ui/view_state.h"

#include <QWidget>

namespace stallview::ui {

/// The legend under the timeline.
class LegendBar : public QWidget {
public:
    explicit LegendBar(const ViewState& view);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fit();

    const ViewState& m_view;
};

} // namespace stallview::ui
