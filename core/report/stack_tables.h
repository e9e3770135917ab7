#pragma once

#include "core/analysis/stack_profile.h"
#include "core/model/recordable.h"
#include "core/report/lazy_table.h"
#include "core/report/table_writer.h"

namespace stallview::report {

struct StackKindText {
    /// For --kind: "off-cpu".
    QString name;
    /// "Off-CPU time".
    QString title;
    /// After "the recording has no": "stacks of waiting threads".
    QString noun;
    Recordables sources;
};

const StackKindText& stackKindText(analysis::StackKind kind);
/// In the order of the kinds.
QStringList stackKindNames();
/// "samples", "ns" or "bytes".
QString stackUnitName(SampleSet::Unit unit);
/// Its kind's title, with the unit if another of `all` is of the same kind.
QString stackMeasureTitle(analysis::StackMeasure measure, std::span<const analysis::StackMeasure> all);

/// "12 samples", "4.20 ms", "1.5 MiB".
QString stackValueText(SampleSet::Unit unit, std::int64_t value);
Share shareOfTree(const analysis::CallTree& tree, std::int64_t value);

/// Safe on a label or a terminal, and cut where nobody would read on.
QString frameText(const Trace& trace, NameId frame);
/// As a line of folded stacks has it.
QString foldedFrameText(const Trace& trace, NameId frame);

/// Without a Java package: "HashMap.put". Any other name stays as it is.
QString withoutPackage(const QString& frame);
/// The innermost frames on one line: "read ← load ← main".
QString briefStackText(const Trace& trace, std::span<const NameId> frames, std::size_t most);
/// Empty if nothing is left out.
QString stackOmissions(const analysis::StackProfile& profile);

/// A row for each stack with a value of its own, the largest first.
void writeStacks(QIODevice& out, Format format, const Trace& trace, const analysis::CallTree& tree,
                 SampleSet::Unit unit);
/// The same as lines of "main;load;read 12", which other flame graph tools read.
void writeFoldedStacks(QIODevice& out, const Trace& trace, const analysis::CallTree& tree);

/// Shares are of `whole`.
LazyTable functionsTable(const Trace& trace, std::span<const analysis::FunctionTotals> functions,
                         analysis::StackMeasure measure, std::int64_t whole);

} // namespace stallview::report
