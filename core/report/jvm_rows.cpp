#include "core/report/jvm_rows.h"

#include "core/model/text.h"

#include <QJsonArray>

namespace stallview::report {

std::vector<TableColumn> JvmRows::columnsFor(std::span<const analysis::JvmScope> scopes) const
{
    std::vector<TableColumn> all = columns;
    all.push_back({"jvm", scopes.size() > 1 ? "JVM" : ""});
    return all;
}

void JvmRows::forEach(std::span<const analysis::JvmScope> scopes, const Sink& sink) const
{
    for (const analysis::JvmScope& scope : scopes) {
        rowsOf(scope, [&](TableRow row) {
            row.cells.reserve(row.cells.size() + 1);
            row.cells.emplace_back(scope.jvm->name);
            sink(std::move(row));
        });
    }
}

LazyTable JvmRows::table(std::span<const analysis::JvmScope> scopes) const
{
    return packedTable(columnsFor(scopes), [&](const Sink& sink) { forEach(scopes, sink); });
}

Cell timeCell(const Jvm& jvm, Time time)
{
    return jvm.clock.isPlaced() ? Cell(time) : Cell();
}

Place placeOf(const Jvm& jvm, TimeRange range, JvmThreadId thread)
{
    return jvm.clock.isPlaced() ? Place{range, jvm.kernelThread(thread)} : Place();
}

QString clockText(const ClockFit& clock)
{
    static const std::array<QString, 5> methods{"the JVM's own clock", "by the time of day", "fitted to its threads",
                                                "set by hand", "not placed"};
    QString text = methods.at(indexOf(clock.method));
    // The shift of a log that counts from the JVM's start is a date, and says nothing as a length.
    if (clock.offset != 0ns && std::chrono::abs(clock.offset) < 24h)
        text += QString(", %1%2").arg(clock.offset > 0ns ? "+" : "-", formatDuration(std::chrono::abs(clock.offset)));
    if (clock.rate != 0)
        text += QString(", drift %1 ppm").arg(clock.rate * 1e6, 0, 'f', 1);
    if (clock.uncertainty)
        text += ", within " + formatDuration(*clock.uncertainty);
    else if (clock.method == ClockFit::Method::WallClock)
        text += ", uncertainty unknown";
    return text;
}

Table jvmsTable(const Trace& trace)
{
    Table table{{{"number", "No."},
                 {"name", "JVM"},
                 {"version", "Version"},
                 {"collector", "Collector"},
                 {"clock", "Clock"},
                 {"pid", ""},
                 {"kernel_pid", ""},
                 {"files", ""},
                 {"placed", ""},
                 {"clock_method", ""},
                 {"clock_offset_ns", ""},
                 {"clock_rate", ""},
                 {"clock_pivot_ns", ""},
                 {"clock_uncertainty_ns", ""},
                 {"clock_explanation", ""},
                 {"begin_ns", ""},
                 {"end_ns", ""}}};
    for (const auto& jvm : trace.jvms) {
        const ClockFit& clock = jvm->clock;
        table.rows.push_back(
            {{static_cast<std::int64_t>(table.rows.size() + 1), jvm->name, textCell(jvm->version),
              textCell(jvm->collectorName()), clockText(clock), cellOf(jvm->pid), cellOf(jvm->kernelPid),
              Nested{QJsonArray::fromStringList(jvm->files), jvm->files.join(", ")}, clock.isPlaced(),
              clockMethodName(clock.method), clock.offset, clock.rate, clock.rate == 0 ? Cell() : Cell(clock.pivot),
              cellOf(clock.uncertainty), clock.explanation, timeCell(*jvm, jvm->extent.begin),
              timeCell(*jvm, jvm->extent.end)}});
    }
    return table;
}

} // namespace stallview::report
