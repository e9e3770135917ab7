#include "ui/panels/syscall_line.h"

#include "core/load/syscall_details.h"
#include "core/model/text.h"
#include "ui/panels/parts/elided_label.h"
#include "ui/row_items.h"
#include "ui/widgets.h"

#include <QHBoxLayout>

namespace stallview::ui {

SyscallLine::SyscallLine(ViewState& view) : m_view(view), m_label(new ElidedLabel("System call"))
{
    m_label->setObjectName("syscall");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_label);
    m_label->setContentsMargins(10, 0, 10, 2);
    m_label->hide();
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(&view, &ViewState::selectedStateChanged, this, &SyscallLine::follow);
    connect(&view, &ViewState::traceChanged, this, [this] {
        m_reader.reset();
        follow();
    });
}

void SyscallLine::showEvent(QShowEvent* /*event*/)
{
    follow();
}

SyscallLine::Moment SyscallLine::selectedMoment() const
{
    const std::optional<SelectedState>& selected = m_view.selectedState();
    const TracePtr trace = m_view.trace();
    if (!trace || !trace->eventSource || trace->loadedUntil || !selected || !selected->range)
        return {};
    if (!trackOf(*trace, selected->row))
        return {};
    const Time time = selected->range->begin;
    const ThreadId thread = m_view.selectedThread();
    const std::optional<Interval> state = isThread(thread) ? trace->thread(thread).states.at(time) : std::nullopt;
    return state && load::isInSyscall(trace->activity(state->label)) ? Moment{trace, thread, time} : Moment();
}

void SyscallLine::follow()
{
    const Moment moment = isVisible() ? selectedMoment() : Moment();
    if (moment == std::exchange(m_shown, moment))
        return;
    m_task.stop();
    showLabelText(*m_label, moment.trace ? "Reading the system call…" : "");
    if (!moment.trace)
        return;
    m_task.start(
        [this, moment, reader = m_reader](const LatestTask::Context& context) mutable -> std::function<void()> {
            const auto fail = [this](const Error& error) {
                return [this, error] {
                    showLabelText(*m_label, "The system call cannot be read: " + printable(error.message));
                };
            };
            if (!reader) {
                Result<load::EventReader> opened = load::EventReader::open(moment.trace, context.stop());
                if (!opened)
                    return fail(opened.error());
                reader = std::make_shared<const load::EventReader>(std::move(*opened));
            }
            const std::optional<load::SyscallPlace> call =
                load::syscallAt(*moment.trace, moment.thread, moment.time, context.stop());
            const Result<load::SyscallDetails> details = load::readSyscall(*reader, call.value(), context.stop());
            if (!details)
                return fail(details.error());
            return [this, reader, text = details->text()] {
                m_reader = reader;
                showLabelText(*m_label, text);
            };
        });
}

} // namespace stallview::ui
