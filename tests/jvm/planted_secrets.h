#pragma once

#include "tests/jvm/scripted_flight.h"

namespace stallview::test {

inline const QString plantedSecret = "hunter2";
/// Of flightWithSecrets(). One of them holds "harmless".
inline constexpr int eventsWithoutSecrets = 3;

/// Has the secret in every field in which JDK 8 to 25 or async-profiler write the environment, properties, arguments
/// or command lines.
inline QByteArray flightWithSecrets()
{
    const std::vector<std::pair<QString, QStringList>> carriers{
        {"jdk.InitialEnvironmentVariable", {"key", "value"}},
        {"com.oracle.jdk.StringFlag", {"value"}},
        {"agent.InitialEnvironmentVariable", {"key", "value"}},
        {"jdk.InitialSystemProperty", {"key", "value"}},
        {"jdk.InitialSecurityProperty", {"key", "value"}},
        {"jdk.SecurityPropertyModification", {"key", "value"}},
        {"jdk.JVMInformation", {"jvmArguments", "jvmFlags", "javaArguments"}},
        {"jdk.StringFlag", {"value"}},
        {"jdk.StringFlagChanged", {"oldValue", "newValue"}},
        {"jdk.JavaAgent", {"name", "options"}},
        {"jdk.NativeAgent", {"name", "options", "path"}},
        {"jdk.ActiveRecording", {"name", "destination"}},
        {"jdk.ActiveSetting", {"value"}},
        {"jdk.HeapDump", {"destination"}},
        {"jdk.SystemProcess", {"commandLine"}},
        {"jdk.ProcessStart", {"command", "directory"}},
        {"profiler.Log", {"message"}},
        {"profiler.ProcessSample", {"cmdLine"}},
        {"vendor.Process", {"commandLine"}},
    };
    ScriptedFlight flight(1s);
    for (const auto& [type, names] : carriers) {
        ScriptedFlight::Fields fields;
        for (const QString& name : names)
            fields.emplace_back(name, "Main --password=" + plantedSecret);
        flight.add(type, 1ms, 0ns, fields);
    }
    flight.add("shop.Request", 5ms, 2ms, {{"path", QString("harmless")}});
    return flight.bytes();
}

} // namespace stallview::test
