#pragma once

#include "core/ctf/metadata/metadata.h"

namespace stallview::ctf {

/// Reads the text of CTF 1.8 metadata. Throws MetadataFault.
Metadata parseTsdl(std::string_view text);

} // namespace stallview::ctf
