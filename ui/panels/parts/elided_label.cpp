#include "ui/panels/parts/elided_label.h"

#include "ui/theme.h"
#include "ui/widgets.h"

#include <QEvent>
#include <QPainter>

namespace stallview::ui {

ElidedLabel::ElidedLabel(const QString& accessibleName)
{
    setAccessibleName(accessibleName);
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

bool ElidedLabel::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip)
        setToolTip(plainToolTip(text()));
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(theme().mutedText);
    painter.drawText(contentsRect(), Qt::AlignVCenter,
                     fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

} // namespace stallview::ui
