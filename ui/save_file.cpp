#include "ui/save_file.h"

#include "ui/settings.h"

#include <QBuffer>
#include <QFileDialog>
#include <QImage>
#include <QImageWriter>
#include <QMessageBox>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace stallview::ui {
namespace {

constexpr int pictureDpi = 96;

void writeSvg(QIODevice& out, QSize size, const std::function<void(QPaintDevice&)>& paint)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(pictureDpi);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle("Stallview");
    svg.setDescription("");
    paint(svg);
    // A reader without the font would otherwise get one with serifs.
    static const QRegularExpression family(R"re(font-family="([^"]*)")re");
    out.write(QString::fromUtf8(buffer.data()).replace(family, R"(font-family="\1, sans-serif")").toUtf8());
}

void writePdf(QIODevice& out, QSize size, const std::function<void(QPaintDevice&)>& paint)
{
    QPdfWriter pdf(&out);
    pdf.setCreator("Stallview");
    pdf.setResolution(pictureDpi);
    pdf.setPageSize(QPageSize(QSizeF(size) * 72 / pictureDpi, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint(pdf);
}

/// Offers the name in the folder last saved to.
QString askForPath(QFileDialog& dialog, QString name)
{
    QSettings settings = userSettings();
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDirectory(settings.value("saveFolder", QDir::homePath()).toString());
    dialog.selectFile(name.replace('/', '-'));
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QString path = dialog.selectedFiles().value(0);
    settings.setValue("saveFolder", QFileInfo(path).absolutePath());
    return path;
}

} // namespace

std::optional<PictureFormat> pictureFormatOf(const QString& path)
{
    const qsizetype index = QStringList{"png", "svg", "pdf"}.indexOf(QFileInfo(path).suffix().toLower());
    return index < 0 ? std::nullopt : std::optional(static_cast<PictureFormat>(index));
}

std::optional<Error> savePicture(const QString& path, QSize size, double scale,
                                 const std::function<void(QPaintDevice&)>& paint)
{
    const std::optional<PictureFormat> format = pictureFormatOf(path);
    if (!format)
        return Error{"cannot write " + path + ": a picture's name ends in .png, .svg or .pdf"};
    if (*format != PictureFormat::Png) {
        const auto write = *format == PictureFormat::Svg ? writeSvg : writePdf;
        return files::saveFile(path, [&](QIODevice& out) { write(out, size, paint); });
    }
    // QPainter draws nothing beyond 32,767 pixels.
    const QSize pixels = size * scale;
    if (std::max(pixels.width(), pixels.height()) > 32'000 || qint64{pixels.width()} * pixels.height() > 200'000'000)
        return Error{"cannot write " + path + ": the picture is too large for a PNG; take fewer rows, SVG or PDF"};
    return files::saveFile(path, [&](files::FileOutput& out) {
        QImage image(pixels, QImage::Format_RGB32);
        if (image.isNull())
            throw std::bad_alloc();
        image.setDevicePixelRatio(scale);
        paint(image);
        // By way of memory, since libpng would print a complaint of its own about a full disk.
        QBuffer encoded;
        if (QImageWriter png(&encoded, "png"); !png.write(image))
            out.fail(png.errorString());
        out.write(encoded.data());
    });
}

QString askWhereToSave(QWidget* parent, const QString& name, const QStringList& endings)
{
    QFileDialog dialog(parent, "Save");
    QStringList filters;
    for (const QString& ending : endings)
        filters << ending.toUpper() + " (*." + ending + ')';
    dialog.setNameFilters(filters);
    dialog.setDefaultSuffix(endings.first());
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&](const QString& filter) { dialog.setDefaultSuffix(endings.value(filters.indexOf(filter))); });
    return askForPath(dialog, name + '.' + endings.first());
}

QString askForNewFolder(QWidget* parent, const QString& title, const QString& name)
{
    QFileDialog dialog(parent, title);
    // Nothing is ever replaced.
    dialog.setOption(QFileDialog::DontConfirmOverwrite);
    dialog.setLabelText(QFileDialog::FileName, "New folder:");
    return askForPath(dialog, name);
}

void reportFailure(QWidget* parent, const std::optional<Error>& error)
{
    if (!error)
        return;
    QMessageBox box(QMessageBox::Warning, "Stallview", error->message.left(1).toUpper() + error->message.mid(1),
                    QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace stallview::ui
