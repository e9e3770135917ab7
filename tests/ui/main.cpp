#include "tests/support/test_registry.h"
#include "ui/theme.h"

#include <QApplication>

int main(int argc, char** argv)
{
    return stallview::test::runTests(argc, argv, [](int& count, char** values) {
        auto application = std::make_unique<QApplication>(count, values);
        stallview::ui::prepareLook();
        stallview::ui::ThemeSwitch::instance().choose(stallview::ui::ThemeChoice::Light);
        return application;
    });
}
