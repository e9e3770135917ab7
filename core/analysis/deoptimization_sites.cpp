#include "core/analysis/deoptimization_sites.h"

#include <algorithm>

namespace stallview::analysis {
namespace {

std::vector<TextCount> commonestTexts(const std::vector<const Deoptimization*>& events, JvmTextId Deoptimization::*text)
{
    std::map<JvmTextId, std::int64_t> counts;
    for (const Deoptimization* event : events) {
        if (event->*text != JvmTextId::None)
            ++counts[event->*text];
    }
    std::vector<TextCount> sorted;
    sorted.reserve(counts.size());
    for (const auto& entry : counts)
        sorted.push_back({entry.first, entry.second});
    std::ranges::stable_sort(sorted, std::greater(), &TextCount::count);
    return sorted;
}

} // namespace

std::vector<DeoptimizationSite> deoptimizationSites(const JvmScope& scope, const MethodFilter& isWanted)
{
    std::map<std::pair<JvmTextId, std::optional<std::int32_t>>, std::vector<const Deoptimization*>> bySite;
    for (const DeoptimizedCode& code : deoptimizedCode(scope, isWanted))
        bySite[{code.event->method, code.event->line}].push_back(code.event);
    std::vector<DeoptimizationSite> sites;
    for (const auto& entry : bySite) {
        const std::vector<const Deoptimization*>& events = entry.second;
        sites.push_back(
            {std::ssize(events), events.front(), events.back(), commonestTexts(events, &Deoptimization::reason),
             commonestTexts(events, &Deoptimization::action), commonestTexts(events, &Deoptimization::stack)});
    }
    std::ranges::stable_sort(sites, {},
                             [](const DeoptimizationSite& site) { return std::pair(-site.count, site.first->time); });
    return sites;
}

} // namespace stallview::analysis
