#pragma once

#include <QString>

namespace stallview {

/// The path of a file from resources/ that ships beside the program, such as "stallview.jfc": under the
/// installation's share/stallview, or in the build folder's copy of it.
QString dataFile(const QString& name);

} // namespace stallview
