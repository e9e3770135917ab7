#include "ui/panels/compiler_panel.h"
#include "ui/panels/gc_panel.h"
#include "ui/panels/heap_panel.h"

namespace stallview {

std::vector<Panel*> createJvmPanels(ViewState& view)
{
    return {new GcPanel(view), new CompilerPanel(view), new HeapPanel(view)};
}

} // namespace stallview
