#pragma once

#include "ui/timeline/legend.h"
#include "ui/timeline/scene.h"

namespace stallview::ui {

/// The view as a picture that stands on its own: the trace's name, any sentence, the ruler, rows and the legend.
class TimelinePicture {
public:
    static constexpr int leastWidth = 480;
    static constexpr int mostWidth = 8000;
    static constexpr std::size_t mostRows = 500;

    /// Of more than `rowLimit` rows it draws the first, with CPUs taking no more than their share, and says how many
    /// are left out.
    TimelinePicture(const ViewState& view, const RowModel& model, const Theme& colors, int width,
                    const std::vector<std::span<const Row>>& rows, std::size_t rowLimit = mostRows);

    QSize size() const;
    std::size_t rowsLeftOut() const { return m_rowsLeftOut; }
    bool shows(RowId row) const;
    void paint(QPaintDevice& device) const;
    QImage image(double scale) const;
    /// In the format that the ending names. The scale is for PNG only.
    [[nodiscard]] std::optional<Error> save(const QString& path, double scale) const;

private:
    int rulerTop() const;
    void paintTitle(Canvas& canvas) const;

    const ViewState& m_view;
    const RowModel& m_model;
    const Theme& m_colors;
    int m_width;
    Legend m_legend;
    /// In lines.
    QStringList m_sentence;
    std::vector<RowBand> m_bands;
    std::size_t m_rowsLeftOut = 0;
    std::size_t m_cpusLeftOut = 0;
};

} // namespace stallview::ui
