#pragma once

#include "tests/support/test_data.h"

#include <QProcess>

namespace stallview::test {

/// A folder with stand-ins for lttng and perf, so that no test traces this machine, and with a session of the user's.
class MockTracers {
public:
    MockTracers();

    QString path(const QString& name) const { return m_folder.filePath(name); }
    QStringList environment() const;
    QStringList sessions() const;
    /// The arguments of each call of lttng, and "perf" with those of each call of that.
    QStringList calls() const;
    /// Whether perf has ended, and the user's session is the only one and still the current one.
    bool isAsBefore() const;

    /// Starts `stallview record -o out` with the arguments.
    void startRecord(QProcess& process, const QStringList& arguments, const QStringList& variables = {}) const;

private:
    QTemporaryDir m_folder;
};

/// Reads on until the channel has said the text, and returns all that it has said. Empty if it never does.
QByteArray awaitText(QProcess& process, QProcess::ProcessChannel channel, const QByteArray& text);
void sendSignal(const QProcess& process, int number);

} // namespace stallview::test
