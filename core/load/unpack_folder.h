#pragma once

#include <QTemporaryDir>

namespace stallview::load {

/// A temporary folder for an archive's files. These can be large, so the program removes it on a signal too.
class UnpackFolder : public QTemporaryDir {
public:
    UnpackFolder();
    ~UnpackFolder();
    Q_DISABLE_COPY_MOVE(UnpackFolder)

    /// Lets the program set up its signal handling only once there is something to remove.
    static void callBeforeFirst(void (*prepare)());
    /// Any thread that makes or drops a folder afterwards waits for ever.
    static void removeAllBeforeExit();
};

/// How much may be written to the folder's disk: nine tenths of what is free.
qint64 roomIn(const QString& folder);

} // namespace stallview::load
