#include "core/jvm/logs/log_writer.h"

#include "core/jvm/logs/log_format.h"

namespace stallview::jvm {
namespace {

using MessageKind = GcMessage::Kind;

std::uint64_t hashOfLine(std::string_view text, std::uint64_t salt)
{
    return std::hash<std::string_view>()(text) ^ (salt * 0x9e37'79b9'7f4a'7c15);
}

} // namespace

bool LogWriter::isRepeat(const UnifiedLine& line, const GcMessage& message)
{
    // These are never the same twice by chance.
    const bool isUnique = message.kind != MessageKind::Other && message.kind != MessageKind::StoppedTime;
    if (!m_repeatsLines && !message.hasLength && message.kind == MessageKind::Other)
        return false;
    const auto stamp =
        static_cast<std::uint64_t>(toNs(line.stamp.wall.value_or(Time(line.stamp.steady.value_or(0ns)))));
    const std::uint64_t hash = hashOfLine(line.message, stamp);
    const bool isTwin = std::exchange(m_lastHash, hash) == hash;
    if (message.kind == MessageKind::Start && !isTwin) {
        ++m_salt;
        return false;
    }
    const bool isSeen = isTwin || (line.stamp.isTimed() && !m_recent.add(hash + hashOfLine({}, m_salt)));
    m_repeatsLines |= isSeen && isUnique;
    return isSeen && m_repeatsLines;
}

[[gnu::flatten]] bool LogWriter::isRepeat(std::string_view text)
{
    const bool isStamped = isDigit(text[0]) && text.size() > 10;
    const bool hasDate = isStamped && text[10] == 'T';
    const bool isRecord = isStamped && holdsText(text.substr(0, 64), ": [");
    const bool isUnique = isRecord || text.starts_with("<exclusive-");
    if (!isUnique && !m_repeatsLines) {
        m_lastHash = 0;
        return false;
    }
    const std::uint64_t hash = hashOfLine(text, m_salt);
    if (std::exchange(m_lastHash, hash) == hash)
        return m_repeatsLines = true;
    // With only an uptime, the first line of a record may be the same in two runs.
    if (isRecord || (isStamped && holdsText(text, stoppedTimeLabel)))
        m_isInRepeatedRecord = (hasDate || text.ends_with("secs]")) && !m_recent.add(hash);
    m_repeatsLines |= m_isInRepeatedRecord;
    return m_isInRepeatedRecord;
}

LineUse LogWriter::readUnified(const UnifiedLine& line, const GcMessage& message, std::int64_t lineNumber)
{
    if (!m_unified)
        m_unified = makeUnifiedReader();
    if ((line.stamp.isTimed() || message.id) && isRepeat(line, message))
        return LineUse::Whole;
    const LineUse use = m_unified->read(line, lineNumber);
    if (use == LineUse::Foreign) {
        std::string_view text = trimmedText(line.message);
        const std::optional<std::int64_t> count = takeInteger(text);
        if (count && text.starts_with(" messages dropped due to async logging"))
            faults.dropped.add(lineNumber, std::min<std::int64_t>(*count, std::numeric_limits<std::int32_t>::max()));
        return use;
    }
    m_writesOther &= !message.id && message.kind == MessageKind::Other;
    if (message.kind == MessageKind::Start) {
        m_openPauses.clear();
        m_lastYoungPause.reset();
    } else if (message.kind == MessageKind::Pause) {
        checkPause(line, message, use, lineNumber);
    } else if (message.isFromVmThread() && use != LineUse::Whole) {
        faults.unread.add(lineNumber);
    }
    return use;
}

void LogWriter::checkPause(const UnifiedLine& line, const GcMessage& message, LineUse use, std::int64_t lineNumber)
{
    const GcId id = message.id.value_or(0);
    std::erase_if(m_openPauses, [&](const OpenPause& open) {
        if (open.id == id && open.name == message.pauseName)
            return true;
        // A pause may hold one or two of another kind, as a young one holds a full one.
        const bool isLost = open.name == message.pauseName || id > open.id + 2 || m_openPauses.size() > 4;
        if (isLost)
            faults.unread.add(open.lineNumber);
        return isLost;
    });
    if (use == LineUse::Whole && message.pauseName == "Young") {
        const LogRun* run = m_unified->currentRun();
        const bool isSameRun = run && run->recording.jvm.pauses.size() > 1;
        if (std::exchange(m_lastYoungPause, id) >= id && isSameRun)
            faults.mixed.add(lineNumber);
    }
    if (use == LineUse::Whole)
        return;
    const bool isFirstLine = line.tags.empty() ? !holdsText(line.message, "->") : holdsText(line.tags, "start");
    if (isFirstLine && !message.hasLength)
        m_openPauses.push_back({id, std::string(message.pauseName), lineNumber});
    else
        faults.unread.add(lineNumber);
}

void LogWriter::readOther(const LogLine& line)
{
    const std::string_view text = line.text;
    if (!m_xml && holdsText(text, "<") && (holdsText(text, " id=\"") || holdsText(text, "<verbosegc ")) &&
        holdsGcLine(text))
        m_xml = makeXmlReader();
    if (line.end == LineEnd::Overflow) {
        if (m_xml)
            m_xml->read(text, line.number);
        else if (holdsGcLine(text))
            faults.unread.add(line.number);
        return;
    }
    if (text.empty() || isRepeat(text))
        return;
    if (m_xml) {
        m_xml->read(text, line.number);
        if (!text.ends_with('>'))
            m_xml->read(" ", line.number);
        if (text.starts_with('<')) {
            m_writesOther = true;
            return;
        }
    }
    if (!m_jdk8)
        m_jdk8 = makeJdk8Reader();
    m_jdk8->read(text, line.number);
    m_writesOther = m_writesOther || (text.ends_with("s]") && m_jdk8->currentRun());
}

void LogWriter::anticipate(const LogInput& log)
{
    for (LogRun* run : {m_unified ? m_unified->currentRun() : nullptr, m_jdk8 ? m_jdk8->currentRun() : nullptr}) {
        if (run)
            run->anticipate(log);
    }
}

JvmReading LogWriter::finish()
{
    JvmReading reading;
    const auto collect = [&](const auto& reader) {
        if (!reader)
            return;
        JvmReading part = reader->finish();
        faults.unread.add(reader->unread.first, reader->unread.count);
        std::ranges::move(part.recordings, std::back_inserter(reading.recordings));
        std::ranges::move(part.diagnostics, std::back_inserter(reading.diagnostics));
    };
    collect(m_unified);
    collect(m_jdk8);
    collect(m_xml);
    // An application's line may look like one of a grammar's by chance.
    if (std::ranges::any_of(reading.recordings, &JvmRecording::hasEvents)) {
        std::erase_if(reading.recordings, [](const JvmRecording& recording) {
            return !recording.hasEvents() && (!recording.startsRun || recording.jvm.timeBase == JvmTimeBase::None);
        });
    }
    for (JvmRecording& recording : reading.recordings)
        recording.jvm.recorded.isIncomplete |= faults.any();
    return reading;
}

} // namespace stallview::jvm
