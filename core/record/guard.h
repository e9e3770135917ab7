#pragma once

#include "core/files/file_descriptor.h"

#include <QtGlobal>

#include <functional>

namespace stallview::record {

/// A process that cleans up if this one dies before the guard is destroyed, even by SIGKILL.
/// For a program of one thread.
class Guard {
public:
    /// `cleanUp` runs in a copy of this process as it is now, but with no open files.
    explicit Guard(const std::function<void()>& cleanUp);
    ~Guard();
    Q_DISABLE_COPY_MOVE(Guard)

    /// False if the system refused the process.
    bool isPosted() const { return m_process > 0; }
    /// Has it clean up now, and lets it outlive this process.
    void leave();

private:
    pid_t m_process = 0;
    files::FileDescriptor m_lifeline;
};

} // namespace stallview::record
