#pragma once

#include <QByteArray>
#include <QString>

#include <map>

namespace stallview::test {

/// Each feeds any bytes to one of our parsers, uses the result, and says whether they were accepted.
/// It ends the program where the result breaks a promise.
using FuzzTarget = bool (*)(const QByteArray& bytes);

const std::map<QString, FuzzTarget>& fuzzTargets();

/// Sound inputs for the target to start from.
QByteArrayList fuzzSeeds(const QString& target);

} // namespace stallview::test
