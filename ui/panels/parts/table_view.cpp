#include "ui/panels/parts/table_view.h"

#include "core/model/text.h"
#include "core/report/table_writer.h"
#include "ui/panels/parts/table_model.h"
#include "ui/save_file.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>

namespace stallview::ui {

TableView::TableView(ViewState& view, const QString& name) : JumpTable(view, name), m_model(new TableModel(view, this))
{
    setModel(m_model);
    horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    horizontalHeader()->setSortIndicatorShown(false);
    connect(this, &JumpTable::jumped, this, [this](const QModelIndex& index) { emit rowChosen(tableRow(index)); });
    connect(horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &TableView::sorted);

    addCommand("Copy", QKeySequence::Copy, [this] { copySelection(); });
    addCommand("Save as CSV…", QKeySequence::Save, [this] { saveCsv(); });
    addAction(QString())->setSeparator(true);
    addCommand("Sort by the Next Column", Qt::Key_Greater, [this] { sortByNeighbour(1); });
    addCommand("Sort by the Previous Column", Qt::Key_Less, [this] { sortByNeighbour(-1); });
    addCommand("Reverse the Order", Qt::Key_R, [this] {
        const bool isAscending = horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
        sortBy(std::max(0, m_model->sortColumn()), isAscending ? Qt::DescendingOrder : Qt::AscendingOrder);
    });
}

void TableView::setTable(report::LazyTable table)
{
    setPartOf({}, {}, {});
    m_model->setTable(std::move(table));
    {
        const QSignalBlocker sortedAlready(horizontalHeader());
        horizontalHeader()->setSortIndicator(m_model->sortColumn(), horizontalHeader()->sortIndicatorOrder());
    }
    measureColumns();
    fitColumns();
    if (hasFocus())
        selectRow(0);
}

void TableView::setFirstSort(const QString& columnKey)
{
    m_model->setSortKey(columnKey);
}

void TableView::setPartOf(const QString& note, std::vector<report::TableColumn> columns,
                          std::function<void(const report::RowSink&)> allRows)
{
    m_partNote = note;
    m_allColumns = std::move(columns);
    m_allRows = std::move(allRows);
}

const report::RowOrder& TableView::sorting() const
{
    return m_model->sorting();
}

const report::LazyTable& TableView::source() const
{
    return m_model->table();
}

report::Table TableView::table() const
{
    report::Table table{source().columns};
    for (std::size_t row = 0; row < source().rowCount; ++row)
        table.rows.push_back({source().cellsOf(row), source().place(row)});
    return table;
}

std::size_t TableView::tableRow(const QModelIndex& index) const
{
    return m_model->order()[index.row()];
}

void TableView::selectTableRow(std::size_t row)
{
    const std::vector<std::uint32_t>& order = m_model->order();
    setCurrentIndex(m_model->index(static_cast<int>(std::ranges::find(order, row) - order.begin()), 0));
}

void TableView::sortBy(int column, Qt::SortOrder order)
{
    sortByColumn(column, order);
    // Brings the column into view too.
    setCurrentIndex(m_model->index(0, column));
}

void TableView::sortByNeighbour(int step)
{
    const int count = m_model->columnCount();
    if (count == 0)
        return;
    const int column = (std::max(m_model->sortColumn(), step > 0 ? -1 : 0) + step + count) % count;
    sortBy(column, m_model->headerData(column, Qt::Horizontal, Qt::InitialSortOrderRole).value<Qt::SortOrder>());
}

void TableView::measureColumns()
{
    constexpr int sampledRows = 60;
    constexpr int padding = 16;
    const int widest = fontMetrics().averageCharWidth() * 110;
    const int rows = m_model->rowCount();
    const auto widthOf = [&](const QString& text) {
        return std::min(fontMetrics().horizontalAdvance(text), widest) + padding;
    };
    m_widths.clear();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const int title = widthOf(m_model->headerData(column, Qt::Horizontal, Qt::EditRole).toString() + "↓");
        ColumnWidths widths{title, title, title};
        for (int row = 0; row < rows; row += row < sampledRows / 2 ? 1 : 1 + rows / sampledRows) {
            const QString whole = m_model->text(m_model->index(row, column), false);
            const QString shortened = m_model->text(m_model->index(row, column), true);
            const int width = widthOf(whole);
            widths.whole = std::max(widths.whole, width);
            widths.shortened = std::max(widths.shortened, shortened == whole ? width : widthOf(shortened));
        }
        m_widths.push_back(widths);
    }
}

