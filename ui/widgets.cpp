#include "ui/widgets.h"

#include "ui/icons.h"
#include "ui/theme.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QToolButton>
#include <QToolTip>

namespace stallview::ui {

QLabel* plainLabel(const QString& text, LabelRole role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    if (role == LabelRole::Muted || role == LabelRole::Warning)
        label->setProperty("role", role == LabelRole::Muted ? "muted" : "warning");
    if (role == LabelRole::Heading || role == LabelRole::Title)
        label->setFont(scaledFont(role == LabelRole::Title ? 2.2 : 1.15, QFont::DemiBold));
    return label;
}

void showLabelText(QLabel& label, const QString& text)
{
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

QString withUnitsAttached(QString text)
{
    static const QRegularExpression beforeUnit(R"((?<=\d) (?=(?:[nµm]?s|min|h|[KMGT]iB)\b|%))");
    return text.replace(beforeUnit, "\u00a0");
}

QVBoxLayout* tightColumn(QWidget* holder)
{
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

void addKeyCommand(QWidget& widget, const QString& text, const QKeySequence& key, const std::function<void()>& act)
{
    QAction* action = widget.addAction(text, key, &widget, act);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QLineEdit* searchBox(const QString& name, const QString& placeholder)
{
    auto* box = new QLineEdit;
    box->setAccessibleName(name);
    box->setPlaceholderText(placeholder);
    box->setClearButtonEnabled(true);
    box->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    return box;
}

QTabBar* innerTabs(const QString& name, const QStringList& titles)
{
    auto* tabs = new QTabBar;
    tabs->setAccessibleName(name);
    tabs->setExpanding(false);
    tabs->setDrawBase(false);
    tabs->setProperty("role", "inner");
    for (const QString& title : titles)
        tabs->addTab(title);
    return tabs;
}

CommandBox::CommandBox(const QString& command) : m_text(plainLabel())
{
    setProperty("role", "command");
    m_text->setFont(fixedWidthFont(0.95));
    m_text->setMinimumWidth(80);
    m_text->setTextFormat(Qt::RichText);
    // What is shown holds invisible break points and hyphens that do not break, which must not reach a shell.
    m_text->setTextInteractionFlags(Qt::NoTextInteraction);
    auto* copy = new QToolButton;
    copy->setIcon(themedIcon("copy"));
    copy->setToolTip("Copy");
    copy->setAccessibleName("Copy the command");
    connect(copy, &QToolButton::clicked, this, [this, copy] {
        QGuiApplication::clipboard()->setText(m_command);
        QToolTip::showText(copy->mapToGlobal(copy->rect().center()), "Copied", copy);
    });
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 6, 6, 6);
    layout->addWidget(m_text, 1);
    layout->addWidget(copy, 0, Qt::AlignTop);
    setCommand(command);
}

void CommandBox::setCommand(const QString& command)
{
    static const QRegularExpression longWordsPart(R"(([^ ]{12,}?[,/=])(?=[^ ]{4}))");
    QString html;
    for (QString line : command.split('\n')) {
        html += "<p style='margin:1px 0 1px 20px; text-indent:-20px'>" +
                line.replace(longWordsPart, "\\1\u200b").replace('-', "\u2011").toHtmlEscaped() + "</p>";
    }
    m_text->setText(html);
    m_command = command;
    setAccessibleDescription(command);
    // Without a parent, showing it would make it a window.
    if (command.isEmpty() || parentWidget())
        setHidden(command.isEmpty());
}

} // namespace stallview::ui
