#pragma once

#include <QString>

namespace stallview::test {

/// Fails the running test unless the trace's first 40,000 or so events, as text and as JSON, are what the babeltrace2
/// program prints.
void compareWithBabeltrace(const QString& folder);

} // namespace stallview::test
