#pragma once

#include "core/jvm/recording.h"

namespace stallview::jvm {

/// Joins the recordings that tell of the same run of a JVM: chunks, rotated files, copies, and a flight recording
/// with its GC log. Each event counts once. The result is in order of time.
std::vector<JvmRecording> mergeRecordings(std::vector<JvmRecording> recordings, std::vector<Diagnostic>& diagnostics);

/// Copies the phases that the pause has in one JVM into the recording, and makes it point to those.
void copyPhases(const Jvm& from, GcPause& pause, JvmRecording& into);

/// Moves the events for which `wanted(list)(event)` holds into another recording, with their texts and threads.
template <class Wanted>
void moveEvents(JvmRecording& from, JvmRecording& into, Wanted wanted)
{
    std::vector<JvmTextId> texts;
    for (const QString& text : std::as_const(from.jvm.texts))
        texts.push_back(into.intern(text));
    std::vector<JvmThreadId> threads;
    for (const JvmThread& thread : from.jvm.threads)
        threads.push_back(into.threadFor(thread.osTid, thread.name));

    const auto renumber = [&](auto& event) {
        const auto text = [&](auto&... ids) { ((ids = texts[indexOf(ids)]), ...); };
        using Event = std::remove_reference_t<decltype(event)>;
        if constexpr (std::is_same_v<Event, GcPause>)
            copyPhases(from.jvm, event, into);
        else if constexpr (std::is_same_v<Event, Collection>)
            text(event.compactReason, event.fixupReason);
        else if constexpr (std::is_same_v<Event, WorkerPhase>)
            text(event.name);
        else if constexpr (std::is_same_v<Event, RegionEvent>)
            text(event.type.name, event.previousType.name);
        else if constexpr (std::is_same_v<Event, Compilation>)
            text(event.method, event.compiler);
        else if constexpr (std::is_same_v<Event, CompilationFailure>)
            text(event.message);
        else if constexpr (std::is_same_v<Event, Deoptimization>)
            text(event.method, event.compiler, event.reason, event.action, event.stack);
        if constexpr (requires { event.thread; })
            event.thread = event.thread == JvmThreadId::Unknown ? event.thread : threads[indexOf(event.thread)];
    };
    forEachEventList([&](auto list) {
        const auto isWanted = wanted(list);
        for (auto& event : from.jvm.*list) {
            if (isWanted(event))
                renumber((into.jvm.*list).emplace_back(std::move(event)));
        }
    });
    for (const ClockReading& clockReading : from.clockReadings)
        renumber(into.clockReadings.emplace_back(clockReading));
}

/// Takes over the files and the window, and whatever else `into` does not know about the JVM.
void mergeFacts(const JvmRecording& from, JvmRecording& into);

/// If the GC log is of the flight recording's JVM, adds what only the log has to the recording and returns true.
bool absorbLog(JvmRecording& flight, JvmRecording& log);

} // namespace stallview::jvm
