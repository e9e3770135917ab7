#include "core/ftrace/text_file.h"

#include "core/ftrace/line_source.h"
#include "core/ftrace/stack_joiner.h"
#include "core/ftrace/surveyor.h"
#include "core/ftrace/text_format.h"
#include "core/ftrace/text_line.h"
#include "core/ftrace/text_scanning.h"
#include "core/model/clock_time.h"
#include "core/model/text.h"
#include "core/model/text_map.h"
#include "core/tracepoints/tracepoint_source.h"

namespace stallview::ftrace {
namespace {

constexpr std::size_t mostEventNames = 8192;
constexpr std::size_t longestStackText = 65'535;
constexpr std::uint64_t bytesBetweenPlaces = 1 << 18;

/// What lets a reading begin in the middle, and still give each event the fields that the load did.
struct TextIndex {
    bool hasStacks = false;
    /// The offset of the first line of each name.
    std::span<const std::uint64_t> firstLines;
    /// Pairs: the latest time before a line, and its offset.
    std::span<const std::uint64_t> places;

    static TextIndex from(std::span<const std::uint64_t> words)
    {
        if (words.size() < 2 || words[1] > words.size() - 2)
            return {};
        return {words[0] != 0, words.subspan(2, words[1]), words.subspan(2 + words[1])};
    }

    std::vector<std::uint64_t> words() const
    {
        std::vector<std::uint64_t> all{hasStacks, firstLines.size()};
        all.insert(all.end(), firstLines.begin(), firstLines.end());
        all.insert(all.end(), places.begin(), places.end());
        return all;
    }

    std::uint64_t offsetBefore(Time time) const
    {
        std::uint64_t offset = 0;
        for (std::size_t i = 0; i + 1 < places.size() && timeFromNs(std::int64_t(places[i])) < time; i += 2)
            offset = places[i + 1];
        return offset;
    }
};

/// Counts the lines that are left out for one reason.
struct SkippedLines {
    std::int64_t count = 0;
    std::int64_t first = 0;

