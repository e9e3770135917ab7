#pragma once

#include <QFrame>
#include <QLabel>
#include <QTabBar>

namespace stallview::ui {

enum class LabelRole : std::uint8_t { Body, Muted, Warning, Heading, Title };

/// A wrapping label that never takes its text for markup, so it is safe for text from a trace.
QLabel* plainLabel(const QString& text = {}, LabelRole role = LabelRole::Body);

/// A tooltip that shows the text as it is, line for line.
QString plainToolTip(const QString& text);

/// Small tabs for the inside of a panel.
QTabBar* innerTabs(const QString& name, const QStringList& titles);

/// Shows a command or flag, with a button that copies it. It is hidden while it has none.
class CommandBox : public QFrame {
public:
    explicit CommandBox(const QString& command = {});
    void setCommand(const QString& command);

private:
    QString m_command;
    QLabel* m_text;
};

} // namespace stallview::ui
