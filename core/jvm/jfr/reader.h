#pragma once

#include "core/jvm/recording.h"

#include <QIODevice>

namespace stallview::jvm {

/// Takes any bytes.
JvmReading readJfr(QIODevice& device, const JvmReadOptions& options = {});

} // namespace stallview::jvm
