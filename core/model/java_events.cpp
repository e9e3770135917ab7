#include "core/model/java_events.h"

#include <QRegularExpression>

#include <algorithm>

namespace stallview {

const JavaEventType* javaEventType(std::string_view name)
{
    static constexpr JavaEventType types[]{
        {"jdk.JavaMonitorEnter", "Monitor", Category::Lock, "monitorClass"},
        {"jdk.JavaMonitorWait", "Wait", Category::Sleep, "monitorClass", "Object.wait"},
        {"jdk.ThreadPark", "Park", Category::Sleep, "parkedClass", "LockSupport.park"},
        {"jdk.ThreadSleep", "Sleep", Category::Sleep, "time", "Thread.sleep"},
        {"jdk.SocketRead", "Socket read", Category::Network, "peer", "a socket read"},
        {"jdk.SocketWrite", "Socket write", Category::Network, "peer", "a socket write"},
        {"jdk.FileRead", "File read", Category::Disk, "path", "a file read"},
        {"jdk.FileWrite", "File write", Category::Disk, "path", "a file write"},
        {"jdk.FileForce", "File sync", Category::Disk, "path", "a file sync"},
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
