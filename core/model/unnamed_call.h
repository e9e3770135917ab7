#pragma once

#include <QString>

#include <string>

// A system call that the tracer has no name for goes by its number.

namespace stallview {

inline constexpr std::string_view unnamedCallPrefix = "syscall ";

inline std::string nameOfUnnamedCall(std::int64_t number)
{
    return std::string(unnamedCallPrefix) + std::to_string(number);
}

inline bool isUnnamedCall(QStringView name)
{
    return name.startsWith(QLatin1String(unnamedCallPrefix.data(), unnamedCallPrefix.size()));
}

} // namespace stallview
