#include "core/report/jvm_contents.h"

#include "core/model/jvm.h"
#include "core/model/text.h"

#include <algorithm>

namespace stallview::report {
namespace {

QString describeContents(const Jvm& jvm)
{
    QStringList held;
    QStringList absent;
    const auto add = [&](std::size_t count, const QString& noun, bool isRecorded) {
        if (count > 0 || isRecorded)
            held << counted(count, noun);
        else
            absent << noun + 's';
    };
    add(jvm.collections.size(), "collection", jvm.recorded.collections);
    add(jvm.pauses.size(), "GC pause", jvm.recorded.pauses);
    if (const auto others = std::ranges::count(jvm.stops, 0U, &JvmStop::pauseCount); others > 0)
        held << counted(others, jvm.pauses.empty() ? "stop" : "other stop");
    if (!jvm.allocationStalls.empty())
        held << counted(jvm.allocationStalls.size(), "allocation stall");
    add(jvm.compilations.size(), "compilation", jvm.recorded.compilations);
    if (jvm.recorded.compilations && jvm.recorded.compilationThreshold > 0ns)
        held.back() += " of " + formatDuration(jvm.recorded.compilationThreshold) + " or more";

    QString text = jvm.name + ':';
    if (!held.isEmpty()) {
        text += (jvm.recorded.isIncomplete ? " at least " : " ") + held.join(", ");
        text += jvm.timeBase == JvmTimeBase::None ? "." : ", in " + formatDuration(jvm.extent.length()) + '.';
    }
    return absent.isEmpty() ? text : text + " Not recorded: " + absent.join(", ") + '.';
}

} // namespace

QStringList describeJvmContents(const Trace& trace)
{
    QStringList lines;
    for (const std::shared_ptr<const Jvm>& jvm : trace.jvms)
        lines << printable(describeContents(*jvm));
    return lines;
}

} // namespace stallview::report
