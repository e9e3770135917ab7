#include "ui/run_window.h"

#include <QApplication>
#include <QMainWindow>

namespace stallview {

int runWindow(const LoadRequest& request)
{
    QMainWindow window;
    window.setWindowTitle(request.paths.join(' '));
    window.show();
    return QApplication::exec();
}

} // namespace stallview
