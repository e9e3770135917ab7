#pragma once

#include "core/model/result.h"
#include "core/symbols/module.h"

// Text files that tell what lies at an address. An error is the rest of a sentence about the file.

namespace stallview::symbols {

/// A copy of /proc/kallsyms, or what `nm` prints. Neither gives sizes, so a function ends where the next symbol begins.
Result<SymbolTable> readSymbolList(const QString& path);

/// A copy of /proc/PID/maps.
struct ProcessMaps {
    /// Those with code, by address, which puts the program first.
    std::vector<LoadedModule> modules;
    /// Whether the libraries lie at random addresses, which only this process and its forks have in common.
    bool isRandomised = false;
};

Result<ProcessMaps> readProcessMaps(const QString& path);

} // namespace stallview::symbols
