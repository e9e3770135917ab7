#include "tests/support/kernel_script.h"

#include "tests/support/test_data.h"
#include "tests/support/trace_checks.h"

#include <QRegularExpression>
#include <QTemporaryDir>

namespace stallview::test {

void writeScript(const QString& folder, QString script, const CtfWriter::Options& options,
                 const std::map<int, QString>& names)
{
    script.replace(QRegularExpression(R"( switch (\d+)>(\d+)/(\d+))"),
                   R"( sched_switch prev_comm=t\1 prev_tid=\1 prev_state=\3 next_comm=t\2 next_tid=\2 next_prio=20)");
    script.replace(QRegularExpression(R"( (waking|wakeup|wakeup_new) (\d+)@(\d+))"),
                   R"( sched_\1 comm=t\2 tid=\2 target_cpu=\3)");
    script.replace(QRegularExpression(R"(\[([^\]]*)\] (\w[\w:]*))"), R"(\2 \1)");
    for (const auto& [tid, name] : names)
        script.replace(QStringLiteral("comm=t%1 ").arg(tid), "comm=" + name + ' ');
    CtfWriter writer(options);
    writer.addScript(script.replace(';', '\n'));
    writer.write(folder);
}

TracePtr traceOfScript(const QString& script, const CtfWriter::Options& options, const std::map<int, QString>& names)
{
    const QTemporaryDir folder;
    writeScript(folder.path(), script, options, names);
    return load({folder.path()});
}

QString told(const Trace& trace, const Track& track)
{
    QStringList parts;
    for (const Interval& interval : intervalsOf(track))
        parts << QStringLiteral("%1 %2 %3")
                     .arg((interval.range.begin - trace.span.begin).count())
                     .arg(stateName(interval.state()), trace.detail(interval.label))
                     .trimmed();
    if (track.span().end < trace.span.end)
        parts << QStringLiteral("%1 dead").arg((track.span().end - trace.span.begin).count());
    return parts.join("; ");
}

QString toldOfTid(const Trace& trace, int tid)
{
    QStringList lives;
    for (const ThreadId id : trace.threadsWithTid(static_cast<Tid>(tid)))
        lives << told(trace, trace.thread(id).states);
    return lives.join(" | ");
}

} // namespace stallview::test
