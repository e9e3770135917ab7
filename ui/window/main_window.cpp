#include "ui/window/main_window.h"

#include "core/load/piped_input.h"
#include "core/load/warm_up.h"
#include "core/model/text.h"
#include "ui/save_file.h"
#include "ui/settings.h"
#include "ui/theme.h"
#include "ui/window/dialogs.h"
#include "ui/window/load_job.h"
#include "ui/window/pages.h"
#include "ui/window/range_dialogs.h"
#include "ui/window/status_bar.h"
#include "ui/window/timeline_stack.h"
#include "ui/window/window_actions.h"
#include "ui/window/workspace.h"

#include <QAbstractButton>
#include <QDropEvent>
#include <QFileDialog>
#include <QKeyEvent>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStandardPaths>
#include <QThreadPool>

namespace stallview::ui {
namespace {

QStringList localPathsIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

QString lastFolder()
{
    // Not that of the sample.
    const QString cache = QStandardPaths::writableLocation(QStandardPaths::CacheLocation);
    for (const QStringList& paths : recentTraces()) {
        if (!paths.first().startsWith(cache))
            return QFileInfo(paths.first()).path();
    }
    return QDir::currentPath();
}

bool isOlder(const Trace& trace, const Trace& than)
{
    return dayClockOf(trace) != DayClock::None && dayClockOf(than) != DayClock::None &&
           trace.extent.begin < than.extent.begin;
}

} // namespace

MainWindow::MainWindow(const load::LoadRequest& request, const QStringList& before)
    : m_shown(request), m_wanted(request), m_pendingBefore(before)
{
    connect(&m_loading, &LatestTask::failed, this, &MainWindow::failLoading);
    // First, so that it reads while the widgets are built.
    if (!request.paths.isEmpty())
        startLoadJob(request);

    m_page = new Page({
        .chooseFolder = [this] { chooseFolder(); },
        .chooseFiles = [this] { chooseFiles(); },
        .openSample = [this](const SampleRecording& sample) { openSample(sample); },
        .open = [this](const QStringList& paths) { open(paths); },
        .back = [this] { returnToPrevious(); },
    });
    m_workspace = new Workspace(m_view, m_comparison);
    m_pages = new QStackedWidget;
    m_pages->addWidget(m_page);
    m_pages->addWidget(m_workspace);
    setCentralWidget(m_pages);
    m_status = new StatusBar(m_view);
    setStatusBar(m_status);
    connect(m_status, &StatusBar::cancelClicked, this, &MainWindow::cancelLoading);
    connect(m_status, &StatusBar::warningsClicked, this,
            [this] { m_workspace->bringForward(m_workspace->healthPanel()); });
    connect(&m_workspace->timeline(), &TimelineView::pointerMoved, m_status,
            [this](std::optional<Time> time) { m_status->setPointerTime(m_view, time); });
    connect(&m_workspace->timelines().otherTimeline(), &TimelineView::pointerMoved, m_status,
            [this](std::optional<Time> time) { m_status->setPointerTime(m_comparison.otherView(), time); });
    connect(&m_comparison, &CompareState::viewsExchanged, this, [this] { std::swap(m_shown, m_compared); });
    connect(&m_comparison, &CompareState::sidesChanged, this, &MainWindow::showTitle);
    new WindowActions(*this);

    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    // The frame's size is not known until the window shows, and it would push the status bar off a small screen.
    constexpr QSize roomForFrame(8, 40);
    if (!restoreGeometry(userSettings().value("geometry").toByteArray()))
        resize(QSize(1600, 960).boundedTo(screen()->availableSize() - roomForFrame));
    if (isLoading())
        showLoadingPage();
    else
        closeTrace();
}

MainWindow::~MainWindow()
{
    stopLoadJob();
    // The children refer to the view, which as a member would be gone before them.
    delete findChild<WindowActions*>();
    delete m_pages;
    delete m_status;
}

void MainWindow::open(const QStringList& paths)
{
    if (!paths.isEmpty())
        openRequest(requestFor(paths, m_shown));
}

void MainWindow::openRequest(const load::LoadRequest& request)
{
    if (m_view.trace())
        m_previous = {m_shown, m_view.visibleRange()};
    m_rangeToRestore.reset();
    m_pendingBefore.clear();
    m_view.setTrace(nullptr);
    startLoading(request);
    showLoadingPage();
}

void MainWindow::returnToPrevious()
{
    const std::optional<Previous> previous = std::exchange(m_previous, std::nullopt);
    if (!previous)
        return closeTrace();
    m_rangeToRestore = previous->visible;
    startLoading(previous->request);
    showLoadingPage();
}

/// Unlike a reload, it shows nothing meanwhile, since what was shown has holes.
void MainWindow::readAgainAfterCacheLoss()
{
    if (m_view.trace())
        m_rangeToRestore = m_view.visibleRange();
    else if (!isLoading())
        return;
    m_view.setTrace(nullptr);
    startLoading(isLoading() ? m_wanted : m_shown);
    showLoadingPage();
}

void MainWindow::openSample(const SampleRecording& sample)
{
    const QString path = samplePath(sample);
    if (path.isEmpty())
        reportFailure(this, Error{"cannot write the sample to the cache folder"});
    else
        open({path});
}

void MainWindow::chooseFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(this, "Open Trace Folder", lastFolder());
    if (!folder.isEmpty())
        open({folder});
}

