#pragma once

#include "tests/support/event_helpers.h"
#include "tests/support/test_data.h"
#include "tests/support/trace_checks.h"

namespace stallview::test {

/// Files that last as long as it does.
class ScratchTraces {
public:
    explicit ScratchTraces(QString name = "trace") : m_name(std::move(name)) {}

    const QTemporaryDir& folder() const { return m_folder; }
    QString pathOf(const QByteArray& bytes)
    {
        QString path = m_folder.filePath(QString::number(m_files++) + '-' + m_name);
        writeFile(path, bytes);
        return path;
    }
    TracePtr open(const QByteArray& bytes) { return load({pathOf(bytes)}); }
    QString refusalOf(const QByteArray& bytes) { return failureOf({pathOf(bytes)}); }

private:
    QString m_name;
    QTemporaryDir m_folder;
    int m_files = 0;
};

inline std::vector<EventRecord> allEventsOf(const TracePtr& trace, FieldStyle style = FieldStyle::Text)
{
    return eventsOf(readerOf(trace), {.range = wholeOf(*trace), .style = style});
}

inline std::uint64_t countOfEvents(const Trace& trace, const QString& name)
{
    const auto found = std::ranges::find(trace.eventCounts, name, &EventCount::name);
    return found == trace.eventCounts.end() ? 0 : found->count;
}

/// As "outer;inner weight".
inline QStringList foldedStacksOf(const Trace& trace, SampleSet::Kind kind)
{
    QStringList lines;
    for (const SampleSet& set : trace.sampleSets) {
        std::map<StackId, std::int64_t> weights;
        for (std::size_t i = 0; set.kind == kind && i < set.samples.size(); ++i)
            weights[set.samples[i].stack] += set.samples[i].weight;
        for (const auto& [stack, weight] : weights) {
            QStringList names;
            for (const NameId frame : trace.stacks.frames(stack))
                names << trace.name(frame);
            lines << names.join(';') + ' ' + QString::number(weight);
        }
    }
    lines.sort();
    return lines;
}

} // namespace stallview::test
