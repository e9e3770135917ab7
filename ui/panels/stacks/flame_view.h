#pragma once

#include "ui/panels/stacks/flame_painter.h"

#include <QAbstractScrollArea>

namespace stallview::ui {

/// A flame graph to look around in, with the mouse or the keys.
class FlameView final : public QAbstractScrollArea {
    Q_OBJECT

public:
    FlameView();

    /// Null shows nothing. With `keepsPlace`, the zoom and the current frame stay where the new graph has their stacks.
    void setGraph(std::shared_ptr<const FlameGraph> graph, bool keepsPlace);
    const FlameGraph* graph() const { return m_graph.get(); }
    /// For when there is a graph.
    FlameScene scene() const;

    void setSearch(const QString& text);
    const FlameSearch& search() const { return m_search; }
    void chooseNextMatch();

    std::optional<analysis::CallTree::Index> current() const { return m_current; }
    /// Brings it into view too.
    void setCurrent(std::optional<analysis::CallTree::Index> node);

    /// Adds an entry to the context menu, whose key works while the view has the focus.
    void addCommand(const QString& text, const QKeySequence& key, const std::function<void()>& act);

signals:
    /// By the user.
    void frameChosen();

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    std::optional<analysis::CallTree::Index> nodeAt(QPointF point) const;
    std::optional<analysis::CallTree::Index> neighbour(analysis::CallTree::Index from, int key) const;
    QString describe(analysis::CallTree::Index index) const;
    void choose(std::optional<analysis::CallTree::Index> node);
    void hover(std::optional<analysis::CallTree::Index> node);
    void zoomTo(analysis::CallTree::Index node);
    void zoomOut();
    void setZoom(FlameZoom zoom);
    void fitScrollBar();

    std::shared_ptr<const FlameGraph> m_graph;
    FlameSearch m_search;
    FlameZoom m_zoom;
    /// The frame last zoomed to.
    analysis::CallTree::Index m_zoomed = analysis::CallTree::root;
    std::optional<analysis::CallTree::Index> m_current;
    std::optional<analysis::CallTree::Index> m_hovered;
    TextCache m_texts;
};

} // namespace stallview::ui
