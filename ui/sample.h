#pragma once

#include <QString>

namespace stallview::ui {

/// The sample recording, an archive that is part of the program. This writes it to the user's cache folder if it is
/// not there yet. Empty if that folder cannot be written.
QString samplePath();

} // namespace stallview::ui
