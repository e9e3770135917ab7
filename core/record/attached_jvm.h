#pragma once

#include "core/record/guard.h"
#include "core/record/jfr_repository.h"
#include "core/record/process.h"
#include "core/record/request.h"
#include "core/record/stall_watch.h"

#include <memory>

namespace stallview::record {

Time timeOfDay();

/// A JFR recording in a JVM that was already running. It ends with this object at the latest, or with this process if
/// that is killed. What is saved of it has no secrets.
class AttachedJvm {
public:
    static Result<std::unique_ptr<AttachedJvm>> attach(const Process& process, const std::vector<Trigger>& triggers,
                                                       const Tell& tell);
    AttachedJvm(const Process& process, const std::vector<Trigger>& triggers, Tell tell);
    ~AttachedJvm();
    Q_DISABLE_COPY_MOVE(AttachedJvm)

    const Process& process() const { return m_process; }
    Time attachedAt() const { return m_attachedAt; }
    /// Whether the JVM had ended before the last follow(), so that there is no more to come.
    bool hasEnded() const { return m_hasEnded; }
    /// To be called several times a second. Returns the stalls that the JVM has written down since the last call.
    std::vector<CaughtStall> follow();
    /// Why this recording cannot go on although the JVM does, if so.
    std::optional<Error> trouble() const;
    QStringList undeclaredEvents() const { return m_watch.undeclaredEvents(); }

    /// For a whole recording: appends the chunks that are finished to its file in the folder, or all after stop().
    std::optional<Error> moveChunksInto(const QString& folder);
    /// For a flight recorder: saves the chunks that reach into the range, once the JVM has flushed up to its end.
    std::optional<Error> saveInto(const QString& folder, TimeRange range);
    void forgetBefore(Time time);

    std::optional<Error> stop();

private:
    std::optional<Error> start();
    std::optional<Error> append(const QString& folder, const QByteArray& chunk) const;

    Process m_process;
    std::vector<Trigger> m_triggers;
    Tell m_tell;
    QString m_name;
    StallWatch m_watch;
    /// Set while the JVM may be recording.
    std::optional<Guard> m_guard;
    std::optional<JfrRepository> m_repository;
    /// Whether the JVM writes its events out every second, as it does from JDK 14 on.
    bool m_flushes = false;
    bool m_hasEnded = false;
    Time m_attachedAt;
    std::chrono::steady_clock::time_point m_lastSeenRecording;
};

} // namespace stallview::record
