#include "ui/panels/resources_panel.h"

#include "core/report/io_tables.h"
#include "core/report/memory_table.h"
#include "core/report/network_tables.h"
#include "ui/panels/parts/table_view.h"
#include "ui/widgets.h"

#include <QBoxLayout>
#include <QStackedLayout>

namespace stallview::ui {
namespace {

constexpr std::array resourceViews{
    &report::ioByDisk,          &report::ioByProcess, &report::ioByFile, &report::connectionsByProcess,
    &report::memoryOfProcesses,
};

/// The end of the list if there is none.
auto firstResourceOf(const Trace& trace)
{
    return std::ranges::find_if(resourceViews,
                                [&](const report::ResourceTable* each) { return each->appliesTo(trace); });
}

} // namespace

ResourcesPanel::ResourcesPanel(ViewState& view) : Panel(view, "Resources", Qt::BottomDockWidgetArea)
{
    connect(&view, &ViewState::filterChanged, this, &Panel::invalidate);
    connect(&view, &ViewState::traceChanged, this,
            [this](bool isSameRecording) { m_hasChosenView &= isSameRecording; });
}

bool ResourcesPanel::appliesTo(const Trace& trace) const
{
    return firstResourceOf(trace) != resourceViews.end();
}

QWidget* ResourcesPanel::createEmptyPage()
{
    m_none = plainLabel({}, LabelRole::Muted);
    m_none->setObjectName("none");
    m_none->setAlignment(Qt::AlignCenter);
    m_remedy = new CommandBox;
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->addStretch();
    column->addWidget(m_none);
    column->addWidget(m_remedy, 0, Qt::AlignHCenter);
    column->addStretch();
    return page;
}

QWidget* ResourcesPanel::createContent()
{
    m_views = createViewTabs("Resource", {});
    auto* pages = new QWidget;
    m_tables = new QStackedLayout(pages);
    for (const report::ResourceTable* each : resourceViews) {
        m_views->setTabToolTip(m_views->addTab(each->title), each->meaning);
        m_tables->addWidget(new TableView(view(), each->title));
    }
    m_tables->addWidget(createEmptyPage());
    connect(m_views, &QTabBar::currentChanged, this, [this] { m_hasChosenView = true; });
    m_note = plainLabel({}, LabelRole::Muted);
    m_note->setObjectName("note");
    m_note->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* top = new QHBoxLayout;
    top->setContentsMargins(4, 0, 10, 2);
    top->addWidget(m_views);
    top->addWidget(m_note, 1);
    auto* content = new QWidget;
    QVBoxLayout* column = tightColumn(content);
    column->addLayout(top);
    column->addWidget(pages, 1);
    return content;
}

void ResourcesPanel::refresh()
{
    if (!m_hasChosenView && appliesTo(*view().trace())) {
        const QSignalBlocker notByUser(m_views);
        m_views->setCurrentIndex(int(firstResourceOf(*view().trace()) - resourceViews.begin()));
    }
    const report::ResourceTable* source = resourceViews.at(m_views->currentIndex());
    const analysis::ThreadChoice threads{analysis::ThreadFilter(view().filter())};
    analyse([=](const Trace& trace, TimeRange range,
                const std::stop_token& stop) { return source->make(trace, range, threads, stop); },
            [=, this](report::Table table) { showTable(*source, std::move(table)); });
}

/// Not Panel::showEmpty(), which would hide the tabs of the other views.
void ResourcesPanel::showTable(const report::ResourceTable& source, report::Table table)
{
    const Trace& trace = *view().trace();
    const std::vector<report::NotRecorded> lacks =
        source.notRecorded ? source.notRecorded(trace) : std::vector<report::NotRecorded>();
    const bool isEmpty = table.rows.empty();
    const bool isUnrecorded = !lacks.empty() && !source.appliesTo(trace);
    m_note->setText(lacks.empty() || isUnrecorded ? QString() : lacks.front().what + '.');
    m_note->setToolTip(m_note->text().isEmpty() ? QString()
                                                : plainToolTip("To record: " + lacks.front().command(trace)));
    m_none->setText(isUnrecorded                ? lacks.front().what + '.'
                    : view().filter().isEmpty() ? "Nothing in this range."
                                                : "Nothing in this range passes the filter.");
    m_remedy->setCommand(isUnrecorded ? lacks.front().command(trace) : QString());

    auto* shown = static_cast<TableView*>(
        m_tables->widget(int(std::ranges::find(resourceViews, &source) - resourceViews.begin())));
    // Ctrl+Tab must still lead to the other views.
    QWidget* const control = isEmpty ? static_cast<QWidget*>(m_views) : shown;
    const bool hadFocus = m_tables->currentWidget()->hasFocus();
    m_tables->setCurrentWidget(isEmpty ? m_none->parentWidget() : shown);
    shown->setTable(std::move(table));
    setMainControl(control);
    if (hadFocus)
        control->setFocus();
}

} // namespace stallview::ui
