#include "ui/panels/jvm/heap_tiles.h"

#include "core/model/text.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QToolTip>

#include <cmath>

namespace stallview::ui {
namespace {

constexpr int tileMargin = 10;
constexpr int legendSwatch = 11;

QColor regionColor(RegionKind kind)
{
    const Theme& colors = theme();
    const auto lighter = [&](RegionKind other) { return mixed(regionColor(other), colors.base, 0.4); };
    switch (kind) {
    case RegionKind::Free:
        return mixed(colors.base, colors.text, 0.11);
    case RegionKind::Uncommitted:
        return mixed(colors.base, colors.text, 0.04);
    case RegionKind::Eden:
        return colors.series(2);
    case RegionKind::Survivor:
        return colors.series(7);
    case RegionKind::Old:
        return colors.series(0);
    case RegionKind::Pinned:
        return colors.series(5);
    case RegionKind::HumongousStart:
        return colors.series(3);
    case RegionKind::HumongousRest:
        return lighter(RegionKind::HumongousStart);
    case RegionKind::Archive:
        return colors.series(4);
    case RegionKind::OpenArchive:
        return lighter(RegionKind::Archive);
    case RegionKind::CollectionSet:
        return colors.series(1);
    case RegionKind::Trash:
        return colors.series(8);
    case RegionKind::Other:
        break;
    }
    return colors.series(9);
}

} // namespace

TilePalette::TilePalette(const analysis::HeapStream& stream)
{
    for (const RegionKind kind : stream.kinds)
        m_named.push_back(regionColor(kind));
}

QColor TilePalette::color(analysis::TileLook look) const
{
    switch (look.kind) {
    case analysis::TileLook::Kind::Named:
        return m_named[look.name];
    case analysis::TileLook::Kind::Shaded:
        return mixed(theme().base, theme().series(0), 0.14 + 0.86 * look.shade);
    case analysis::TileLook::Kind::AboveMaximum:
        return theme().series(4);
    case analysis::TileLook::Kind::Unknown:
        return mixed(theme().base, theme().color(State::Unknown), 0.45);
    case analysis::TileLook::Kind::Outline:
        break;
    }
    return theme().base;
}

void TilePalette::paint(QPainter& painter, const QRectF& box, analysis::TileLook look) const
{
    using Kind = analysis::TileLook::Kind;
    if (box.width() < 5 || look.kind == Kind::Named || look.kind == Kind::Shaded)
        return painter.fillRect(box, color(look));
    painter.setPen(look.kind == Kind::AboveMaximum ? color(look) : mixed(theme().base, theme().text, 0.22));
    painter.setBrush(look.kind == Kind::Unknown ? QBrush(theme().color(State::Unknown), Qt::BDiagPattern) : QBrush());
    painter.drawRect(box.adjusted(0, 0, -1, -1));
    if (const double inset = std::max(2.0, std::round(box.width() / 5)); look.kind == Kind::AboveMaximum)
        painter.fillRect(box.adjusted(inset, inset, -inset, -inset), color(look));
}

TileGrid::TileGrid(std::function<QString(std::size_t)> describe) : m_describe(std::move(describe))
{
    setAccessibleName("Heap regions");
    setMouseTracking(true);
}

void TileGrid::setReading(std::shared_ptr<const analysis::StreamReading> reading)
{
    m_reading = std::move(reading);
    setAccessibleDescription(m_reading->summary());
    if (m_hovered >= m_reading->tiles().size())
        m_hovered.reset();
    arrange();
    update();
}

void TileGrid::resizeEvent(QResizeEvent*)
{
    arrange();
}

/// The largest squares that fit, in whole pixels while they can be.
void TileGrid::arrange()
{
    constexpr double largestSide = 44;
    const auto count = static_cast<double>(m_reading ? m_reading->tiles().size() : 0);
    const double room = std::max(1, width() - 2 * tileMargin);
    m_side = largestSide;
    while (m_side > 0.1 && std::ceil(count / std::max(1.0, std::floor(room / m_side))) * m_side > height())
        m_side = m_side > 1 ? m_side - 1 : m_side * 0.9;
    m_columns = static_cast<std::size_t>(std::max(1.0, std::floor(room / m_side)));
}

QRectF TileGrid::tileBox(std::size_t region) const
{
    const double gap = m_side >= 14 ? 2 : m_side >= 4 ? 1 : 0;
    const double left = std::round((width() - static_cast<double>(m_columns) * m_side + gap) / 2);
    const std::size_t row = region / m_columns;
    return {left + static_cast<double>(region % m_columns) * m_side, static_cast<double>(row) * m_side, m_side - gap,
            m_side - gap};
}

void TileGrid::paintEvent(QPaintEvent*)
{
    if (!m_reading)
        return;
    QPainter painter(this);
    const TilePalette colors(m_reading->stream());
    for (std::size_t region = 0; region < m_reading->tiles().size(); ++region)
        colors.paint(painter, tileBox(region), m_reading->look(m_reading->tiles()[region]));
    if (m_hovered) {
        painter.setPen(QPen(theme().text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(tileBox(*m_hovered));
    }
}

void TileGrid::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF cell = (event->position() - tileBox(0).topLeft()) / m_side;
    const std::size_t region = static_cast<std::size_t>(std::max(0.0, cell.y())) * m_columns +
                               static_cast<std::size_t>(std::max(0.0, cell.x()));
    const bool isOnTile =
        m_reading && cell.x() >= 0 && cell.x() < static_cast<double>(m_columns) && region < m_reading->tiles().size();
    m_hovered = isOnTile ? std::optional(region) : std::nullopt;
    QToolTip::showText(event->globalPosition().toPoint(), isOnTile ? plainToolTip(m_describe(region)) : QString(),
                       this);
    update();
}

void TileGrid::leaveEvent(QEvent*)
{
    m_hovered.reset();
    update();
}

TileLegend::TileLegend()
{
    setAccessibleName("Legend");
    setFont(scaledFont(0.92));
    QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void TileLegend::setReading(const analysis::StreamReading& reading)
{
    using Kind = analysis::TileLook::Kind;
    constexpr std::size_t mostNames = 24;
    m_stream = reading.stream();
    m_entries.clear();
    const std::vector<std::int64_t> counts = reading.counts();
    for (std::uint32_t name = 0; name < std::min(counts.size(), mostNames); ++name)
        m_entries.push_back(
            {printable(m_stream.names[name].left(40)) + ' ' + formatCount(counts[name]), {{Kind::Named, 0, name}}});
    if (m_stream.paintStyle == analysis::HeapStream::PaintStyle::Zero)
        m_entries.push_back({"0", {{Kind::Outline}}});
    if (m_stream.presentation != analysis::HeapStream::Presentation::Enum) {
        Entry& scale = m_entries.emplace_back(Entry{"up to " + reading.maximumText(), {}});
        for (const float shade : {0.0F, 0.25F, 0.5F, 0.75F, 1.0F})
            scale.looks.push_back({Kind::Shaded, shade});
    }
    if (m_stream.presentation == analysis::HeapStream::Presentation::Plus)
        m_entries.push_back({reading.maximumText() + '+', {{Kind::AboveMaximum}}});
    const auto unknown =
        std::count_if(reading.tiles().begin(), reading.tiles().end(),
                      [&](const analysis::HeapTile& tile) { return reading.look(tile).kind == Kind::Unknown; });
    if (unknown > 0)
        m_entries.push_back({"unknown " + formatCount(unknown), {{Kind::Unknown}}});
    setAccessibleDescription(labels().join(", "));
    updateGeometry();
    update();
}

QStringList TileLegend::labels() const
{
    QStringList texts;
    for (const Entry& entry : m_entries)
        texts << entry.label;
    return texts;
}

std::vector<QRect> TileLegend::placeEntries(int width) const
{
    const int lineHeight = fontMetrics().height() + 3;
    std::vector<QRect> boxes;
    QPoint next(tileMargin, 4);
    for (const Entry& entry : m_entries) {
        // Room for three digits, so that the entries stand still while the counts change.
        static const QRegularExpression count(R"( \d{1,3}$)");
        const int needed = static_cast<int>(entry.looks.size()) * legendSwatch + 4 +
                           fontMetrics().horizontalAdvance(QString(entry.label).replace(count, " 000"));
        if (next.x() > tileMargin && next.x() + needed > width - tileMargin)
            next = {tileMargin, next.y() + lineHeight};
        boxes.emplace_back(next, QSize(needed, lineHeight));
        next.rx() += needed + 8;
    }
    return boxes;
}

int TileLegend::heightForWidth(int width) const
{
    const std::vector<QRect> boxes = placeEntries(width);
    return boxes.empty() ? 0 : boxes.back().bottom() + 2;
}

void TileLegend::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    const TilePalette colors(m_stream);
    const std::vector<QRect> boxes = placeEntries(width());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        QRect swatch(boxes[i].left(), boxes[i].center().y() - legendSwatch / 2, legendSwatch, legendSwatch);
        for (const analysis::TileLook look : m_entries[i].looks) {
            colors.paint(painter, swatch, look);
            swatch.translate(legendSwatch, 0);
        }
        painter.setPen(theme().text);
        painter.drawText(QRect(QPoint(swatch.left() + 4, boxes[i].top()), boxes[i].bottomRight() + QPoint(8, 0)),
                         Qt::AlignVCenter, m_entries[i].label);
    }
}

} // namespace stallview::ui
