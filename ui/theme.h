#pragma once

#include "core/model/category.h"
#include "core/model/state.h"

#include <QColor>
#include <QFont>
#include <QObject>

#include <functional>

namespace stallview::ui {

struct Theme {
    bool isDark = false;
    /// Behind toolbars and headings.
    QColor window;
    /// Behind rows, tables and charts.
    QColor base;
    QColor text;
    QColor mutedText;
    QColor grid;
    QColor border;
    QColor accent;
    QColor warning;
    QColor pause;
    QColor safepoint;
    QColor concurrent;
    QColor compilation;
    QColor heap;
    QColor stall;
    QColor lock;
    QColor disk;
    QColor network;
    QColor sleep;
    std::array<QColor, stateCount> states;
    std::array<QColor, 10> categories;

    QColor color(State state) const { return states[indexOf(state)]; }
    /// General and Mark have the colour of muted text.
    QColor color(Category category) const;
    /// For data with no colour of its own. The colours repeat.
    QColor series(std::size_t index) const { return categories[index % categories.size()]; }

    static const Theme& light();
    static const Theme& dark();
};

/// The theme that the window has now.
const Theme& theme();

QColor withAlpha(QColor color, double alpha);
/// `share` of the second colour over the first.
QColor mixed(const QColor& first, const QColor& second, double share);
/// Black or white, whichever reads better on the colour.
QColor textColorOn(const QColor& background);

/// The application's font, scaled.
QFont scaledFont(double factor, QFont::Weight weight = QFont::Normal);
/// The system's font of fixed width, at the size of that.
QFont fixedWidthFont(double factor);

enum class ThemeChoice : std::uint8_t { System, Light, Dark };

/// Gives the application the palette and style sheet of a theme.
class ThemeSwitch : public QObject {
    Q_OBJECT

public:
    static ThemeSwitch& instance();

    ThemeChoice choice() const { return m_choice; }
    void choose(ThemeChoice choice);
    const Theme& current() const { return *m_current; }
    /// The light or the dark theme, with the user's colours.
    const Theme& customised(bool isDark) const { return isDark ? m_dark : m_light; }
    /// An invalid colour stands for the theme's own.
    void setStateColors(bool isDark, const std::array<QColor, stateCount>& colors);
    /// Has theme() be the light one meanwhile, unknown to the widgets. So `draw` must not process events.
    void runInLightTheme(const std::function<void()>& draw);

signals:
    void changed();

private:
    ThemeSwitch() = default;

    ThemeChoice m_choice = ThemeChoice::System;
    Theme m_light = Theme::light();
    Theme m_dark = Theme::dark();
    const Theme* m_current = &m_light;
};

/// Sets the style and font. Call it once, before any widget or picture is made.
void prepareLook();

} // namespace stallview::ui
