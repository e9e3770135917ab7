#pragma once

#include "core/report/resource_table.h"

namespace stallview::report {

extern const ResourceTable connectionsByProcess;

} // namespace stallview::report
