#pragma once

#include <sched.h>

// Its header includes that of libtracefs, which it does not need, and which in version 1.6 is not valid C++.
#define _TRACE_FS_H // NOLINT(bugprone-reserved-identifier)
#include <trace-cmd/trace-cmd.h>

// The library exports these too, and Debian lists them among its symbols, but its public header has no other way to
// learn a file's clock and machine, or to find a time.
extern "C" {
int tracecmd_cpus(tracecmd_input* handle);
int tracecmd_page_size(tracecmd_input* handle);
off_t tracecmd_get_cpu_file_size(tracecmd_input* handle, int cpu);
const char* tracecmd_get_trace_clock(tracecmd_input* handle);
const char* tracecmd_get_uname(tracecmd_input* handle);
int tracecmd_set_cpu_to_timestamp(tracecmd_input* handle, int cpu, unsigned long long time);
}
