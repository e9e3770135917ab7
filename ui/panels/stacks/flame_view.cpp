#include "ui/panels/stacks/flame_view.h"

#include "core/model/text.h"
#include "ui/focus_ring.h"
#include "ui/timeline/timeline_input.h"
#include "ui/widgets.h"

#include <QAction>
#include <QKeyEvent>
#include <QScrollBar>
#include <QToolTip>

namespace stallview::ui {

FlameView::FlameView()
{
    setAccessibleName("Flame graph");
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setMouseTracking(true);
    addFocusRing(*this);
    addCommand("Zoom to the Frame", Qt::Key_Return, [this] { zoomTo(m_current.value_or(analysis::CallTree::root)); });
    addCommand("Zoom Out", Qt::Key_Backspace, [this] { zoomOut(); });
    addCommand("Zoom All the Way Out", Qt::SHIFT | Qt::Key_Backspace, [this] { zoomTo(analysis::CallTree::root); });
    addCommand("Next Match", Qt::Key_N, [this] { chooseNextMatch(); });
}

void FlameView::addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act)
{
    addKeyCommand(*this, text, key, [this, act] {
        if (m_graph)
            act();
    });
}

void FlameView::setGraph(std::shared_ptr<const FlameGraph> graph, bool keepsPlace)
{
    const std::shared_ptr<const FlameGraph> before = std::exchange(m_graph, std::move(graph));
    const auto follow = [&](std::optional<analysis::CallTree::Index> node) {
        node =
            keepsPlace && before && m_graph && node ? m_graph->tree->find(before->tree->pathTo(*node)) : std::nullopt;
        return node && m_graph->node(*node).total > 0 ? node : std::nullopt;
    };
    m_current = follow(m_current);
    m_hovered.reset();
    m_zoomed = follow(m_zoomed).value_or(analysis::CallTree::root);
    if (m_graph)
        zoomTo(m_zoomed);
    setSearch(m_search.text);
    fitScrollBar();
    if (!keepsPlace)
        verticalScrollBar()->setValue(0);
}

FlameScene FlameView::scene() const
{
    return {*m_graph,
            m_search,
            theme(),
            m_zoom,
            QRectF(viewport()->rect()).adjusted(8, 3, -1, 0),
            static_cast<std::size_t>(verticalScrollBar()->value())};
}

void FlameView::setSearch(const QString& text)
{
    m_search = m_graph ? m_graph->search(text) : FlameSearch{text};
    viewport()->update();
}

void FlameView::chooseNextMatch()
{
    const std::vector<analysis::CallTree::Index>& matches = m_search.outermost;
    if (matches.empty())
        return;
    const auto next = m_current ? std::ranges::upper_bound(matches, *m_current) : matches.begin();
    choose(next == matches.end() ? matches.front() : *next);
}

void FlameView::setCurrent(std::optional<analysis::CallTree::Index> node)
{
    m_current = node;
    setAccessibleDescription(node ? describe(*node) : QString());
    viewport()->update();
    if (!node)
        return;
    QScrollBar& bar = *verticalScrollBar();
    const auto depth = static_cast<int>(m_graph->node(*node).depth);
    bar.setValue(std::clamp(bar.value(), depth - bar.pageStep() + 1, depth));
    while (scene().barOf(*node).isNull() && m_zoom != FlameZoom::of(m_graph->node(analysis::CallTree::root)))
        zoomOut();
}

void FlameView::choose(std::optional<analysis::CallTree::Index> node)
{
    setCurrent(node);
    emit frameChosen();
}

void FlameView::hover(std::optional<analysis::CallTree::Index> node)
{
    if (std::exchange(m_hovered, node) != node)
        viewport()->update();
}

void FlameView::zoomTo(analysis::CallTree::Index node)
{
    m_zoomed = node;
    setZoom(FlameZoom::of(m_graph->node(node)));
}

/// To the nearest caller that shows more.
void FlameView::zoomOut()
{
    analysis::CallTree::Index node = m_zoomed;
    while (node != analysis::CallTree::root && static_cast<double>(m_graph->node(node).total) <= m_zoom.length)
        node = m_graph->node(node).parent;
    zoomTo(node);
}

void FlameView::setZoom(FlameZoom zoom)
{
    const double whole = FlameZoom::of(m_graph->node(analysis::CallTree::root)).length;
    m_zoom.length = std::clamp(zoom.length, 1.0, whole);
    m_zoom.from = std::clamp(zoom.from, 0.0, whole - m_zoom.length);
    viewport()->update();
}

void FlameView::fitScrollBar()
{
    const int shown = std::max(1, (viewport()->height() - 3) / FlameScene::rowHeight());
    verticalScrollBar()->setPageStep(shown);
    verticalScrollBar()->setRange(0, m_graph ? std::max(0, static_cast<int>(m_graph->rows.size()) - shown) : 0);
}

