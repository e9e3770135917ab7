#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QProxyStyle>
#include <QScopedValueRollback>
#include <QStyleHints>
#include <QToolTip>

namespace stallview::ui {
namespace {

bool systemIsDark()
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    // A palette with nothing set gives way to the desktop's.
    QApplication::setPalette(QPalette());
    return QApplication::palette().color(QPalette::Window).lightness() < 128;
#endif
}

/// Fusion without its pictures on dialog buttons, which clash with the icons here.
class PlainStyle final : public QProxyStyle {
public:
    PlainStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, more);
    }
};

QPalette paletteOf(const Theme& colors)
{
    QPalette palette(colors.window, colors.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, mixed(colors.window, colors.text, 0.38));
    }
    palette.setColor(QPalette::Base, colors.base);
    palette.setColor(QPalette::AlternateBase, mixed(colors.base, colors.window, 0.6));
    palette.setColor(QPalette::ToolTipBase, colors.base);
    palette.setColor(QPalette::PlaceholderText, colors.mutedText);
    palette.setColor(QPalette::Highlight, mixed(colors.base, colors.accent, colors.isDark ? 0.36 : 0.22));
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::Mid, colors.border);
    return palette;
}

QString styleSheetOf(const Theme& colors)
{
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    const std::initializer_list<std::pair<const char*, QColor>> values{
        {"$window", colors.window},
        {"$base", colors.base},
        {"$text", colors.text},
        {"$muted", colors.mutedText},
        {"$grid", colors.grid},
        {"$border", colors.border},
        {"$accent", colors.accent},
        {"$onAccent", textColorOn(colors.accent)},
        {"$warning", colors.warning},
        {"$hover", mixed(colors.window, colors.text, 0.08)},
        {"$handle", mixed(colors.base, colors.text, 0.24)},
        {"$chosen", paletteOf(colors).color(QPalette::Highlight)},
    };
    for (const auto& [name, color] : values)
        sheet.replace(QLatin1String(name), color.name());
    return sheet;
}

} // namespace

QColor Theme::color(Category category) const
{
    switch (category) {
    case Category::GcPause:
        return pause;
    case Category::Safepoint:
        return safepoint;
    case Category::AllocationStall:
        return stall;
    case Category::ConcurrentGc:
        return concurrent;
    case Category::GcPhase:
        return mixed(base, heap, 0.55);
    case Category::Compilation:
        return compilation;
    case Category::Memory:
        return heap;
    case Category::Lock:
        return lock;
    case Category::Disk:
        return disk;
    case Category::Network:
        return network;
    case Category::Sleep:
        return sleep;
    case Category::General:
    case Category::Mark:
        break;
    }
    return mutedText;
}

const Theme& Theme::light()
{
    static const Theme colors{
        .isDark = false,
        .window = 0xf5f6f8,
        .base = 0xffffff,
        .text = 0x1d2330,
        .mutedText = 0x646d7e,
        .grid = 0xeceef2,
        .border = 0xd9dde4,
        .accent = 0x2563d9,
        .warning = 0xb45309,
        .pause = 0xdf3f48,
        .safepoint = 0xe8868b,
        .concurrent = 0x18a2a8,
        .compilation = 0x8a63d2,
        .heap = 0x5b7fa6,
        .stall = 0xd9601c,
        .lock = 0xb8336a,
        .disk = 0x9a6b4f,
        .network = 0x1b8fc4,
        .sleep = 0xb9b08a,
        // Unknown, Running, Syscall, Irq, Softirq, WaitCpu, Blocked, Idle
        .states = {0x9a9da3, 0x35a85b, 0x3b7de0, 0xd13fb4, 0x7446c2, 0xf59b23, 0xd6cfb4, 0xdfe3ea},
        .categories = {0x3b7de0, 0xf08c2e, 0x35a85b, 0xdf5560, 0x8a63d2, 0x18a2a8, 0xd766ae, 0xc2a21c, 0x9a6b4f,
                       0x6b829e},
    };
    return colors;
}

