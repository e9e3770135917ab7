#pragma once

#include "core/report/resource_table.h"

namespace stallview::report {

extern const ResourceTable ioByDisk;
extern const ResourceTable ioByProcess;
extern const ResourceTable ioByFile;

} // namespace stallview::report
