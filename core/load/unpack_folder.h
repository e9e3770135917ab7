#pragma once

#include <QTemporaryDir>

namespace stallview {

/// A temporary folder for an archive's files. These can be large, so a signal that ends the program removes it too.
class UnpackFolder : public QTemporaryDir {
public:
    UnpackFolder();
    ~UnpackFolder();
    Q_DISABLE_COPY_MOVE(UnpackFolder)
};

/// How much may be written to the folder's disk: nine tenths of what is free.
qint64 roomIn(const QString& folder);

} // namespace stallview
