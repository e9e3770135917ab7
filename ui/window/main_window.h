#pragma once

#include "core/load/cache_loss.h"
#include "core/load/loader.h"
#include "ui/panels/compare/compare_state.h"
#include "ui/panels/parts/latest_task.h"
#include "ui/sample.h"
#include "ui/view_state.h"

#include <QMainWindow>

class QStackedWidget;

namespace stallview::ui {

class Page;
class StatusBar;
class Workspace;

/// Opens traces, and shows either one of them or a page. WindowActions gives it its menus and toolbar.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Begins to load the request's paths, if it has any. Its options hold for whatever is opened later too.
    /// With `before`, it goes on to load that, and compares the two.
    explicit MainWindow(const load::LoadRequest& request = {}, const QStringList& before = {});
    ~MainWindow() override;

    ViewState& view() { return m_view; }
    CompareState& comparison() { return m_comparison; }
    Workspace& workspace() const { return *m_workspace; }
    bool isLoading() const { return m_loading.isRunning(); }
    bool canCompare() const { return !isLoading() && m_view.trace() && !m_view.trace()->loadedUntil; }

    void open(const QStringList& paths);
    void openSample(const SampleRecording& sample);
    void chooseFolder();
    void chooseFiles();
    void chooseRangeToOpen();
    void saveRangeAsTrace();
    void closeTrace();
    void cancelLoading();

    // These keep the view.
    void reload();
    void addJvmFiles(const QStringList& paths);
    void chooseJvmFiles();
    void adjustJvmClock();
    void adjustHostClocks();
    void choosePairsAndPlots();
    void chooseSymbolFolder();
    void chooseWhatToCompareWith();
    /// Loads another recording as that side. With none given, the older of the two is Before.
    void compareWith(const QStringList& paths, std::optional<Side> side = std::nullopt);

signals:
    /// Of isLoading().
    void loadingChanged();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void openRequest(const load::LoadRequest& request);
    void returnToPrevious();
    void readAgainAfterCacheLoss();
    void startLoadJob(const load::LoadRequest& request);
    /// Returns when the decoders are gone.
    void stopLoadJob();
    void startLoading(const load::LoadRequest& request);
    void endLoading();
    void showLoadingPage();
    void showPage();
    void showSnapshot(const TracePtr& trace);
    void showTitle();
    void showTrace(const TracePtr& trace);
    void finishLoading(const TracePtr& trace);
    void failLoading(const Error& error);

    ViewState m_view;
    CompareState m_comparison{m_view};
    LatestTask m_loading;
    /// Reads the cache file ahead, once the trace is loaded.
    LatestTask m_warming;
    load::CacheLossWatch m_cacheLoss{[this] { readAgainAfterCacheLoss(); }};
    /// What is shown, and what is being loaded.
    load::LoadRequest m_shown;
    load::LoadRequest m_wanted;
    /// What the open recording is compared with, and what it is to be compared with once it has loaded.
    load::LoadRequest m_compared;
    QStringList m_pendingBefore;
    /// What was shown before, until something else has opened in its place.
    struct Previous {
        load::LoadRequest request;
        TimeRange visible;
    };
    std::optional<Previous> m_previous;
    std::optional<TimeRange> m_rangeToRestore;
    QStackedWidget* m_pages = nullptr;
    Page* m_page = nullptr;
    Workspace* m_workspace = nullptr;
    StatusBar* m_status = nullptr;
};

} // namespace stallview::ui
