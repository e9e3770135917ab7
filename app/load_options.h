#pragma once

#include "core/load/loader.h"

#include <QCommandLineParser>

namespace stallview {

/// The options that the window and the commands share.
QList<QCommandLineOption> loadOptions();

/// The error is a wrong usage.
Result<LoadRequest> loadRequestFrom(const QCommandLineParser& arguments);

} // namespace stallview
