#include "ui/panels/parts/figure_strip.h"

#include "ui/theme.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>

#include <algorithm>
#include <numeric>

namespace stallview::ui {
namespace {

constexpr QMargins stripMargins(12, 8, 12, 6);

QFont figureTitleFont()
{
    return scaledFont(0.92);
}

QFont figureValueFont(bool isSmall)
{
    return scaledFont(isSmall ? 1 : 1.25, QFont::DemiBold);
}

} // namespace

FigureStrip::FigureStrip()
{
    setAccessibleName("Figures");
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", this, [this] { QGuiApplication::clipboard()->setText(accessibleDescription()); });
}

void FigureStrip::setFigures(const std::vector<report::Figure>& figures)
{
    m_items.clear();
    QString description;
    for (const report::Figure& figure : figures) {
        if (figure.name.title.isEmpty())
            continue;
        m_items.push_back({figure.name, report::cellText(figure.value, {})});
        description += figure.name.title + ": " + m_items.back().value + '\n';
    }
    setAccessibleDescription(description);
    updateGeometry();
    update();
}

QString FigureStrip::text(const QString& key) const
{
    const auto found = std::ranges::find(m_items, key, [](const Item& item) { return item.name.key; });
    return found == m_items.end() ? QString() : found->value;
}

/// On one line each item is as wide as it needs. On several they stand in columns.
std::vector<QRect> FigureStrip::placeItems(int width, bool isSmall) const
{
    const int gap = isSmall ? 12 : 18;
    const QFontMetrics title(figureTitleFont());
    const QFontMetrics value(figureValueFont(isSmall));
    const int height = title.height() + QFontMetrics(figureValueFont(false)).height();
    const int room = width - stripMargins.left() - stripMargins.right();
    for (std::size_t columns = m_items.size(); columns > 0; --columns) {
        std::vector<int> widths(columns);
        for (std::size_t i = 0; i < m_items.size(); ++i) {
            widths[i % columns] = std::max({widths[i % columns], title.horizontalAdvance(m_items[i].name.title) + 2,
                                            value.horizontalAdvance(m_items[i].value) + 2});
        }
        const int count = static_cast<int>(columns);
        const int spare = room - std::accumulate(widths.begin(), widths.end(), gap * (count - 1));
        if (spare < 0 && columns > 1)
            continue;
        std::vector<QRect> places;
        for (int i = 0, x = 0; i < std::ssize(m_items); ++i) {
            x = i % count == 0 ? stripMargins.left() : x;
            places.emplace_back(x, stripMargins.top() + i / count * (height + 6), std::min(widths[i % count], room),
                                height);
            x += widths[i % count] + gap + std::min(spare / count, gap);
        }
        return places;
    }
    return {};
}

/// Whether they save a wide strip from wrapping. A narrow one wraps anyway.
bool FigureStrip::needsSmallValues(int width) const
{
    const auto wraps = [&](bool isSmall) {
        const std::vector<QRect> places = placeItems(width, isSmall);
        return !places.empty() && places.back().top() > places.front().top();
    };
    return wraps(false) && (!wraps(true) || width > fontMetrics().height() * 40);
}

int FigureStrip::heightForWidth(int width) const
{
    const std::vector<QRect> places = placeItems(width, needsSmallValues(width));
    return places.empty() ? 0 : places.back().bottom() + stripMargins.bottom();
}

QSize FigureStrip::sizeHint() const
{
    return {280, heightForWidth(width())};
}

void FigureStrip::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const bool isSmall = needsSmallValues(width());
    const std::vector<QRect> places = placeItems(width(), isSmall);
    const auto draw = [&](const QRect& place, Qt::Alignment where, const QString& text) {
        painter.drawText(place, where, painter.fontMetrics().elidedText(text, Qt::ElideRight, place.width()));
    };
    for (std::size_t i = 0; i < places.size(); ++i) {
        painter.setFont(figureTitleFont());
        painter.setPen(theme().mutedText);
        draw(places[i], Qt::AlignTop, m_items[i].name.title);
        painter.setFont(figureValueFont(isSmall));
        painter.setPen(theme().text);
        draw(places[i].adjusted(0, 0, 0, isSmall ? -2 : 0), Qt::AlignBottom, m_items[i].value);
    }
}

} // namespace stallview::ui