/// Spare room is shared out. A lack of it is taken first from the digits of times, and then from the widest columns of
/// text, whose cells have tooltips.
void TableView::fitColumns()
{
    // What the reader came for is cut only if it takes most of the table.
    static const QStringList keptWhole{"cause", "gc_cause", "culprit", "short_name"};
    const int room = viewport()->width();
    const int count = static_cast<int>(m_widths.size());
    int wanted = 0;
    for (int column = 0; column < count; ++column)
        wanted += m_widths[column].whole + extraWidth(column);
    const bool isTight = wanted > room;
    m_model->setShortensTimes(isTight);
    const auto widthOf = [&](int column, int widestText) {
        const ColumnWidths& widths = m_widths[column];
        const int content = isTight ? widths.shortened : widths.whole;
        const int least = keptWhole.contains(m_model->keyOf(column)) ? room * 3 / 5 : widths.title;
        return (m_model->isNumericColumn(column) ? content : std::min(content, std::max(widestText, least))) +
               extraWidth(column);
    };
    const auto spareBeside = [&](int columns, int widestText) {
        int spare = room;
        for (int column = 0; column < columns; ++column)
            spare -= widthOf(column, widestText);
        return spare;
    };
    const int line = fontMetrics().height();
    // A table that scrolls anyway gains nothing from cutting its texts short.
    const bool scrolls = spareBeside(count, 5 * line) < 0;
    const int leastText = scrolls ? std::clamp(room / 2, 5 * line, 16 * line) : 5 * line;
    int whole = count;
    while (whole > 0 && spareBeside(whole, leastText) < 0)
        --whole;
    // A number that the edge cuts would read as another, so the columns before it fill the room.
    const int fitted = whole == count || m_model->isNumericColumn(whole) ? whole : 0;
    int widestText = std::max(room, leastText);
    while (spareBeside(fitted, widestText) < 0)
        --widestText;

    for (int column = 0, spare = spareBeside(fitted, widestText); column < fitted; ++column) {
        const int share = spare / (fitted - column);
        spare -= share;
        setColumnWidth(column, widthOf(column, widestText) + share);
    }
    for (int column = fitted; column < count; ++column)
        setColumnWidth(column, widthOf(column, leastText));
}

void TableView::resizeEvent(QResizeEvent* event)
{
    JumpTable::resizeEvent(event);
    fitColumns();
}

void TableView::copySelection() const
{
    const auto lineOf = [this](const auto& cellAt) {
        QStringList cells;
        for (int column = 0; column < model()->columnCount(); ++column)
            cells << cellAt(column).toString();
        return tabbedLine(cells);
    };
    QString text = lineOf([this](int column) { return model()->headerData(column, Qt::Horizontal, Qt::EditRole); });
    QItemSelection selection = selectionModel()->selection();
    std::sort(selection.begin(), selection.end(),
              [](const auto& left, const auto& right) { return left.top() < right.top(); });
    int copied = 0;
    for (const QItemSelectionRange& range : selection) {
        copied += range.height();
        for (int row = range.top(); row <= range.bottom(); ++row)
            text += lineOf([this, row](int column) { return model()->index(row, column).data(Qt::EditRole); });
    }
    if (m_allRows && copied == model()->rowCount())
        text += tabbedLine({m_partNote});
    QGuiApplication::clipboard()->setText(text);
}

void TableView::writeCsv(QIODevice& out) const
{
    report::TableWriter writer(out, report::Format::Csv, m_allRows ? m_allColumns : source().columns, view().origin());
    if (m_allRows)
        return m_allRows([&](const report::TableRow& row) { writer.add(row.cells); });
    for (const std::uint32_t row : m_model->order())
        writer.add(source().cellsOf(row));
}

void TableView::saveCsv()
{
    const QString path = askWhereToSave(this, accessibleName().toLower().replace(' ', '-'), {"csv"});
    if (!path.isEmpty())
        reportFailure(this, files::saveFile(path, [this](QIODevice& out) { writeCsv(out); }));
}

} // namespace stallview::ui
