#pragma once

namespace stallview::ftrace {

/// libtracecmd crashes or hangs on some damaged files, so it runs in this same program, started again.
bool isDatWorker(int argc, char** argv);

/// Serves the file on the standard streams until they close.
[[noreturn]] void runDatWorker(const char* path);

} // namespace stallview::ftrace
