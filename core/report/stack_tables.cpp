#include "core/report/stack_tables.h"

#include "core/model/recordable.h"
#include "core/model/text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace stallview::report {
namespace {

std::vector<analysis::CallTree::Index> stacksBySelfValue(const analysis::CallTree& tree)
{
    std::vector<analysis::CallTree::Index> stacks;
    for (analysis::CallTree::Index i = 0; i < tree.size(); ++i) {
        if (tree[i].self > 0)
            stacks.push_back(i);
    }
    std::ranges::stable_sort(stacks, std::greater(), [&](analysis::CallTree::Index i) { return tree[i].self; });
    return stacks;
}

QString nameOrUnknown(const Trace& trace, NameId frame)
{
    const QString name = trace.name(frame);
    return name.isEmpty() ? QStringLiteral("[unknown]") : name;
}

Share shareOf(std::int64_t value, std::int64_t whole)
{
    return {whole > 0 ? static_cast<double>(value) / static_cast<double>(whole) : 0};
}

Cell stackValueCell(SampleSet::Unit unit, std::int64_t value)
{
    if (unit == SampleSet::Unit::Nanoseconds)
        return Duration(value);
    return unit == SampleSet::Unit::Bytes ? Cell(Bytes{value}) : Cell(Count{value});
}

} // namespace

const StackKindText& stackKindText(analysis::StackKind kind)
{
    using enum Recordable;
    static const std::array<StackKindText, analysis::stackKinds.size()> texts{{
        {"cpu", "CPU", "CPU samples", {CpuSamples, JavaProfile}},
        {"off-cpu", "Off-CPU", "stacks of waiting threads", {BlockedStacks, JavaProfile}},
        {"calls", "Calls", "traced function calls", {UserThreads, Libraries, FunctionCalls}},
        {"alloc", "Allocations", "allocation samples", {JavaProfile}},
        {"lock", "Locks", "stacks of lock waits", {JavaProfile}},
        {"unfreed", "Never freed", "traced calls of malloc and free", {UserThreads, Libraries, HeapCalls}},
    }};
    return texts.at(indexOf(kind));
}

QStringList stackKindNames()
{
    QStringList names;
    for (const analysis::StackKind kind : analysis::stackKinds)
        names << stackKindText(kind).name;
    return names;
}

QString stackUnitName(SampleSet::Unit unit)
{
    return unit == SampleSet::Unit::Nanoseconds ? "ns" : unit == SampleSet::Unit::Bytes ? "bytes" : "samples";
}

QString stackMeasureTitle(analysis::StackMeasure measure, std::span<const analysis::StackMeasure> all)
{
    const bool hasOtherUnit = std::ranges::count(all, measure.kind, &analysis::StackMeasure::kind) > 1;
    return stackKindText(measure.kind).title + (hasOtherUnit ? " (" + stackUnitName(measure.unit) + ')' : QString());
}

QString stackValueText(SampleSet::Unit unit, std::int64_t value)
{
    return unit == SampleSet::Unit::Samples ? counted(value, "sample") : cellText(stackValueCell(unit, value), {});
}

Share shareOfTree(const analysis::CallTree& tree, std::int64_t value)
{
    return shareOf(value, tree.total());
}

QString frameText(const Trace& trace, NameId frame)
{
    constexpr qsizetype longest = 400;
    const QString name = nameOrUnknown(trace, frame);
    if (name.size() <= longest)
        return printable(name);
    return printable(name.left(name[longest].isLowSurrogate() ? longest - 1 : longest)) + "…";
}

QString foldedFrameText(const Trace& trace, NameId frame)
{
    return printable(nameOrUnknown(trace, frame)).replace(';', "\\x3b");
}

QString withoutPackage(const QString& frame)
{
    // The class begins with a capital, which tells it from "libc.so.6+0x10" and "main.part.0".
    static const QRegularExpression package(R"(^(?:[a-z_][a-z0-9_]*\.)+(?=[A-Z$][^.]*\.))");
    return QString(frame).remove(package);
}

QString briefStackText(const Trace& trace, std::span<const NameId> frames, std::size_t most)
{
    QStringList names;
    for (const NameId frame : frames.last(std::min(most, frames.size())))
        names.prepend(withoutPackage(frameText(trace, frame)));
    if (frames.size() > most)
        names << "…";
    return names.isEmpty() ? QStringLiteral("[no stack]") : names.join(" ← ");
}

QString stackOmissions(const analysis::StackProfile& profile)
{
    if (profile.incompleteCalls == 0)
        return {};
    return counted(profile.incompleteCalls, "call") + " with no recorded entry or exit " +
           (profile.incompleteCalls == 1 ? "is" : "are") + " not counted";
}

void writeStacks(QIODevice& out, Format format, const Trace& trace, const analysis::CallTree& tree,
                 SampleSet::Unit unit)
{
    // Enough to get past the kernel's frames to the program's.
    constexpr std::size_t framesForPeople = 20;
    TableWriter writer(out, format, {{"value", "Value"}, {"unit", {}}, {"share", "Share"}, {"frames", "Stack"}}, {});
    for (const analysis::CallTree::Index node : stacksBySelfValue(tree)) {
        const std::vector<NameId> frames = tree.pathTo(node);
        Nested stack;
        if (format == Format::Text) {
            stack.text = briefStackText(trace, frames, framesForPeople);
        } else {
            QJsonArray names;
            for (const NameId frame : frames)
                names.append(nameOrUnknown(trace, frame));
            stack.json = names;
        }
        writer.add({stackValueCell(unit, tree[node].self), stackUnitName(unit), shareOfTree(tree, tree[node].self),
                    std::move(stack)});
    }
}

void writeFoldedStacks(QIODevice& out, const Trace& trace, const analysis::CallTree& tree)
{
    std::unordered_map<NameId, QByteArray> encoded;
    for (const analysis::CallTree::Index node : stacksBySelfValue(tree)) {
        QByteArray line;
        for (const NameId frame : tree.pathTo(node)) {
            QByteArray& name = encoded[frame];
            if (name.isEmpty())
                name = foldedFrameText(trace, frame).toUtf8() + ';';
            line += name;
        }
        line = line.isEmpty() ? "[no stack]" : line.chopped(1);
        out.write(line + ' ' + QByteArray::number(static_cast<qlonglong>(tree[node].self)) + '\n');
    }
}

LazyTable functionsTable(const Trace& trace, std::span<const analysis::FunctionTotals> functions,
                         analysis::StackMeasure measure, std::int64_t whole)
{
    const bool hasCalls = measure.kind == analysis::StackKind::Calls;
    return packedTable({{"name", "Function"},
                        {"self", "Self"},
                        {"self_share", "Share"},
                        {"total", "Total"},
                        {"calls", hasCalls ? "Calls" : ""},
                        {"unit", {}}},
                       [&](const RowSink& add) {
                           for (const analysis::FunctionTotals& function : functions) {
                               add({{nameOrUnknown(trace, function.frame), stackValueCell(measure.unit, function.self),
                                     shareOf(function.self, whole), stackValueCell(measure.unit, function.total),
                                     hasCalls ? Cell(Count{function.calls}) : Cell(), stackUnitName(measure.unit)}});
                           }
                       });
}

} // namespace stallview::report
