#include "ui/panels/parts/explanation_view.h"

#include "core/model/text.h"
#include "ui/panels/parts/explanation_parts.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QPainter>
#include <QScrollBar>
#include <QVBoxLayout>

namespace stallview::ui {

/// A bar of shares across the whole width.
class ShareStrip final : public QWidget {
public:
    ShareStrip() { setFixedHeight(10); }

    void setBar(ShareBar bar)
    {
        m_bar = std::move(bar);
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        double left = 0;
        for (const BarPart& part : m_bar) {
            // The gap tells like colours apart.
            painter.setBrush(part.color);
            painter.drawRoundedRect(QRectF(left, 0, std::max(0.0, part.share * width() - 1), height()), 2, 2);
            left += part.share * width();
        }
    }

private:
    ShareBar m_bar;
};

ExplanationView::ExplanationView(ViewState& view)
    : m_lines(new QVBoxLayout), m_sentence(plainLabel()), m_bar(new ShareStrip), m_legend(new ShareLegend),
      m_chain(new SentenceList(view, "Chain from victim to culprit", SentenceList::Height::FitsItems)),
      m_advice(plainLabel()), m_stack(plainLabel({}, LabelRole::Muted))
{
    setAccessibleName("Explanation");
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_sentence->setObjectName("explanation");
    m_sentence->setFont(scaledFont(1, QFont::DemiBold));
    m_advice->setObjectName("advice");
    m_stack->setObjectName("stack");
    m_stack->setFont(fixedWidthFont(0.9));

    auto* content = new QWidget;
    content->setBackgroundRole(QPalette::Base);
    content->setLayout(m_lines);
    m_lines->setContentsMargins(2, 6, 2, 4);
    m_lines->setSpacing(3);
    for (QWidget* part : std::initializer_list<QWidget*>{m_sentence, m_bar, m_legend, m_chain, m_advice, m_stack}) {
        // The chain's rows bring their own margin, and a long name must not widen the rest.
        auto* line = new QHBoxLayout;
        line->setContentsMargins(part == m_chain ? QMargins() : QMargins(8, 0, 8, 0));
        line->addWidget(part);
        part->setMinimumWidth(1);
        m_lines->addLayout(line);
    }
    m_lines->addStretch();
    setWidget(content);
    connect(m_chain, &JumpTable::jumped, this, &ExplanationView::linkChosen);
}

void ExplanationView::addDetail(QWidget* detail)
{
    m_lines->insertWidget(m_lines->count() - 1, detail, 1);
}

void ExplanationView::present(const Trace& trace, const analysis::Explanation& explanation)
{
    m_sentence->setText(withUnitsAttached(printable(explanation.sentence)));
    const ShareBar bar = barOfCauses(explanation);
    m_bar->setBar(bar);
    m_bar->setVisible(!bar.empty());
    m_legend->setBar(bar);
    m_legend->setVisible(!bar.empty());
    m_chain->setItems(itemsOfChain(trace, explanation));
    m_chain->setVisible(!explanation.chain.empty());
    showLabelText(*m_advice, printable(explanation.advice));
    showLabelText(*m_stack, stacksOfChain(trace, explanation));
    verticalScrollBar()->setValue(0);
}

} // namespace stallview::ui
