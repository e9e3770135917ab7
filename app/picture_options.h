#pragma once

#include "ui/theme.h"

#include <QCommandLineParser>

namespace stallview::app {

/// -o, --width, --scale and --theme.
QList<QCommandLineOption> pictureOptions();
/// For Command::misuse.
QString misusedPictureOption(const QCommandLineParser& arguments);
/// Complains unless the option is a whole number from `least` to `most`.
QString misusedBoundedNumber(const QCommandLineParser& arguments, const QString& option, int least, int most);
const ui::Theme& pictureTheme(const QCommandLineParser& arguments);

} // namespace stallview::app
