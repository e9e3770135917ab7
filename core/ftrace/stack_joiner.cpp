#include "core/ftrace/stack_joiner.h"

#include "core/ftrace/text_scanning.h"

namespace stallview::ftrace {
namespace {

/// A stack follows within microseconds, unless a virtual CPU is held up.
constexpr Duration longestWaitForStack = 20ms;
constexpr std::size_t mostHeldRecords = 8192;

bool isTracersOwn(std::string_view function)
{
    return function.starts_with("trace_event_") || function.starts_with("__traceiter_") ||
           function.starts_with("trace_buffer_") || function.starts_with("__ftrace_trace_stack");
}

} // namespace

bool StackJoiner::take(const tracepoints::Record& record)
{
    Held*& latest = m_latest[record.cpu];
    if (!isStack(*record.format)) {
        latest = &m_held.emplace_back(Held{record, std::string(record.comm), std::string(record.payload)});
    } else if (const bool isUser = record.format->name == userStackName;
               latest && latest->record.tid == record.tid &&
               (isUser ? latest->userStack.empty() : latest->kernelFunctions.empty())) {
        for (std::string_view rest = record.payload; !rest.empty(); takeText(rest, "\n")) {
            std::string_view frame = takeWhile(rest, [](char character) { return character != '\n'; });
            if (!isUser && !frame.empty() && !isTracersOwn(frame))
                latest->kernelFunctions.append(frame).push_back('\n');
            else if (const auto address = isUser ? takeHexadecimal(frame) : std::nullopt; address > 0 && frame.empty())
                latest->userStack.push_back(*address);
        }
    }
    while (m_isWanted && !m_held.empty() &&
           (m_latest[m_held.front().record.cpu] != &m_held.front() || m_held.size() > mostHeldRecords ||
            record.time - m_held.front().record.time > longestWaitForStack))
        m_isWanted = passOnFirst();
    return m_isWanted;
}

void StackJoiner::finish()
{
    while (m_isWanted && !m_held.empty())
        m_isWanted = passOnFirst();
}

bool StackJoiner::passOnFirst()
{
    Held& held = m_held.front();
    held.record.comm = held.comm;
    held.record.payload = held.payload;
    held.record.kernelFunctions = held.kernelFunctions;
    held.record.userStack = held.userStack;
    const bool wantsMore = m_next.take(held.record);
    if (Held*& latest = m_latest[held.record.cpu]; latest == &held)
        latest = nullptr;
    m_held.pop_front();
    return wantsMore;
}

} // namespace stallview::ftrace
