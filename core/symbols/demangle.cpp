#include "core/symbols/demangle.h"

#include <cstdlib>
#include <map>
#include <memory>

#include <cxxabi.h>

namespace stallview::symbols {
namespace {

/// A mangled name refers back to its own parts ("S3_", "T_"), so a short one can stand for terabytes. No part is
/// longer than all that precedes the first reference to it, which bounds the whole.
bool mayExplode(std::string_view symbol)
{
    constexpr std::size_t mostBytes = 64 << 20;
    constexpr std::size_t longestReference = 5;
    std::map<std::string_view, std::size_t> partSizes;
    std::size_t size = 0;
    for (std::size_t i = 0; i < symbol.size() && size <= mostBytes; ++i, ++size) {
        if (symbol[i] != 'S' && symbol[i] != 'T')
            continue;
        const std::string_view rest = symbol.substr(i, longestReference);
        const std::size_t end = rest.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (end != std::string_view::npos && rest[end] == '_')
            size += partSizes.try_emplace(rest.substr(0, end), size).first->second;
    }
    return size > mostBytes;
}

} // namespace

std::string demangled(const std::string& symbol)
{
    // The library would take a C function named "f" for the type float.
    if (!symbol.starts_with("_Z") || mayExplode(symbol))
        return symbol;
    const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                      std::free);
    return text ? text.get() : symbol;
}

} // namespace stallview::symbols
