#pragma once

#include <QIODevice>

namespace stallview::files {

/// Writes to a descriptor and remembers the first failure. A QFile forgets one at its next write, and takes a write
/// that got halfway for a success.
class FileOutput final : public QIODevice {
public:
    /// It does not close the descriptor.
    explicit FileOutput(int descriptor);

    /// Writes what is buffered. False if anything at all was not written; errorString() then says why.
    [[nodiscard]] bool flush();
    /// Fails this and every later write.
    void fail(const QString& cause);
    bool hasFailed() const { return m_hasFailed; }
    /// Whether the failure is a pipe that its reader has closed.
    bool hasReaderLeft() const { return m_hasReaderLeft; }

    bool isSequential() const override { return true; }

protected:
    qint64 readData(char*, qint64) override { return -1; }
    qint64 writeData(const char* data, qint64 size) override;

private:
    void writeThrough(QByteArrayView bytes);

    int m_descriptor;
    QByteArray m_buffer;
    bool m_hasFailed = false;
    bool m_hasReaderLeft = false;
};

} // namespace stallview::files
