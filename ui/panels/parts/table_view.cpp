#include "ui/panels/parts/table_view.h"

#include "core/report/table_writer.h"
#include "ui/panels/parts/table_model.h"
#include "ui/save_file.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include <numeric>

namespace stallview {

TableView::TableView(ViewState& view, const QString& name) : m_view(view), m_model(new TableModel(view, this))
{
    setAccessibleName(name);
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);

    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (!(QGuiApplication::keyboardModifiers() & (Qt::ShiftModifier | Qt::ControlModifier)))
            choose(index);
    });
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", QKeySequence::Copy, this, &TableView::copySelection)->setShortcutContext(Qt::WidgetShortcut);
    addAction("Save as CSV…", QKeySequence::Save, this, &TableView::saveCsv)->setShortcutContext(Qt::WidgetShortcut);
}

void TableView::setTable(Table table)
{
    m_model->setTable(std::move(table));
    {
        const QSignalBlocker sortedAlready(horizontalHeader());
        horizontalHeader()->setSortIndicator(m_model->sortColumn(), horizontalHeader()->sortIndicatorOrder());
    }
    measureColumns();
    fitColumns();
}

const Table& TableView::table() const
{
    return m_model->table();
}

std::size_t TableView::tableRow(const QModelIndex& index) const
{
    return model() == m_model ? m_model->order()[index.row()] : static_cast<std::size_t>(index.row());
}

void TableView::setOtherModel(QAbstractItemModel* model, std::function<void(QIODevice&)> writeCsv)
{
    setSortingEnabled(false);
    setModel(model);
    horizontalHeader()->setStretchLastSection(true);
    m_contentWidths.clear();
    m_writeOtherCsv = std::move(writeCsv);
}

void TableView::measureColumns()
{
    constexpr int sampledRows = 60;
    constexpr int padding = 20;
    const int widest = fontMetrics().averageCharWidth() * 110;
    const int rows = m_model->rowCount();
    m_contentWidths.clear();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const QString title = m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        int width = fontMetrics().horizontalAdvance(title) + 6;
        for (int row = 0; row < rows; row += row < sampledRows / 2 ? 1 : 1 + rows / sampledRows)
            width = std::max(width, fontMetrics().horizontalAdvance(m_model->index(row, column).data().toString()));
        m_contentWidths.push_back(std::min(width, widest) + padding);
    }
}

/// Spare room is shared out. A lack of it is taken from the widest columns of text, whose cells have tooltips.
void TableView::fitColumns()
{
    std::vector<int> widths = m_contentWidths;
    const int count = static_cast<int>(widths.size());
    int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
    for (int cap = viewport()->width(); spare < 0 && cap >= fontMetrics().height() * 6; --cap) {
        for (int column = 0; column < count; ++column) {
            if (!m_model->isNumericColumn(column) && widths[column] > cap)
                spare += std::exchange(widths[column], cap) - cap;
        }
    }
    for (int column = 0; column < count; ++column) {
        const int extra = std::max(0, spare / (count - column));
        spare -= extra;
        setColumnWidth(column, widths[column] + extra);
    }
}

void TableView::resizeEvent(QResizeEvent* event)
{
    QTableView::resizeEvent(event);
    fitColumns();
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        choose(currentIndex());
    else
        QTableView::keyPressEvent(event);
}

void TableView::choose(const QModelIndex& index)
{
    if (!index.isValid())
        return;
    const std::size_t row = tableRow(index);
    m_view.jumpTo(index.data(placeRole).value<Place>());
    emit rowChosen(row);
}

void TableView::copySelection() const
{
    constexpr qsizetype mostRows = 1'000'000;
    QStringList lines;
    const auto addLine = [&](const auto& cellAt) {
        QStringList cells;
        for (int column = 0; column < model()->columnCount(); ++column) {
            // A spreadsheet would run such a name as a formula.
            const QString text = cellAt(column).toString();
            const bool isFormula = text.size() > 1 && QStringLiteral("=+-@").contains(text[0]) && !text[1].isDigit();
            cells << (isFormula || text.startsWith('=') ? '\'' + text : text);
        }
        lines << cells.join('\t');
    };
    addLine([this](int column) { return model()->headerData(column, Qt::Horizontal); });
    QItemSelection selection = selectionModel()->selection();
    std::sort(selection.begin(), selection.end(),
              [](const auto& left, const auto& right) { return left.top() < right.top(); });
    for (const QItemSelectionRange& range : selection) {
        for (int row = range.top(); row <= range.bottom() && lines.size() <= mostRows; ++row)
            addLine([this, row](int column) { return model()->index(row, column).data(); });
    }
    QGuiApplication::clipboard()->setText(lines.join('\n') + '\n');
}

void TableView::writeCsv(QIODevice& out) const
{
    if (m_writeOtherCsv) {
        m_writeOtherCsv(out);
        return;
    }
    TableWriter writer(out, Format::Csv, table().columns, m_view.origin());
    for (const std::uint32_t row : m_model->order())
        writer.add(table().rows[row].cells);
}

void TableView::saveCsv()
{
    const QString path = askWhereToSave(this, accessibleName().toLower().replace(' ', '-'), {"csv"});
    if (!path.isEmpty())
        reportFailure(this, saveFile(path, [this](QIODevice& out) { writeCsv(out); }));
}

} // namespace stallview
