#include "core/record/attached_jvm.h"

#include "core/jvm/jfr/clean_copy.h"
#include "core/model/text.h"
#include "core/record/attach.h"
#include "core/record/jfr_options.h"
#include "core/record/tracing.h"

#include <QDeadlineTimer>
#include <QFile>
#include <QRegularExpression>
#include <QtEndian>

#include <thread>
#include <tuple>

namespace stallview::record {
namespace {

constexpr int firstJdkThatFlushes = 14;
/// Bounds the JVM's repository. Chunks take 12 MB, and each is opened here long before the JVM deletes it.
constexpr std::int64_t repositoryBytes = 32 << 20;
/// A JVM ends itself when it cannot write its chunk.
constexpr std::int64_t leastFreeBytes = 16 << 20;
constexpr std::size_t mostChunksHeld = 20;

std::optional<Error> stopRecording(const Process& jvm, const QString& name)
{
    // Any answer will do: all but "Stopped" say that there is no such recording, or no longer.
    const Result<QString> answer = runJcmd(jvm, "JFR.stop name=" + name);
    clearTemporaryFolder(jvm, name + ".jfc");
    if (answer)
        return {};
    // A JVM that is ending does not answer.
    for (const QDeadlineTimer deadline(1s); jvm.isAlive(); std::this_thread::sleep_for(10ms)) {
        if (deadline.hasExpired())
            return Error{answer.error().message + "\nTo see whether it still records: jcmd PID JFR.check"};
    }
    return {};
}

} // namespace

Time timeOfDay()
{
    return std::chrono::system_clock::now();
}

Result<std::unique_ptr<AttachedJvm>> AttachedJvm::attach(const Process& process, const std::vector<Trigger>& triggers,
                                                         const Tell& tell)
{
    auto jvm = std::make_unique<AttachedJvm>(process, triggers, tell);
    if (std::optional<Error> error = jvm->start())
        return *error;
    return jvm;
}

AttachedJvm::AttachedJvm(const Process& process, const std::vector<Trigger>& triggers, Tell tell)
    : m_process(process), m_triggers(triggers), m_tell(std::move(tell)), m_name(newSessionName()), m_watch(triggers)
{
}

AttachedJvm::~AttachedJvm()
{
    std::ignore = stop();
}

std::optional<Error> AttachedJvm::start()
{
    const Result<QByteArray> settings = jfrSettingsFor(m_triggers);
    if (!settings)
        return settings.error();
    const Result<QString> version = runJcmd(m_process, "VM.version");
    if (!version)
        return version.error();
    static const QRegularExpression release(R"(^JDK (\d+))", QRegularExpression::MultilineOption);
    const int jdk = release.match(*version).captured(1).toInt();
    m_flushes = jdk >= firstJdkThatFlushes;
    if (!m_flushes && !m_triggers.empty())
        return Error{QStringLiteral("--when needs JDK %1 or later, and %2 runs JDK %3, which does not write its events "
                                    "out as they happen\nWithout --when, a signal saves the last seconds.")
                         .arg(QString::number(firstJdkThatFlushes), m_process.label(), QString::number(jdk))};

    m_guard.emplace([this] { std::ignore = stopRecording(m_process, m_name); });
    if (!m_guard->isPosted())
        return Error{"cannot start a process: " + qt_error_string(errno)};
    const QString settingsFile = m_name + ".jfc";
    if (std::optional<Error> error = putInTemporaryFolder(m_process, settingsFile, *settings))
        return error;
    const Result<QString> started =
        runJcmd(m_process, QStringLiteral("JFR.start name=%1 settings=/tmp/%2 disk=true maxsize=%3")
                               .arg(m_name, settingsFile, QString::number(repositoryBytes)));
    m_attachedAt = timeOfDay();
    clearTemporaryFolder(m_process, settingsFile);
    if (!started)
        return started.error();
    if (!started->contains("Started recording"))
        return Error{m_process.label() + " does not start a recording: " + *started};

    const Result<QString> configuration = runJcmd(m_process, "JFR.configure");
    if (!configuration)
        return configuration.error();
    static const QRegularExpression repository("^Repository path: (/.*)$", QRegularExpression::MultilineOption);
    const QString path = repository.match(*configuration).captured(1);
    files::FileDescriptor folder = m_process.openFolder(QFile::encodeName(path));
    if (path.isEmpty() || folder.get() < 0)
        return Error{"cannot open the JFR repository of " + m_process.label() + ' ' + path};
    m_repository.emplace(std::move(folder), m_attachedAt);
    m_repository->refresh();
    m_lastSeenRecording = std::chrono::steady_clock::now();
    return trouble();
}

std::vector<CaughtStall> AttachedJvm::follow()
{
    m_hasEnded = !m_process.isAlive();
    m_repository->refresh();
    std::vector<CaughtStall> stalls;
    for (RepositoryChunk& chunk : m_repository->chunks()) {
        if (!chunk.isFinished())
            m_lastSeenRecording = std::chrono::steady_clock::now();
        const QByteArray records = m_triggers.empty() ? QByteArray() : chunk.recordsFrom(chunk.watchedUntil);
        if (!records.isEmpty())
            std::ranges::move(m_watch.read(records, *chunk.header), std::back_inserter(stalls));
        chunk.watchedUntil += records.size();
    }
    return stalls;
}

std::optional<Error> AttachedJvm::trouble() const
{
    if (m_hasEnded)
        return {};
    if (m_repository->freeBytes() < leastFreeBytes)
        return Error{m_process.label() + " has less than " + formatBytes(leastFreeBytes) +
                     " of disk left for its JFR repository, and would end itself without any"};
    if (std::chrono::steady_clock::now() - m_lastSeenRecording > 10s)
        return Error{"something has stopped the JFR recording of " + m_process.label() + ", or moved its repository"};
    return {};
}

std::optional<Error> AttachedJvm::append(const QString& folder, const QByteArray& chunk) const
{
    const jvm::CleanedChunk clean = jvm::chunkWithoutSecrets(chunk);
    if (!clean.isChecked) {
        m_tell("warning: " + formatBytes(chunk.size()) + " of the JFR recording of " + m_process.label() +
               " are left out: they are damaged, so they cannot be cleared of the JVM's arguments");
        return {};
    }
    QFile file(QStringLiteral("%1/jvm-%2.jfr").arg(folder).arg(valueOf(m_process.pid())));
    if (file.open(QIODevice::Append | QIODevice::Unbuffered) && file.write(clean.bytes) == clean.bytes.size())
        return {};
    return Error{"cannot write " + file.fileName() + ": " + qt_error_string(errno)};
}

std::optional<Error> AttachedJvm::moveChunksInto(const QString& folder)
{
    std::vector<RepositoryChunk>& chunks = m_repository->chunks();
    for (; !chunks.empty() && chunks.front().header && (chunks.front().isFinished() || !m_guard);
         m_repository->releaseOldest()) {
        const RepositoryChunk& chunk = chunks.front();
        if (std::optional<Error> error = append(folder, chunk.headerBytes + chunk.recordsFrom(jvm::JfrHeader::size)))
            return error;
    }
    return {};
}

std::optional<Error> AttachedJvm::saveInto(const QString& folder, TimeRange range)
{
    // A dump finishes the chunk, which is the only way to have an older JVM write it out.
    if (!m_flushes && m_process.isAlive()) {
        if (const Result<QString> dumped = runJcmd(m_process, "JFR.dump name=" + m_name + " filename=/dev/null");
            !dumped)
            return dumped.error();
    }
    std::vector<RepositoryChunk>& chunks = m_repository->chunks();
    const auto reachesEnd = [&](const RepositoryChunk& chunk) { return chunk.flushedUntil() >= range.end; };
    for (const QDeadlineTimer deadline(3s);; std::this_thread::sleep_for(50ms)) {
        const bool isAlive = m_process.isAlive();
        m_repository->refresh();
        if (!m_flushes || !isAlive || deadline.hasExpired() || std::ranges::any_of(chunks, reachesEnd))
            break;
    }
    std::vector<const RepositoryChunk*> wanted;
    for (const RepositoryChunk& chunk : chunks) {
        if (chunk.flushedUntil() >= range.begin)
            wanted.push_back(&chunk);
    }
    for (const RepositoryChunk* chunk : wanted) {
        // What has been flushed is a whole chunk.
        QByteArray bytes = chunk->headerBytes + chunk->recordsFrom(jvm::JfrHeader::size);
        bytes[RepositoryChunk::stateOffset] = 0;
        // A quiet JVM's chunk lasts for hours, and it is its end that has to meet the kernel's few seconds.
        if (const std::optional<std::int64_t> rate = measuredTicksPerSecond(*wanted.front(), *wanted.back()))
            qToBigEndian<qint64>(*rate, bytes.data() + RepositoryChunk::tickRateOffset);
        if (std::optional<Error> error = append(folder, bytes))
            return error;
    }
    return {};
}

void AttachedJvm::forgetBefore(Time time)
{
    const std::vector<RepositoryChunk>& chunks = m_repository->chunks();
    while (chunks.size() > mostChunksHeld ||
           (!chunks.empty() && chunks.front().isFinished() && chunks.front().flushedUntil() < time))
        m_repository->releaseOldest();
}

std::optional<Error> AttachedJvm::stop()
{
    if (!m_guard)
        return {};
    // Stopping deletes the chunks, so the last one has to be open by then.
    if (m_repository)
        m_repository->refresh();
    std::optional<Error> error = stopRecording(m_process, m_name);
    if (m_repository)
        m_repository->refresh();
    m_guard.reset();
    return error;
}

} // namespace stallview::record
