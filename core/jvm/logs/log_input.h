#pragma once

#include "core/jvm/logs/log_text.h"

#include <QIODevice>
#include <QStringConverter>

#include <stop_token>

namespace stallview {

/// A log's text as UTF-8, a block at a time. A mapping would end the program when a running log is cut.
class LogInput {
public:
    /// Application output may come before a log's first line, so this much is in view at the start.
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

    /// Calls `visit(line, isTerminated)` for each line, trimmed, and cut to its last jvm_limits::logLine bytes. The
    /// line is valid during the call only.
    template <class Visit>
    void forEachLine(Visit visit)
    {
        const char separator = holdsText(text(), "\n") || !holdsText(text(), "\r") ? '\n' : '\r';
        const auto tail = [](std::string_view line) {
            return line.substr(line.size() - std::min(line.size(), jvm_limits::logLine));
        };
        std::string_view rest;
        do {
            rest = text();
            for (std::size_t end = rest.find(separator); end != std::string_view::npos; end = rest.find(separator)) {
                visit(trimmedText(tail(rest.substr(0, end))), true);
                rest.remove_prefix(end + 1);
            }
            rest = tail(rest);
        } while (advance(text().size() - rest.size()));
        if (!rest.empty())
            visit(trimmedText(rest), false);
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

} // namespace stallview
