#pragma once

#include "core/report/table_writer.h"

#include <QWidget>

namespace stallview::ui {

/// A panel's headline figures, each a large value under a small title. It wraps when narrow.
class FigureStrip : public QWidget {
    Q_OBJECT

public:
    FigureStrip();

    /// Figures without a title are left out.
    void setFigures(const std::vector<report::Figure>& figures);
    /// The value shown for the figure with the key, or nothing.
    QString text(const QString& key) const;

    int heightForWidth(int width) const override;
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Item {
        report::TableColumn name;
        QString value;
    };

    std::vector<QRect> placeItems(int width, bool isSmall) const;
    bool needsSmallValues(int width) const;

    std::vector<Item> m_items;
};

} // namespace stallview::ui
