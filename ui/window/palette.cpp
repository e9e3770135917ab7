#include "ui/window/palette.h"

#include "core/analysis/findings.h"
#include "core/model/text.h"
#include "ui/panels/findings_panel.h"
#include "ui/theme.h"
#include "ui/timeline/timeline_view.h"
#include "ui/widgets.h"
#include "ui/window/main_window.h"
#include "ui/window/workspace.h"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTabBar>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace stallview::ui {
namespace {

constexpr std::size_t mostThreadsListed = 50;

QString withoutMnemonic(QString text)
{
    return text.replace("&&", "\x01").remove('&').replace('\x01', '&');
}

} // namespace

Palette::Palette(MainWindow& window)
    : QDialog(&window), m_window(window), m_text(new QLineEdit),
      m_none(plainLabel("No action, panel, thread or finding has that name.", LabelRole::Muted)),
      m_list(new QTreeWidget)
{
    setWindowTitle("Find Anything");
    m_text->setAccessibleName("Name");
    m_text->setPlaceholderText("An action, panel, thread or finding");
    m_list->setAccessibleName("Matches");
    m_list->setColumnCount(2);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);

    auto* page = new QWidget;
    page->setObjectName("page");
    auto* lines = new QVBoxLayout(page);
    lines->addWidget(m_text);
    lines->addWidget(m_none);
    lines->addWidget(m_list);
    auto* around = new QVBoxLayout(this);
    around->setContentsMargins({});
    around->addWidget(page);
    resize(QSize(50, 26).boundedTo(window.size() * 0.9 / fontMetrics().height()) * fontMetrics().height());

    for (const QAction* entry : window.menuBar()->actions())
        addActions(*entry->menu(), withoutMnemonic(entry->text()));
    addViewsOfPanels();
    lookForFindings();
    connect(m_text, &QLineEdit::textChanged, this, &Palette::list);
    connect(m_text, &QLineEdit::returnPressed, this, [this] { choose(m_list->currentIndex().row()); });
    connect(m_list, &QTreeWidget::clicked, this, [this](const QModelIndex& index) { choose(index.row()); });
    for (const auto& move :
         {std::pair(Qt::Key_Up, -1), {Qt::Key_Down, 1}, {Qt::Key_PageUp, -10}, {Qt::Key_PageDown, 10}}) {
        addAction(QString(), QKeySequence(move.first), this, [this, rows = move.second] {
            const int row = std::min(m_list->currentIndex().row() + rows, m_list->topLevelItemCount() - 1);
            m_list->setCurrentItem(m_list->topLevelItem(std::max(row, 0)));
        });
    }
    // The threads and findings on offer are those of one trace.
    connect(&window.view(), &ViewState::traceChanged, this, [this](bool isSameRecording) {
        if (!isSameRecording || !m_window.view().trace()->loadedUntil)
            reject();
    });
    list();
}

void Palette::addActions(const QMenu& menu, const QString& path)
{
    for (QAction* action : menu.actions()) {
        const QString name = withoutMnemonic(action->text());
        if (QMenu* submenu = action->menu()) {
            // Some are filled only then.
            emit submenu->aboutToShow();
            addActions(*submenu, name);
        } else if (action->isEnabled() && !name.isEmpty() && action->objectName() != "palette") {
            const QString key = action->shortcut().toString(QKeySequence::NativeText);
            m_choices.push_back({name, key.isEmpty() ? path : path + "  ·  " + key, [action] { action->trigger(); }});
        }
    }
}

void Palette::addViewsOfPanels()
{
    const TracePtr& trace = m_window.view().trace();
    Workspace* workspace = &m_window.workspace();
    for (Panel* panel : workspace->panels()) {
        QTabBar* tabs = trace && panel->appliesTo(*trace) ? panel->viewTabs() : nullptr;
        for (int i = 0; tabs && i < tabs->count(); ++i) {
            const auto show = [workspace, panel, tabs, title = tabs->tabText(i)] {
                // First, since a refresh may change the tabs.
                workspace->bringForward(*panel);
                for (int tab = 0; tab < tabs->count(); ++tab) {
                    if (tabs->tabText(tab) == title)
                        tabs->setCurrentIndex(tab);
                }
            };
            m_choices.push_back({withoutMnemonic(tabs->tabText(i)), panel->title(), show});
        }
    }
}

void Palette::lookForFindings()
{
    const ViewState& view = m_window.view();
    if (!view.trace() || view.trace()->loadedUntil)
        return;
    m_finding.start([this, trace = view.trace(), range = view.analysedRange()](const LatestTask::Context& context) {
        return [this, findings = analysis::findStalls(*trace, range, context.stop()).list] {
            Workspace* workspace = &m_window.workspace();
            std::vector<Choice> choices;
            choices.reserve(findings.size());
            for (const analysis::Finding& finding : findings) {
                const auto show = [workspace, sentence = finding.sentence] {
                    workspace->findingsPanel().choose(sentence);
                    workspace->bringForward(workspace->findingsPanel());
                };
                choices.push_back({printable(finding.sentence), "Finding", show});
            }
            m_choices.insert(m_choices.begin(), choices.begin(), choices.end());
            list();
        };
    });
}

void Palette::list()
{
    const QString text = m_text->text().trimmed();
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    const auto hasWords = [&](const QString& name, const QString& aside) {
        return std::ranges::all_of(words, [&](const QString& word) {
            return name.contains(word, Qt::CaseInsensitive) || aside.contains(word, Qt::CaseInsensitive);
        });
    };
    m_listed.clear();
    std::ranges::copy_if(m_choices, std::back_inserter(m_listed),
                         [&](const Choice& choice) { return hasWords(choice.name, choice.aside); });

    const TracePtr& trace = m_window.view().trace();
    const std::size_t most = m_listed.size() + mostThreadsListed;
    for (std::size_t i = 0; trace && !words.isEmpty() && i < trace->threads.size() && m_listed.size() < most; ++i) {
        const auto thread = static_cast<ThreadId>(i);
        if (!hasWords(trace->threads[i].name, "Thread " + QString::number(valueOf(trace->threads[i].tid))))
            continue;
        const auto show = [window = &m_window, thread] {
            window->view().jumpTo({.thread = thread});
            window->workspace().timeline().setFocus();
        };
        m_listed.push_back({printable(trace->threadName(thread)), "Thread", show});
    }
    std::ranges::stable_sort(m_listed, {}, [&](const Choice& choice) {
        return std::pair(!choice.name.startsWith(text, Qt::CaseInsensitive), !hasWords(choice.name, {}));
    });

    m_none->setVisible(m_listed.empty());
    m_list->clear();
    for (const Choice& choice : m_listed) {
        auto* item = new QTreeWidgetItem(m_list, {choice.name, choice.aside});
        item->setForeground(1, theme().mutedText);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_list->setCurrentItem(m_list->topLevelItem(0));
}

void Palette::choose(int row)
{
    if (row < 0 || row >= std::ssize(m_listed))
        return;
    accept();
    // Once the window has the keyboard again, as an action may ask which control has it.
    QMetaObject::invokeMethod(&m_window, m_listed[row].act, Qt::QueuedConnection);
}

} // namespace stallview::ui
