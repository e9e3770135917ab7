#include "ui/timeline/scene.h"

#include "ui/timeline/overlays.h"
#include "ui/timeline/row_painter.h"
#include "ui/timeline/ruler.h"

#include <QCoreApplication>
#include <QThreadPool>
#include <QtConcurrentRun>

#include <atomic>

namespace stallview::ui {
namespace {

/// Apart from the global pool, whose jobs may wait for the disk.
QThreadPool& paintingPool()
{
    static auto* const pool = [] {
        auto* created = new QThreadPool(QCoreApplication::instance());
        created->setMaxThreadCount(std::clamp(QThread::idealThreadCount() - 1, 1, 7));
        // Each thread loads the fonts anew.
        created->setExpiryTimeout(-1);
        return created;
    }();
    return *pool;
}

void paintRowsInParallel(Canvas& canvas, const Scene& scene, const RowPainter& painter)
{
    QImage& image = *canvas.image();
    uchar* const pixels = image.bits();
    std::vector<std::pair<const Row*, const RowBand*>> jobs;
    for (const RowBand& band : scene.bands) {
        for (const Row& row : band.rows)
            jobs.emplace_back(&row, &band);
    }
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t job = next++; job < jobs.size(); job = next++) {
            const auto [row, band] = jobs[job];
            const double ratio = image.devicePixelRatio();
            const int first = qRound(std::max(row->top + band->shift, band->top) * ratio);
            const int end =
                std::min(qRound(std::min(row->bottom() + band->shift, band->bottom) * ratio), image.height());
            if (first >= end)
                continue;
            QImage strip(pixels + first * image.bytesPerLine(), image.width(), end - first, image.bytesPerLine(),
                         image.format());
            strip.setDevicePixelRatio(ratio);
            Canvas part(strip, canvas.texts(), first);
            painter.paint(part, *row, row->top + band->shift);
        }
    };
    std::vector<QFuture<void>> helpers(paintingPool().maxThreadCount());
    for (QFuture<void>& helper : helpers)
        helper = QtConcurrent::run(&paintingPool(), work);
    work();
    for (QFuture<void>& helper : helpers)
        helper.waitForFinished();
}

} // namespace

void paintScene(Canvas& canvas, const Scene& scene)
{
    const Ticks ticks = rulerTicks(scene);
    const RowPainter painter(scene, ticks);
    if (canvas.image()) {
        paintRowsInParallel(canvas, scene, painter);
    } else {
        for (const RowBand& band : scene.bands) {
            for (const Row& row : band.rows)
                painter.paint(canvas, row, row.top + band.shift);
        }
    }
    const RowBand& last = scene.bands.back();
    painter.paintBlank(canvas, last.rows.empty() ? last.top : last.rows.back().bottom() + last.shift, last.bottom);
    paintRuler(canvas, scene, ticks);
    paintOverlays(canvas, scene);
}

} // namespace stallview::ui
