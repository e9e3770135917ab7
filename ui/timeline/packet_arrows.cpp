#include "ui/timeline/packet_arrows.h"

#include <QLineF>

#include <algorithm>

namespace stallview {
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

void paintPacket(Canvas& canvas, const Scene& scene, const QLineF& whole, ArrowEnd from, ArrowEnd to)
{
    constexpr double headLength = 8;
    const TimeScale& scale = scene.scale;
    const auto atX = [&](double x) { return whole.pointAt((x - whole.x1()) / whole.dx()); };
    const bool beginsBefore = whole.x1() < scale.left();
    const bool endsAfter = whole.x2() > scale.right();
    if (whole.x2() < scale.left() || whole.x1() > scale.right())
        return;
    const QLineF shown(beginsBefore ? atX(scale.left()) : whole.p1(), endsAfter ? atX(scale.right()) : whole.p2());
    if (shown.length() < headLength)
        return;
    const QColor color = mixed(scene.colors.color(Category::Network), scene.colors.text, 0.4);
    canvas.fillPolygon(strokeOf(shown, 3), withAlpha(scene.colors.base, 0.5));
    canvas.fillPolygon(strokeOf(shown, 1.2), color);
    if (from.isInSight && !beginsBefore)
        canvas.fillRounded({shown.x1() - 2.5, shown.y1() - 2.5, 5, 5}, color);
    if (to.isInSight && !endsAfter) {
        const QPolygonF head = strokeOf({shown.pointAt(1 - headLength / shown.length()), shown.p2()}, headLength);
        canvas.fillPolygon(QPolygonF({head.first(), shown.p2(), head.last()}), color);
    }
}

} // namespace

void paintPacketArrows(Canvas& canvas, const Scene& scene, const ArrowEndOfRow& endOf)
{
    const auto endAt = [&](ThreadId thread, CpuId cpu) {
        const std::optional<ArrowEnd> ofThread = isThread(thread) ? endOf(RowId::of(thread)) : std::nullopt;
        return ofThread ? ofThread : endOf(RowId::of(cpu));
    };
    for (const PacketTransfer* transfer : transfersToDraw(scene.trace().network, scene.scale)) {
        const std::optional<ArrowEnd> from = endAt(transfer->sender, transfer->fromCpu);
        const std::optional<ArrowEnd> to = endAt(transfer->woken, transfer->toCpu);
        if (from && to && (from->isInSight || to->isInSight))
            paintPacket(canvas, scene,
                        {scene.scale.xOf(transfer->sent), from->y, scene.scale.xOf(transfer->time), to->y}, *from, *to);
    }
}

} // namespace stallview
