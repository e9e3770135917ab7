#include "ui/window/pages.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "ui/icons.h"
#include "ui/settings.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QDir>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

constexpr int sectionGap = 18;

QPushButton* pageButton(const QString& icon, const QString& text, const std::function<void()>& action)
{
    auto* button = new QPushButton(icon.isEmpty() ? QIcon() : themedIcon(icon), text);
    button->setMinimumHeight(32);
    // Queued, since the action replaces the page that the button is on.
    QObject::connect(button, &QPushButton::clicked, button, action, Qt::QueuedConnection);
    return button;
}

QHBoxLayout* buttonRow(std::initializer_list<QPushButton*> buttons)
{
    auto* row = new QHBoxLayout;
    for (QPushButton* button : buttons)
        row->addWidget(button);
    row->addStretch();
    return row;
}

QString folderForPeople(const QString& path)
{
    QString folder = QFileInfo(QDir::cleanPath(path)).path();
    if ((folder + '/').startsWith(QDir::homePath() + '/'))
        folder.replace(0, QDir::homePath().size(), "~");
    return printable(folder);
}

} // namespace

Page::Page(PageActions actions) : m_actions(std::move(actions))
{
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
}

QVBoxLayout* Page::beginColumn(const QString& name)
{
    setAccessibleName(name);
    auto* column = new QWidget;
    column->setMaximumWidth(fontMetrics().height() * 54);
    auto* lines = new QVBoxLayout(column);
    lines->setSpacing(8);
    auto* content = new QWidget;
    content->setObjectName("page");
    auto* around = new QGridLayout(content);
    around->addWidget(column, 1, 1);
    around->setRowStretch(0, 2);
    around->setRowStretch(2, 3);
    around->setColumnStretch(0, 1);
    around->setColumnStretch(1, 100);
    around->setColumnStretch(2, 1);
    if (QWidget* old = takeWidget())
        old->deleteLater();
    setWidget(content);
    return lines;
}

QHBoxLayout* Page::openButtons()
{
    QPushButton* folder = pageButton({}, "Open Trace Folder…", m_actions.chooseFolder);
    folder->setDefault(true);

    return buttonRow({folder, pageButton("file", " Open File…", m_actions.chooseFiles)});
}

QTreeWidget* Page::pathList(const QString& name, const QList<QStringList>& entries)
{
    constexpr qsizetype mostInSight = 8;
    const int rowHeight = fontMetrics().height() + 13;
    auto* list = new QTreeWidget;
    list->setAccessibleName(name);
    list->setColumnCount(2);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setAllColumnsShowFocus(true);
    list->setTextElideMode(Qt::ElideMiddle);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    list->header()->setMaximumSectionSize(500);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    for (const QStringList& paths : entries) {
        auto* item = new QTreeWidgetItem(list, {shortName(paths), folderForPeople(paths.first())});
        item->setIcon(0, themedIcon(QFileInfo(paths.first()).isFile() ? "file" : "open"));
        item->setSizeHint(1, {0, rowHeight});
        item->setForeground(1, mixed(Theme::light().mutedText, Theme::dark().mutedText, 0.5));
    }

    list->setFixedHeight(rowHeight * static_cast<int>(std::min(entries.size(), mostInSight)) + 2);
    const auto open = [this, entries](const QModelIndex& index) { m_actions.open(entries[index.row()]); };
    connect(list, &QTreeWidget::clicked, list, open);
    connect(list, &QTreeWidget::activated, list, [list, open](const QModelIndex& index) {
        if (list->isVisible())
            open(index);
    });
    return list;
}

void Page::showWelcome()
{
    QVBoxLayout* lines = beginColumn("Welcome");
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/stallview.svg").pixmap(QSize(52, 52), devicePixelRatioF()));
    auto* heading = new QGridLayout;
    heading->setHorizontalSpacing(14);
    heading->setVerticalSpacing(0);
    heading->setColumnStretch(1, 1);
    heading->addWidget(logo, 0, 0, 2, 1);
    heading->addWidget(plainLabel("Stallview", LabelRole::Title), 0, 1);
    heading->addWidget(plainLabel("See what every CPU and thread was doing, and why something stalled. "
                                  "Open a trace, or drop one on this window.",
                                  LabelRole::Muted),
                       1, 1);
    lines->addLayout(heading);
    lines->addSpacing(sectionGap / 2);
    lines->addLayout(openButtons());
    lines->addSpacing(sectionGap);
    lines->addWidget(plainLabel("Samples", LabelRole::Heading));
    QHBoxLayout* samples = buttonRow({});
    for (const SampleRecording& sample : sampleRecordings) {
        samples->insertWidget(samples->count() - 1, pageButton("play", ' ' + QString(sample.title),
                                                               [this, sample] { m_actions.openSample(sample); }));
    }
    lines->addLayout(samples);
    widget()->findChild<QPushButton*>()->setFocus();

    if (const QList<QStringList> recent = recentTraces(); !recent.isEmpty()) {
        lines->addSpacing(sectionGap);
        lines->addWidget(plainLabel("Recent", LabelRole::Heading));
        lines->addWidget(pathList("Recent traces", recent.mid(0, 5)));
    }

    lines->addSpacing(sectionGap);
    lines->addWidget(plainLabel("Record a trace", LabelRole::Heading));
    lines->addWidget(plainLabel("This traces the kernel while a command runs, and records any JVM that it starts:",
                                LabelRole::Muted));
    lines->addWidget(new CommandBox("stallview record -o my-trace -- java -jar app.jar"));
    lines->addWidget(plainLabel("A JVM alone needs no rights. Start it with:", LabelRole::Muted));
    lines->addWidget(new CommandBox(howToRecord({Recordable::JavaProfile})));
    lines->addWidget(plainLabel("What LTTng, perf record, trace-cmd and ftrace write opens as it is, and so do GC logs "
                                "and archives.",
                                LabelRole::Muted));
}

void Page::showLoading(const QStringList& paths)
{
    QLabel* label = plainLabel("Opening " + shortName(paths) + "…", LabelRole::Muted);
    label->setFont(scaledFont(1.2));
    label->setAlignment(Qt::AlignCenter);
    beginColumn("Loading")->addWidget(label);
}

void Page::showError(const QStringList& paths, const Error& error)
{
    const bool offersChoice = !error.choices.isEmpty();
    QVBoxLayout* lines = beginColumn(offersChoice ? "Choose a recording" : "Error");
    QLabel* headline = plainLabel(offersChoice ? "Which recording?" : "Cannot open " + shortName(paths));
    headline->setFont(scaledFont(1.6, QFont::DemiBold));
    lines->addWidget(headline);
    QStringList message = error.message.split('\n');
    std::ranges::transform(message, message.begin(), printable);
    QLabel* cause = plainLabel(message.join('\n'));
    cause->setObjectName("errorMessage");
    lines->addWidget(cause);
    QTreeWidget* choices = nullptr;
    if (offersChoice) {
        QList<QStringList> entries;
        for (const QString& choice : error.choices)
            entries << QStringList(choice);
        choices = pathList("Recordings", entries);
        choices->setCurrentItem(choices->topLevelItem(0));
        lines->addWidget(choices);
    }
    lines->addSpacing(sectionGap / 2);
    QHBoxLayout* buttons = openButtons();
    buttons->insertWidget(buttons->count() - 1, pageButton("back", " Back", m_actions.back));
    lines->addLayout(buttons);
    if (choices)
        choices->setFocus();
    else
        widget()->findChild<QPushButton*>()->setFocus();
}

} // namespace stallview::ui
