#include "core/record/trigger.h"

#include "core/jvm/jfr/event_secrets.h"
#include "core/model/text.h"

#include <QRegularExpression>

namespace stallview::record {

Result<Trigger> Trigger::parse(const QString& text)
{
    static const QRegularExpression javaName(QRegularExpression::anchoredPattern(R"([\w$]+(\.[\w$]+)*)"),
                                             QRegularExpression::UseUnicodePropertiesOption);
    const QString name = text.section('>', 0, 0).trimmed();
    Trigger trigger{Kind::Event, name};
    if (name == u"stop")
        trigger = {Kind::Stop};
    else if (name == u"allocation-stall")
        trigger = {Kind::AllocationStall, "jdk.ZAllocationStall"};
    else if (!javaName.match(name).hasMatch())
        return Error{"takes stop, allocation-stall or a JFR event's name, as in 'stop>200ms', not \"" + text + '"'};
    if (jvm::isSecretJfrEvent(name.toStdString()))
        return Error{"cannot watch " + name + ", which may hold secrets"};

    if (text.contains('>')) {
        trigger.limit = parseDuration(text.section('>', 1).trimmed());
        if (trigger.limit.value_or(-1ns) < 0ns)
            return Error{"takes a limit such as 200ms or 1.5s after the >, not \"" + text + '"'};
    } else if (trigger.kind == Kind::Stop) {
        return Error{"needs a limit for a stop. Put it in quotes, or the shell takes the >: --when 'stop>200ms'"};
    }
    return trigger;
}

QString CaughtStall::description() const
{
    const QString what = trigger.kind == Trigger::Kind::Stop              ? "a stop"
                         : trigger.kind == Trigger::Kind::AllocationStall ? "an allocation stall"
                                                                          : "a " + trigger.event;
    return range.empty() ? what : what + " of " + formatDuration(range.length());
}

} // namespace stallview::record
