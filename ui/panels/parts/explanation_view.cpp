#include "ui/panels/parts/explanation_view.h"

#include "core/analysis/why_text.h"
#include "core/model/text.h"
#include "ui/cause_color.h"
#include "ui/panels/parts/sentence_list.h"
#include "ui/panels/parts/share_table.h"
#include "ui/widgets.h"

#include <QFontDatabase>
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

namespace {

ShareBar barOfCauses(const analysis::Explanation& explanation)
{
    ShareBar bar;
    for (std::size_t i = 0; i < analysis::causeCount; ++i) {
        const auto cause = static_cast<analysis::Cause>(i);
        if (const Duration time = explanation.timeByCause[i]; time > 0ns)
            bar.push_back({causeColor(cause), toSeconds(time) / toSeconds(explanation.range.length()),
                           analysis::causeTitle(cause)});
    }
    std::ranges::stable_sort(bar, std::greater(), &BarPart::share);
    return bar;
}

/// A link of no thread, such as that of saturated CPUs, has no one to be said of.
QString textOfLink(const Trace& trace, const analysis::ChainLink& link)
{
    if (isThread(link.thread))
        return trace.threadName(link.thread) + ' ' + analysis::linkPhrase(link);
    return analysis::causeTitle(link.cause) + " for " + formatDuration(link.time) +
           (link.culprit.name.isEmpty() ? QString() : ": " + link.culprit.name);
}

std::vector<SentenceList::Item> itemsOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    std::vector<SentenceList::Item> items;
    for (const analysis::ChainLink& link : explanation.chain) {
        items.push_back({.color = causeColor(link.cause),
                         .sentence = (items.empty() ? "" : "↳ ") + textOfLink(trace, link),
                         .place = {link.range.empty() ? explanation.range : link.range, link.thread}});
    }
    return items;
}

/// Of each link that has one, with the innermost frame first.
QString stacksOfChain(const Trace& trace, const analysis::Explanation& explanation)
{
    constexpr std::size_t mostFrames = 24;
    QStringList lines;
    for (const analysis::ChainLink& link : explanation.chain) {
        if (link.stack == StackId::None)
            continue;
        lines << (isThread(link.thread) ? printable(trace.threadName(link.thread)) + " was in" : "In");
        StackId stack = link.stack;
        for (std::size_t i = 0; stack != StackId::None && i < mostFrames; ++i, stack = trace.stacks.node(stack).caller)
            lines << "  " + printable(trace.name(trace.stacks.node(stack).frame));
        if (stack != StackId::None)
            lines << "  …";
    }
    return lines.join('\n');
}

void setOrHide(QLabel& label, const QString& text)
{
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

/// Goes from the victim down to each culprit while that holds it up, and back. A piece may be empty: it still anchors
/// the line between two rows.
std::vector<OverlaySegment> pathOfChain(const analysis::Explanation& explanation)
{
    std::vector<OverlaySegment> down;
    std::vector<OverlaySegment> back;
    OverlaySegment inner{explanation.thread, explanation.range};
    for (const analysis::ChainLink& link : explanation.chain) {
        const TimeRange held{std::max(link.range.begin, inner.range.begin), std::min(link.range.end, inner.range.end)};
        if (held.end <= held.begin)
            break;
        for (const ThreadId next : {link.via, link.culprit.thread}) {
            if (!isThread(next) || next == inner.thread)
                continue;
            down.push_back({inner.thread, {inner.range.begin, held.begin}});
            back.push_back({inner.thread, {held.end, inner.range.end}});
            inner = {next, held};
        }
    }
    down.push_back(inner);
    down.insert(down.end(), back.rbegin(), back.rend());
    return down;
}

} // namespace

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
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(scaledFont(0.9).pointSizeF());
    m_stack->setFont(fixed);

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
    m_sentence->setText(printable(explanation.sentence));
    const ShareBar bar = barOfCauses(explanation);
    m_bar->setBar(bar);
    m_bar->setVisible(!bar.empty());
    m_legend->setBar(bar);
    m_legend->setVisible(!bar.empty());
    m_chain->setItems(itemsOfChain(trace, explanation));
    m_chain->setVisible(!explanation.chain.empty());
    setOrHide(*m_advice, printable(explanation.advice));
    setOrHide(*m_stack, stacksOfChain(trace, explanation));
    verticalScrollBar()->setValue(0);
}

void raiseExplanation(ViewState& view, const analysis::Explanation& explanation, const QString& title,
                      const QString& sentence)
{
    RaisedRows rows{.title = title, .finding = sentence, .range = explanation.range};
    const auto add = [&](ThreadId thread) {
        if (isThread(thread) && std::ranges::find(rows.threads, thread) == rows.threads.end())
            rows.threads.push_back(thread);
    };
    add(explanation.thread);
    for (const analysis::ChainLink& link : explanation.chain) {
        for (const ThreadId thread : {link.thread, link.via, link.culprit.thread})
            add(thread);
    }
    view.setOverlay(rows.threads.empty() ? std::vector<OverlaySegment>() : pathOfChain(explanation));
    view.setRaisedRows(std::move(rows));
}

} // namespace stallview::ui
