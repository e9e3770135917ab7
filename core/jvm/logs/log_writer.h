#pragma once

#include "core/jvm/logs/gc_message.h"
#include "core/jvm/logs/log_envelope.h"
#include "core/jvm/logs/readers.h"
#include "core/jvm/logs/recent_lines.h"

namespace stallview::jvm {

/// What is wrong with a log's lines.
struct LogFaults {
    /// GC lines that yielded nothing.
    LineCount unread;
    /// Lines that the JVM says it dropped.
    LineCount dropped;
    /// Pauses whose ids show that another JVM wrote them.
    LineCount mixed;

    bool any() const { return unread.count + dropped.count + mixed.count > 0; }
};

/// One JVM that writes to a log, or several in turn. It passes each line once to the reader of its grammar, and keeps
/// count of those that yield nothing.
class LogWriter {
public:
    LogWriter(RecentLines& recent, std::size_t number) : m_recent(recent), m_salt(number << 32) {}

    /// Foreign if the line is not of the unified grammar.
    LineUse readUnified(const UnifiedLine& line, const GcMessage& message, std::int64_t lineNumber);
    /// For all other lines: JDK 8's, OpenJ9's and the application's.
    void readOther(const LogLine& line);
    /// Whether its last GC line was not of the unified grammar.
    bool writesOtherGrammar() const { return m_writesOther; }

    void anticipate(const LogInput& log);
    JvmReading finish();

    LogFaults faults;

private:
    struct OpenPause {
        GcId id = 0;
        std::string name;
        std::int64_t lineNumber = 0;
    };

    bool isRepeat(const UnifiedLine& line, const GcMessage& message);
    bool isRepeat(std::string_view text);
    void checkPause(const UnifiedLine& line, const GcMessage& message, LineUse use, std::int64_t lineNumber);

    std::unique_ptr<UnifiedReader> m_unified;
    std::unique_ptr<Jdk8Reader> m_jdk8;
    std::unique_ptr<XmlReader> m_xml;
    bool m_writesOther = false;

    RecentLines& m_recent;
    /// Keeps the lines of each writer and each run apart in m_recent.
    std::uint64_t m_salt;
    std::uint64_t m_lastHash = 0;
    /// Some lines may be alike by chance, so they are dropped only from a log that has repeated others.
    bool m_repeatsLines = false;
    bool m_isInRepeatedRecord = false;

    std::vector<OpenPause> m_openPauses;
    std::optional<GcId> m_lastYoungPause;
};

} // namespace stallview::jvm
