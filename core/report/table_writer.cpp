#include "core/report/table_writer.h"

#include "core/model/text.h"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>

namespace stallview {
namespace {

constexpr std::size_t heldTextRows = 10'000;

/// Qt escapes only C0 controls, but a terminal also obeys DEL and C1.
QByteArray jsonText(const QJsonDocument& document, QJsonDocument::JsonFormat layout)
{
    QByteArray text = document.toJson(layout);
    if (text.contains('\xc2')) {
        for (int code = 0x80; code < 0xa0; ++code)
            text.replace(QString(QChar(code)).toUtf8(), "\\u00" + QByteArray::number(code, 16));
    }
    return text.replace('\x7f', "\\u007f");
}

QByteArray csvText(const QString& raw)
{
    QString text = printable(raw);
    // A spreadsheet would run such a cell as a formula.
    if (!text.isEmpty() && QStringView(u"=+-@").contains(text.front()))
        text.prepend('\'');
    if (text.contains(',') || text.contains('"') || text.contains(';'))
        text = '"' + text.replace('"', "\"\"") + '"';
    return text.toUtf8();
}

QByteArray csvField(const Cell& cell)
{
    const QJsonValue value = cellJson(cell);
    if (value.isString())
        return csvText(value.toString());
    if (value.isObject() || value.isArray())
        return csvText(QJsonDocument::fromVariant(value.toVariant()).toJson(QJsonDocument::Compact));
    return value.toVariant().toByteArray();
}

} // namespace

TableWriter::TableWriter(QIODevice& out, Format format, std::vector<TableColumn> columns, Time origin)
    : m_out(out), m_format(format), m_columns(std::move(columns)), m_origin(origin), m_widths(m_columns.size()),
      m_alignRight(m_columns.size())
{
    QStringList header;
    for (const TableColumn& column : m_columns)
        header << (format == Format::Text ? column.title : column.key);
    if (format == Format::Text)
        m_held.push_back(header);
    else
        m_out.write(format == Format::Csv ? header.join(',').toUtf8() + '\n' : QByteArray("["));
}

TableWriter::~TableWriter()
{
    writeHeldText();
    if (m_format == Format::Json)
        m_out.write("\n]\n");
}

void TableWriter::add(const std::vector<Cell>& cells)
{
    if (m_format == Format::Json) {
        m_out.write(m_hasRows ? ",\n" : "\n");
        m_out.write(jsonText(QJsonDocument(rowJson(m_columns, cells)), QJsonDocument::Compact));
    } else if (m_format == Format::Csv) {
        QByteArrayList fields;
        for (const Cell& cell : cells)
            fields << csvField(cell);
        m_out.write(fields.join(',') + '\n');
    } else {
        QStringList& texts = m_held.emplace_back();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            texts << cellText(cells[i], m_origin);
            m_alignRight[i] = m_alignRight[i] || isNumeric(cells[i]);
        }
        if (m_held.size() == heldTextRows)
            writeHeldText();
    }
    m_hasRows = true;
}

void TableWriter::writeHeldText()
{
    for (const QStringList& texts : m_held) {
        for (qsizetype i = 0; i < texts.size(); ++i)
            m_widths[i] = std::max(m_widths[i], texts[i].size());
    }
    for (const QStringList& texts : m_held) {
        QString line;
        for (qsizetype i = 0; i < texts.size(); ++i) {
            if (!m_columns[i].title.isEmpty())
                line += (m_alignRight[i] ? texts[i].rightJustified(m_widths[i]) : texts[i].leftJustified(m_widths[i])) +
                        "  ";
        }
        while (line.endsWith(' '))
            line.chop(1);
        m_out.write(line.toUtf8() + '\n');
    }
    m_held.clear();
}

void writeTable(QIODevice& out, Format format, const Table& table, Time origin)
{
    TableWriter writer(out, format, table.columns, origin);
    for (const TableRow& row : table.rows)
        writer.add(row.cells);
}

void writeFigures(QIODevice& out, Format format, const std::vector<Figure>& figures, Time origin)
{
    std::vector<TableColumn> columns;
    std::vector<Cell> cells;
    qsizetype width = 0;
    for (const Figure& figure : figures) {
        columns.push_back(figure.name);
        cells.push_back(figure.value);
        width = std::max(width, figure.name.title.size());
    }
    if (format == Format::Json) {
        out.write(jsonText(QJsonDocument(rowJson(columns, cells)), QJsonDocument::Indented));
        return;
    }
    if (format == Format::Csv) {
        TableWriter(out, format, columns, origin).add(cells);
        return;
    }
    for (const Figure& figure : figures) {
        if (figure.name.title.isEmpty())
            continue;
        if (const auto* nested = std::get_if<Nested>(&figure.value)) {
            out.write(('\n' + figure.name.title + '\n').toUtf8());
            for (const QString& line : nested->text.split('\n', Qt::SkipEmptyParts))
                out.write(("  " + printable(line) + '\n').toUtf8());
        } else {
            out.write((figure.name.title.leftJustified(width + 2) + cellText(figure.value, origin) + '\n').toUtf8());
        }
    }
}

QJsonObject rowJson(const std::vector<TableColumn>& columns, const std::vector<Cell>& cells)
{
    QJsonObject object;
    for (std::size_t i = 0; i < columns.size(); ++i)
        object.insert(columns[i].key, cellJson(cells[i]));
    return object;
}

Nested nestedTable(const Table& table, Time origin)
{
    QJsonArray rows;
    for (const TableRow& row : table.rows)
        rows.append(rowJson(table.columns, row.cells));
    QBuffer text;
    text.open(QIODevice::WriteOnly);
    writeTable(text, Format::Text, table, origin);
    return {rows, table.rows.empty() ? "none" : QString::fromUtf8(text.data())};
}

} // namespace stallview
