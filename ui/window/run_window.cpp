#include "ui/window/run_window.h"

#include "ui/settings.h"
#include "ui/theme.h"
#include "ui/window/main_window.h"

#include <QApplication>

namespace stallview::ui {

int runWindow(const load::LoadRequest& request, const QStringList& before)
{
    QGuiApplication::setDesktopFileName("stallview");
    QGuiApplication::setWindowIcon(QIcon(":/stallview.svg"));
    prepareLook();
    // Before there are widgets, each of which would have to be styled twice.
    ThemeSwitch::instance().choose(static_cast<ThemeChoice>(userSettings().value("theme").toInt()));
    MainWindow window(request, before);
    window.show();
    return QApplication::exec();
}

} // namespace stallview::ui
