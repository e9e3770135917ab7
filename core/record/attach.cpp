#include "core/record/attach.h"

#include "core/record/stop_signals.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QScopeGuard>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>
#include <tuple>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace stallview::record {
namespace {

constexpr std::chrono::seconds longestAttachWait(60);

/// Makes root act as the JVM's user for a while. JDK 8 trusts nobody else, nor does a JVM to which root is unknown
/// because it has a user namespace.
class AsUserOf {
public:
    explicit AsUserOf(const Process& jvm)
    {
        if (m_user == 0 && setegid(jvm.status("Gid").value(1).toUInt()) == 0)
            std::ignore = seteuid(jvm.status("Uid").value(1).toUInt());
    }
    ~AsUserOf()
    {
        std::ignore = seteuid(m_user);
        std::ignore = setegid(m_group);
    }
    Q_DISABLE_COPY_MOVE(AsUserOf)

private:
    uid_t m_user = geteuid();
    gid_t m_group = getegid();
};

/// The JVM names its files by the pid in its own namespace.
QByteArray attachFileName(const Process& jvm, const QByteArray& prefix)
{
    const QByteArrayList pids = jvm.status("NSpid");
    return prefix + (pids.isEmpty() ? QByteArray::number(valueOf(jvm.pid())) : pids.last());
}

Result<files::FileDescriptor> temporaryFolderOf(const Process& jvm)
{
    if (!jvm.isAlive())
        return Error{jvm.label() + " has ended"};
    files::FileDescriptor folder = jvm.openFolder("/tmp");
    if (folder.get() >= 0)
        return folder;
    if (errno == EACCES || errno == EPERM)
        return Error{"the rights to attach to " + jvm.label() + " are missing\nRun as its user, or as root."};
    return Error{"cannot open the /tmp of " + jvm.label() + ": " + qt_error_string(errno)};
}

/// Not open unless it is this JVM that listens: containers can share a /tmp, and a pid too.
files::FileDescriptor connectToJvm(const Process& jvm, int folder)
{
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    const QByteArray path = "/proc/self/fd/" + QByteArray::number(folder) + attachFileName(jvm, "/.java_pid");
    qstrncpy(std::data(address.sun_path), path.constData(), std::size(address.sun_path));
    files::FileDescriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval timeout{longestAttachWait.count(), 0};
    setsockopt(connection.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    const AsUserOf user(jvm);
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool isJvm = connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
                       getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
                       peer.pid == valueOf(jvm.pid());
    return isJvm ? std::move(connection) : files::FileDescriptor();
}

/// Such a JVM answers SIGQUIT with a thread dump. Its counters tell, unless they are off too; then its options may.
bool hasAttachingOff(const Process& jvm)
{
    const QByteArray maps = jvm.read("maps");
    const qsizetype at = maps.indexOf("/tmp/hsperfdata_");
    const QByteArray path = at < 0 ? QByteArray() : maps.mid(at, maps.indexOf('\n', at) - at);
    const qsizetype slash = path.lastIndexOf('/');
    const files::FileDescriptor counters(openat(jvm.openFolder(path.left(slash)).get(), path.mid(slash + 1).constData(),
                                                O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    const QByteArray name = "sun.rt.jvmCapabilities";
    QFile file;
    const QByteArray content =
        counters.get() >= 0 && file.open(counters.get(), QIODevice::ReadOnly) ? file.read(1 << 20) : QByteArray();
    // The value follows its name and some padding. Its first character says whether it can be attached to.
    if (const qsizetype found = content.indexOf(name); found >= 0)
        return content.mid(found + name.size(), 16).replace('\0', "").startsWith('0');
    return (jvm.read("cmdline") + jvm.read("environ")).contains("-XX:+DisableAttachMechanism");
}

std::optional<Error> whyNotToSignal(const Process& jvm)
{
    const QByteArray maps = jvm.read("maps");
    if (maps.contains("/libj9vm"))
        return Error{jvm.label() + " is an OpenJ9 JVM, and only HotSpot can be attached to"};
    if (!maps.contains("/libjvm.so"))
        return Error{jvm.label() + " is no JVM"};
    const bool catchesQuit =
        (jvm.status("SigCgt").value(0).toULongLong(nullptr, 16) >> unsigned(SIGQUIT - 1) & 1U) != 0;
    if (!catchesQuit || !isHotspot(jvm))
        return Error{jvm.label() + " cannot be attached to: its JVM is still starting, or leaves signals alone"};
    if (hasAttachingOff(jvm))
        return Error{jvm.label() + " runs with -XX:+DisableAttachMechanism"};
    if (jvm.isSuspended())
        return Error{jvm.label() + " is suspended"};
    return {};
}

std::optional<Error> createAsUser(const Process& jvm, int folder, const QByteArray& name, const QByteArray& content)
{
    const AsUserOf user(jvm);
    unlinkat(folder, name.constData(), 0);
    const files::FileDescriptor file(openat(folder, name.constData(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file.get() >= 0 && file.writeAll({std::as_bytes(std::span(content.constData(), content.size()))}))
        return {};
    return Error{"cannot write to the /tmp of " + jvm.label() + ", which attaching needs: " + qt_error_string(errno)};
}

/// A JVM starts to listen when it gets SIGQUIT and finds a file that asks for it.
Result<files::FileDescriptor> connectionTo(const Process& jvm)
{
    const Result<files::FileDescriptor> folder = temporaryFolderOf(jvm);
    if (!folder)
        return folder.error();
    if (files::FileDescriptor connection = connectToJvm(jvm, folder->get()); connection.get() >= 0)
        return connection;
    if (std::optional<Error> error = whyNotToSignal(jvm))
        return *error;

    const QByteArray request = attachFileName(jvm, ".attach_pid");
    if (std::optional<Error> error = createAsUser(jvm, folder->get(), request, {}))
        return *error;
    const QScopeGuard withdraw([&] { unlinkat(folder->get(), request.constData(), 0); });
    if (!jvm.isAlive() || kill(valueOf(jvm.pid()), SIGQUIT) != 0)
        return Error{"cannot signal " + jvm.label()};
    for (const QDeadlineTimer deadline(longestAttachWait); !deadline.hasExpired() && jvm.isAlive();) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (files::FileDescriptor connection = connectToJvm(jvm, folder->get()); connection.get() >= 0)
            return connection;
    }
    return Error{jvm.label() + " does not answer the request to attach"};
}

/// Starting JFR can take minutes in a JVM that is starved of CPU time, so the user decides how long to wait.
QByteArray replyOn(int connection)
{
    constexpr qsizetype longestReply = 1 << 20;
    constexpr int patienceMs = 1000;
    QByteArray reply;
    for (const QDeadlineTimer deadline(std::chrono::minutes(10));
         !deadline.hasExpired() && reply.size() < longestReply;) {
        if (pollfd input{connection, POLLIN, 0}; poll(&input, 1, patienceMs) <= 0) {
            if (StopSignals::isAnyPending())
                break;
            continue;
        }
        std::array<char, 4096> block{};
        const ssize_t count = read(connection, block.data(), block.size());
        if (count <= 0)
            break;
        reply.append(block.data(), count);
    }
    return reply;
}

} // namespace

bool isHotspot(const Process& process)
{
    // The kernel keeps 15 bytes of "Signal Dispatcher", the thread that answers SIGQUIT.
    return process.hasThreadNamed("Signal Dispatch") && process.read("maps").contains("/libjvm.so");
}

Result<QString> runJcmd(const Process& jvm, const QString& command)
{
    const Result<files::FileDescriptor> connection = connectionTo(jvm);
    if (!connection)
        return connection.error();
    // The protocol's version, the operation and its three arguments, each ended by a zero.
    const QByteArray request = QByteArrayList{"1", "jcmd", command.toUtf8(), "", "", ""}.join('\0');
    const bool isSent = send(connection->get(), request.constData(), request.size(), MSG_NOSIGNAL) == request.size();
    if (isSent && jvm.isSuspended())
        return Error{jvm.label() + " is suspended, and runs " + command.section(' ', 0, 0) + " when it goes on"};

    const QByteArray reply = isSent ? replyOn(connection->get()) : QByteArray();
    // A status on a line of its own, and then the output.
    const QString output = QString::fromUtf8(reply).section('\n', 1).trimmed();
    if (reply.startsWith("0\n"))
        return output;
    return Error{jvm.label() + (reply.isEmpty() ? " does not answer " : " refuses ") + command.section(' ', 0, 0) +
                 (output.isEmpty() ? "" : ": " + output)};
}

std::optional<Error> putInTemporaryFolder(const Process& jvm, const QString& name, const QByteArray& content)
{
    const Result<files::FileDescriptor> folder = temporaryFolderOf(jvm);
    return folder ? createAsUser(jvm, folder->get(), name.toUtf8(), content) : folder.error();
}

void clearTemporaryFolder(const Process& jvm, const QString& name)
{
    if (const Result<files::FileDescriptor> folder = temporaryFolderOf(jvm)) {
        for (const QByteArray& each : {name.toUtf8(), attachFileName(jvm, ".attach_pid")})
            unlinkat(folder->get(), each.constData(), 0);
    }
}

} // namespace stallview::record
