#include "ui/html/html_page.h"

#include "core/model/text.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QImage>
#include <QtConcurrentRun>

#include <algorithm>
#include <span>

namespace stallview::ui {
namespace {

QByteArray htmlText(const QString& text)
{
    const bool isCut = text.size() > HtmlPage::longestText;
    return (printable(text.left(HtmlPage::longestText)) + (isCut ? "…" : "")).toHtmlEscaped().toUtf8();
}

QByteArray pngInBase64(const QImage& picture)
{
    QBuffer png;
    if (!picture.save(&png, "png"))
        return {};
    return png.data().toBase64();
}

} // namespace

void HtmlPage::nest(Tag tag, const Attributes& attributes, const std::function<void()>& content)
{
    m_body += '<' + QByteArray(tag);
    for (const auto& [name, value] : attributes)
        m_body += ' ' + QByteArray(name) + "=\"" + htmlText(value) + '"';
    m_body += '>';
    content();
    m_body += "</" + QByteArray(tag).split(' ').front() + ">\n";
}

void HtmlPage::text(const QString& text)
{
    m_body += htmlText(text);
}

void HtmlPage::add(Tag tag, const QString& text, const Attributes& attributes)
{
    if (!text.isEmpty())
        nest(tag, attributes, [&] { this->text(text); });
}

HtmlPage::Attributes HtmlPage::colored(const QColor& color, double share)
{
    // The policy allows no style but the one sheet.
    const QByteArray rule = "--color:" + color.name().toLatin1() + ";--share:" + QByteArray::number(share, 'f', 4);
    if (!m_rules.contains(rule))
        m_rules << rule;
    return {{"data-color", QString::number(m_rules.indexOf(rule))}};
}

void HtmlPage::addPicture(QSize size, const QString& description, const std::function<void(QPaintDevice&)>& paint)
{
    // For dense screens, and for print.
    constexpr int scale = 2;
    QImage picture(size * scale, QImage::Format_RGB32);
    if (picture.isNull())
        throw std::bad_alloc();
    picture.setDevicePixelRatio(scale);
    paint(picture);
    nest("figure", [&] {
        m_body += "<img width=" + QByteArray::number(size.width()) + " height=" + QByteArray::number(size.height()) +
                  " alt=\"" + htmlText(description) + "\" src=\"data:image/png;base64,";
        m_pictures.emplace_back(m_body.size(), QtConcurrent::run(pngInBase64, picture));
        m_body += "\">";
    });
}

QString HtmlPage::textOf(const report::Cell& cell) const
{
    const Time* time = std::get_if<Time>(&cell);
    return time ? m_timeText(*time) : report::cellText(cell, {});
}

void HtmlPage::addFigures(const std::vector<report::Figure>& figures)
{
    nest("dl class=figures", [&] {
        for (const report::Figure& figure : figures) {
            if (figure.name.title.isEmpty())
                continue;
            nest("div", [&] {
                add("dt", figure.name.title);
                add("dd", textOf(figure.value));
            });
        }
    });
}

void HtmlPage::addTable(const report::Table& table, std::size_t mostRows)
{
    const std::span rows = std::span(table.rows).first(std::min(table.rows.size(), mostRows));
    if (rows.empty())
        return;
    std::vector<std::pair<std::size_t, Attributes>> shown;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const auto filled = std::ranges::find_if(
            rows, [i](const report::TableRow& row) { return !std::holds_alternative<std::monostate>(row.cells[i]); });
        if (!table.columns[i].title.isEmpty() && filled != rows.end())
            shown.emplace_back(i, report::isNumeric(filled->cells[i]) ? Attributes{{"class", "number"}} : Attributes());
    }
    const auto addRow = [&](Tag cell, const std::function<QString(std::size_t)>& textIn) {
        nest("tr", [&] {
            for (const auto& column : shown)
                nest(cell, column.second, [&] { text(textIn(column.first)); });
        });
    };
    nest("div class=table", [&] {
        nest("table", [&] {
            nest("thead", [&] { addRow("th", [&](std::size_t column) { return table.columns[column].title; }); });
            for (const report::TableRow& row : rows)
                addRow("td", [&](std::size_t column) { return textOf(row.cells[column]); });
        });
    });
    if (rows.size() < table.rows.size())
        add("p class=note",
            "And " + counted(table.rows.size() - rows.size(), "more row") + ", which the window lists.");
}

QByteArray HtmlPage::bytes(const QString& title, const QByteArray& styleSheet) const
{
    // On one line, so that its hash survives a change of line ends.
    QByteArray style = styleSheet.simplified();
    for (qsizetype i = 0; i < m_rules.size(); ++i)
        style += "[data-color='" + QByteArray::number(i) + "']{" + m_rules[i] + '}';
    QByteArray page = "<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
                      "style-src 'sha256-" +
                      QCryptographicHash::hash(style, QCryptographicHash::Sha256).toBase64() +
                      "'; base-uri 'none'; form-action 'none'\">\n"
                      "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n<title>" +
                      htmlText(title) + "</title>\n<style>" + style + "</style>\n</head>\n<body>\n";
    qsizetype copied = 0;
    for (const auto& [position, encoded] : m_pictures) {
        if (encoded.result().isEmpty())
            throw std::bad_alloc();
        page += m_body.mid(copied, position - copied) + encoded.result();
        copied = position;
    }
    return page + m_body.mid(copied) + "</body>\n</html>\n";
}

} // namespace stallview::ui
