#include "ui/panels/jvm/heap_panel.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "ui/focus_ring.h"
#include "ui/icons.h"
#include "ui/panels/jvm/heap_tiles.h"
#include "ui/panels/parts/chart.h"
#include "ui/theme.h"
#include "ui/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace stallview::ui {
namespace {

constexpr std::size_t heapHistoryColumns = 480;
constexpr std::size_t heapHistoryRows = 256;

QToolButton* heapStepButton(const QString& icon, const QString& name)
{
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon));
    button->setAccessibleName(name);
    button->setToolTip(name);
    button->setAutoRaise(true);
    button->setAutoRepeat(true);
    return button;
}

QString collectionTitle(const Collection& collection)
{
    const QString id = collection.gcId ? "GC " + QString::number(*collection.gcId) + ", " : QString();
    return printable(id + collection.kind + (collection.cause.isEmpty() ? QString() : ", " + collection.cause));
}

} // namespace

QBoxLayout* HeapPanel::createStepControls()
{
    QToolButton* back = heapStepButton("previous", "Previous collection");
    QToolButton* forward = heapStepButton("next", "Next collection");
    m_play = heapStepButton("play", "Play");
    m_play->setAutoRepeat(false);
    m_play->setCheckable(true);
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setAccessibleName("Collection");
    addFocusRing(*m_slider);
    auto* player = new QTimer(this);
    player->setInterval(350ms);

    connect(back, &QToolButton::clicked, this, &HeapPanel::stepBack);
    connect(forward, &QToolButton::clicked, this, [this] { goToStep(nextStep()); });
    connect(m_slider, &QSlider::valueChanged, this, [this](int step) { goToStep(static_cast<std::size_t>(step)); });
    connect(m_play, &QToolButton::toggled, this, [this, player](bool plays) {
        if (plays && nextStep() == m_steps.size())
            goToStep(0);
        plays ? player->start() : player->stop();
    });
    connect(player, &QTimer::timeout, this, [this] {
        goToStep(nextStep());
        m_play->setChecked(m_grid->isVisible() && nextStep() < m_steps.size());
    });

    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    for (QWidget* control : std::initializer_list<QWidget*>{back, m_play, forward, m_slider})
        row->addWidget(control);
    return row;
}

