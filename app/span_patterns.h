#pragma once

#include "core/model/event_record.h"

#include <QCommandLineParser>

namespace stallview::app {

/// The span names that the option gives. A C++ function's name can hold commas, so each value is also taken whole.
inline QStringList spanPatternsOf(const QCommandLineParser& arguments, const QString& option)
{
    const QStringList values = arguments.values(option);
    return values + namePatterns(values.join(','));
}

} // namespace stallview::app
