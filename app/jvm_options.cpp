#include "app/jvm_options.h"

#include "core/model/recordable.h"

namespace stallview::app {

QList<QCommandLineOption> jvmOptions(const QStringList& rowKinds)
{
    return {
        {"rows", "One row an event, instead of the totals: " + rowKinds.join(", ") + '.', "KIND"},
        {"jvm", "Only the JVM with this number in the list of JVMs.", "N"},
    };
}

QString misusedJvmOptions(const QCommandLineParser& arguments, const QStringList& rowKinds)
{
    if (arguments.isSet("rows") && !rowKinds.contains(arguments.value("rows")))
        return "--rows takes one of " + rowKinds.join(", ");
    return misusedNumber(arguments, {"jvm"});
}

ExitStatus withJvms(const Invocation& call, const std::function<void(std::span<const analysis::JvmScope>)>& print)
{
    if (call.trace->jvms.empty()) {
        return fail(ExitStatus::UnusableInput,
                    "there is no JVM here. Name a flight recording or GC log too; record them with " +
                        howToRecord({Recordable::FlightRecording}) + "  and " + howToRecord({Recordable::GcLog}));
    }
    const auto chosen = call.arguments.isSet("jvm")
                            ? std::optional<std::size_t>(call.arguments.value("jvm").toULongLong() - 1)
                            : std::nullopt;
    const std::vector<analysis::JvmScope> scopes = analysis::jvmScopes(*call.trace, call.range, chosen);
    if (scopes.empty())
        return fail(ExitStatus::WrongUsage, QString("--jvm takes a number from 1 to %1").arg(call.trace->jvms.size()));
    print(scopes);
    return ExitStatus::Done;
}

void printJvmRows(const Invocation& call, const report::JvmRows& rows, std::span<const analysis::JvmScope> scopes)
{
    report::TableWriter writer(call.out, call.format, rows.columnsFor(scopes), call.trace->extent.begin);
    rows.forEach(scopes, [&](const report::TableRow& row) { writer.add(row.cells); });
}

} // namespace stallview::app
