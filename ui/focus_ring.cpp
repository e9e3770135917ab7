#include "ui/focus_ring.h"

#include "ui/theme.h"

#include <QAbstractScrollArea>
#include <QPainter>

namespace stallview::ui {
namespace {

class FocusRing final : public QWidget {
public:
    explicit FocusRing(QWidget& widget) : QWidget(&widget)
    {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
        widget.installEventFilter(this);
        if (auto* area = qobject_cast<QAbstractScrollArea*>(&widget))
            area->viewport()->installEventFilter(this);
    }

private:
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) {
            const auto& focus = static_cast<QFocusEvent&>(*event);
            // After a menu or another window, the focus is back as it was.
            if (focus.reason() != Qt::PopupFocusReason && focus.reason() != Qt::ActiveWindowFocusReason)
                m_isByKeyboard = cameByKeyboard(focus);
            setVisible(focus.gotFocus() && m_isByKeyboard);
            raise();
        } else if (event->type() == QEvent::Resize) {
            // Not around the scroll bars, which keep raising themselves.
            const auto* area = qobject_cast<QAbstractScrollArea*>(parent());
            setGeometry(area ? QRect({}, area->viewport()->geometry().bottomRight()) : parentWidget()->rect());
            setMask(QRegion(rect()) - rect().adjusted(1, 1, -1, -1));
        }
        return false;
    }

    void paintEvent(QPaintEvent*) override { QPainter(this).fillRect(rect(), theme().accent); }

    bool m_isByKeyboard = false;
};

} // namespace

bool cameByKeyboard(const QFocusEvent& event)
{
    return event.reason() == Qt::TabFocusReason || event.reason() == Qt::BacktabFocusReason ||
           event.reason() == Qt::ShortcutFocusReason;
}

void addFocusRing(QWidget& widget)
{
    new FocusRing(widget);
}

} // namespace stallview::ui