QWidget* HeapPanel::fillContent(QBoxLayout& lines)
{
    m_streamChooser = new QComboBox;
    m_streamChooser->setAccessibleName("Stream");
    m_full = new QPushButton("Next full GC");
    m_full->setAccessibleName("Next full GC");
    m_full->setToolTip("Go to just before the next full collection. The Right key then goes to just after it.");
    m_moment = plainLabel({}, LabelRole::Heading);
    m_moment->setAccessibleName("Moment");
    m_summary = plainLabel({}, LabelRole::Muted);
    m_summary->setAccessibleName("Summary");
    for (QLabel* label : {m_moment, m_summary}) {
        // One line each, so that the tiles stand still from step to step.
        label->setWordWrap(false);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    m_grid = new TileGrid([this](std::size_t region) { return describeRegion(region); });
    m_legend = new TileLegend;
    m_history = new Chart(view(), "Regions over time");

    auto* choices = new QHBoxLayout;
    choices->addWidget(m_streamChooser, 1);
    choices->addWidget(m_full);
    QBoxLayout* top = insetLines({m_moment, m_summary});
    top->insertLayout(0, choices);
    top->insertLayout(1, createStepControls());
    lines.addLayout(top);
    lines.addSpacing(6);
    lines.addWidget(m_grid, 5);
    lines.addWidget(m_legend);
    lines.addWidget(m_history, 4);
    connect(m_streamChooser, &QComboBox::currentIndexChanged, this, &Panel::invalidate);
    connect(m_full, &QPushButton::clicked, this, &HeapPanel::goToFullCollection);
    connect(&view(), &ViewState::timeCursorChanged, this, [this] { isVisible() ? showMoment() : invalidate(); });
    addAction(QString(), Qt::Key_Left, this, &HeapPanel::stepBack)->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    addAction(QString(), Qt::Key_Right, this, [this] {
        goToStep(nextStep());
    })->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    return m_full;
}

void HeapPanel::showNothingRecorded()
{
    showEmpty("No heap regions",
              "G1 and Shenandoah report their regions to a flight recording with settings=stallview.jfc. G1 also "
              "writes them to its log with this flag:",
              howToRecord({Recordable::HeapRegions}));
}

void HeapPanel::refreshJvm(const std::shared_ptr<const Jvm>& jvm)
{
    struct Findings {
        std::shared_ptr<const analysis::HeapRegions> regions;
        std::vector<analysis::HeapStep> steps;
        analysis::HeapHistory history;
    };
    const analysis::JvmScope scope = scopeOf(*jvm);
    const auto stream = static_cast<std::size_t>(std::max(0, m_streamChooser->currentIndex()));
    analyse(
        [scope, stream, known = jvm == m_jvm ? m_regions : nullptr](const Trace&, TimeRange, const std::stop_token&) {
            auto regions = known ? known : std::make_shared<const analysis::HeapRegions>(*scope.jvm);
            analysis::HeapHistory history = analysis::heapHistory(*regions, analysis::heapStreams(*regions)[stream],
                                                                  scope.range, heapHistoryColumns, heapHistoryRows);
            return Findings{std::move(regions), analysis::heapSteps(*scope.jvm, scope.range), std::move(history)};
        },
        [this, jvm, scope, stream](Findings found) {
            if (std::exchange(m_jvm, jvm) != jvm)
                m_ownCursor.reset();
            m_scope = scope;
            m_regions = std::move(found.regions);
            m_steps = std::move(found.steps);
            m_streams = analysis::heapStreams(*m_regions);
            const QSignalBlocker quietChooser(m_streamChooser);
            for (auto i = static_cast<std::size_t>(m_streamChooser->count()); i < m_streams.size(); ++i)
                m_streamChooser->addItem(m_streams[i].title);
            m_streamChooser->setToolTip(m_streams[stream].description);
            m_full->setEnabled(std::any_of(m_steps.begin(), m_steps.end(), [](const analysis::HeapStep& step) {
                return !step.isAfter && step.isFull();
            }));
            m_coordinate = startTimeChart(*m_history, m_scope);
            plotHistory(found.history, m_streams[stream]);
            showMoment();
        });
}

void HeapPanel::plotHistory(const analysis::HeapHistory& history, const analysis::HeapStream& stream)
{
    const TilePalette colors(stream);
    QImage picture(static_cast<int>(history.columns), static_cast<int>(history.rows), QImage::Format_RGB32);
    for (std::size_t i = 0; i < history.looks.size(); ++i)
        picture.setPixel(static_cast<int>(i / history.rows), static_cast<int>(i % history.rows),
                         colors.color(history.looks[i]).rgb());
    auto* item = new QCPItemPixmap(m_history);
    item->setPixmap(QPixmap::fromImage(picture));
    item->setScaled(true, Qt::IgnoreAspectRatio, Qt::FastTransformation);
    item->topLeft->setCoords(m_coordinate(m_scope.range.begin), 0);
    item->bottomRight->setCoords(m_coordinate(m_scope.range.end), static_cast<double>(m_regions->count()));
    m_cursorLine = new QCPItemStraightLine(m_history);
    m_cursorLine->setPen(QPen(theme().text, 1.5));
    m_history->yAxis->setRangeReversed(true);
    m_history->yAxis->setRange(0, static_cast<double>(m_regions->count()));
    Chart::setUnit(m_history->yAxis, Chart::Unit::Count);
}

Time HeapPanel::moment() const
{
    const Time first = m_steps.empty() ? m_scope.range.end : m_steps.front().time;
    return (m_jvm && m_jvm->clock.isPlaced() ? view().timeCursor() : m_ownCursor).value_or(first);
}

std::size_t HeapPanel::nextStep() const
{
    const auto next = std::partition_point(
        m_steps.begin(), m_steps.end(), [now = moment()](const analysis::HeapStep& step) { return step.time <= now; });
    return static_cast<std::size_t>(next - m_steps.begin());
}

void HeapPanel::goToStep(std::size_t step)
{
    if (step >= m_steps.size())
        return;
    m_ownCursor = m_steps[step].time;
    if (m_jvm->clock.isPlaced())
        view().jumpTo({TimeRange{m_steps[step].time, m_steps[step].time}});
    else
        showMoment();
}

void HeapPanel::stepBack()
{
    const std::size_t next = nextStep();
    const std::size_t back = next > 0 && m_steps[next - 1].time == moment() ? 2 : 1;
    if (next >= back)
        goToStep(next - back);
}

void HeapPanel::goToFullCollection()
{
    for (std::size_t i = 0, first = nextStep(); i < m_steps.size(); ++i) {
        if (const std::size_t step = (first + i) % m_steps.size(); !m_steps[step].isAfter && m_steps[step].isFull())
            return goToStep(step);
    }
}

QString HeapPanel::momentText() const
{
    if (!m_jvm->extent.contains(moment()))
        return "The time cursor is outside this JVM's recording";
    if (const std::size_t next = nextStep(); next > 0 && m_steps[next - 1].time == moment())
        return (m_steps[next - 1].isAfter ? "After " : "Before ") + collectionTitle(*m_steps[next - 1].collection);
    const std::span<const GcPause> pause = eventsOverlapping(m_jvm->pauses, {moment(), moment() + 1ns});
    return "At " + view().timeText(moment()) + (pause.empty() ? QString() : ", in " + printable(pause.front().name));
}

void HeapPanel::showMoment()
{
    if (!m_regions)
        return;
    const analysis::HeapStream& stream = m_streams[static_cast<std::size_t>(m_streamChooser->currentIndex())];
    const bool isRecorded = m_jvm->extent.contains(moment());
    const auto reading = std::make_shared<const analysis::StreamReading>(
        stream, isRecorded ? m_regions->tilesAt(moment()) : std::vector<analysis::HeapTile>(m_regions->count()));
    m_grid->setReading(reading);
    m_legend->setReading(*reading);
    m_moment->setText(momentText());
    m_summary->setText(reading->summary() +
                       (stream.isBytes ? QString() : " of " + formatBytes(m_regions->regionBytes())));

    const QSignalBlocker quietSlider(m_slider);
    m_slider->setRange(0, std::max(0, static_cast<int>(m_steps.size()) - 1));
    m_slider->setValue(static_cast<int>(nextStep()) - 1);
    m_cursorLine->point1->setCoords(m_coordinate(moment()), 0);
    m_cursorLine->point2->setCoords(m_coordinate(moment()), 1);
    m_history->replot(QCustomPlot::rpQueuedReplot);
}

QString HeapPanel::describeRegion(std::size_t region) const
{
    const analysis::HeapTile& tile = m_grid->reading()->tiles()[region];
    QStringList lines{"Region " + QString::number(region)};
    for (const analysis::HeapStream& stream : m_streams)
        lines << stream.title + ": " + printable(analysis::StreamReading(stream, {tile}).text(tile));
    return lines.join('\n');
}

} // namespace stallview::ui
