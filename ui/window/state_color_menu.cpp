#include "ui/window/state_color_menu.h"

#include "core/report/totals_tables.h"
#include "ui/settings.h"
#include "ui/theme.h"

#include <QColorDialog>
#include <QMenu>

namespace stallview::ui {
namespace {

QString colorsKey(bool isDark)
{
    return isDark ? "darkStateColors" : "lightStateColors";
}

QString colorKey(bool isDark, State state)
{
    return colorsKey(isDark) + '/' + stateName(state);
}

void applyStoredColors()
{
    const QSettings settings = userSettings();
    for (const bool isDark : {false, true}) {
        std::array<QColor, stateCount> colors;
        for (std::size_t i = 0; i < stateCount; ++i)
            colors[i] = QColor(settings.value(colorKey(isDark, static_cast<State>(i))).toString());
        ThemeSwitch::instance().setStateColors(isDark, colors);
    }
}

} // namespace

void addStateColorMenu(QMenu& parent)
{
    QMenu* menu = parent.addMenu("St&ate Colours");
    for (std::size_t i = 0; i < stateCount; ++i) {
        const auto state = static_cast<State>(i);
        const QString title = report::stateTitle(state, {});
        QAction* action = menu->addAction(title + "…", menu, [=, &parent] {
            const QColor color = QColorDialog::getColor(theme().color(state), parent.parentWidget(), title);
            if (!color.isValid())
                return;
            userSettings().setValue(colorKey(theme().isDark, state), color.name());
            applyStoredColors();
        });
        action->setObjectName("color-" + stateName(state));
        QObject::connect(menu, &QMenu::aboutToShow, action, [=] {
            QPixmap swatch(16, 16);
            swatch.fill(theme().color(state));
            action->setIcon(swatch);
        });
    }
    menu->addSeparator();
    QAction* reset = menu->addAction("&Reset This Theme's", menu, [] {
        userSettings().remove(colorsKey(theme().isDark));
        applyStoredColors();
    });
    reset->setObjectName("resetColors");
    applyStoredColors();
}

} // namespace stallview::ui
