#include "ui/panels/latency_panel.h"
#include "ui/panels/path_panel.h"
#include "ui/panels/pauses_panel.h"

namespace stallview {

std::vector<Panel*> createWhyPanels(ViewState& view)
{
    return {new PausesPanel(view), new PathPanel(view), new LatencyPanel(view)};
}

} // namespace stallview
