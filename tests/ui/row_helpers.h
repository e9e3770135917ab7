#pragma once

#include "ui/timeline/row_shape.h"

#include <QImage>

namespace stallview::test {

/// A row with no name goes by its aside.
inline QStringList rowNames(const ui::RowModel& model)
{
    QStringList names;
    for (const ui::Row& row : model.rows()) {
        const ui::RowCaption caption = captionOf(row, model);
        names << (caption.name.isEmpty() ? caption.aside : caption.name);
    }
    return names;
}

inline std::ptrdiff_t pixelsOf(const QImage& image, const QColor& color)
{
    const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
    return std::count(pixels, pixels + image.sizeInBytes() / 4, color.rgb());
}

} // namespace stallview::test
