#include "ui/timeline/text_cache.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QtMath>

#include <cstring>

namespace stallview::ui {

namespace {

struct MeasuredFont {
    QFont font;
    QFontMetricsF measure;
};

/// A font that is set up anew shares no state with the ones on other threads.
MeasuredFont fontAnew(Face face)
{
    const QFont& shared = metrics().font(face);
    QFont font(shared.families(), -1, shared.weight());
    font.setPixelSize(shared.pixelSize());
    font.setHintingPreference(shared.hintingPreference());
    font.setStyleStrategy(shared.styleStrategy());
    return {font, QFontMetricsF(font)};
}

bool isBetweenLetters(const QImage& text, int column)
{
    constexpr int faintest = 48;
    for (int line = 0; line < text.height(); ++line) {
        if (qAlpha(reinterpret_cast<const QRgb*>(text.constScanLine(line))[column]) > faintest)
            return false;
    }
    return true;
}

/// The text's first letters and the ellipsis. Cutting a picture is many times quicker than shaping another text.
QImage shortened(const QImage& text, const QImage& ellipsis, int width)
{
    int kept = std::max(0, width - ellipsis.width());
    while (kept > 0 && !isBetweenLetters(text, kept))
        --kept;
    QImage image = text.copy(0, 0, kept + ellipsis.width(), text.height());
    for (int line = 0; line < image.height(); ++line)
        std::memcpy(image.scanLine(line) + kept * sizeof(QRgb), ellipsis.constScanLine(line),
                    ellipsis.width() * sizeof(QRgb));
    return image;
}

} // namespace

QImage TextCache::picture(const QString& text, const TextStyle& style, double room, double pixelRatio)
{
    Key key{text, style.color.rgba(), style.face, style.elision, 0, pixelRatio};
    QImage whole = pictureFor(key);
    if (whole.width() <= room * pixelRatio)
        return whole;
    // The picture of a text that runs from right to left begins with its end.
    if (style.elision == Qt::ElideRight && !text.isRightToLeft()) {
        key.text = QStringLiteral("…");
        return shortened(whole, pictureFor(key), static_cast<int>(room * pixelRatio));
    }
    // In steps, so that zooming does not make a new picture of each label for each frame.
    constexpr int step = 8;
    key.room = std::max(1, static_cast<int>(room) / step * step);
    return pictureFor(key);
}

QImage TextCache::pictureFor(const Key& key)
{
    constexpr qsizetype mostBytes = qsizetype{24} << 20;
    constexpr double widest = 4000;
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto known = m_pictures.constFind(key); known != m_pictures.cend())
            return *known;
    }
    const auto [font, measure] = fontAnew(key.face);
    // No letter is as wide as two lines are high.
    const bool surelyFits = key.room == 0 && static_cast<double>(key.text.size()) * 2 * metrics().line < widest;
    const QString text =
        surelyFits ? key.text : measure.elidedText(key.text, key.elision, key.room > 0 ? key.room : widest);
    const int height = qCeil((metrics().line + 2) * key.pixelRatio);
    QImage image(qCeil(measure.horizontalAdvance(text) * key.pixelRatio) + 1, height,
                 QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(key.pixelRatio);
    image.fill(Qt::transparent);
    {
        QPainter painter(&image);
        painter.setFont(font);
        painter.setPen(QColor::fromRgba(key.color));
        const double baseline = std::round((height + measure.capHeight() * key.pixelRatio) / 2);
        painter.drawText(QPointF(0, baseline / key.pixelRatio), text);
    }
    const std::scoped_lock lock(m_mutex);
    if ((m_bytes += image.sizeInBytes()) > mostBytes) {
        m_pictures.clear();
        m_bytes = 0;
    }
    m_pictures.insert(key, image);
    return image;
}

} // namespace stallview::ui