std::optional<analysis::CallTree::Index> FlameView::nodeAt(QPointF point) const
{
    return m_graph ? scene().nodeAt(point) : std::nullopt;
}

std::optional<analysis::CallTree::Index> FlameView::neighbour(analysis::CallTree::Index from, int key) const
{
    const analysis::CallTree::Node& node = m_graph->node(from);
    if (key == Qt::Key_Up)
        return node.parent;
    if (key == Qt::Key_Down)
        return node.end > from + 1 && m_graph->node(from + 1).total > 0 ? std::optional(from + 1) : std::nullopt;
    const std::vector<FlameBar>& row = m_graph->rows[node.depth];
    const std::ptrdiff_t place =
        std::ranges::lower_bound(row, from, {}, &FlameBar::node) - row.begin() + (key == Qt::Key_Left ? -1 : 1);
    return place >= 0 && place < std::ssize(row) ? std::optional(row[static_cast<std::size_t>(place)].node)
                                                 : std::nullopt;
}

QString FlameView::describe(analysis::CallTree::Index index) const
{
    const analysis::CallTree::Node& node = m_graph->node(index);
    QStringList lines{m_graph->nameOf(index), "Total: " + m_graph->totalText(index)};
    const bool isAll = index == analysis::CallTree::root && node.frame == NameId::None;
    if (node.self > 0)
        lines << (isAll ? "With no stack: " : "Ending here: ") + m_graph->selfText(index);
    if (node.calls > 0)
        lines << counted(node.calls, "call");
    return lines.join('\n');
}

bool FlameView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        hover(std::nullopt);
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const std::optional<analysis::CallTree::Index> node = nodeAt(help->pos()))
        QToolTip::showText(help->globalPos(), plainToolTip(describe(*node)), viewport(), scene().barOf(*node).toRect());
    else
        QToolTip::hideText();
    return true;
}

void FlameView::paintEvent(QPaintEvent*)
{
    QImage picture(viewport()->size() * devicePixelRatioF(), QImage::Format_RGB32);
    if (picture.isNull())
        return;
    picture.setDevicePixelRatio(devicePixelRatioF());
    picture.fill(theme().base);
    if (m_graph) {
        Canvas canvas(picture, m_texts);
        const FlameScene shown = scene();
        paintFlames(canvas, shown);
        const auto bodyOf = [&](std::optional<analysis::CallTree::Index> node) {
            const QRectF bar = node ? shown.barOf(*node) : QRectF();
            return bar.isNull() ? bar : bar.adjusted(0, 0, bar.width() > 2 ? -1 : 0, -1);
        };
        canvas.fill(bodyOf(m_hovered), withAlpha(theme().text, 0.12));
        if (const QRectF body = bodyOf(m_current); !body.isNull())
            canvas.outline(body.adjusted(-1, -1, 1, 1), theme().text, 2);
        if (m_graph->rows.empty())
            canvas.text(shown.area, "No stacks in this range and these threads", {Face::Plain, theme().mutedText},
                        Qt::AlignHCenter);
    }
    QPainter(viewport()).drawImage(0, 0, picture);
}

void FlameView::resizeEvent(QResizeEvent*)
{
    fitScrollBar();
}

void FlameView::keyPressEvent(QKeyEvent* event)
{
    const bool isArrow = event->key() >= Qt::Key_Left && event->key() <= Qt::Key_Down;
    if (!isArrow || !m_graph || m_graph->rows.empty())
        QAbstractScrollArea::keyPressEvent(event);
    else if (const std::optional<analysis::CallTree::Index> next =
                 m_current ? neighbour(*m_current, event->key()) : m_zoomed)
        choose(next);
}

void FlameView::mousePressEvent(QMouseEvent* event)
{
    choose(nodeAt(event->position()));
}

void FlameView::mouseMoveEvent(QMouseEvent* event)
{
    hover(nodeAt(event->position()));
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_graph)
        zoomTo(nodeAt(event->position()).value_or(analysis::CallTree::root));
}

void FlameView::wheelEvent(QWheelEvent* event)
{
    // A notch of the wheel is 120, and pans by a tenth.
    constexpr double angleOfWidth = 1200;
    const QPoint angle = event->angleDelta();
    if (m_graph && event->modifiers() & Qt::ControlModifier) {
        const double anchor = scene().offsetAt(event->position().x());
        const double factor = std::max(wheelZoomFactor(*event), 1 / m_zoom.length);
        setZoom({anchor - (anchor - m_zoom.from) * factor, m_zoom.length * factor});
    } else if (m_graph && (event->modifiers() & Qt::ShiftModifier || std::abs(angle.x()) > std::abs(angle.y()))) {
        setZoom({m_zoom.from - (angle.x() + angle.y()) / angleOfWidth * m_zoom.length, m_zoom.length});
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

} // namespace stallview::ui
