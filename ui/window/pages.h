#pragma once

#include "core/model/result.h"
#include "ui/sample.h"

#include <QScrollArea>

#include <functional>

class QHBoxLayout;
class QTreeWidget;
class QVBoxLayout;

// What the window shows while it has no trace.

namespace stallview::ui {

struct PageActions {
    std::function<void()> chooseFolder;
    std::function<void()> chooseFiles;
    std::function<void(const SampleRecording&)> openSample;
    std::function<void(const QStringList&)> open;
    /// To the trace that was open, or else the welcome page.
    std::function<void()> back;
};

/// A centred column of content, which scrolls in a small window.
class Page : public QScrollArea {
public:
    explicit Page(PageActions actions);

    void showWelcome();
    void showLoading(const QStringList& paths);
    /// Offers the error's choices, if it has any.
    void showError(const QStringList& paths, const Error& error);

private:
    QVBoxLayout* beginColumn(const QString& name);
    QHBoxLayout* openButtons();
    QTreeWidget* pathList(const QString& name, const QList<QStringList>& entries);

    PageActions m_actions;
};

} // namespace stallview::ui
