#pragma once

#include "core/load/loader.h"

#include <QObject>

#include <thread>

namespace stallview {

/// Loads one trace at a time on a thread of its own. Its signals come on the thread that it lives on, and never
/// for a load that was cancelled or replaced.
class BackgroundLoader : public QObject {
    Q_OBJECT

public:
    ~BackgroundLoader() override;

    void start(const LoadRequest& request);
    /// Returns when the decoders are gone.
    void cancel();
    bool isLoading() const { return m_isLoading; }

signals:
    void progressed(double done);
    void snapshotRead(const stallview::TracePtr& trace);
    void loaded(const stallview::TracePtr& trace);
    void failed(const stallview::Error& error);

private:
    bool m_isLoading = false;
    std::jthread m_thread;
};

} // namespace stallview
