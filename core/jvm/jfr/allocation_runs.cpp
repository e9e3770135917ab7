#include "core/jvm/jfr/allocation_runs.h"

#include <algorithm>

namespace stallview::jvm {
namespace {

/// Whether its fields are the first `count` of those that take() reads in turn, as in every known JDK.
bool hasTlabFields(const JfrType& type, std::size_t count)
{
    static constexpr std::string_view names[]{"startTime",   "eventThread",    "stackTrace",
                                              "objectClass", "allocationSize", "tlabSize"};
    return std::ranges::equal(type.fields, std::span(names, count), [](const JfrField& field, std::string_view name) {
        return field.name == name && !field.isArray && field.isVarint();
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

void JfrAllocationRuns::addRun(const JfrType* type, FileBytes body)
{
    m_runs.push_back({type, m_bodies.size(), body.size()});
    m_bodies.insert(m_bodies.end(), body.begin(), body.end());
}

void JfrAllocationRuns::clear()
{
    m_seen = 0;
    std::ranges::fill(m_open, OpenRun());
    m_runs.clear();
    m_bodies.clear();
}

} // namespace stallview::jvm
