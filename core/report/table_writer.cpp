#include "core/report/table_writer.h"

#include "core/model/text.h"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>
#include <QStringEncoder>
#include <QThread>

#include <algorithm>
#include <array>
#include <charconv>
#include <deque>
#include <future>

namespace stallview::report {
namespace {

constexpr std::size_t heldTextRows = 10'000;

/// Qt escapes only C0 controls, but a terminal also obeys DEL and C1.
QByteArray jsonText(const QJsonDocument& document, QJsonDocument::JsonFormat layout)
{
    QByteArray text = document.toJson(layout);
    const auto isC1 = [](char lead, char next) { return lead == '\xc2' && static_cast<unsigned char>(next) < 0xa0; };
    if (text.contains('\xc2') && std::adjacent_find(text.cbegin(), text.cend(), isC1) != text.cend()) {
        for (int code = 0x80; code < 0xa0; ++code)
            text.replace(QString(QChar(code)).toUtf8(), "\\u00" + QByteArray::number(code, 16));
    }
    return text.contains('\x7f') ? text.replace('\x7f', "\\u007f") : text;
}

/// Quotes the end of the line from `begin` on, if that needs it.
void quoteForCsv(std::string& line, std::size_t begin)
{
    const std::string_view field = std::string_view(line).substr(begin);
    if (std::ranges::none_of(field, [](char each) { return each == ',' || each == '"' || each == ';'; }))
        return;
    const std::size_t end = line.size();
    // The field moves up, beginning with its end.
    line.append(std::ranges::count(field, '"') + 2, '"');
    char* to = &line.back();
    for (std::size_t from = end; from-- > begin;) {
        const char each = line[from];
        *--to = each;
        if (each == '"')
            *--to = each;
    }
    line[begin] = '"';
}

/// Whether JSON holds the text as it is.
bool needsNoEscapes(QStringView text)
{
    return std::ranges::none_of(text, [](QChar each) {
        const char16_t code = each.unicode();
        return code < 0x20 || code == '"' || code == '\\' || (code >= 0x7f && code < 0xa0) || each.isSurrogate();
    });
}

bool isWholeNumber(const Cell& cell)
{
    return isNumeric(cell) && !std::holds_alternative<double>(cell) && !std::holds_alternative<Share>(cell);
}

/// Times are most of a large result, and Qt's formatting of them would be most of its cost.
void appendWholeNumber(std::string& line, const Cell& cell)
{
    std::array<char, 24> digits{};
    line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), cellJson(cell).toInteger()).ptr);
}

void appendBytes(std::string& line, QByteArrayView bytes)
{
    line.append(bytes.data(), bytes.size());
}

QByteArray jsonField(const QJsonValue& value)
{
    if (value.isObject())
        return jsonText(QJsonDocument(value.toObject()), QJsonDocument::Compact);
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

/// Turns rows into bytes. Each thread needs its own.
class TableWriter::Encoder {
public:
    explicit Encoder(const TableWriter& writer) : m_writer(writer), m_latest(writer.m_columns.size())
    {
        for (const TableColumn& column : writer.m_columns) {
            const QByteArray comma = m_prefixes.empty() ? "" : ",";
            m_prefixes.push_back(isJson() ? comma + jsonField(column.key) + ':' : comma);
        }
    }

    void add(const std::vector<Cell>& cells)
    {
        if (m_writer.m_format != Format::Text)
            return addData(cells);
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (!m_writer.m_columns[i].title.isEmpty())
                addText(cellText(cells[i], m_writer.m_origin), isNumeric(cells[i]));
        }
    }

    void addText(const QString& text, bool isNumeric)
    {
        const std::size_t begin = bytes.size();
        appendUtf8(text);
        textCells.push_back({std::uint32_t(bytes.size() - begin), std::uint32_t(text.size()), isNumeric});
    }

    /// For people, the cells without padding. In JSON, every row has a comma before it.
    std::string bytes;
    std::vector<TextCell> textCells;

private:
    bool isJson() const { return m_writer.m_format == Format::Json; }

    void addData(const std::vector<Cell>& cells)
    {
        if (isJson())
            bytes += ",\n{";
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const Cell& cell = cells[i];
            appendBytes(bytes, m_prefixes[i]);
            if (isWholeNumber(cell))
                appendWholeNumber(bytes, cell);
            else if (const auto* text = std::get_if<QString>(&cell))
                appendString(*text);
            else if (const auto* shares = std::get_if<NamedShares>(&cell))
                appendShares(*shares);
            else
                appendValue(cellJson(cell), m_latest[i]);
        }
        bytes += isJson() ? '}' : '\n';
    }

    void appendUtf8(QStringView text)
    {
        const std::size_t begin = bytes.size();
        bytes.resize(begin + m_utf8.requiredSpace(text.size()));
        bytes.resize(m_utf8.appendToBuffer(bytes.data() + begin, text) - bytes.data());
    }

    void appendString(const QString& text)
    {
        if (!isJson()) {
            const std::size_t begin = bytes.size();
            // Cores that count the copies of one text would wait for each other.
            appendUtf8(spreadsheetText(printable(QString::fromRawData(text.constData(), text.size()))));
            quoteForCsv(bytes, begin);
        } else if (needsNoEscapes(text)) {
            bytes += '"';
            appendUtf8(text);
            bytes += '"';
        } else {
            appendBytes(bytes, jsonField(text));
        }
    }

    void appendShares(const NamedShares& shares)
    {
        const std::size_t begin = bytes.size();
        bytes += '{';
        for (qsizetype i = 0; i < shares.names->size(); ++i) {
            bytes += i > 0 ? ",\"" : "\"";
            appendBytes(bytes, shares.names->at(i));
            bytes += "\":";
            if (shares.values[i] == 0)
                bytes += '0';
            else
                appendBytes(bytes, QByteArray::number(shares.values[i], 'g', QLocale::FloatingPointShortest));
        }
        bytes += '}';
        if (!isJson())
            quoteForCsv(bytes, begin);
    }

    /// Nested data often repeats that of the row before, and is slow to write.
    struct LatestValue {
        QJsonValue value = QJsonValue::Undefined;
        std::string encoded;
    };

    void appendValue(const QJsonValue& value, LatestValue& latest)
    {
        if (value.isNull()) {
            bytes += isJson() ? "null" : "";
        } else if (value == latest.value) {
            bytes += latest.encoded;
        } else {
            const std::size_t begin = bytes.size();
            if (isJson())
                appendBytes(bytes, jsonField(value));
            else if (value.isObject() || value.isArray())
                appendString((value.isObject() ? QJsonDocument(value.toObject()) : QJsonDocument(value.toArray()))
                                 .toJson(QJsonDocument::Compact));
            else
                appendBytes(bytes, value.toVariant().toByteArray());
            latest = {value, bytes.substr(begin)};
        }
    }

    const TableWriter& m_writer;
    /// The comma and key before each value.
    std::vector<QByteArray> m_prefixes;
    std::vector<LatestValue> m_latest;
    QStringEncoder m_utf8{QStringEncoder::Utf8, QStringEncoder::Flag::Stateless};
};

