#pragma once

#include <string>

namespace stallview {

/// Appends bytes from a trace as the inside of a JSON string that is also safe on a terminal. Bytes that are not
/// UTF-8 become U+FFFD. It runs for every field of every event, so plain ASCII is copied without conversion.
void appendEscaped(std::string& out, std::string_view bytes);

inline void appendQuoted(std::string& out, std::string_view bytes)
{
    out += '"';
    appendEscaped(out, bytes);
    out += '"';
}

} // namespace stallview