const Theme& Theme::dark()
{
    static const Theme colors{
        .isDark = true,
        .window = 0x1d2027,
        .base = 0x14161b,
        .text = 0xe2e5eb,
        .mutedText = 0x949cab,
        .grid = 0x22252d,
        .border = 0x31363f,
        .accent = 0x6aa5ff,
        .warning = 0xf2b04c,
        .pause = 0xf2606a,
        .safepoint = 0xb9737a,
        .concurrent = 0x35bcc0,
        .compilation = 0xa888ee,
        .heap = 0x7fa3cc,
        .stall = 0xf07f3c,
        .lock = 0xe0629a,
        .disk = 0xb88868,
        .network = 0x4db4e6,
        .sleep = 0x857e60,
        .states = {0x73777f, 0x42b96b, 0x4f8ff0, 0xe45cc8, 0x9a73e8, 0xf5a53a, 0x756f58, 0x2c3039},
        .categories = {0x5b97f2, 0xf59e4b, 0x4cbd74, 0xef6f79, 0xa888ee, 0x35bcc0, 0xe583c0, 0xd6ba3e, 0xb88868,
                       0x8ba1bd},
    };
    return colors;
}

const Theme& theme()
{
    return ThemeSwitch::instance().current();
}

QColor withAlpha(QColor color, double alpha)
{
    color.setAlphaF(static_cast<float>(alpha));
    return color;
}

QColor mixed(const QColor& first, const QColor& second, double share)
{
    const auto mix = [share](int from, int to) { return qRound(from + (to - from) * share); };
    return {mix(first.red(), second.red()), mix(first.green(), second.green()), mix(first.blue(), second.blue())};
}

QColor textColorOn(const QColor& background)
{
    return qGray(background.rgb()) > 140 ? QColor(0x10, 0x14, 0x1c) : QColor(Qt::white);
}

QFont scaledFont(double factor, QFont::Weight weight)
{
    QFont font = QApplication::font();
    if (font.pointSizeF() > 0)
        font.setPointSizeF(font.pointSizeF() * factor);
    else
        font.setPixelSize(qRound(font.pixelSize() * factor));
    font.setWeight(weight);
    return font;
}

QFont fixedWidthFont(double factor)
{
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(scaledFont(factor).pointSizeF());
    return font;
}

ThemeSwitch& ThemeSwitch::instance()
{
    static ThemeSwitch only;
    return only;
}

void ThemeSwitch::choose(ThemeChoice choice)
{
    m_choice = choice;
    const bool isDark = choice == ThemeChoice::System ? systemIsDark() : choice == ThemeChoice::Dark;
    m_current = &customised(isDark);
    QApplication::setPalette(paletteOf(*m_current));
    QToolTip::setPalette(paletteOf(*m_current));
    if (const QString sheet = styleSheetOf(*m_current); sheet != qApp->styleSheet())
        qApp->setStyleSheet(sheet);
    emit changed();
}

void ThemeSwitch::setStateColors(bool isDark, const std::array<QColor, stateCount>& colors)
{
    std::array<QColor, stateCount> states = (isDark ? Theme::dark() : Theme::light()).states;
    for (std::size_t i = 0; i < stateCount; ++i)
        states[i] = colors[i].isValid() ? colors[i] : states[i];
    if (std::exchange((isDark ? m_dark : m_light).states, states) != states)
        emit changed();
}

void ThemeSwitch::runInLightTheme(const std::function<void()>& draw)
{
    const QScopedValueRollback<const Theme*> light(m_current, &m_light);
    draw();
}

void prepareLook()
{
    QApplication::setStyle(new PlainStyle);
    // A font that the user chose stays. Qt's own default resolves to one too wide for dense rows.
    if (QFont font = QApplication::font(); font.family() == "Sans Serif" || font.family() == "DejaVu Sans") {
        font.setFamilies({"Inter", font.family()});
        font.setPointSizeF(9);
        // Inter would draw the x of 0x3f as a multiplication sign, and -> as an arrow.
        font.setStyleStrategy(QFont::PreferNoShaping);
        QApplication::setFont(font);
    }
}

} // namespace stallview::ui
