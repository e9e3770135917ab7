#pragma once

#include "core/model/result.h"
#include "core/record/lttng_commands.h"

#include <QProcess>
#include <QTemporaryDir>

#include <optional>

namespace stallview::record {

/// A kernel tracing session that ends with this object at the latest, or with this process if that is killed.
class LttngSession {
public:
    LttngSession(const QString& name, const QString& folder, PageEvents pages);
    ~LttngSession();
    Q_DISABLE_COPY_MOVE(LttngSession)

    /// Names what is missing, if anything is: lttng, its daemon, the rights or the kernel modules.
    std::optional<Error> checkTracer() const;
    std::optional<Error> start();
    /// Returns lttng's warnings, such as of discarded events.
    Result<QStringList> destroy();

private:
    void prepare(QProcess& process, const QString& program, const QStringList& arguments) const;
    /// Returns the warnings.
    Result<QStringList> run(const QStringList& arguments) const;

    LttngCommands m_commands;
    bool m_exists = false;
    /// lttng notes each new session as the user's current one, in its home. This keeps it from the real home.
    QTemporaryDir m_lttngHome;
    /// Destroys the session when its standard input closes, which it does however this process ends.
    QProcess m_guard;
};

} // namespace stallview::record
