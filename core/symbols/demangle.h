#pragma once

#include <string>

namespace stallview::symbols {

/// A C++ symbol as the source spells it. Any other name stays as it is.
std::string demangled(const std::string& symbol);

} // namespace stallview::symbols