    void add(std::int64_t line) { first = count++ == 0 ? line : first; }
    Diagnostic diagnostic(const QString& path, const QString& why) const
    {
        return {Diagnostic::Kind::Skipped, path + ": " + counted(count, "line") + " left out, " + why + ", from line " +
                                               formatCount(first) + " on."};
    }
};

void readRemark(std::string_view line, Surveyor& surveyor)
{
    const auto takeCpus = [&] {
        surveyor.survey.cpus = int(std::min<std::uint64_t>(takeDecimal(line).value_or(0), kernel::maxCpus));
    };
    if (takeText(line, "cpus=")) {
        surveyor.survey.tracer = Tracer::TraceCmd;
        takeCpus();
    } else if (line.starts_with("TRACE:")) {
        surveyor.survey.tracer = Tracer::Atrace;
    } else if (line.ends_with(" buffer started ####")) {
        surveyor.noteOverwriting();
    } else if (takeText(line, "# entries-in-buffer/entries-written: ")) {
        const std::optional<std::uint64_t> kept = takeDecimal(line);
        if (takeText(line, "/") && takeDecimal(line) > kept)
            surveyor.noteOverwriting();
        takeSpaces(line);
        // Perfetto's traceconv writes this count, and four CPUs, whatever the trace.
        if (kept != 30'624 && takeText(line, "#P:"))
            takeCpus();
    }
}

class TextFile : public tracepoints::TracepointFile {
public:
    TextFile(QString path, std::unique_ptr<LineSource> lines) : m_path(std::move(path)), m_lines(std::move(lines)) {}

    Result<tracepoints::Survey> survey(const std::function<void(double)>& progress,
                                       const std::stop_token& stop) override
    {
        Surveyor surveyor;
        surveyor.survey.tracer = m_lines->isPacked() ? Tracer::Atrace : Tracer::Tracefs;
        std::vector<std::uint64_t> places;
        SkippedLines unreadable;
        std::int64_t number = 0;
        std::uint64_t nextPlace = 0;
        while (const std::optional<std::string_view> line = m_lines->next()) {
            ++number;
            const std::optional<EventLine> event = parseEventLine(*line);
            if (m_lines->offset() >= nextPlace) {
                nextPlace = m_lines->offset() + bytesBetweenPlaces;
                places.insert(places.end(), {std::uint64_t(toNs(surveyor.survey.span.end)), m_lines->offset()});
                progress(m_lines->progress());
                if (stop.stop_requested())
                    return Error::cancelled();
            }
            if (TextFormat* format = event ? formatOf(*event) : nullptr)
                surveyEvent(*event, *format, surveyor);
            else if (isRemark(*line))
                readRemark(*line, surveyor);
            else if (const std::optional<LossLine> loss = parseLossLine(*line))
                surveyor.noteLoss(loss->cpu, loss->events);
            else if (!parseFrameLine(*line))
                unreadable.add(number);
        }
        tracepoints::Survey survey = surveyor.finish();
        if (survey.formats.empty() && unreadable.count > 0)
            return Error{m_path + ": ftrace text without lines of events. The latency format and function graphs are "
                                  "not read: record with the nop tracer, and leave options/latency-format at 0."};
        if (!m_lines->failure().isEmpty())
            survey.diagnostics.push_back({Diagnostic::Kind::Skipped, m_path + ": " + m_lines->failure()});
        if (unreadable.count > 0)
            survey.diagnostics.push_back(unreadable.diagnostic(m_path, "which cannot be read as events"));
        // trace-cmd record --date
        if (survey.tracer == Tracer::TraceCmd && survey.clock != TraceClock::Counter && isTimeOfDay(survey.span.begin))
            survey.clock = TraceClock::TimeOfDay;
        survey.index = TextIndex{surveyor.hasStacks(), m_firstLines, places}.words();
        return survey;
    }

    std::optional<Error> read(Time from, std::span<const std::uint64_t> words, tracepoints::RecordSink& sink,
                              const std::stop_token& stop) override
    {
        const TextIndex index = TextIndex::from(words);
        for (const std::uint64_t offset :
             index.firstLines.subspan(std::min(m_formats.size(), index.firstLines.size()))) {
            m_lines->seek(offset);
            if (const std::optional<EventLine> event = parseEventLine(m_lines->next().value_or("")))
                formatOf(*event);
        }
        m_lines->seek(index.offsetBefore(from));
        StackJoiner joiner(sink);
        const SkippedLines incomplete = readLines(index.hasStacks ? joiner : sink, stop);
        joiner.finish();
        if (incomplete.count > 0)
            sink.warn(incomplete.diagnostic(m_path, "whose fields are cut or in an unknown layout"));
        return std::nullopt;
    }

private:
    /// For the line that was read last. Null past the limit.
    TextFormat* formatOf(const EventLine& event)
    {
        const std::string_view name =
            event.namePrefix.empty() ? event.name : m_name.assign(event.namePrefix).append(event.name);
        if (const auto known = m_formats.find(name); known != m_formats.end())
            return &known->second;
        if (m_formats.size() == mostEventNames)
            return nullptr;
        m_firstLines.push_back(m_lines->offset());
        const auto id = static_cast<std::uint32_t>(m_formats.size());
        return &m_formats.try_emplace(std::string(name), id, std::string(name), event.body).first->second;
    }

    void surveyEvent(const EventLine& event, TextFormat& format, Surveyor& surveyor)
    {
        surveyor.noteEvent(format.format(), event.time, event.cpu);
        if (event.isCounted)
            surveyor.survey.clock = TraceClock::Counter;
        if (event.body.starts_with("trace_event_clock_sync: ") && surveyor.survey.tracer == Tracer::Tracefs)
            surveyor.survey.tracer = Tracer::Atrace;
        if (surveyor.evidence.wantsMore() && event.name == "sys_enter") {
            if (tracepoints::Record record; format.read(event.body, record, m_payload))
                surveyor.evidence.note(record);
        }
    }

    SkippedLines readLines(tracepoints::RecordSink& sink, const std::stop_token& stop)
    {
        SkippedLines incomplete;
        // Its frames are on the lines that follow.
        std::optional<tracepoints::Record> stack;
        std::string frames;
        const auto endStack = [&] {
            stack->payload = frames;
            return sink.take(*std::exchange(stack, std::nullopt));
        };
        std::int64_t number = 0;
        while (const std::optional<std::string_view> line = m_lines->next()) {
            if (++number % 4096 == 0 && stop.stop_requested())
                return incomplete;
            if (const std::optional<std::string_view> frame = stack ? parseFrameLine(*line) : std::nullopt) {
                if (frames.size() + frame->size() < longestStackText)
                    frames.append(*frame).push_back('\n');
                continue;
            }
            const std::optional<EventLine> event = parseEventLine(*line);
            TextFormat* const format = event ? formatOf(*event) : nullptr;
            if (!format)
                continue;
            if (stack && !endStack())
                return incomplete;
            tracepoints::Record record{&format->format(), event->time, event->cpu, event->tid, event->pid};
            if (isStack(*record.format)) {
                stack = record;
                frames.assign(parseFrameLine(event->body).value_or("")).push_back('\n');
                continue;
            }
            record.comm = event->comm;
            if (!format->read(event->body, record, m_payload))
                incomplete.add(number);
            else if (!sink.take(record))
                return incomplete;
        }
        if (stack)
            endStack();
        return incomplete;
    }

    QString m_path;
    std::unique_ptr<LineSource> m_lines;
    TextMap<TextFormat> m_formats;
    std::vector<std::uint64_t> m_firstLines;
    std::string m_name;
    std::string m_payload;
};

/// It has the kernel's heading, or begins with more lines of events than of anything else.
bool isFtraceText(const QString& path)
{
    constexpr std::uint64_t bytesToJudgeBy = 16 << 10;
    const Result<std::unique_ptr<LineSource>> lines = LineSource::open(path, 2);
    int balance = 0;
    for (std::optional<std::string_view> line;
         lines && (line = (*lines)->next()) && (*lines)->offset() < bytesToJudgeBy;) {
        // An archive may hold such text as it is.
        if (line->find('\0') != std::string_view::npos)
            return (*lines)->offset() > 0 && balance > 0;
        if (line->starts_with("# tracer: ") && balance > -8)
            return true;
        if (parseEventLine(*line))
            balance += 2;
        else if (!isRemark(*line) && !parseFrameLine(*line) && !parseLossLine(*line))
            --balance;
    }
    return balance > 0;
}

Result<std::unique_ptr<tracepoints::TracepointFile>> openTextFile(const QString& path)
{
    Result<std::unique_ptr<LineSource>> lines = LineSource::open(path);
    if (!lines)
        return Error{path + ": " + lines.error().message};
    return std::unique_ptr<tracepoints::TracepointFile>(std::make_unique<TextFile>(path, std::move(*lines)));
}

} // namespace

const source::TraceFormat textTraceFormat{.recognises = isFtraceText, .open = [](TraceFileSet files) {
                                              return tracepoints::sourceOfTracepoints(std::move(files), openTextFile);
                                          }};

} // namespace stallview::ftrace
