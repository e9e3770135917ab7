#include "core/jvm/jfr/event_secrets.h"

#include <algorithm>
#include <initializer_list>

namespace stallview::jvm {
namespace {

bool isAmongNames(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::find(names, name) != names.end();
}

/// Empty for a type that is not the JDK's. JDK 10 had the longer prefix.
std::string_view jdkNameOf(std::string_view type)
{
    for (const std::string_view prefix : {"jdk.", "com.oracle.jdk."}) {
        if (type.starts_with(prefix))
            return type.substr(prefix.size());
    }
    return {};
}

} // namespace

bool isSecretJfrEvent(std::string_view type)
{
    const std::string_view name = jdkNameOf(type);
    // Agents that copy these events keep the names, under prefixes of their own.
    const auto mentions = [&](std::string_view word) { return type.find(word) != std::string_view::npos; };
    const bool isEnvironment =
        mentions("EnvironmentVariable") || mentions("SystemPropert") || mentions("SecurityPropert");
    const bool isCommandLine =
        isAmongNames(name, {"SystemProcess", "ProcessStart"}) || type == "profiler.ProcessSample";
    // The recorder's settings are options of the JVM or of an agent, and async-profiler's log quotes those.
    const bool isArgument =
        isAmongNames(name, {"JVMInformation", "JavaAgent", "NativeAgent", "ActiveRecording", "ActiveSetting"}) ||
        name.ends_with("Flag") || name.ends_with("FlagChanged") || type == "profiler.Log";
    return isEnvironment || isCommandLine || isArgument;
}

bool isSecretJfrField(std::string_view type, std::string_view field)
{
    // Other tools' events borrow the JDK's names. A heap dump's destination is -XX:HeapDumpPath.
    return isAmongNames(field, {"jvmArguments", "jvmFlags", "javaArguments", "commandLine", "cmdLine"}) ||
           (field == "destination" && jdkNameOf(type) == "HeapDump");
}

} // namespace stallview::jvm
