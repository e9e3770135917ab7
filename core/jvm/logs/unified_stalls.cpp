#include "core/jvm/logs/unified_stalls.h"

#include "core/jvm/logs/log_text.h"

namespace stallview::jvm {
namespace {

std::optional<StallLine> parseZgcStall(AllocationStall::Kind kind, std::string_view text)
{
    // A thread's name may have brackets of its own.
    const std::size_t close = text.rfind(") ");
    if (close == std::string_view::npos)
        return std::nullopt;
    std::string_view rest = text.substr(close + 2);
    const std::optional<Duration> length = takeLength(rest, 1ms);
    if (!length || !rest.starts_with("ms"))
        return std::nullopt;
    return StallLine{kind, text.substr(0, close), *length, *length};
}

std::optional<StallLine> parsePacing(std::string_view text)
{
    const std::optional<Duration> length = takeLength(text, 1ms);
    if (!length || !takeText(text, " of "))
        return std::nullopt;
    text = trimmedText(text);
    const std::optional<Duration> period = takeLength(text, 1ms);
    if (!period || !takeText(text, " ms (") || !takeThrough(text, "%): "))
        return std::nullopt;
    if (text.starts_with("<total>") || text.starts_with("<average "))
        return std::nullopt;
    return StallLine{AllocationStall::Kind::Pacing, text, *length, std::max(*length, *period)};
}

} // namespace

[[gnu::flatten]] std::optional<StallLine> parseStallLine(std::string_view message)
{
    if (takeText(message, "Allocation Stall ("))
        return parseZgcStall(AllocationStall::Kind::Allocation, message);
    if (takeText(message, "Relocation Stall ("))
        return parseZgcStall(AllocationStall::Kind::Relocation, message);
    return parsePacing(trimmedText(message));
}

void addStall(JvmRecording& recording, const StallLine& line, Time now, Tid writer)
{
    const bool isPacing = line.kind == AllocationStall::Kind::Pacing;
    const QString name = logString(line.thread);
    // ZGC's own workers wait for each other's relocations, which holds no application up.
    if (line.kind == AllocationStall::Kind::Relocation && roleOfThread(name) == JvmRole::ConcurrentGc)
        return;
    Jvm& jvm = recording.jvm;
    jvm.recorded.allocationStalls = true;
    // A stalled thread writes its own line. The collector writes those on pacing.
    const JvmThreadId thread = recording.threadFor(isPacing ? Tid::Unknown : writer, name);
    const Time begin = jvm.timeBase == JvmTimeBase::None ? now : now - line.period;
    jvm.allocationStalls.push_back({{begin, begin + line.period}, thread, line.kind, isPacing ? line.length : 0ns});
}

} // namespace stallview::jvm
