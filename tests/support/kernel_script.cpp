#include "tests/support/kernel_script.h"

#include "tests/support/script_steps.h"
#include "tests/support/test_data.h"
#include "tests/support/trace_checks.h"

#include <QRegularExpression>
#include <QTemporaryDir>

#include <algorithm>
#include <array>
#include <utility>

namespace stallview::test {
namespace {

/// Spells out the shorthands of one trace's steps.
class ScriptPlayer {
public:
    ScriptPlayer(CtfWriter& writer, Duration unit, std::map<int, QString> names)
        : m_writer(writer), m_unit(unit), m_names(std::move(names))
    {
    }

    void play(const ScriptStep& step)
    {
        const QByteArray& what = step.what;
        if (what == "switch") {
            const auto [from, to, state] = operandsOf<3>(step);
            addSwitch(step, from, to, state);
        } else if (const qsizetype prevState = QByteArrayList{"run", "sleep", "io"}.indexOf(what); prevState >= 0) {
            addSwitch(step, m_running[step.cpu], step.operand.isEmpty() ? 0 : operandsOf<1>(step)[0], prevState);
        } else if (what == "waking" || what == "wake" || what == "wakeup" || what == "wakeup_new") {
            addWake(step, what == "wake" ? "waking" : what);
        } else if (what == "tick" && !step.operand.isEmpty()) {
            add(step, "timer_hrtimer_expire_entry");
            addWake(step, "waking");
            add(step, "timer_hrtimer_expire_exit");
        } else if (what == "flush") {
            m_writer.flush(step.time.count(), step.cpu);
        } else if (what == "lose") {
            m_writer.lose(step.time.count(), step.cpu, 1);
        } else if (what == "loss") {
            // A loss counts from the ninth event before the packet's end.
            for (int i = 0; i < 9; ++i)
                add(step, "filler");
            m_writer.lose(parseScriptTime(step.operand, m_unit).count(), step.cpu, 1);
        } else if (step.operand.isEmpty()) {
            add(step, what);
        } else {
            qFatal("%s is no shorthand, so \"%s\" needs a value", what.constData(), qPrintable(step.operand));
        }
    }

private:
    template <std::size_t count>
    static std::array<std::int64_t, count> operandsOf(const ScriptStep& step)
    {
        static const QRegularExpression separator("[>/@]");
        const QStringList words = step.operand.split(separator);
        std::array<std::int64_t, count> numbers{};
        bool isValid = std::cmp_equal(words.size(), count);
        for (std::size_t i = 0; isValid && i < count; ++i)
            numbers[i] = words[qsizetype(i)].toLongLong(&isValid);
        if (!isValid)
            qFatal("Cannot read \"%s %s\"", step.what.constData(), qPrintable(step.operand));
        return numbers;
    }

    static QByteArray plainName(std::int64_t tid) { return "t" + QByteArray::number(qlonglong{tid}); }

    void addSwitch(const ScriptStep& step, std::int64_t from, std::int64_t to, std::int64_t state)
    {
        m_running[step.cpu] = to;
        add(step, "sched_switch",
            {{"prev_comm", plainName(from)},
             {"prev_tid", from},
             {"prev_state", state},
             {"next_comm", plainName(to)},
             {"next_tid", to},
             {"next_prio", 20}});
    }

    void addWake(const ScriptStep& step, const QByteArray& kind)
    {
        const auto [tid, cpu] = operandsOf<2>(step);
        add(step, "sched_" + kind, {{"comm", plainName(tid)}, {"tid", tid}, {"target_cpu", cpu}});
    }

    void add(const ScriptStep& step, const QByteArray& name, const CtfWriter::Fields& implied = {})
    {
        CtfWriter::Fields fields = step.context;
        fields.insert(fields.end(), implied.begin(), implied.end());
        fields.insert(fields.end(), step.fields.begin(), step.fields.end());
        for (auto& [field, value] : fields) {
            auto* text = std::get_if<QByteArray>(&value);
            if (!text || !field.endsWith("comm"))
                continue;
            if (const auto named = m_names.find(text->mid(1).toInt());
                named != m_names.end() && *text == plainName(named->first))
                *text = named->second.toUtf8();
        }
        m_writer.add(step.time.count(), step.cpu, name, fields);
    }

    CtfWriter& m_writer;
    Duration m_unit;
    std::map<int, QString> m_names;
    /// The tid on each CPU.
    std::map<int, std::int64_t> m_running;
};

QStringList writeScriptInUnit(const QString& folder, const QString& script, Duration unit,
                              const CtfWriter::Options& common, const std::map<int, QString>& names)
{
    const std::vector<ScriptPart> parts = parseScript(script, unit);
    QStringList folders;
    for (const ScriptPart& part : parts) {
        CtfWriter::Options options = common;
        options.session = static_cast<char>(common.session + folders.size());
        if (!part.host.isEmpty())
            options.host = part.host;
        if (part.isUserSpace) {
            options.tracer = "lttng-ust";
            options.domain = "ust";
        }
        for (const ScriptStep& step : part.steps)
            options.contextFields = std::max(options.contextFields, step.context.size());

        CtfWriter writer(options);
        ScriptPlayer player(writer, unit, names);
        for (const ScriptStep& step : part.steps)
            player.play(step);
        folders << (parts.size() == 1 ? folder : folder + '/' + QString::number(folders.size()));
        writer.write(folders.back());
    }
    return folders;
}

/// Starting a decoder process takes longer than decoding a script, so one does it all.
TracePtr loadScripted(const QStringList& folders)
{
    const Result<TracePtr> trace = load::loadTrace({.paths = folders, .jobs = 1, .useCache = false});
    if (!trace)
        qFatal("%s", qPrintable(trace.error().message));
    return *trace;
}

} // namespace

QStringList writeScript(const QString& folder, const QString& script, const CtfWriter::Options& options,
                        const std::map<int, QString>& names)
{
    return writeScriptInUnit(folder, script, 1ns, options, names);
}

TracePtr traceOfScript(const QString& script, const CtfWriter::Options& options, const std::map<int, QString>& names)
{
    const QTemporaryDir folder;
    return loadScripted(writeScript(folder.path(), script, options, names));
}

TracePtr scriptedTrace(int cpus, const std::vector<int>& sleepers, const QString& script)
{
    QString start = "1000 0 end;";
    for (int cpu = 0; cpu < cpus; ++cpu)
        start += QStringLiteral("0 %1 run 0;").arg(cpu);
    for (const int tid : sleepers)
        start += QStringLiteral("0 0 lttng_statedump_process_state tid=%1 pid=%2 name=t%1 status=5 cpu=0;")
                     .arg(tid)
                     .arg(tid / 10 * 10);
    const QTemporaryDir folder;
    return loadScripted(
        writeScriptInUnit(folder.path(), start + script, 1ms, {.cpus = cpus, .eventsPerPacket = 1'000'000}, {}));
}

ThreadId threadWithTid(const Trace& trace, int tid)
{
    return trace.threadsWithTid(static_cast<Tid>(tid)).at(0);
}

QString told(const Trace& trace, const Track& track)
{
    QStringList parts;
    for (const Interval& interval : intervalsOf(track))
        parts << QStringLiteral("%1 %2 %3")
                     .arg((interval.range.begin - trace.extent.begin).count())
                     .arg(stateName(interval.state()), trace.detail(interval.label))
                     .trimmed();
    if (track.extent().end < trace.extent.end)
        parts << QStringLiteral("%1 dead").arg((track.extent().end - trace.extent.begin).count());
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
