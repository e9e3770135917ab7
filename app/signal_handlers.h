#pragma once

namespace stallview::app {

/// Call it first thing. A limit on file size then costs the cache and not the result, a cache file that is cut
/// while it is mapped is no crash, and a signal that ends the program removes unpacked archives first.
void installSignalHandlers();

} // namespace stallview::app
