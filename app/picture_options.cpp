#include "app/picture_options.h"

#include "ui/save_file.h"
#include "ui/timeline/picture.h"

namespace stallview::app {

QList<QCommandLineOption> pictureOptions()
{
    return {
        {{"o", "output"}, "The picture. Its ending chooses the format.", "FILE"},
        {"width", "In pixels (default: 1600).", "PX", "1600"},
        {"scale", "2 doubles a PNG's pixels, for dense screens (default: 1).", "N", "1"},
        {"theme", "light (default) or dark.", "THEME", "light"},
    };
}

QString misusedBoundedNumber(const QCommandLineParser& arguments, const QString& option, int least, int most)
{
    const int value = arguments.value(option).toInt();
    return value >= least && value <= most
               ? QString()
               : QStringLiteral("--%1 takes a whole number from %2 to %3").arg(option).arg(least).arg(most);
}

QString misusedPictureOption(const QCommandLineParser& arguments)
{
    if (!ui::pictureFormatOf(arguments.value("output")))
        return "name the picture with -o, ending in .png, .svg or .pdf";
    if (arguments.value("theme") != "light" && arguments.value("theme") != "dark")
        return "--theme takes light or dark";
    const QString ofWidth =
        misusedBoundedNumber(arguments, "width", ui::TimelinePicture::leastWidth, ui::TimelinePicture::mostWidth);
    return ofWidth.isEmpty() ? misusedBoundedNumber(arguments, "scale", 1, 2) : ofWidth;
}

const ui::Theme& pictureTheme(const QCommandLineParser& arguments)
{
    return arguments.value("theme") == "dark" ? ui::Theme::dark() : ui::Theme::light();
}

} // namespace stallview::app
