#pragma once

#include "core/report/resource_table.h"

namespace stallview {

extern const ResourceTable memoryOfProcesses;

} // namespace stallview
