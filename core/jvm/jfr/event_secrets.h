#pragma once

#include <string_view>

// What a flight recording knows of environment variables, properties, arguments and command lines may hold passwords.

namespace stallview::jvm {

/// Whether events of the type are left out altogether.
bool isSecretJfrEvent(std::string_view type);
/// Whether the field is left out of an event that is listed.
bool isSecretJfrField(std::string_view type, std::string_view field);

} // namespace stallview::jvm
