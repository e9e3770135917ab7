#pragma once

#include "ui/timeline/metrics.h"

#include <QColor>
#include <QHash>
#include <QImage>

#include <mutex>

namespace stallview::ui {

struct TextStyle {
    Face face = Face::Plain;
    QColor color;
    Qt::TextElideMode elision = Qt::ElideRight;
};

/// Pictures of short texts. Copying one is many times quicker than shaping it again. Any thread may use it.
class TextCache {
public:
    /// The text on a clear ground, elided if it is wider than the room.
    QImage picture(const QString& text, const TextStyle& style, double room, double pixelRatio);

private:
    struct Key {
        QString text;
        QRgb color = 0;
        Face face = Face::Plain;
        Qt::TextElideMode elision = Qt::ElideRight;
        /// 0 for the whole text.
        int room = 0;
        double pixelRatio = 1;

        bool operator==(const Key&) const = default;
        friend std::size_t qHash(const Key& key, std::size_t seed)
        {
            return qHashMulti(seed, key.text, key.color, key.room);
        }
    };

    QImage pictureFor(const Key& key);

    std::mutex m_mutex;
    QHash<Key, QImage> m_pictures;
    qsizetype m_bytes = 0;
};

} // namespace stallview::ui