TableWriter::TableWriter(QIODevice& out, Format format, std::vector<TableColumn> columns, Time origin)
    : m_out(out), m_format(format), m_columns(std::move(columns)), m_origin(origin),
      m_encoder(std::make_unique<Encoder>(*this))
{
    QStringList keys;
    for (const TableColumn& column : m_columns) {
        keys << column.key;
        if (format == Format::Text && !column.title.isEmpty())
            m_encoder->addText(column.title, false);
    }
    m_widths.resize(m_encoder->textCells.size());
    m_alignRight.resize(m_widths.size());
    if (format == Format::Text)
        write(*m_encoder);
    else
        m_out.write(format == Format::Csv ? keys.join(',').toUtf8() + '\n' : QByteArray("["));
}

TableWriter::~TableWriter()
{
    writeHeldText();
    if (m_format == Format::Json)
        m_out.write("\n]\n");
}

void TableWriter::add(const std::vector<Cell>& cells)
{
    m_encoder->add(cells);
    write(*m_encoder);
}

void TableWriter::addInParallel(std::size_t count, const std::function<void(std::size_t, const CellSink&)>& makeRows)
{
    constexpr std::size_t sliceSize = 1024;
    const auto encode = [&](std::unique_ptr<Encoder> encoder, std::size_t first) {
        const CellSink sink = std::bind_front(&Encoder::add, encoder.get());
        for (std::size_t i = first; i < std::min(count, first + sliceSize); ++i)
            makeRows(i, sink);
        return encoder;
    };
    // One more than there are cores, so that none is idle while the oldest is written.
    const std::size_t mostAtOnce = QThread::idealThreadCount() + 1;
    std::deque<std::future<std::unique_ptr<Encoder>>> slices;
    for (std::size_t next = 0; next < count || !slices.empty(); next += sliceSize) {
        std::unique_ptr<Encoder> encoder;
        if (slices.size() == mostAtOnce || next >= count) {
            encoder = slices.front().get();
            slices.pop_front();
            write(*encoder);
        }
        if (next < count) {
            slices.push_back(std::async(std::launch::async | std::launch::deferred, encode,
                                        encoder ? std::move(encoder) : std::make_unique<Encoder>(*this), next));
        }
    }
}

void TableWriter::write(Encoder& encoder)
{
    const char* text = encoder.bytes.data();
    if (m_format != Format::Text && !encoder.bytes.empty()) {
        const qsizetype comma = m_format == Format::Json && !std::exchange(m_hasRows, true) ? 1 : 0;
        m_out.write(text + comma, std::ssize(encoder.bytes) - comma);
    }
    const std::size_t columns = m_widths.size();
    for (auto row = encoder.textCells.begin(); row != encoder.textCells.end(); row += std::ssize(m_widths)) {
        qsizetype bytes = 0;
        for (std::size_t i = 0; i < columns; ++i) {
            const TextCell& cell = m_heldCells.emplace_back(row[std::ptrdiff_t(i)]);
            m_widths[i] = std::max(m_widths[i], cell.width);
            m_alignRight[i] = m_alignRight[i] || cell.isNumeric;
            bytes += cell.bytes;
        }
        m_heldText.append(text, bytes);
        text += bytes;
        if (m_heldCells.size() == heldTextRows * columns)
            writeHeldText();
    }
    encoder.bytes.clear();
    encoder.textCells.clear();
}

void TableWriter::writeHeldText()
{
    const char* text = m_heldText.constData();
    std::string line;
    for (auto cell = m_heldCells.begin(); cell != m_heldCells.end();) {
        line.clear();
        // Those before the next cell. The last column may be very wide, and needs none.
        std::size_t spaces = 0;
        for (std::size_t i = 0; i < m_widths.size(); ++i, text += cell++->bytes) {
            const std::size_t padding = m_widths[i] - cell->width;
            line.append(spaces + (m_alignRight[i] ? padding : 0), ' ').append(text, cell->bytes);
            spaces = (m_alignRight[i] ? 0 : padding) + 2;
        }
        line.resize(line.find_last_not_of(' ') + 1);
        line += '\n';
        m_out.write(line.data(), std::ssize(line));
    }
    m_heldText.resize(0);
    m_heldCells.clear();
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
