#include "core/report/span_label.h"

#include "core/model/java_events.h"
#include "core/report/field_cells.h"

namespace stallview::report {

QString spanLabel(const Span& span, const Lane& lane, const Trace& trace)
{
    QString text = trace.name(span.name);
    if (lane.info.content == LaneInfo::Content::Application) {
        const JavaEventType* type = javaEventType(text.toStdString());
        text = type ? QString(type->title) : shortClassName(text);
    }
    for (const Field& field : lane.spans()->fieldsOf(span)) {
        if (field.use != Field::Use::Label)
            continue;
        QString value = cellText(cellOf(field, lane, trace), {}).left(200);
        // A message says more than "lttng_ust_tracef:event" does.
        if (span.category == Category::Mark && trace.name(field.name) == u"msg")
            return value;
        text += "  " + (trace.name(field.name).endsWith(u"Class") ? shortClassName(value) : value);
    }
    return text;
}

} // namespace stallview::report
