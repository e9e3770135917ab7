#pragma once

#include <QLabel>

namespace stallview::ui {

/// One muted line of plain text that takes whatever width is left. Its tooltip has all of it.
class ElidedLabel final : public QLabel {
public:
    explicit ElidedLabel(const QString& accessibleName);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

} // namespace stallview::ui
