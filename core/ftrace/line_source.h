#pragma once

#include "core/model/result.h"

#include <QFile>
#include <QStringDecoder>

#include <memory>
#include <optional>
#include <span>

struct z_stream_s;

namespace stallview::ftrace {

/// The lines of a text file, a block at a time: UTF-8, UTF-16 with a byte order mark, or as `atrace -z` packs them.
class LineSource {
public:
    /// Longer lines are cut.
    static constexpr std::size_t longestLine = 32'768;

    /// An error is the rest of a sentence about the file.
    static Result<std::unique_ptr<LineSource>> open(const QString& path, std::size_t blockBytes = 1 << 18);
    ~LineSource();

    /// In UTF-8, and without its ending. It lasts until the next call.
    std::optional<std::string_view> next();
    /// Where the line that next() gave last begins, for seek().
    std::uint64_t offset() const { return m_lineOffset; }
    void seek(std::uint64_t offset);

    /// From 0 to 1.
    double progress() const { return double(m_file.pos()) / double(std::max<qint64>(m_file.size(), 1)); }
    bool isPacked() const { return m_inflater != nullptr; }
    /// Why the lines ended early, if they did. It is the rest of a sentence about the file.
    const QString& failure() const { return m_failure; }

private:
    LineSource(const QString& path, std::size_t blockBytes);
    void restart();
    /// False at the end.
    bool fill();
    qint64 inflateInto(std::span<char> out);
    std::size_t findEnding(std::string_view text) const;

    QFile m_file;
    std::string m_buffer;
    /// What is read and not yet given, and where that begins in the text.
    std::string_view m_rest;
    std::uint64_t m_restOffset = 0;
    std::uint64_t m_lineOffset = 0;
    /// Whether the rest begins inside a line that was cut.
    bool m_isInLongLine = false;
    QString m_failure;

    /// Where the text begins in the file.
    qint64 m_start = 0;
    std::string m_ending = "\n";
    QStringDecoder m_utf16;
    QByteArray m_decoded;
    std::unique_ptr<z_stream_s> m_inflater;
    QByteArray m_packed;
};

} // namespace stallview::ftrace
