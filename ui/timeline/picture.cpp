#include "ui/timeline/picture.h"

#include "core/model/text.h"
#include "ui/save_file.h"
#include "ui/widgets.h"

#include <QTextLayout>

namespace stallview::ui {
namespace {

constexpr int pictureMargin = 12;

int titleHeight()
{
    return metrics().line * 3 - 4;
}

int sentenceLineHeight()
{
    return metrics().line + 3;
}

QStringList wrappedSentence(const QString& sentence, int width)
{
    constexpr qsizetype mostLines = 20;
    QTextLayout layout(withUnitsAttached(sentence), metrics().font(Face::Bold));
    QTextOption wrapping;
    wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(wrapping);
    QStringList lines;
    layout.beginLayout();
    for (qsizetype done = 0; done < sentence.size(); done += lines.back().size()) {
        QTextLine line = layout.createLine();
        line.setLineWidth(width);
        lines << sentence.mid(done, lines.size() + 1 < mostLines ? line.textLength() : -1);
    }
    layout.endLayout();
    return lines;
}

} // namespace

TimelinePicture::TimelinePicture(const ViewState& view, const RowModel& model, const Theme& colors, int width,
                                 const std::vector<std::span<const Row>>& rows, std::size_t rowLimit)
    : m_view(view), m_model(model), m_colors(colors), m_width(width),
      m_legend(view, colors, width, legendScopeOf(*view.trace(), rows)),
      m_sentence(wrappedSentence(printable(view.sentenceInView()), width - 3 * pictureMargin))
{
    // CPUs give way first, or a large machine's would leave no room for any thread.
    std::size_t others = 0;
    for (const std::span<const Row> band : rows)
        others += std::ranges::count_if(band, [](const Row& row) { return row.id.shape != RowId::Shape::Cpu; });
    std::size_t cpuLimit = std::max(rowLimit - std::min(others, rowLimit), rowLimit / 4);
    int top = rulerTop() + metrics().ruler();
    for (const std::span<const Row> band : rows) {
        bool continuesBand = false;
        for (const Row& row : band) {
            const bool isCpu = row.id.shape == RowId::Shape::Cpu;
            if (rowLimit == 0 || (isCpu && cpuLimit == 0)) {
                ++m_rowsLeftOut;
                m_cpusLeftOut += isCpu ? 1 : 0;
                continuesBand = false;
                continue;
            }
            --rowLimit;
            cpuLimit -= isCpu ? 1 : 0;
            if (!std::exchange(continuesBand, true))
                m_bands.push_back({{&row, &row}, top - row.top, top});
            m_bands.back().rows = {m_bands.back().rows.data(), &row + 1};
            m_bands.back().bottom = top += row.height;
        }
    }
    if (m_bands.empty())
        m_bands.push_back({{}, 0, top, top + metrics().row()});
}

int TimelinePicture::rulerTop() const
{
    return titleHeight() + (m_sentence.isEmpty() ? 0 : static_cast<int>(m_sentence.size()) * sentenceLineHeight() + 8);
}

QSize TimelinePicture::size() const
{
    return {m_width, m_bands.back().bottom + 4 + (m_rowsLeftOut > 0 ? metrics().row() : 0) + m_legend.height() + 2};
}

bool TimelinePicture::shows(RowId row) const
{
    return std::ranges::any_of(
        m_bands, [row](const RowBand& band) { return std::ranges::find(band.rows, row, &Row::id) != band.rows.end(); });
}

void TimelinePicture::paintTitle(Canvas& canvas) const
{
    const Trace& trace = *m_view.trace();
    const TimeRange range = m_view.visibleRange();
    QRectF box(pictureMargin, 4, m_width - 2 * pictureMargin, titleHeight() - 6);
    const double titleWidth = canvas.text(box, printable(trace.title), {Face::Title, m_colors.text});
    box.adjust(titleWidth + 2 * pictureMargin, 2, 0, 0);
    const int decimals = ticksIn({}, range.length() / 1000, {}, TimeMode::Relative).decimals;
    QStringList facts;
    if (trace.hosts.size() == 1)
        facts << printable(trace.hosts.first());
    if (const DayClock clock = dayClockOf(trace); clock != DayClock::None)
        facts << "recorded " + formatDate(trace.extent.begin, zoneOf(m_view.timeMode()), clock);
    facts << m_view.timeText(range.begin, decimals) + " to " + m_view.timeText(range.end, decimals);
    facts.removeAll(QString());
    canvas.text(box, facts.join("  ·  "), {Face::Plain, m_colors.mutedText}, Qt::AlignRight);
    QRectF line(pictureMargin, titleHeight() - 3, m_width - pictureMargin, sentenceLineHeight());
    for (const QString& text : m_sentence) {
        canvas.text(line, text.trimmed(), {Face::Bold, m_colors.text});
        line.translate(0, line.height());
    }
    canvas.fill(QRectF(0, rulerTop() - 1, m_width, 1), m_colors.grid);
}

void TimelinePicture::paint(QPaintDevice& device) const
{
    TextCache texts;
    Canvas canvas(device, texts);
    canvas.fill(QRectF({}, size()), m_colors.base);
    paintTitle(canvas);
    const TimeScale scale(m_view.visibleRange(), m_view.origin(), metrics().names(m_width), m_width - pictureMargin,
                          canvas.image() ? device.devicePixelRatio() : 1);
    paintScene(canvas,
               {m_view, m_model, m_colors, scale, m_width, rulerTop(), m_bands, FoldLoads::Patience::Waits, true});
    int top = m_bands.back().bottom + 4;
    if (m_rowsLeftOut > 0) {
        canvas.text(QRectF(2 * pictureMargin, top - 2, m_width, metrics().row()),
                    "and " + counted(m_rowsLeftOut, "more row") +
                        (m_cpusLeftOut > 0 ? ", " + counted(m_cpusLeftOut, "CPU") + " among them" : ""),
                    {Face::Small, m_colors.mutedText});
        top += metrics().row();
    }
    m_legend.paint(canvas, top);
}

QImage TimelinePicture::image(double scale) const
{
    QImage result(size() * scale, QImage::Format_RGB32);
    result.setDevicePixelRatio(scale);
    paint(result);
    return result;
}

std::optional<Error> TimelinePicture::save(const QString& path, double scale) const
{
    return savePicture(path, size(), scale, [this](QPaintDevice& device) { paint(device); });
}

} // namespace stallview::ui
