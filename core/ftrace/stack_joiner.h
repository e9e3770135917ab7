#pragma once

#include "core/tracepoints/tracepoint_file.h"

#include <deque>
#include <unordered_map>

namespace stallview::ftrace {

/// ftrace records a stack as an event of its own, after the one that it belongs to. The payload that its readers give
/// such a record is a line for each frame, from the innermost out: a function's name, or an address in hexadecimal.
inline constexpr std::string_view kernelStackName = "kernel_stack";
inline constexpr std::string_view userStackName = "user_stack";

inline bool isStack(const tracepoints::Format& format)
{
    return format.name == kernelStackName || format.name == userStackName;
}

/// Holds records back until their stacks have come, and passes them on in their order, and without the stacks' own.
class StackJoiner : public tracepoints::RecordSink {
public:
    explicit StackJoiner(RecordSink& next) : m_next(next) {}

    bool take(const tracepoints::Record& record) override;
    /// After the last record.
    void finish();

private:
    struct Held {
        tracepoints::Record record;
        std::string comm;
        std::string payload;
        std::string kernelFunctions;
        std::vector<std::uint64_t> userStack;
    };

    bool passOnFirst();

    RecordSink& m_next;
    std::deque<Held> m_held;
    /// By CPU, its latest record, as long as that is held.
    std::unordered_map<int, Held*> m_latest;
    bool m_isWanted = true;
};

} // namespace stallview::ftrace
