#pragma once

#include "core/jvm/logs/log_text.h"

#include <QIODevice>
#include <QStringConverter>

#include <stop_token>

namespace stallview::jvm {

/// Some lines of a file: how many, and the number of the first.
struct LineCount {
    std::int64_t count = 0;
    std::int64_t first = 0;

    void add(std::int64_t line, std::int64_t lines = 1)
    {
        if (lines > 0)
            first = count == 0 ? line : std::min(first, line);
        count += lines;
    }
};

/// How a piece of a log's text ends.
enum class LineEnd : std::uint8_t {
    Newline,
    EndOfFile,
    Overflow, ///< it is the front of a line that is longer than jvm_limits::logLine
};

/// A log's text as UTF-8, a block at a time. A mapping would end the program when a running log is cut.
class LogInput {
public:
    static constexpr qint64 blockBytes = 256 << 10;

    /// Passes over a byte-order mark, or the zeros in front of a log that was cut in place. It reads no further than
    /// the file's size of this moment.
    LogInput(QIODevice& file, std::stop_token stop);

    /// What is read and not yet used.
    std::string_view text() const { return {m_text.constData(), static_cast<std::size_t>(m_text.size())}; }
    bool isAtEnd() const { return m_file.pos() >= m_end || m_wasCut; }
    /// Drops the start of the text, and reads on. False if the end was reached before, and after a stop.
    bool advance(std::size_t used);

    /// In bytes of the file.
    qint64 size() const { return m_end - m_begin; }
    qint64 bytesRead() const { return m_file.pos() - m_begin; }
    bool hasZeros() const { return m_hasZeros; }
    /// Whether the file ended sooner than its size said.
    bool wasCut() const { return m_wasCut; }

    /// What ends the lines of the text in view.
    char separator() const { return holdsText(text(), "\n") || !holdsText(text(), "\r") ? '\n' : '\r'; }

    /// Calls `visit(line, LineEnd)` for each line. The line is valid during the call only.
    template <class Visit>
    void forEachLine(Visit visit)
    {
        const char newline = separator();
        const auto tail = [&](std::string_view line) {
            if (line.size() <= jvm_limits::logLine)
                return line;
            visit(line.substr(0, line.size() - jvm_limits::logLine), LineEnd::Overflow);
            return line.substr(line.size() - jvm_limits::logLine);
        };
        std::string_view rest;
        do {
            rest = text();
            for (std::size_t end = rest.find(newline); end != std::string_view::npos; end = rest.find(newline)) {
                visit(tail(rest.substr(0, end)), LineEnd::Newline);
                rest.remove_prefix(end + 1);
            }
            rest = tail(rest);
        } while (advance(text().size() - rest.size()));
        if (!rest.empty())
            visit(rest, LineEnd::EndOfFile);
    }

private:
    void skipZeros();

    QIODevice& m_file;
    std::stop_token m_stop;
    qint64 m_begin = 0;
    qint64 m_end;
    /// Invalid for UTF-8, which is taken as it is.
    QStringDecoder m_decoder;
    QStringEncoder m_encoder{QStringEncoder::Utf8};
    QByteArray m_text;
    bool m_hasZeros = false;
    bool m_wasCut = false;
};

} // namespace stallview::jvm
