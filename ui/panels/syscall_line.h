#pragma once

#include "core/load/event_reader.h"
#include "ui/panels/parts/latest_task.h"
#include "ui/view_state.h"

#include <QWidget>

class QLabel;

namespace stallview::ui {

/// The arguments and result of the system call that the selected state is in. It takes no room when there is none.
class SyscallLine final : public QWidget {
public:
    explicit SyscallLine(ViewState& view);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Moment {
        TracePtr trace;
        ThreadId thread = ThreadId::Unknown;
        Time time;

        bool operator==(const Moment&) const = default;
    };

    Moment selectedMoment() const;
    /// Decodes the call off the UI thread, unless it is the one that is shown.
    void follow();

    ViewState& m_view;
    QLabel* m_label;
    Moment m_shown;
    /// Kept for the next click on the same trace.
    std::shared_ptr<const load::EventReader> m_reader;
    LatestTask m_task;
};

} // namespace stallview::ui