void MainWindow::chooseFiles()
{
    open(QFileDialog::getOpenFileNames(this, "Open a Trace File, JVM File or Archive", lastFolder()));
}

void MainWindow::chooseRangeToOpen()
{
    // A trace that takes too long to load is the likeliest one.
    load::LoadRequest request = m_view.trace() && !isLoading() ? m_shown : m_wanted;
    if (askForRangeToOpen(request, this))
        openRequest(request);
}

void MainWindow::saveRangeAsTrace()
{
    saveSelectedRange(m_view, m_shown, this);
}

void MainWindow::chooseJvmFiles()
{
    addJvmFiles(QFileDialog::getOpenFileNames(this, "Add JFR Recording or GC Log", lastFolder()));
}

void MainWindow::addJvmFiles(const QStringList& paths)
{
    load::LoadRequest request = m_shown;
    request.paths += paths;
    request.paths.removeDuplicates();
    if (!paths.isEmpty())
        startLoading(request);
}

void MainWindow::adjustJvmClock()
{
    load::LoadRequest request = m_shown;
    if (const TracePtr trace = m_view.trace(); askForJvmOffset(*trace, request.jvmOffset, this))
        startLoading(request);
}

void MainWindow::adjustHostClocks()
{
    load::LoadRequest request = m_shown;
    if (const TracePtr trace = m_view.trace(); askForHostOffsets(*trace, request.tracking.hostOffsets, this))
        startLoading(request);
}

void MainWindow::chooseSymbolFolder()
{
    const QString folder = QFileDialog::getExistingDirectory(this, "Add Symbol Folder");
    if (folder.isEmpty())
        return;
    load::LoadRequest request = m_shown;
    request.symbolFolders.prepend(folder);
    startLoading(request);
}

void MainWindow::choosePairsAndPlots()
{
    load::LoadRequest request = m_shown;
    if (askForPairsAndPlots(request.tracking, this))
        startLoading(request);
}

void MainWindow::chooseWhatToCompareWith()
{
    compareWith(askWhatToCompareWith(QFileInfo(m_view.trace()->paths.value(0)).absolutePath(), this));
}

void MainWindow::compareWith(const QStringList& paths, std::optional<Side> side)
{
    if (paths.isEmpty() || !m_view.trace())
        return;
    load::LoadRequest request = requestFor(paths, m_shown);
    // The same spans are wanted on both sides.
    request.tracking.pairs = m_shown.tracking.pairs;
    request.tracking.plots = m_shown.tracking.plots;
    m_wanted = m_shown;
    m_status->setProgress(0);
    const load::LoadObserver observer{.progress = [this](double done) { m_status->setProgress(done); },
                                      .snapshot = [](const TracePtr&) {}};
    m_loading.start([this, request, observer, side](const LatestTask::Context& context) {
        return [this, request, side, result = loadInJob(request, observer, context)] {
            if (!result)
                return failLoading(result.error());
            m_compared = request;
            m_comparison.compareWith(*result,
                                     side.value_or(isOlder(**result, *m_view.trace()) ? Side::Before : Side::After));
            endLoading();
            m_workspace->bringForward(m_workspace->comparePanel());
        };
    });
    emit loadingChanged();
}

void MainWindow::reload()
{
    startLoading(m_shown);
}

void MainWindow::startLoadJob(const load::LoadRequest& request)
{
    stopLoadJob();
    const load::LoadObserver observer{.progress = [this](double done) { m_status->setProgress(done); },
                                      .snapshot = [this](const TracePtr& trace) { showSnapshot(trace); }};
    m_loading.start([this, request, observer](const LatestTask::Context& context) {
        return [this, result = loadInJob(request, observer, context)] {
            if (result)
                finishLoading(*result);
            else
                failLoading(result.error());
        };
    });
}

