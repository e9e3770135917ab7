#include "core/symbols/symbol_table.h"

#include <algorithm>
#include <tuple>

namespace stallview::symbols {

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : m_symbols(std::move(symbols))
{
    // "read" goes before "__libc_read" and the local "__GI_read".
    const auto rank = [](const Symbol& symbol) {
        return std::tuple(symbol.size == 0, !symbol.isGlobal, symbol.name.find_first_not_of('_'), symbol.name.size(),
                          std::string_view(symbol.name));
    };
    std::ranges::sort(m_symbols, [&](const Symbol& left, const Symbol& right) {
        return left.begin != right.begin ? left.begin < right.begin : rank(left) < rank(right);
    });
    const auto isAlias = [](const Symbol& left, const Symbol& right) { return left.begin == right.begin; };
    m_symbols.erase(std::unique(m_symbols.begin(), m_symbols.end(), isAlias), m_symbols.end());
}

const Symbol* SymbolTable::holding(CodeAddress address) const
{
    const auto next = std::ranges::upper_bound(m_symbols, address, {}, &Symbol::begin);
    if (next == m_symbols.begin())
        return nullptr;
    const Symbol& symbol = *std::prev(next);
    return address - symbol.begin < std::max<std::uint64_t>(symbol.size, 1) ? &symbol : nullptr;
}

} // namespace stallview::symbols
