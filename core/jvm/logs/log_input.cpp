#include "core/jvm/logs/log_input.h"

namespace stallview::jvm {

LogInput::LogInput(QIODevice& file, std::stop_token stop) : m_file(file), m_stop(std::move(stop)), m_end(file.size())
{
    constexpr qint64 utf8MarkBytes = 3;
    const std::optional<QStringConverter::Encoding> encoding = QStringConverter::encodingForData(file.peek(4));
    if (!encoding)
        skipZeros();
    else if (*encoding == QStringConverter::Utf8)
        m_begin = utf8MarkBytes;
    else
        m_decoder = QStringDecoder(*encoding);
    file.seek(m_begin);
    advance(0);
}

void LogInput::skipZeros()
{
    static const QByteArray zeros(64 << 10, '\0');
    QByteArray block;
    while ((block = m_file.read(zeros.size())) == zeros && m_begin < jvm_limits::zerosBeforeLog &&
           !m_stop.stop_requested())
        m_begin += block.size();
    m_begin += std::mismatch(block.cbegin(), block.cend(), zeros.begin()).first - block.cbegin();
}

bool LogInput::advance(std::size_t used)
{
    if (isAtEnd() || m_stop.stop_requested())
        return false;
    const qint64 wanted = std::min(blockBytes, m_end - m_file.pos());
    QByteArray block = m_file.read(wanted);
    m_wasCut = block.size() < wanted;
    if (m_decoder.isValid())
        block = m_encoder(QString(m_decoder(block)));
    m_hasZeros |= block.contains('\0');
    m_text.remove(0, static_cast<qsizetype>(used)).append(block);
    return true;
}

} // namespace stallview::jvm
