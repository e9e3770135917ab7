#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stallview::symbols {

using CodeAddress = std::uint64_t;

struct Symbol {
    CodeAddress begin = 0;
    std::uint64_t size = 0;
    /// Mangled.
    std::string name;
    bool isGlobal = false;
    /// Whether it is part of LTTng's kernel modules, whose frames top every stack that they record.
    bool isTracer = false;
};

/// Functions by address.
class SymbolTable {
public:
    SymbolTable() = default;
    /// Of several names for one address it keeps the one that callers would know.
    explicit SymbolTable(std::vector<Symbol> symbols);

    bool empty() const { return m_symbols.empty(); }
    /// The function that holds the address, or null. One without a size holds just its first address.
    const Symbol* holding(CodeAddress address) const;

private:
    std::vector<Symbol> m_symbols;
};

} // namespace stallview::symbols
