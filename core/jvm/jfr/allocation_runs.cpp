#include "core/jvm/jfr/allocation_runs.h"

#include "core/jvm/limits.h"

namespace stallview::jvm {
namespace {

/// Whether its fields are the first `count` of those that take() reads in turn, as in every known JDK.
bool hasTlabFields(const JfrType& type, std::size_t count)
{
    static constexpr std::string_view names[]{"startTime",   "eventThread",    "stackTrace",
                                              "objectClass", "allocationSize", "tlabSize"};
    return std::ranges::equal(type.fields, std::span(names, count), [](const JfrField& field, std::string_view name) {
        return field.name == name && !field.isArray && (field.isKey || field.type->storage == JfrType::Storage::Varint);
    });
}

} // namespace

JfrAllocationRuns::JfrAllocationRuns(const JfrTypes& types, const JfrClock& clock)
    : m_runTicks(static_cast<std::uint64_t>(clock.ticksIn(longestRun)))
{
    for (const auto& entry : types) {
        const JfrType& type = entry.second;
        if (type.name == "jdk.ObjectAllocationInNewTLAB" && hasTlabFields(type, 6))
            m_inNewTlab = &type;
        else if (type.name == "jdk.ObjectAllocationOutsideTLAB" && hasTlabFields(type, 5))
            m_outsideTlab = &type;
    }
}

bool JfrAllocationRuns::take(const JfrRecord& record)
{
    if ((record.type != m_inNewTlab && record.type != m_outsideTlab) || ++m_seen <= exactEvents)
        return false;
    JfrCursor in(record.body);
    const std::uint64_t ticks = in.varint();
    const std::uint64_t thread = in.varint();
    const std::uint64_t stack = in.varint();
    in.varint();
    const std::uint64_t size = in.varint();
    const std::uint64_t bytes = record.type == m_inNewTlab ? std::max(size, in.varint()) : size;
    if (in.failed() || bytes == 0 || bytes > jvm_limits::heaviestSample)
        return false;

    const std::uint64_t key = (thread << 32U) + 2 * stack + (record.type == m_inNewTlab ? 1 : 0);
    OpenRun& open = m_open[key * 0x9e3779b97f4a7c15U >> (64 - openRunBits)];
    if (open.type == record.type && open.thread == thread && open.stack == stack && ticks - open.ticks < m_runTicks &&
        m_runs[open.index].laterBytes < jvm_limits::heaviestSample) {
        m_runs[open.index].laterBytes += static_cast<std::int64_t>(bytes);
    } else {
        open = {thread, stack, ticks, record.type, m_runs.size()};
        m_runs.push_back({record});
    }
    return true;
}

} // namespace stallview::jvm
