#include "core/trackers/pair_rules.h"

#include <algorithm>

namespace stallview::trackers {
namespace {

bool isSeparator(char character)
{
    return character == '_' || character == ':';
}

/// How surely a field of that name identifies a span of the stem; 0 for not at all.
int rankAsId(const std::string& name, std::string_view stem)
{
    // These may well differ between the two ends, or be shared by many spans.
    constexpr std::array<std::string_view, 8> others{"cpu",    "core",   "thread", "worker",
                                                     "parent", "status", "error",  "result"};
    if (name == "id")
        return 4;
    if (!name.ends_with("_id") && !name.ends_with("Id"))
        return name == "cookie" ? 1 : 0;
    const std::string_view subject = std::string_view(name).substr(0, name.size() - (name.ends_with("_id") ? 3 : 2));
    if (stem.ends_with(subject))
        return 3;
    if (subject == "request" || subject == "req" || subject == "span")
        return 2;
    return std::ranges::find(others, subject) == others.end() ? 1 : 0;
}

std::string idFieldOf(const kernel::EventType& begin, const kernel::EventType& end, std::string_view stem)
{
    std::string best;
    int bestRank = 0;
    for (const kernel::EventField& field : begin.fields) {
        const int rank = field.isContext ? 0 : rankAsId(field.name, stem);
        const kernel::EventField* const atEnd = rank > bestRank ? payloadField(end, field.name) : nullptr;
        const bool areTexts = atEnd && field.kind == kernel::EventField::Kind::Text && atEnd->kind == field.kind;
        if (areTexts || (atEnd && field.isInteger() && atEnd->isInteger())) {
            best = field.name;
            bestRank = rank;
        }
    }
    return best;
}

PairRole roleWith(const kernel::EventType& type, bool isBegin, const kernel::EventType* other, std::string stem)
{
    std::string id = other ? idFieldOf(isBegin ? type : *other, isBegin ? *other : type, stem) : std::string();
    return {isBegin, std::move(stem), std::move(id), other};
}

/// The words that both names begin with or, if there are none, the first name.
std::string stemOf(const std::string& begin, const std::string& end)
{
    const std::string shared(begin.begin(), std::ranges::mismatch(begin, end).in1);
    const std::size_t cut = shared.find_last_of("_:");
    return cut != std::string::npos && cut > 0 && shared[cut] == '_' && begin != end ? shared.substr(0, cut) : begin;
}

} // namespace

const kernel::EventField* payloadField(const kernel::EventType& type, std::string_view name)
{
    const auto found = std::ranges::find_if(
        type.fields, [&](const kernel::EventField& field) { return !field.isContext && field.name == name; });
    return found == type.fields.end() ? nullptr : &*found;
}

PairRules::PairRules(const std::vector<kernel::EventType>& types)
{
    for (const kernel::EventType& type : types)
        m_types.emplace(type.name, &type);
}

const kernel::EventType* PairRules::find(std::string_view name) const
{
    const auto found = m_types.find(name);
    return found == m_types.end() ? nullptr : found->second;
}

std::optional<PairRole> PairRules::roleByName(const kernel::EventType& type) const
{
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> endings{
        {{"begin", "end"}, {"start", "end"}, {"start", "stop"}, {"entry", "exit"}}};
    const auto last = std::find_if(type.name.rbegin(), type.name.rend(), isSeparator).base();
    const std::string front(type.name.begin(), last);
    const std::string_view word(last, type.name.end());
    for (const auto& [begin, end] : endings) {
        if (front.size() < 2 || (word != begin && word != end))
            continue;
        if (const kernel::EventType* other = find(front + std::string(word == begin ? end : begin)))
            return roleWith(type, word == begin, other, front.substr(0, front.size() - 1));
    }
    return std::nullopt;
}

PairRole PairRules::roleIn(const EventPair& pair, const kernel::EventType& type, bool isBegin) const
{
    const std::string begin = pair.begin.toStdString();
    const std::string end = pair.end.toStdString();
    PairRole role = roleWith(type, isBegin, find(isBegin ? end : begin), stemOf(begin, end));
    if (!pair.id.isEmpty())
        role.id = pair.id.toStdString();
    return role;
}

} // namespace stallview::trackers
