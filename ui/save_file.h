#pragma once

#include "core/files/save_file.h"

#include <QSize>

#include <functional>
#include <optional>

class QPaintDevice;
class QWidget;

namespace stallview::ui {

enum class PictureFormat : std::uint8_t { Png, Svg, Pdf };

/// By the file's ending.
std::optional<PictureFormat> pictureFormatOf(const QString& path);

/// Saves what `paint` draws, in the format that the ending names. A PNG has `scale` pixels for each of `size`.
[[nodiscard]] std::optional<Error> savePicture(const QString& path, QSize size, double scale,
                                               const std::function<void(QPaintDevice&)>& paint);

/// Asks where to save, starting in the folder last saved to. The first of the endings is the default.
QString askWhereToSave(QWidget* parent, const QString& name, const QStringList& endings);

/// The same for a folder, which must not be there yet.
QString askForNewFolder(QWidget* parent, const QString& title, const QString& name);

/// Shows the error, if there is one.
void reportFailure(QWidget* parent, const std::optional<Error>& error);

} // namespace stallview::ui
