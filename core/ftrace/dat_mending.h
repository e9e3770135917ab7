#pragma once

#include <QFileDevice>

#include <optional>

namespace stallview::ftrace {

inline constexpr QByteArrayView datMagic{"\x17\x08\x44tracing", 10};

enum class DatFault : std::uint8_t { Cut, BadChunks };

/// libtracecmd refuses a file that is cut, or that has a chunk which does not unpack. This makes a copy of such a file
/// into one that it reads, with the whole pages that are left. Nothing if too little is left.
std::optional<DatFault> mendDat(QFileDevice& copy);

} // namespace stallview::ftrace
