#include "ui/panels/events_panel.h"

namespace stallview {

std::vector<Panel*> createEventsPanels(ViewState& view)
{
    return {new EventsPanel(view)};
}

} // namespace stallview
