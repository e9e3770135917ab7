#include "core/jvm/rotation.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

namespace stallview::jvm {

bool RotatedName::differsOnlyInDigits(const RotatedName& other) const
{
    static const QRegularExpression digits(R"([._-]?\d+)");
    return !isRotated && !other.isRotated && folder == other.folder &&
           QString(stem).remove(digits) == QString(other.stem).remove(digits);
}

std::vector<RotatedName> rotatedNamesOf(const QStringList& paths)
{
    static const QRegularExpression suffix(R"((?:\.(\d+)|[.-]\d{4}[\d_-]{4,})?(?:\.current)?$)");
    std::vector<RotatedName> names;
    QSet<QString> stems;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        const QRegularExpressionMatch match = suffix.match(file.fileName());
        RotatedName& name = names.emplace_back(RotatedName{file.path(), file.fileName().left(match.capturedStart())});
        name.isRotated = match.capturedLength() > 0;
        if (match.capturedLength(1) > 0)
            name.counter = match.captured(1).toLongLong();
        if (name.isRotated)
            stems.insert(name.folder + '/' + name.stem);
    }
    // Beside "gc.log.231.0", the number of "gc.log.231" is a pid.
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const QFileInfo file(paths[i]);
        if (stems.contains(file.path() + '/' + file.fileName()))
            names[static_cast<std::size_t>(i)] = {file.path(), file.fileName(), std::nullopt, true};
    }
    return names;
}

} // namespace stallview::jvm
