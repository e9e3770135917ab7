#include "ui/timeline/facts.h"

#include "core/model/text.h"
#include "core/report/field_cells.h"
#include "core/report/totals_tables.h"

namespace stallview::ui {

void Facts::add(const QString& title, const report::Cell& value)
{
    if (value != report::Cell() && value != report::Cell(QString()))
        m_figures.push_back({{title.toLower().replace(' ', '_'), title}, value});
}

void Facts::addRange(TimeRange range)
{
    add("Begin", m_view.timeText(range.begin));
    add("Length", range.length());
}

void Facts::addActivity(Label label, HostId host)
{
    const Activity activity = trace().activity(label);
    add("State", report::stateTitle(activity.state, trace().recordedOn(host)));
    add("Reason", reasonName(activity.reason));
    const bool isInterrupt = activity.state == State::Irq || activity.state == State::Softirq;
    add(isInterrupt ? "Handler" : "System call", trace().name(activity.name));
}

void Facts::addFields(const Lane& lane, const std::vector<Field>& fields)
{
    for (const Field& field : fields)
        add(printable(trace().name(field.name)), report::cellOf(field, lane, trace()));
}

void Facts::addOwner(const LaneInfo& lane)
{
    if (isThread(lane.thread))
        add("Thread", trace().threadName(lane.thread));
    else
        add("Row", lane.group == LaneGroupId::None ? lane.title : trace().laneGroups[indexOf(lane.group)].title);
}

} // namespace stallview::ui