void MainWindow::stopLoadJob()
{
    m_warming.stop();
    m_loading.stopAndWait();
}

void MainWindow::startLoading(const load::LoadRequest& request)
{
    m_wanted = request;
    startLoadJob(request);
    m_status->setProgress(0);
    emit loadingChanged();
}

void MainWindow::endLoading()
{
    m_status->setProgress(std::nullopt);
    emit loadingChanged();
}

void MainWindow::cancelLoading()
{
    m_pendingBefore.clear();
    stopLoadJob();
    endLoading();
    if (!m_view.trace())
        returnToPrevious();
}

void MainWindow::closeTrace()
{
    stopLoadJob();
    m_previous.reset();
    m_view.setTrace(nullptr);
    endLoading();
    m_page->showWelcome();
    showPage();
}

void MainWindow::showLoadingPage()
{
    m_status->setProgress(0);
    m_page->showLoading(m_wanted.paths);
    showPage();
}

void MainWindow::showPage()
{
    setWindowTitle("Stallview");
    m_pages->setCurrentWidget(m_page);
}

void MainWindow::showSnapshot(const TracePtr& trace)
{
    // A reload keeps what is shown until it has something better.
    const TracePtr& shown = m_view.trace();
    if (!shown || (shown->loadedUntil && shown->loadedUntil <= trace->loadedUntil))
        showTrace(trace);
}

void MainWindow::showTitle()
{
    if (!m_view.trace())
        return;
    const auto titleOf = [this](Side side) { return m_comparison.view(side).trace()->title; };
    const bool hasTwo = m_comparison.isActive() && !m_comparison.isWithinOne();
    const QString title = hasTwo ? titleOf(Side::Before) + " → " + titleOf(Side::After) : m_view.trace()->title;
    // Qt takes [*] in a title for its own mark.
    setWindowTitle(printable(title).replace("[*]", "[*][*]") + " – Stallview");
}

void MainWindow::showTrace(const TracePtr& trace)
{
    m_shown = m_wanted;
    m_previous.reset();
    m_view.updateTrace(trace);
    if (const std::optional<TimeRange> range = std::exchange(m_rangeToRestore, std::nullopt))
        m_view.zoomTo(*range);
    showTitle();
    if (m_pages->currentWidget() != m_workspace) {
        m_pages->setCurrentWidget(m_workspace);
        m_workspace->timeline().setFocus();
    }
}

void MainWindow::finishLoading(const TracePtr& trace)
{
    m_warming.start([trace](const LatestTask::Context& context) {
        yieldToWindow();
        load::warmUp(*trace, context.stop());
        return [] {};
    });
    showTrace(trace);
    endLoading();
    compareWith(std::exchange(m_pendingBefore, {}), Side::Before);
    // What came through a pipe cannot be opened again.
    if (std::ranges::any_of(m_shown.paths, load::isPiped))
        return;
    const QStringList paths = trace->paths;
    // Saving settings waits for the disk, which is busy with the cache now.
    QThreadPool::globalInstance()->start([paths] { addRecentTrace(paths); });
}

void MainWindow::failLoading(const Error& error)
{
    endLoading();
    if (m_view.trace()) {
        reportFailure(this, Error{(QStringList(error.message) + error.choices).join('\n')});
        return;
    }
    m_page->showError(m_wanted.paths, error);
    showPage();
}

bool MainWindow::event(QEvent* event)
{
    if (event->type() == QEvent::ThemeChange)
        QTimer::singleShot(0, this, [] { ThemeSwitch::instance().choose(ThemeSwitch::instance().choice()); });
    return QMainWindow::event(event);
}

/// Outside a dialog, Qt presses a button for Space only.
void MainWindow::keyPressEvent(QKeyEvent* event)
{
    auto* button = qobject_cast<QAbstractButton*>(focusWidget());
    if (button && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        button->click();
    else
        QMainWindow::keyPressEvent(event);
}

void MainWindow::closeEvent(QCloseEvent*)
{
    stopLoadJob();
    userSettings().setValue("geometry", saveGeometry());
    m_workspace->saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    // Never as a move, after which the other program would delete the files.
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(!localPathsIn(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    open(localPathsIn(*event->mimeData()));
}

} // namespace stallview::ui
