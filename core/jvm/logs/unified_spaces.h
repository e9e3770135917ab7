#pragma once

#include "core/jvm/logs/log_text.h"
#include "core/model/jvm_events.h"

namespace stallview::jvm {

/// Reads a unified log's lines about the generations and metaspace.
class UnifiedSpaces {
public:
    /// Takes "Heap Region Size: 1M". Without it, G1's counts of regions say nothing about bytes.
    void readHeader(std::string_view text);
    /// Quick, and true of every line that read() takes.
    static bool mayRead(std::string_view text);
    /// Takes "PSYoungGen: 2534K(15872K)->0K(15872K)", "Eden regions: 10->0(10)", "Metaspace: 3M used" and the like.
    void read(std::string_view text, CollectionSpaces& spaces) const;

private:
    void readRegions(std::string_view name, std::string_view counts, CollectionSpaces& spaces) const;

    std::int64_t m_regionBytes = 0;
};

} // namespace stallview::jvm
