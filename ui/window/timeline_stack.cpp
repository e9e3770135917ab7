#include "ui/window/timeline_stack.h"

#include "core/model/text.h"
#include "ui/timeline/legend_bar.h"
#include "ui/timeline/overview.h"
#include "ui/widgets.h"

#include <QSplitter>
#include <QToolButton>
#include <QVBoxLayout>

namespace stallview::ui {

/// Names the side that is below it. The upper one also has the buttons for the whole comparison.
class SideHeading final : public QWidget {
public:
    SideHeading(CompareState& comparison, bool isOwn) : m_comparison(comparison), m_isOwn(isOwn)
    {
        setFixedHeight(metrics().heading() + 2);
        auto* buttons = new QHBoxLayout(this);
        buttons->setContentsMargins(0, 1, 6, 1);
        buttons->setSpacing(2);
        buttons->addStretch();
        const auto addButton = [&](const QString& text, const QString& tip, void (CompareState::*act)()) {
            auto* button = new QToolButton;
            button->setText(text);
            button->setToolTip(tip);
            button->setProperty("role", "link");
            // The Compare menu has the same for the keyboard.
            button->setFocusPolicy(Qt::NoFocus);
            connect(button, &QToolButton::clicked, &comparison, act);
            buttons->addWidget(button);
            return button;
        };
        m_exchange = addButton("Show in the Panels", "Have Findings, Why? and the other panels describe this recording",
                               &CompareState::exchangeViews);
        m_common = {addButton("Align at the Starts", "And show all that is compared", &CompareState::alignAtStarts),
                    addButton("Swap", "Swap Before and After", &CompareState::swapSides),
                    addButton("End", "End the comparison", &CompareState::end)};
        connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, qOverload<>(&QWidget::update));
    }

    void describe()
    {
        setVisible(m_comparison.isActive());
        if (!m_comparison.isActive())
            return;
        setAccessibleName(m_comparison.sideText(side()));
        m_exchange->setVisible(!m_isOwn && !m_comparison.isWithinOne());
        for (QWidget* button : m_common)
            button->setVisible(side() == Side::Before);
        update();
    }

private:
    Side side() const { return m_isOwn ? m_comparison.ownSide() : opposite(m_comparison.ownSide()); }

    void paintEvent(QPaintEvent*) override
    {
        if (!m_comparison.isActive())
            return;
        TextCache texts;
        Canvas canvas(*this, texts);
        canvas.fill(rect(), mixed(theme().window, sideColor(side()), 0.12));
        const QRectF badge(10, 4, canvas.textWidth(sideTitle(Side::Before), Face::Bold) + 18, height() - 8);
        canvas.fillRounded(badge, sideColor(side()));
        canvas.text(badge, sideTitle(side()), {Face::Bold, textColorOn(sideColor(side()))}, Qt::AlignHCenter);
        QRectF box(QPointF(badge.right() + 10, 0), QPointF(layout()->itemAt(0)->geometry().right(), height()));
        const TracePtr& trace = m_comparison.view(side()).trace();
        box.adjust(canvas.text(box, printable(trace->title), {Face::Bold, theme().text}) + 12, 0, 0, 0);
        QStringList facts{m_comparison.rangeText(side())};
        if (const DayClock clock = dayClockOf(*trace); clock != DayClock::None && !m_comparison.isWithinOne())
            facts << "recorded " + formatDate(trace->extent.begin, TimeZone::Local, clock);
        if (const auto warnings = std::ranges::count_if(trace->diagnostics, &Diagnostic::isWarning); warnings > 0)
            facts << counted(warnings, "warning");
        if (m_isOwn && !m_comparison.isWithinOne())
            facts << "shown in the panels";
        canvas.text(box, facts.join("  ·  "), {Face::Plain, theme().mutedText});
    }

    CompareState& m_comparison;
    bool m_isOwn;
    QWidget* m_exchange = nullptr;
    std::vector<QWidget*> m_common;
};

namespace {

QWidget* stacked(std::initializer_list<QWidget*> parts, QWidget* holder = new QWidget)
{
    QVBoxLayout* column = tightColumn(holder);
    for (QWidget* part : parts)
        column->addWidget(part);
    return holder;
}

} // namespace

TimelineStack::TimelineStack(ViewState& view, CompareState& comparison)
    : m_view(view), m_comparison(comparison), m_own(new TimelineView(view)),
      m_other(new TimelineView(comparison.otherView())), m_overview(new Overview(view, *m_own)),
      m_ownHeading(new SideHeading(comparison, true)), m_otherHeading(new SideHeading(comparison, false)),
      m_splitter(new QSplitter(Qt::Vertical))
{
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(stacked({m_overview, m_ownHeading, m_own}));
    m_splitter->addWidget(stacked({m_otherHeading, m_other}));
    stacked({m_splitter, new LegendBar(view)}, this);
    connect(&comparison, &CompareState::sidesChanged, this, &TimelineStack::arrange);
    arrange();
}

bool TimelineStack::isOtherFocused() const
{
    return m_comparison.isActive() && window()->focusWidget() == m_other;
}

void TimelineStack::arrange()
{
    const bool isComparing = m_comparison.isActive();
    const Side own = m_comparison.ownSide();
    QWidget* otherHalf = m_other->parentWidget();
    if (!isComparing && m_other->hasFocus())
        m_own->setFocus();
    const bool begins = isComparing && otherHalf->isHidden();
    m_overview->setVisible(!isComparing);
    otherHalf->setVisible(isComparing);
    m_ownHeading->describe();
    m_otherHeading->describe();
    m_own->setAccessibleName(isComparing ? "Timeline: " + sideTitle(own) : "Timeline");
    m_other->setAccessibleName("Timeline: " + sideTitle(opposite(own)));
    m_splitter->insertWidget(isComparing && own == Side::After ? 0 : 1, otherHalf);
    if (begins) {
        m_splitter->setSizes({height(), height()});
        m_own->wantThreadsInView();
    }
    // They pan as one, so the lower one's bar does for both.
    m_own->setHorizontalScrollBarPolicy(isComparing && own == Side::Before ? Qt::ScrollBarAlwaysOff
                                                                           : Qt::ScrollBarAlwaysOn);
    m_other->setHorizontalScrollBarPolicy(own == Side::After ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAlwaysOn);
}

} // namespace stallview::ui
