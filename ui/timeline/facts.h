#pragma once

#include "core/report/table_writer.h"
#include "ui/view_state.h"

namespace stallview::ui {

/// The lines of a tooltip or of the Selection panel. A fact that the trace lacks is left out.
class Facts {
public:
    explicit Facts(const ViewState& view) : m_view(view) {}

    const ViewState& view() const { return m_view; }
    const Trace& trace() const { return *m_view.trace(); }
    const std::vector<report::Figure>& figures() const { return m_figures; }

    void add(const QString& title, const report::Cell& value);
    void addRange(TimeRange range);
    void addActivity(Label label, HostId host);
    void addFields(const Lane& lane, const std::vector<Field>& fields);
    /// Names the lane's thread, or else its group.
    void addOwner(const LaneInfo& lane);

private:
    const ViewState& m_view;
    std::vector<report::Figure> m_figures;
};

} // namespace stallview::ui
