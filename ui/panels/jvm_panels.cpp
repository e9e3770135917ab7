#include "ui/panels/panel.h"

namespace stallview {

std::vector<Panel*> createJvmPanels(ViewState&)
{
    return {};
}

} // namespace stallview
