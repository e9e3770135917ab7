#include "ui/timeline/metrics.h"

#include <QFontInfo>
#include <QGuiApplication>

namespace stallview::ui {

const Metrics& metrics()
{
    static const Metrics all = [] {
        // In pixels and unhinted across, so that text is as wide in a PDF or SVG as it was measured here.
        const int pixels = QFontInfo(QGuiApplication::font()).pixelSize();
        const auto font = [](int size, QFont::Weight weight) {
            QFont result = QGuiApplication::font();
            result.setPixelSize(size);
            result.setWeight(weight);
            result.setHintingPreference(QFont::PreferVerticalHinting);
            return result;
        };
        return Metrics{{font(pixels, QFont::Normal), font(pixels, QFont::DemiBold), font(pixels - 1, QFont::Normal),
                        font(pixels - 2, QFont::DemiBold), font(pixels + 4, QFont::DemiBold)},
                       pixels * 5 / 4};
    }();
    return all;
}

} // namespace stallview::ui
