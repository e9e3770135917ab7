#pragma once

#include "core/report/table_writer.h"

#include <QColor>
#include <QFuture>
#include <QPaintDevice>
#include <QSize>

#include <functional>

namespace stallview::ui {

/// An HTML file that holds all that it needs, and may neither run nor fetch anything. Markup comes only from literals.
/// Every QString is written as text.
class HtmlPage {
public:
    /// Longer texts are cut.
    static constexpr qsizetype longestText = 4000;

    /// An element's name, and any attributes: "p class=note".
    using Tag = const char*;
    using Attributes = std::vector<std::pair<Tag, QString>>;
    using TimeText = std::function<QString(Time)>;

    explicit HtmlPage(TimeText timeText) : m_timeText(std::move(timeText)) {}

    void nest(Tag tag, const std::function<void()>& content) { nest(tag, {}, content); }
    void nest(Tag tag, const Attributes& attributes, const std::function<void()>& content);
    void text(const QString& text);
    /// Adds nothing for an empty text.
    void add(Tag tag, const QString& text, const Attributes& attributes = {});

    /// An attribute that sets the style sheet's --color, and --share from 0 to 1.
    Attributes colored(const QColor& color, double share = 1);
    /// `description` is for those who cannot see it.
    void addPicture(QSize size, const QString& description, const std::function<void(QPaintDevice&)>& paint);
    /// Each a large value under a small title. Those without a title are left out.
    void addFigures(const std::vector<report::Figure>& figures);
    /// Its titled columns that hold anything. Of more than `mostRows` rows it says how many are left out.
    void addTable(const report::Table& table, std::size_t mostRows);

    QByteArray bytes(const QString& title, const QByteArray& styleSheet) const;

private:
    QString textOf(const report::Cell& cell) const;

    TimeText m_timeText;
    QByteArray m_body;
    /// Where in the body each picture goes. They are compressed meanwhile, on other cores.
    std::vector<std::pair<qsizetype, QFuture<QByteArray>>> m_pictures;
    QByteArrayList m_rules;
};

} // namespace stallview::ui
