#pragma once

#include "core/report/resource_table.h"

namespace stallview {

extern const ResourceTable connectionsByProcess;

} // namespace stallview
