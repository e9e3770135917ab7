#include "ui/timeline/packet_arrows.h"

#include <QLineF>

#include <algorithm>

namespace stallview::ui {
namespace {

/// Packets that arrive within so many pixels make one bunch, of which only the first few are drawn.
constexpr double bunchWidth = 10;
constexpr std::size_t mostOfBunch = 3;

/// Empty if bunches fill most of the view.
std::vector<const PacketTransfer*> transfersToDraw(const Network& network, const TimeScale& scale)
{
    const Column<PacketTransfer>& transfers = network.transfers;
    const TimeRange view = scale.range();
    const Duration bunch = std::max(scale.durationOf(bunchWidth), 1ns);
    const auto mostBunches = static_cast<std::size_t>((scale.right() - scale.left()) / bunchWidth / 3);
    std::vector<const PacketTransfer*> chosen;
    std::size_t next = transfers.firstFrom(view.begin);
    for (std::size_t bunches = 0; next < transfers.size() && transfers[next].time < view.end; ++bunches) {
        if (bunches == mostBunches)
            return {};
        const std::size_t end = transfers.firstFrom(transfers[next].time + bunch);
        for (std::size_t i = next; i < std::min(end, next + mostOfBunch); ++i)
            chosen.push_back(&transfers[i]);
        next = end;
    }
    // Those still on their way at the right edge.
    const std::size_t end = std::min(transfers.firstFrom(view.end + network.longestTransfer), next + mostBunches);
    for (; next < end; ++next) {
        if (transfers[next].sent < view.end)
            chosen.push_back(&transfers[next]);
    }
    return chosen;
}

QPolygonF strokeOf(const QLineF& line, double thickness)
{
    const QLineF normal = line.normalVector().unitVector();
    const QPointF side = (normal.p2() - normal.p1()) * thickness / 2;
    return QPolygonF({line.p1() + side, line.p2() + side, line.p2() - side, line.p1() - side});
}

/// The part of the line that lies in the area. It is null if there is none.
QLineF partWithin(const QLineF& line, const QRectF& area)
{
    double first = 0;
    double last = 1;
    const auto keepBetween = [&](double low, double high, double start, double step) {
        if (step == 0) {
            last = low <= start && start <= high ? last : 0;
            return;
        }
        first = std::max(first, ((step > 0 ? low : high) - start) / step);
        last = std::min(last, ((step > 0 ? high : low) - start) / step);
    };
    keepBetween(area.left(), area.right(), line.x1(), line.dx());
    keepBetween(area.top(), area.bottom(), line.y1(), line.dy());
    return first < last ? QLineF(line.pointAt(first), line.pointAt(last)) : QLineF();
}

void paintPacket(Canvas& canvas, const Scene& scene, std::span<const QRectF> sections, const PacketTransfer& transfer,
                 ArrowEnd from, ArrowEnd to)
{
    constexpr double headLength = 8;
    const QLineF line(scene.scale.xOf(transfer.sent), from.y, scene.scale.xOf(transfer.time), to.y);
    if (line.length() < headLength)
        return;
    const QColor color = mixed(scene.colors.color(Category::Network), scene.colors.text, 0.4);
    const ThreadId selected = scene.view.selectedThread();
    const bool isWanted = isThread(selected) && (selected == transfer.sender || selected == transfer.woken);
    const auto rowOf = [&](ArrowEnd end) {
        return QRectF(scene.scale.left(), end.y - end.height / 2, scene.scale.right() - scene.scale.left(), end.height);
    };
    const std::array ownRows{rowOf(from), rowOf(to)};
    const bool isWhole = from.isInSight() && to.isInSight() && (isWanted || areInOneSection(sections, from.y, to.y));
    for (const QRectF& area : isWhole ? sections : ownRows) {
        if (const QLineF part = partWithin(line, area); part.length() >= 1) {
            canvas.fillPolygon(strokeOf(part, 3), withAlpha(scene.colors.base, 0.5));
            canvas.fillPolygon(strokeOf(part, 1.2), color);
        }
    }
    if (from.isInSight() && scene.scale.range().contains(transfer.sent))
        canvas.fillRounded({line.x1() - 2.5, line.y1() - 2.5, 5, 5}, color);
    if (to.isInSight() && scene.scale.range().contains(transfer.time)) {
        const QPolygonF head = strokeOf({line.pointAt(1 - headLength / line.length()), line.p2()}, headLength);
        canvas.fillPolygon(QPolygonF({head.first(), line.p2(), head.last()}), color);
    }
}

} // namespace

bool areInOneSection(std::span<const QRectF> sections, double oneY, double otherY)
{
    return std::ranges::any_of(sections, [&](const QRectF& section) {
        return section.top() <= std::min(oneY, otherY) && std::max(oneY, otherY) <= section.bottom();
    });
}

void paintPacketArrows(Canvas& canvas, const Scene& scene, std::span<const QRectF> sections, const ArrowEndOfRow& endOf)
{
    const auto endAt = [&](ThreadId thread, CpuId cpu) {
        const std::optional<ArrowEnd> ofThread = isThread(thread) ? endOf(RowId::of(thread)) : std::nullopt;
        return ofThread ? ofThread : endOf(RowId::of(cpu));
    };
    for (const PacketTransfer* transfer : transfersToDraw(scene.trace().network, scene.scale)) {
        const std::optional<ArrowEnd> from = endAt(transfer->sender, transfer->fromCpu);
        const std::optional<ArrowEnd> to = endAt(transfer->woken, transfer->toCpu);
        if (from && to && (from->isInSight() || to->isInSight()))
            paintPacket(canvas, scene, sections, *transfer, *from, *to);
    }
}

} // namespace stallview::ui
