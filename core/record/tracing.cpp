#include "core/record/tracing.h"

#include "core/record/lttng_session.h"
#include "core/record/perf_session.h"

#include <QRandomGenerator>
#include <QStandardPaths>

namespace stallview::record {
namespace {

template <class Session, class... Arguments>
Result<std::unique_ptr<Tracing>> usableSession(const Arguments&... arguments)
{
    auto session = std::make_unique<Session>(arguments...);
    if (std::optional<Error> error = session->checkTracer())
        return *error;
    return std::unique_ptr<Tracing>(std::move(session));
}

} // namespace

Result<std::unique_ptr<Tracing>> chooseTracing(const RecordRequest& request, const Tell& tell)
{
    if (request.tracer == TracerChoice::None)
        return std::make_unique<Tracing>();
    if (request.tracer == TracerChoice::UserSpace)
        return usableSession<LttngSession>(request.tracing, LttngDomains::UserSpace);

    QStringList missing;
    if (request.tracer != TracerChoice::Perf) {
        Result<std::unique_ptr<Tracing>> lttng = usableSession<LttngSession>(request.tracing, LttngDomains::Both);
        if (lttng)
            return lttng;
        missing << lttng.error().message;
    }
    if (request.tracer != TracerChoice::Lttng) {
        Result<std::unique_ptr<Tracing>> perf = usableSession<PerfSession>(request.tracing, request.jvms);
        if (perf && !missing.isEmpty())
            tell("tracing with perf, because " + missing.first().section('\n', 0, 0));
        if (perf)
            return perf;
        missing << perf.error().message;
    }
    return Error{missing.join("\nAnd ") + '\n' + offerWithoutKernel()};
}

std::unique_ptr<Tracing> tracingForScript(const RecordRequest& request, const Tell& tell)
{
    if (Result<std::unique_ptr<Tracing>> usable = chooseTracing(request, tell))
        return std::move(*usable);
    if (request.tracer == TracerChoice::Perf)
        return std::make_unique<PerfSession>(request.tracing, request.jvms);
    const bool isUserSpace = request.tracer == TracerChoice::UserSpace;
    return std::make_unique<LttngSession>(request.tracing, isUserSpace ? LttngDomains::UserSpace : LttngDomains::Both);
}

QString offerWithoutKernel()
{
    const bool hasLttng = !QStandardPaths::findExecutable("lttng").isEmpty();
    return QStringLiteral("Without the kernel, --tracer none still records the JVM, and --tracer user adds LTTng's "
                          "user-space events%1.")
        .arg(hasLttng ? "" : " once lttng-tools is installed");
}

QString newSessionName()
{
    // Random, because containers that share a session daemon can share a process id too.
    return "stallview-" + QString::number(QRandomGenerator::system()->generate(), 16);
}

} // namespace stallview::record
