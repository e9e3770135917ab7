#pragma once

#include <QObject>
#include <QStringList>

namespace stallview::test {

/// From best to worst.
enum class TestOutcome { Passed, Skipped, Failed };

/// Runs a Qt Test class, which by itself takes a skip for a pass. Where STALLVIEW_ALLOWED_SKIPS is set, a skip is a
/// failure unless its reason contains that text; an empty text allows none.
TestOutcome runWatchingSkips(QObject& test, QStringList arguments);

/// A skip is 77, which tests/CMakeLists.txt tells ctest.
int exitStatusOf(TestOutcome outcome);

} // namespace stallview::test
