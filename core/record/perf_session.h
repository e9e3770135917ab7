#pragma once

#include "core/record/tracing.h"

#include <QProcess>

namespace stallview::record {

/// `perf record` of the whole machine.
class PerfSession : public Tracing {
public:
    /// The files of the `watched` processes are listed first.
    PerfSession(const TraceOptions& options, std::vector<Tid> watched)
        : m_options(options), m_watched(std::move(watched))
    {
    }
    ~PerfSession() override;
    Q_DISABLE_COPY_MOVE(PerfSession)

    /// Names what is missing, if anything is: perf or the rights. Learns which tracepoints the kernel has.
    std::optional<Error> checkTracer();

    bool tracesKernel() const override { return true; }
    QStringList script(const QString& folder, const QString& workload) const override;
    std::optional<Error> start(const QString& folder, const Tell& tell) override;
    std::optional<Error> keepUp() override;
    Result<BufferReach> save(const QString& folder, Time from) override;
    std::optional<Error> stop(const Tell& tell) override;

private:
    /// What perf has said, less its notes of progress.
    QStringList warnings();
    Error failure();
    void end();
    /// For the perf.data in the folder, which must cover this moment.
    std::optional<Error> saveOpenFiles(const QString& folder) const;

    TraceOptions m_options;
    std::vector<Tid> m_watched;
    QStringList m_tracepoints;
    QString m_folder;
    QProcess m_perf;
    bool m_isStarted = false;
};

} // namespace stallview::record
