#include "ui/timeline/text_cache.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QtMath>

namespace stallview::ui {

QImage TextCache::picture(const QString& text, const TextStyle& style, double room, double pixelRatio)
{
    Key key{text, style.color.rgba(), style.face, style.elision, 0, pixelRatio};
    QImage whole = pictureFor(key);
    if (whole.width() <= room * pixelRatio)
        return whole;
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
    // A font that is set up anew shares no state with the ones on other threads.
    const QFont& shared = metrics().font(key.face);
    QFont font(shared.families(), -1, shared.weight());
    font.setPixelSize(shared.pixelSize());
    font.setHintingPreference(shared.hintingPreference());
    font.setStyleStrategy(shared.styleStrategy());
    const QFontMetricsF measure(font);
    const QString text = measure.elidedText(key.text, key.elision, key.room > 0 ? key.room : widest);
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
