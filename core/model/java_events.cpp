#include "core/model/java_events.h"

#include <QRegularExpression>

#include <algorithm>

namespace stallview {

const JavaEventType* javaEventType(std::string_view name)
{
    static constexpr JavaEventType types[]{
        {"jdk.JavaMonitorEnter", "Monitor", Category::Lock, "monitorClass"},
        {"jdk.JavaMonitorWait", "Wait", Category::Sleep, "monitorClass"},
        {"jdk.ThreadPark", "Park", Category::Sleep, "parkedClass"},
        {"jdk.ThreadSleep", "Sleep", Category::Sleep, "time"},
        {"jdk.SocketRead", "Socket read", Category::Network, "peer"},
        {"jdk.SocketWrite", "Socket write", Category::Network, "peer"},
        {"jdk.FileRead", "File read", Category::Disk, "path"},
        {"jdk.FileWrite", "File write", Category::Disk, "path"},
        {"jdk.FileForce", "File sync", Category::Disk, "path"},
        {"jdk.VirtualThreadPinned", "Pinned", Category::General, "pinnedReason"},
        {"jdk.MethodTrace", "Call", Category::General, "method"},
    };
    const auto* found = std::ranges::find(types, name, &JavaEventType::name);
    return found == std::end(types) ? nullptr : found;
}

bool isJavaLockClass(QStringView name)
{
    // Not a semaphore: nobody holds one, and idle workers wait on them.
    return name.startsWith(u"java.util.concurrent.locks.Reentrant") ||
           name.startsWith(u"java.util.concurrent.locks.StampedLock");
}

QString shortClassName(const QString& name)
{
    static const QRegularExpression package(R"(^(?:[a-z_]\w*\.)+(?=[A-Z]))");
    static const QRegularExpression workings(
        R"(\$(?:Nonfair|Fair)?Sync$|\$Signaller$|\$Transfer\w+$|^AbstractQueued\w+\$|(?<=Condition)Object$)");
    QString brief = QString(name).remove(package);
    return name.startsWith(u"java.util.concurrent.") ? brief.remove(workings) : brief;
}

} // namespace stallview
