#pragma once

#include "core/files/file_descriptor.h"
#include "core/model/ids.h"
#include "core/model/result.h"

#include <vector>

namespace stallview::record {

/// A process of this machine, as /proc shows it. It is never confused with a later one of the same pid.
class Process {
public:
    static Result<Process> find(Tid pid);
    static std::vector<Process> all();
    /// The process itself, its children, and theirs.
    static std::vector<Process> familyOf(Tid pid);

    Tid pid() const { return m_pid; }
    /// "process 1234"
    QString label() const { return QStringLiteral("process %1").arg(valueOf(m_pid)); }
    bool isAlive() const;
    /// As by SIGSTOP or a debugger.
    bool isSuspended() const;

    /// A file of its folder in /proc. Empty if that cannot be read.
    QByteArray read(const QString& name) const;
    /// The words of a line in /proc/PID/status.
    QByteArrayList status(const QByteArray& key) const;
    bool hasThreadNamed(const QByteArray& name) const;
    /// Opens a folder by the path that the process knows it by. No link leads out of its container.
    files::FileDescriptor openFolder(const QByteArray& path) const;

    bool operator==(const Process&) const = default;

private:
    explicit Process(Tid pid) : m_pid(pid) {}

    QString path(const QString& name) const { return QStringLiteral("/proc/%1/").arg(valueOf(m_pid)) + name; }
    /// The words of /proc/PID/stat after the name.
    QByteArrayList stat() const;

    Tid m_pid;
    QByteArray m_startTime;
};

} // namespace stallview::record
