#pragma once

#include "core/ctf/metadata/metadata.h"

namespace stallview::ctf {

/// Reads the JSON fragments of CTF 2 metadata, with the field classes that CTF 1.8 can express, which are all
/// that LTTng writes. Throws MetadataFault.
Metadata parseCtf2(const QByteArray& text);

} // namespace stallview::ctf
