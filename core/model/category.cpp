#include "core/model/category.h"

#include "core/model/ids.h"

#include <array>

namespace stallview {

QString categoryTitle(Category category)
{
    static const std::array<QString, categoryCount> titles{"",
                                                           "User event",
                                                           "GC pause",
                                                           "Safepoint",
                                                           "Allocation stall",
                                                           "Concurrent GC",
                                                           "GC phase",
                                                           "Compilation",
                                                           "Memory",
                                                           "Lock",
                                                           "Disk",
                                                           "Network",
                                                           "Sleep"};
    return titles.at(indexOf(category));
}

} // namespace stallview
