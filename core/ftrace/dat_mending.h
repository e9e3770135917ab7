#pragma once

#include <QFileDevice>

namespace stallview::ftrace {

inline constexpr QByteArrayView datMagic{"\x17\x08\x44tracing", 10};

/// libtracecmd refuses a file that is cut. This makes a copy of one into a file that it reads, with the whole pages
/// that are left. It is for a copy that may be written to, and returns false if too little is left.
bool mendCutDat(QFileDevice& copy);

} // namespace stallview::ftrace
