#pragma once

#include <QString>

#include <cstdint>

namespace stallview {

/// A search for a file that names addresses. A trace's names hold for as long as its searches find the same.
struct SymbolSearch {
    enum class Scope : std::uint8_t {
        Path,     ///< `name` is a whole path
        Beside,   ///< `name` is a pattern, for the symbol folders and those around the trace
        Anywhere, ///< `name` is a file's name, for those and everything under the symbol folders and what was opened
    };

    Scope scope = Scope::Path;
    QString name;
    QString traceFolder;
    /// The paths that it found, each with its size and times.
    QString result;

    bool operator==(const SymbolSearch&) const = default;
};

} // namespace stallview
