#pragma once

#include "core/analysis/jvm_scope.h"
#include "core/report/lazy_table.h"

#include <functional>

namespace stallview::report {

/// A table of JVM events that makes its rows one at a time, because there may be a million.
struct JvmRows {
    using Sink = RowSink;

    std::vector<TableColumn> columns;
    std::function<void(const analysis::JvmScope&, const Sink&)> rowsOf;

    /// With a last column that names the JVM, for people only if there are several.
    std::vector<TableColumn> columnsFor(std::span<const analysis::JvmScope> scopes) const;
    void forEach(std::span<const analysis::JvmScope> scopes, const Sink& sink) const;
    LazyTable table(std::span<const analysis::JvmScope> scopes) const;
};

/// Absent when the JVM is not placed: its times would be taken for the trace's.
Cell timeCell(const Jvm& jvm, Time time);
Place placeOf(const Jvm& jvm, TimeRange range, JvmThreadId thread = JvmThreadId::Unknown);

/// The method, the offset, any drift and the uncertainty, in one line.
QString clockText(const ClockFit& clock);
/// One row a JVM: what it is, and how its clock was fitted.
Table jvmsTable(const Trace& trace);

} // namespace stallview::report
