#pragma once

#include "core/record/lttng_commands.h"
#include "core/record/tracing.h"

#include <QProcess>
#include <QTemporaryDir>

namespace stallview::record {

class LttngSession : public Tracing {
public:
    LttngSession(const TraceOptions& options, LttngDomains domains);
    ~LttngSession() override;
    Q_DISABLE_COPY_MOVE(LttngSession)

    /// Names what is missing, if anything is: lttng, its daemon, the rights or the kernel modules.
    std::optional<Error> checkTracer() const;

    bool tracesKernel() const override { return m_domains != LttngDomains::UserSpace; }
    QStringList script(const QString& folder, const QString& workload) const override;
    std::optional<Error> start(const QString& folder, const Tell& tell) override;
    std::optional<Error> keepUp() override;
    Result<BufferReach> save(const QString& folder, Time from) override;
    std::optional<Error> stop(const Tell& tell) override;

private:
    using Clock = std::chrono::steady_clock;

    void prepare(QProcess& process, const QString& program, const QStringList& arguments) const;
    /// Returns the warnings.
    Result<QStringList> run(const QStringList& arguments) const;
    std::optional<Error> runAll(const QList<QStringList>& commands) const;
    std::optional<Error> create(const QStringList& arguments) const;
    QStringList statedumpCommand() const { return {"regenerate", "statedump", "--session=" + m_name}; }
    Result<QStringList> destroy();

    TraceOptions m_options;
    LttngDomains m_domains;
    QString m_name = newSessionName();
    QString m_folder;
    /// Empty while there is no session.
    QStringList m_destroy;
    /// lttng notes each new session as the user's current one, in its home. This keeps it from the real home.
    QTemporaryDir m_lttngHome;
    /// Destroys the session when its standard input closes, which it does however this process ends.
    QProcess m_guard;

    Clock::time_point m_started;
    Clock::time_point m_nextStatedump;
    /// How far back the buffers are known to reach, if that is less than asked for.
    Duration m_reach{};
};

} // namespace stallview::record
