#include "core/analysis/jvm_scope.h"

namespace stallview::analysis {

std::vector<JvmScope> jvmScopes(const Trace& trace, TimeRange range, std::optional<std::size_t> chosen)
{
    const bool placedOnly = trace.events > 0 && std::any_of(trace.jvms.begin(), trace.jvms.end(),
                                                            [](const auto& jvm) { return jvm->clock.isPlaced(); });
    std::vector<JvmScope> scopes;
    for (std::size_t i = 0; i < trace.jvms.size(); ++i) {
        const Jvm& jvm = *trace.jvms[i];
        if (chosen ? i == *chosen : jvm.clock.isPlaced() || !placedOnly)
            scopes.push_back({&jvm, jvm.scope(range)});
    }
    return scopes;
}

} // namespace stallview::analysis
