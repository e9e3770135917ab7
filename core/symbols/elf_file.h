#pragma once

#include "core/model/result.h"
#include "core/symbols/module.h"

namespace stallview::symbols {

/// What an ELF program, library or debug file says of itself. Addresses count from its base.
struct ElfFile {
    /// In hexadecimal, or empty.
    QByteArray buildId;
    /// The name of its separate debug file, if it gives one.
    QString debugLink;
    /// In memory, from its first segment to the end of its last.
    std::uint64_t size = 0;
    std::vector<ModulePart> executableSegments;
    /// Where each of those begins in the file. A debug file does not say.
    std::vector<std::optional<std::uint64_t>> segmentOffsets;
    /// False for a stripped file, which names only what it exports.
    bool hasAllSymbols = false;
    SymbolTable functions;
};

/// Reads this one file, and never asks a debuginfod server. An error is the rest of a sentence about the file.
Result<ElfFile> readElfFile(const QString& path);

} // namespace stallview::symbols
