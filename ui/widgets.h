#pragma once

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QTabBar>

#include <functional>

class QLineEdit;

namespace stallview::ui {

enum class LabelRole : std::uint8_t { Body, Muted, Warning, Heading, Title };

/// A wrapping label that never takes its text for markup, so it is safe for text from a trace.
QLabel* plainLabel(const QString& text = {}, LabelRole role = LabelRole::Body);

/// Shows the text, or hides the label when there is none.
void showLabelText(QLabel& label, const QString& text);

/// The text, so spaced that a line never ends between a number and its unit.
QString withUnitsAttached(QString text);

/// Lays the holder's children out one under the other, with no margins or gaps.
QVBoxLayout* tightColumn(QWidget* holder);

/// Adds an entry to the widget's context menu, whose key works while it has the focus.
void addKeyCommand(QWidget& widget, const QString& text, const QKeySequence& key, const std::function<void()>& act);

/// A tooltip that shows the text as it is, line for line.
QString plainToolTip(const QString& text);

/// With a magnifier, and a button that clears it.
QLineEdit* searchBox(const QString& name, const QString& placeholder);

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
