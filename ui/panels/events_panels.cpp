#include "ui/panels/panel.h"

namespace stallview {

std::vector<Panel*> createEventsPanels(ViewState&)
{
    return {};
}

} // namespace stallview
