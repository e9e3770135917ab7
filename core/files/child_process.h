#pragma once

#include "core/files/file_descriptor.h"
#include "core/model/result.h"
#include "core/model/time.h"

#include <QByteArrayList>

#include <memory>

#include <sys/types.h>

namespace stallview::files {

/// This same program, started again as a worker. Destroying it ends the process.
class ChildProcess {
public:
    /// `settings` are NAME=VALUE entries to add to its environment.
    static Result<std::unique_ptr<ChildProcess>> start(QByteArrayList arguments, QByteArrayList settings);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess() { end(); }

    /// A socket to its standard input, where writing to a dead worker need not raise SIGPIPE.
    int input() const { return m_input.get(); }
    /// A pipe from its standard output. Reading it never blocks.
    int output() const { return m_output.get(); }

    /// How long it has run on a CPU.
    Duration cpuTime() const;
    /// Ends the process if it still runs. Returns its status, as from waitpid.
    int end();

private:
    ChildProcess() = default;

    pid_t m_pid = 0;
    FileDescriptor m_input;
    FileDescriptor m_output;
};

/// For a worker to call on itself: no core file, any number of open files, and 1 GiB more memory.
void limitWorkerResources();

} // namespace stallview::files
