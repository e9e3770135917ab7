#pragma once

#include "core/load/loader.h"

#include <QCommandLineParser>

namespace stallview::app {

/// The options that the window and the commands share.
QList<QCommandLineOption> loadOptions();
/// All that the program takes when no command is named.
QList<QCommandLineOption> windowOptions();

/// The error is a wrong usage.
Result<load::LoadRequest> loadRequestFrom(const QCommandLineParser& arguments);

} // namespace stallview::app
