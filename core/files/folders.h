#pragma once

#include "core/files/file_descriptor.h"

#include <QString>

namespace stallview::files {

/// Hidden files count. False for anything but a folder that can be read.
bool isEmptyFolder(const QString& path);

/// Of all the files in it, however deep.
qint64 sizeOfFolder(const QString& folder);

/// How much may be written to the folder's disk: nine tenths of what is free.
qint64 roomIn(const QString& folder);

/// An empty file on the disk of $TMPDIR, which goes with its descriptor. That is negative if there can be none.
FileDescriptor namelessFile();

} // namespace stallview::files
