#include "core/report/table_writer.h"

#include "core/model/text.h"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <array>
#include <charconv>

namespace stallview::report {
namespace {

constexpr std::size_t heldTextRows = 10'000;
constexpr qsizetype rememberedTexts = 4096;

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
    QString text = spreadsheetText(printable(raw));
    if (text.contains(',') || text.contains('"') || text.contains(';'))
        text = '"' + text.replace('"', "\"\"") + '"';
    return text.toUtf8();
}

bool isWholeNumber(const Cell& cell)
{
    return isNumeric(cell) && !std::holds_alternative<double>(cell) && !std::holds_alternative<Share>(cell);
}

/// Times are most of a large result, and Qt's formatting of them would be most of its cost.
void appendWholeNumber(QByteArray& line, const Cell& cell)
{
    std::array<char, 24> digits{};
    line.append(digits.data(),
                std::to_chars(digits.begin(), digits.end(), cellJson(cell).toInteger()).ptr - digits.data());
}

QByteArray csvField(const QJsonValue& value)
{
    if (value.isObject() || value.isArray())
        return csvText((value.isObject() ? QJsonDocument(value.toObject()) : QJsonDocument(value.toArray()))
                           .toJson(QJsonDocument::Compact));
    return value.toVariant().toByteArray();
}

QByteArray jsonField(const QJsonValue& value)
{
    // Qt writes whole documents only.
    return jsonText(QJsonDocument(QJsonArray{value}), QJsonDocument::Compact).sliced(1).chopped(1);
}

QJsonObject rowJson(const std::vector<TableColumn>& columns, const std::vector<Cell>& cells)
{
    QJsonObject object;
    for (std::size_t i = 0; i < columns.size(); ++i)
        object.insert(columns[i].key, cellJson(cells[i]));
    return object;
}

} // namespace

TableWriter::TableWriter(QIODevice& out, Format format, std::vector<TableColumn> columns, Time origin)
    : m_out(out), m_format(format), m_columns(std::move(columns)), m_origin(origin), m_widths(m_columns.size()),
      m_alignRight(m_columns.size())
{
    QStringList header;
    for (const TableColumn& column : m_columns) {
        const QByteArray comma = header.isEmpty() ? "" : ",";
        m_encoded.push_back({format == Format::Json ? comma + jsonField(column.key) + ':' : comma});
        header << (format == Format::Text ? column.title : column.key);
    }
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
    if (m_format != Format::Text) {
        writeData(cells);
    } else {
        QStringList& texts = m_held.emplace_back();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            texts << (m_columns[i].title.isEmpty() ? QString() : cellText(cells[i], m_origin));
            m_alignRight[i] = m_alignRight[i] || isNumeric(cells[i]);
        }
        if (m_held.size() == heldTextRows)
            writeHeldText();
    }
    m_hasRows = true;
}

void TableWriter::writeData(const std::vector<Cell>& cells)
{
    const bool isJson = m_format == Format::Json;
    m_line.truncate(0);
    m_line += !isJson ? "" : m_hasRows ? ",\n{" : "\n{";
    for (std::size_t i = 0; i < cells.size(); ++i) {
        EncodedColumn& column = m_encoded[i];
        m_line += column.prefix;
        if (std::holds_alternative<std::monostate>(cells[i])) {
            m_line += isJson ? "null" : "";
        } else if (isWholeNumber(cells[i])) {
            appendWholeNumber(m_line, cells[i]);
        } else if (const auto* text = std::get_if<QString>(&cells[i])) {
            if (column.texts.size() > rememberedTexts)
                column.texts.clear();
            QByteArray& encoded = column.texts[*text];
            if (encoded.isEmpty())
                encoded = isJson ? jsonField(*text) : csvText(*text);
            m_line += encoded;
        } else {
            if (const QJsonValue value = cellJson(cells[i]); value != column.lastValue) {
                column.lastValue = value;
                column.lastEncoded = isJson ? jsonField(value) : csvField(value);
            }
            m_line += column.lastEncoded;
        }
    }
    m_out.write(m_line += isJson ? '}' : '\n');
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

} // namespace stallview::report
