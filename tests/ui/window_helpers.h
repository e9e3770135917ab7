#pragma once

#include "tests/ui/panel_helpers.h"
#include "ui/timeline/timeline_view.h"
#include "ui/window/main_window.h"
#include "ui/window/workspace.h"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QFileDialog>
#include <QLineEdit>
#include <QTimer>
#include <QWheelEvent>

namespace stallview::test {

/// Shows the window at 1280x720 and waits until it has the keyboard and has finished loading.
[[nodiscard]] inline bool settle(ui::MainWindow& window)
{
    window.resize(1280, 720);
    window.show();
    window.activateWindow();
    return QTest::qWaitForWindowActive(&window) && QTest::qWaitFor([&] { return !window.isLoading(); }, 60'000);
}

inline bool arePanelsUpToDate(const ui::MainWindow& window)
{
    return std::ranges::all_of(window.workspace().panels(),
                               [](const ui::Panel* panel) { return !panel->isVisible() || panel->isUpToDate(); });
}

inline ui::Panel& panelTitled(const ui::MainWindow& window, const QString& title)
{
    return **std::ranges::find(window.workspace().panels(), title, &ui::Panel::title);
}

/// Presses the key as a user would: it goes to the shortcuts, or to whatever has the focus.
inline void press(ui::MainWindow& window, Qt::Key key, Qt::KeyboardModifiers modifiers = {})
{
    QTest::keyClick(window.windowHandle(), key, modifiers);
}

inline void trigger(ui::MainWindow& window, const char* action)
{
    window.findChild<QAction*>(action)->trigger();
}

inline void drag(QWidget* widget, Qt::MouseButton button, QPoint from, QPoint to, Qt::KeyboardModifiers modifiers = {})
{
    QTest::mousePress(widget, button, modifiers, from);
    for (const QPoint point : {(from + to) / 2, to}) {
        QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, button, modifiers);
        QApplication::sendEvent(widget, &move);
    }
    QTest::mouseRelease(widget, button, modifiers, to);
}

inline void turnWheel(QWidget* widget, QPoint position, QPoint angle, Qt::KeyboardModifiers modifiers = {})
{
    QWheelEvent event(position, widget->mapToGlobal(position), {}, angle, Qt::NoButton, modifiers, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(widget, &event);
}

/// Hands the next modal dialog of the type to `answer`, which must close it.
template <class Dialog = QDialog, class Answer>
void answerDialog(QObject& context, Answer answer)
{
    auto* timer = new QTimer(&context);
    QObject::connect(timer, &QTimer::timeout, timer, [timer, answer] {
        if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
            timer->stop();
            answer(*dialog);
        }
    });
    timer->start(10);
}

/// Answers the next file dialog.
inline void chooseFile(QObject& context, const QString& path)
{
    answerDialog<QFileDialog>(context, [path](QFileDialog& dialog) {
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog&>(dialog).accept();
    });
}

} // namespace stallview::test
