#pragma once

#include "core/symbols/symbol_table.h"

#include <QString>

#include <optional>

namespace stallview::symbols {

/// A stretch of a module, counted from its base.
struct ModulePart {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    auto operator<=>(const ModulePart&) const = default; // NOLINT(modernize-use-nullptr)
};

/// A program or library as the recording says that it was loaded.
struct LoadedModule {
    /// On the traced machine.
    QString path;
    /// Where its first byte lies.
    CodeAddress base = 0;
    std::uint64_t size = 0;
    /// In hexadecimal. Empty if the recording has none.
    QByteArray buildId;
    /// LTTng tells the build id in an event of its own.
    bool awaitsBuildId = false;

    /// A `maps` file gives these instead of a build id and an exact size.
    std::optional<std::uint64_t> inode;
    std::vector<ModulePart> executablePages;

    /// perf gives only the mapping of its code. Then the base and size are those of the mapping, and this is where in
    /// the file it begins.
    std::optional<std::uint64_t> fileOffset;

    bool holds(CodeAddress address) const { return address - base < size; }
    QString fileName() const { return path.section('/', -1); }
};

} // namespace stallview::symbols
