#include "ui/timeline/inspection.h"

#include "core/model/text.h"
#include "core/report/totals_tables.h"
#include "ui/row_items.h"
#include "ui/theme.h"
#include "ui/timeline/row_caption.h"

#include <algorithm>

namespace stallview {
namespace {

class Facts {
public:
    explicit Facts(const ViewState& view) : m_view(view), m_trace(*view.trace()) {}

    void add(const QString& title, const Cell& value)
    {
        if (value != Cell() && value != Cell(QString()))
            m_figures.push_back({{title.toLower().replace(' ', '_'), title}, value});
    }

    void addThread(ThreadId id, Time time);
    void addCpu(CpuId id, Time time);
    void addJvmItem(const Jvm& jvm, const JvmItem& item);
    void addHeap(const Jvm& jvm, Time time);

    const std::vector<Figure>& figures() const { return m_figures; }

private:
    void addRange(TimeRange range)
    {
        add("Begin", m_view.timeText(range.begin));
        add("Length", range.length());
    }
    void addActivity(Label label, HostId host);

    const ViewState& m_view;
    const Trace& m_trace;
    std::vector<Figure> m_figures;
};

void Facts::addActivity(Label label, HostId host)
{
    const Activity activity = m_trace.activity(label);
    add("State", stateTitle(activity.state, m_trace.recordedOn(host)));
    add("Reason", reasonName(activity.reason));
    const bool isInterrupt = activity.state == State::Irq || activity.state == State::Softirq;
    add(isInterrupt ? "Handler" : "System call", m_trace.name(activity.name));
}

void Facts::addThread(ThreadId id, Time time)
{
    const Thread& thread = m_trace.thread(id);
    add("Thread", m_trace.threadName(id));
    const std::optional<Interval> interval = thread.states.at(time);
    if (!interval)
        return;
    const State state = interval->state();
    addActivity(interval->label, thread.host);
    if (const SchedMark* block = thread.markAt(SchedMark::Kind::Block, interval->range.begin))
        add("File", m_trace.name(block->name()));
    addRange(interval->range);
    if (state == State::Unknown)
        return;
    const SchedMark* run = latestRun(thread, time);
    const SchedMark* placement = state == State::WaitCpu ? latestPlacement(thread, time) : run;
    if (placement && placement->cpu != CpuId::Unknown) {
        add(state == State::Blocked ? "Last CPU" : "CPU", std::int64_t{m_trace.cpu(placement->cpu).number});
        if (state == State::WaitCpu)
            add("Held by", m_trace.threadName(m_trace.cpu(placement->cpu).threadAt(time)));
    }
    if (run)
        add("Priority", std::int64_t{run->priority()});
    if (const SchedMark* wake = wakeAround(thread, time))
        add("Woken by", m_trace.wakerName(*wake));
}

void Facts::addCpu(CpuId id, Time time)
{
    const Cpu& cpu = m_trace.cpu(id);
    add("CPU", m_trace.cpuName(id));
    const std::optional<Interval> interval = cpu.states.at(time);
    if (!interval)
        return;
    addActivity(interval->label, cpu.host);
    if (std::ranges::any_of(cpu.gaps, [time](TimeRange gap) { return gap.contains(time); }))
        add("Reason", QString("events lost or not recorded"));
    addRange(itemAt(m_trace, RowId::of(id), time).value_or(interval->range));
    if (interval->state() == State::Unknown)
        return;
    if (const ThreadId running = cpu.threadAt(time); isThread(running)) {
        add("Thread", m_trace.threadName(running));
        if (const SchedMark* run = latestRun(m_trace.thread(running), time))
            add("Priority", std::int64_t{run->priority()});
        if (const SchedMark* wake = wakeAround(m_trace.thread(running), time))
            add("Woken by", m_trace.wakerName(*wake));
    }
    if (const CpuQueue* queue = cpu.queue.latestAt(time)) {
        add("Threads waiting", Count{queue->waitingThreads});
        QStringList raised;
        for (unsigned vector = 0; vector < 32; ++vector) {
            if (queue->raisedSoftirqs >> vector & 1U)
                raised << softirqName(vector);
        }
        add("Softirqs raised", raised.join(", "));
    }
}

void Facts::addJvmItem(const Jvm& jvm, const JvmItem& item)
{
    add(item.stop ? "Stop" : item.compilation ? "Compiling" : "GC phase", item.name);
    addRange(item.range);
    add("GC", cellOf(item.gcId));
    if (item.stop) {
        add("Time to safepoint", cellOf(item.stop->timeToSafepoint));
        if (item.stop->operation != item.name)
            add("Operation", item.stop->operation);
    }
    if (const Compilation* compilation = item.compilation) {
        add("Compile id", std::int64_t{compilation->compileId});
        add("Level", std::int64_t{compilation->level});
        add("Compiler", jvm.text(compilation->compiler));
        add("Code", compilation->succeeded ? Cell(Bytes{compilation->codeBytes}) : Cell(QString("failed")));
    }
}

void Facts::addHeap(const Jvm& jvm, Time time)
{
    const auto next = std::ranges::upper_bound(jvm.heap, time, {}, &HeapSample::time);
    if (next == jvm.heap.begin())
        return;
    static const QStringList occasions{" (before GC)", " (after GC)", ""};
    const HeapSample& sample = *std::prev(next);
    add("Heap used", Bytes{sample.used});
    add("Committed", sample.committed ? Cell(Bytes{*sample.committed}) : Cell());
    add("Measured at", m_view.timeText(sample.time) + occasions[valueOf(sample.when)]);
}

QString toolTipLine(const QString& title, const QString& value)
{
    return "<tr><td style='padding-right:12px; color:" + theme().mutedText.name() + "'>" + title + "</td><td>" +
           value.toHtmlEscaped() + "</td></tr>";
}

QString toolTipOf(const std::vector<Figure>& figures, const QString& moreLines = {})
{
    constexpr qsizetype longestValue = 120;
    const auto valueOf = [](const Figure& figure) {
        const QString text = cellText(figure.value, {});
        return text.size() > longestValue ? text.left(longestValue) + "…" : text;
    };
    QString html = "<table style='white-space:pre'><tr><td colspan=2 style='padding-bottom:3px'><b>" +
                   valueOf(figures.front()).toHtmlEscaped() + "</b></td></tr>";
    for (const Figure& figure : std::span(figures).subspan(1))
        html += toolTipLine(figure.name.title, valueOf(figure));
    return html + moreLines + "</table>";
}

/// Nothing if the pixel holds one state only.
QString pixelShareLines(const Recorded& recorded, const Track& track, TimeRange pixel)
{
    const StateTotals totals = track.totals(pixel);
    if (std::ranges::count(totals.byState, 0ns) + 1 >= std::ssize(totals.byState))
        return {};
    QString lines = "<tr><td colspan=2 style='padding-top:6px; padding-bottom:3px'><b>This pixel, " +
                    formatDuration(pixel.length()) + "</b></td></tr>";
    for (std::size_t i = 0; i < stateCount; ++i) {
        const auto state = static_cast<State>(i);
        if (totals[state] > 0ns) {
            lines += toolTipLine("<span style='color:" + theme().color(state).name() + "'>■</span> " +
                                     stateTitle(state, recorded),
                                 formatShare(toSeconds(totals[state]) / toSeconds(pixel.length())) + "  ·  " +
                                     formatDuration(totals[state]));
        }
    }
    return lines;
}

} // namespace

std::vector<Figure> inspect(const ViewState& view, RowId row, Time time)
{
    const Trace& trace = *view.trace();
    Facts facts(view);
    if (row.kind == RowId::Kind::Thread) {
        facts.addThread(row.thread(), time);
    } else if (row.kind == RowId::Kind::Cpu) {
        facts.addCpu(row.cpu(), time);
    } else if (row.isOfJvm()) {
        const Jvm& jvm = *trace.jvms[row.jvm()];
        facts.add("JVM", jvm.name.isEmpty() ? "JVM" : jvm.name);
        if (row.kind == RowId::Kind::Heap)
            facts.addHeap(jvm, time);
        else if (const std::optional<JvmItem> item = jvmItemAt(trace, row, time))
            facts.addJvmItem(jvm, *item);
    }
    return facts.figures();
}

QString barToolTip(const ViewState& view, const RowModel& model, RowId row, TimeRange pixel, Time time)
{
    const Trace& trace = *view.trace();
    const std::vector<Figure> figures = inspect(view, row, time);
    if (figures.size() < 2)
        return {};
    QString more;
    if (const JvmMember* member = model.jvmMember(row.thread())) {
        if (const std::optional<JvmItem> work = workAt(*trace.jvms[member->jvm], *member->thread, time))
            more += toolTipLine(work->compilation ? "Compiling" : "GC phase",
                                printable(work->name) + "  ·  " + formatDuration(work->range.length()));
    }
    const std::span<const std::uint32_t> marks = model.userMarks(row.thread());
    const Duration reach = pixel.length() * 4;
    const auto mark =
        std::ranges::lower_bound(marks, time - reach, {}, [&](std::uint32_t i) { return trace.userMarks[i].time; });
    if (mark != marks.end() && trace.userMarks[*mark].time <= time + reach)
        more += toolTipLine("User event", printable(trace.name(trace.userMarks[*mark].name)));
    if (const Track* track = trackOf(trace, row)) {
        const HostId host = row.kind == RowId::Kind::Cpu ? trace.cpu(row.cpu()).host : trace.thread(row.thread()).host;
        more += pixelShareLines(trace.recordedOn(host), *track, pixel);
    }
    return toolTipOf(figures, more);
}

QString nameToolTip(const ViewState& view, const RowModel& model, const Row& row)
{
    const Trace& trace = *view.trace();
    const RowCaption caption = captionOf(row, model, view);
    Facts facts(view);
    facts.add("Name", caption.name);
    if (row.id.kind == RowId::Kind::JvmHeading)
        facts.add("Clock", trace.jvms[row.id.jvm()]->clock.explanation);
    if (row.id.kind == RowId::Kind::Thread) {
        const Thread& thread = trace.thread(row.id.thread());
        facts.add("TID", cellOf(thread.tid));
        facts.add("PID", cellOf(thread.pid));
        facts.add("TID in its namespace", cellOf(thread.namespaceTid));
        if (const JvmMember* member = model.jvmMember(row.id.thread()))
            facts.add("Role", roleName(member->thread->role));
    }
    if (const Track* track = trackOf(trace, row.id)) {
        const StateTotals totals = track->totals(view.visibleRange());
        facts.add("Busy in view", totals.onCpu());
        if (totals[State::WaitCpu] > 0ns)
            facts.add("Waiting for a CPU", totals[State::WaitCpu]);
    }
    return facts.figures().empty() ? QString() : toolTipOf(facts.figures());
}

} // namespace stallview
