#pragma once

#include "core/model/result.h"

#include <QTemporaryDir>

#include <optional>

namespace stallview::load {

/// A temporary folder for an archive's files, or for a cut that is not yet whole. These can be large, so the program
/// removes it on a signal too.
class UnpackFolder : public QTemporaryDir {
public:
    /// Some letters are added to the path.
    explicit UnpackFolder(const QString& path = QDir::tempPath() + "/stallview-archive");
    ~UnpackFolder();
    Q_DISABLE_COPY_MOVE(UnpackFolder)

    /// Renames something in such a folder, though never while a signal is having it removed.
    static std::optional<Error> moveOut(const QString& path, const QString& target);

    /// Lets the program set up its signal handling only once there is something to remove.
    static void callBeforeFirst(void (*prepare)());
    /// Any thread that makes or drops a folder afterwards waits for ever.
    static void removeAllBeforeExit();
};

} // namespace stallview::load
