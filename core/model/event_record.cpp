#include "core/model/event_record.h"

#include <fnmatch.h>

namespace stallview {

bool EventFilter::wantsName(const std::string& name) const
{
    return names.isEmpty() || std::ranges::any_of(names, [&](const QString& pattern) {
               return pattern.toStdString() == name || fnmatch(qUtf8Printable(pattern), name.c_str(), 0) == 0;
           });
}

QStringList namePatterns(const QString& list)
{
    QStringList patterns;
    for (const QString& part : list.split(',')) {
        if (!part.trimmed().isEmpty())
            patterns << part.trimmed();
    }
    return patterns;
}

} // namespace stallview
