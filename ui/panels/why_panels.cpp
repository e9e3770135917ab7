#include "ui/panels/panel.h"

namespace stallview {

std::vector<Panel*> createWhyPanels(ViewState&)
{
    return {};
}

} // namespace stallview
