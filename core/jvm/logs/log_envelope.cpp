#include "core/jvm/logs/log_envelope.h"

#include "core/jvm/logs/line_prefix.h"
#include "core/jvm/logs/log_records.h"

#include <algorithm>

namespace stallview::jvm {
namespace {

std::string_view withoutReturn(std::string_view line)
{
    return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

/// Whether a line that follows a full one is new, and not its rest.
bool startsRecord(std::string_view line)
{
    const bool isDecorator = takeText(line, "[");
    if (takeDateTime(line))
        return line.starts_with(isDecorator ? "]" : ": ");
    if (!takeScaled(line, 1, jvm_limits::latestTime.count()))
        return false;
    return isDecorator ? line.starts_with("s]") || line.starts_with("ms]") || line.starts_with("ns]")
                       : line.starts_with(": ");
}

/// The width at which a terminal broke the lines, or zero: none is longer, and the full ones go on in the next.
std::size_t wrapWidthOf(std::string_view start, char newline)
{
    constexpr std::size_t widestTerminal = 300;
    std::size_t width = 0;
    int full = 0;
    int continued = 0;
    for (std::size_t end = start.find(newline); end != std::string_view::npos; end = start.find(newline)) {
        const std::string_view line = withoutReturn(start.substr(0, end));
        start.remove_prefix(end + 1);
        if (line.size() > widestTerminal)
            return 0;
        if (line.size() > width) {
            width = line.size();
            full = continued = 0;
        }
        if (line.size() < width)
            continue;
        ++full;
        // The longest lines of an unbroken log end as whole records do.
        const std::string_view text = trimmedText(line);
        const bool looksWhole = text.ends_with('s') || text.ends_with("s]") || text.ends_with(")]") ||
                                text.ends_with('>') || text.ends_with(')') || text.ends_with("total") ||
                                text.ends_with('}') || text.ends_with('"');
        continued += !looksWhole && !startsRecord(start.substr(0, start.find(newline))) ? 1 : 0;
    }
    return width >= 40 && continued >= 2 && continued * 2 > full ? width : 0;
}

class LogUnwrapper {
public:
    LogUnwrapper(const LogInput& log, const std::function<void(const LogLine&)>& visit)
        : m_visit(visit), m_csv(CsvLayout::of(log.text())),
          m_width(m_csv ? 0 : wrapWidthOf(log.text(), log.separator()))
    {
    }

    void read(std::string_view line, LineEnd end)
    {
        if (end == LineEnd::Overflow) {
            flush();
            return m_visit({line, {}, m_nextNumber, end});
        }
        line = withoutReturn(line);
        if (m_width > 0 && !m_held.empty() && startsRecord(line))
            flush();
        if (m_held.empty())
            m_number = m_nextNumber;
        ++m_nextNumber;
        m_end = end;
        if (m_csv)
            m_isInQuotes ^= std::count(line.begin(), line.end(), '"') % 2 != 0;
        const bool goesOn = m_isInQuotes || (m_width > 0 && line.size() == m_width);
        if (!goesOn && m_held.empty())
            return open(line);
        m_held.append(line).append(m_isInQuotes ? "\n" : "");
        if (!goesOn || m_held.size() > jvm_limits::logLine)
            flush();
    }

    void finish()
    {
        flush();
        if (!m_partial.empty())
            m_visit({trimmedText(m_partial), m_partialSource, m_number, LineEnd::EndOfFile});
    }

private:
    void flush()
    {
        m_isInQuotes = false;
        if (!m_held.empty())
            open(std::exchange(m_held, {}));
    }

    void open(std::string_view line)
    {
        if (m_csv)
            m_csv->read(line, m_readRecord);
        else
            unwrap(line, {});
    }

    /// Envelopes nest: a log service's record may hold a container runtime's line.
    void unwrap(std::string_view line, std::string_view source)
    {
        const LinePrefix prefix = takeLinePrefix(line);
        if (!prefix.source.empty())
            source = prefix.source;
        if (prefix.isPartial)
            return hold(line, source);
        if (!m_partial.empty() && source == m_partialSource) {
            const std::string whole = std::exchange(m_partial, {}).append(line);
            return m_visit({trimmedText(whole), source, m_number, m_end});
        }
        line = trimmedText(line);
        if (line.empty())
            return;
        constexpr int deepest = 3;
        if ((line[0] == '{' || line[0] == '"' || line.starts_with("[{")) && m_depth < deepest) {
            ++m_depth;
            const bool isJson = readJsonRecords(line, [&](const LogRecord& record) {
                readRecord({record.message, record.source.empty() ? source : record.source, record.isPartial});
            });
            --m_depth;
            if (isJson)
                return;
        }
        m_visit({line, source, m_number, m_end});
    }

    void readRecord(const LogRecord& record)
    {
        if (record.isPartial)
            return hold(record.message, record.source);
        for (std::string_view rest = record.message; !rest.empty();) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(rest.size(), line.size() + 1));
            unwrap(line, record.source);
        }
    }

    void hold(std::string_view part, std::string_view source)
    {
        if (!m_partial.empty() && (source != m_partialSource || m_partial.size() > jvm_limits::logLine))
            m_visit({trimmedText(std::exchange(m_partial, {})), m_partialSource, m_number});
        m_partial += part;
        m_partialSource = source;
    }

    const std::function<void(const LogLine&)>& m_visit;
    const LogRecordVisitor m_readRecord = std::bind_front(&LogUnwrapper::readRecord, this);
    const std::optional<CsvLayout> m_csv;
    const std::size_t m_width;
    /// Lines of the file that go on: wrapped ones, or a row with a newline in quotes.
    std::string m_held;
    bool m_isInQuotes = false;
    /// The front of a line that a container runtime cut.
    std::string m_partial;
    std::string m_partialSource;
    std::int64_t m_number = 1;
    std::int64_t m_nextNumber = 1;
    LineEnd m_end = LineEnd::Newline;
    int m_depth = 0;
};

} // namespace

void forEachLogLine(LogInput& log, const std::function<void(const LogLine&)>& visit)
{
    LogUnwrapper unwrapper(log, visit);
    log.forEachLine([&](std::string_view line, LineEnd end) { unwrapper.read(line, end); });
    unwrapper.finish();
}

} // namespace stallview::jvm
