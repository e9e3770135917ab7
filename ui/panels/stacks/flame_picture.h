#pragma once

#include "core/model/result.h"
#include "ui/panels/stacks/flame_painter.h"

namespace stallview::ui {

/// A flame graph as a picture that stands on its own, under the trace's name and what it measures.
struct FlamePicture {
    static constexpr std::size_t mostRows = 500;

    const FlameGraph& graph;
    const FlameSearch& search;
    const Theme& colors;
    FlameZoom zoom;
    int width = 0;
    /// What the graph is limited to, such as its range and threads.
    QStringList scope;
    std::size_t rowLimit = mostRows;

    /// Those deeper than the limit.
    std::size_t rowsLeftOut() const;
    /// Where the frames are.
    QRect area() const;
    QSize size() const;
    void paint(QPaintDevice& device) const;
    /// In the format that the ending names. The scale is for PNG only.
    [[nodiscard]] std::optional<Error> save(const QString& path, double scale) const;
};

/// The query's range and threads in words. `filter` is the text that its ThreadFilter was made of.
QStringList stackScope(const Trace& trace, const analysis::StackQuery& query, const QString& filter);

} // namespace stallview::ui
