#include "core/ctf/worker/event_layout.h"

#include <set>

namespace stallview::ctf {
namespace {

using Form = FieldRef::Form;
using Names = std::set<std::string, std::less<>>;

const Member* memberNamed(const TypePtr& scope, const std::vector<std::string_view>& names)
{
    for (std::size_t i = 0; scope && i < names.size(); ++i) {
        if (const auto found = std::ranges::find(scope->members, names[i], &Member::plainName);
            found != scope->members.end())
            return &*found;
    }
    return nullptr;
}

Form formOf(const FieldType& type, kernel::Slot slot)
{
    if (slot.kind == kernel::Slot::Kind::Text)
        return type.isText() ? Form::String : Form::Missing;
    if (type.kind == FieldType::Kind::Integer)
        return type.isSigned ? Form::Signed : Form::Unsigned;
    const bool isIntegers = type.kind == FieldType::Kind::Sequence && type.element->kind == FieldType::Kind::Integer;
    return isIntegers && type.element->isSigned && !type.isText() ? Form::LastOfSequence : Form::Missing;
}

std::vector<FieldRef> locate(const std::vector<kernel::WantedField>& wanted, const TypePtr& scope)
{
    std::vector<FieldRef> fields;
    for (const kernel::WantedField& field : wanted) {
        if (const Member* member = memberNamed(scope, field.names))
            fields.push_back({field.slot, formOf(*member->type, field.slot),
                              static_cast<std::uint32_t>(member - scope->members.data())});
        else if (field.slot.kind == kernel::Slot::Kind::Text)
            fields.push_back({field.slot});
    }
    return fields;
}

void collectReferences(const FieldType& type, Names& names)
{
    for (const QString& part : QString::fromStdString(type.reference).split('.', Qt::SkipEmptyParts))
        names.insert(std::string(Member{part.toStdString()}.plainName()));
    if (type.element)
        collectReferences(*type.element, names);
    for (const Member& member : type.members)
        collectReferences(*member.type, names);
}

/// Rewrites the members of one structure from left to right.
class Condenser {
public:
    explicit Condenser(bool isBigEndian) : m_isBigEndian(isBigEndian) {}

    /// Points the fields at their members in the result. `referenced` is the names that other scopes refer to.
    TypePtr condense(const TypePtr& scope, const std::vector<FieldRef*>& fields, Names referenced = {})
    {
        if (!scope)
            return nullptr;
        collectReferences(*scope, referenced);
        std::vector<FieldRef> original;
        original.reserve(fields.size());
        for (const FieldRef* field : fields)
            original.push_back(*field);
        m_members.clear();
        bool isOnByte = true;
        for (std::uint32_t index = 0; index < scope->members.size(); ++index) {
            const Member& member = scope->members[index];
            const FieldType& type = *member.type;
            const auto isHere = [&](const FieldRef& field) {
                return field.form != Form::Missing && field.member == index;
            };
            const bool isWholeBytes = type.packedBits && *type.packedBits % 8 == 0;
            const bool isPlain = (isOnByte || type.alignment == 8) && isWholeBytes && type.alignment <= 8;
            isOnByte = (isWholeBytes && (isOnByte || type.alignment >= 8)) || type.isText();
            if (isPlain && std::ranges::none_of(original, isHere) && !referenced.contains(member.plainName())) {
                m_runBits += type.packedBits.value_or(0);
                continue;
            }
            const auto isOnlyNumber = [&](const FieldRef& field) {
                return !isHere(field) || field.form == Form::Signed || field.form == Form::Unsigned;
            };
            if (isPlain && !m_isBigEndian && type.isBigEndian != true && type.bits <= 32 &&
                std::ranges::all_of(original, isOnlyNumber) && !referenced.contains(member.plainName())) {
                if (m_runBits % 64 + type.bits > 64)
                    endRun();
                for (std::size_t i = 0; i < fields.size(); ++i) {
                    if (isHere(original[i]))
                        *fields[i] = {original[i].slot, original[i].form,
                                      std::uint32_t(m_members.size() + m_runBits / 64), std::uint8_t(m_runBits % 64),
                                      std::uint8_t(type.bits)};
                }
                m_runBits += type.bits;
                continue;
            }
            endRun();
            // LTTng-UST gives a thread's name a 17th byte, which is always zero.
            const bool hasTerminator = type.packedBits == 136 && member.plainName() == "procname";
            const bool isName = isPlain && type.isText() && (type.packedBits == 128 || hasTerminator);
            for (std::size_t i = 0; i < fields.size(); ++i) {
                if (isHere(original[i]))
                    *fields[i] = {original[i].slot, isName ? Form::TwoWords : original[i].form,
                                  std::uint32_t(m_members.size())};
            }
            m_runBits = isName ? 128 : 0;
            endRun(std::endian::native == std::endian::big);
            m_runBits = isName && hasTerminator ? 8 : 0;
            if (!isName)
                m_members.push_back({"f" + std::to_string(m_members.size()), member.type});
            if (referenced.contains(member.plainName()))
                m_members.back().name = member.name;
        }
        endRun();
        return finishType({.kind = FieldType::Kind::Struct, .alignment = scope->alignment, .members = m_members});
    }

private:
    void endRun() { endRun(m_isBigEndian); }

    void endRun(bool isBigEndian)
    {
        while (m_runBits > 0) {
            const auto bits = static_cast<unsigned>(std::min<std::uint64_t>(m_runBits, 64));
            TypePtr& word = m_words[{bits, isBigEndian}];
            if (!word)
                word = finishType({.alignment = 8, .bits = bits, .isBigEndian = isBigEndian});
            m_members.push_back({"f" + std::to_string(m_members.size()), word});
            m_runBits -= bits;
        }
    }

    bool m_isBigEndian;
    std::vector<Member> m_members;
    std::uint64_t m_runBits = 0;
    std::map<std::pair<unsigned, bool>, TypePtr> m_words;
};

kernel::EventType eventType(const Metadata& metadata, const EventClass& event)
{
    kernel::EventType type =
        metadata.isUserSpace()
            ? kernel::EventType{event.name, kernel::EventKind::User}
            : kernel::classifyKernelEvent(event.name,
                                          metadata.isPerf() ? kernel::Tracepoints::Kernel : kernel::Tracepoints::Lttng);
    type.hasFileTable = memberNamed(event.payload, {"file_table_address"}) != nullptr;
    type.channel = event.streamClass;
    return type;
}

std::vector<TrackedRef> trackedRefs(const Metadata& metadata, std::size_t event, const TrackedFields& tracked)
{
    std::vector<TrackedRef> refs;
    if (event >= tracked.size() || tracked[event].empty())
        return refs;
    const std::vector<FieldPlace> places = fieldPlaces(metadata, metadata.events[event]);
    for (const std::uint32_t position : tracked[event])
        refs.push_back({places.at(position), {{}, Form::Any, places.at(position).path.front().index}});
    return refs;
}

/// All the events of a stream share its context, so that keeps what any of them wants.
void condenseContexts(EventLayouts& layouts, Condenser& condenser)
{
    std::map<std::uint64_t, std::pair<std::vector<FieldRef*>, Names>> byStream;
    for (std::size_t i = 0; i < layouts.metadata.events.size(); ++i) {
        const EventClass& event = layouts.metadata.events[i];
        auto& [kept, referenced] = byStream[event.streamClass];
        for (FieldRef& field : layouts.contexts[i])
            kept.push_back(&field);
        for (TrackedRef& ref : layouts.tracked[i]) {
            if (ref.place.scope == FieldPlace::Scope::StreamContext)
                kept.push_back(&ref.outermost);
        }
        for (const TypePtr& scope : {event.context, event.payload}) {
            if (scope)
                collectReferences(*scope, referenced);
        }
    }
    for (auto& [id, wants] : byStream) {
        TypePtr& context = layouts.metadata.streams.at(id).eventContext;
        context = condenser.condense(context, wants.first, wants.second);
    }
}

} // namespace

std::vector<kernel::EventType> eventTypes(const Metadata& metadata)
{
    std::vector<kernel::EventType> types;
    types.reserve(metadata.events.size());
    for (const EventClass& event : metadata.events) {
        types.push_back(eventType(metadata, event));
        for (FieldPlace& place : fieldPlaces(metadata, event))
            types.back().fields.push_back(std::move(place.field));
    }
    return types;
}

EventLayouts layOutEvents(const Metadata& metadata, Payloads payloads, const EventRequest* request,
                          const TrackedFields& tracked)
{
    EventLayouts result{metadata};
    Condenser condenser(metadata.isBigEndian);
    for (std::size_t i = 0; i < metadata.events.size(); ++i) {
        EventClass& event = result.metadata.events[i];
        const kernel::EventType type = eventType(metadata, event);
        std::vector<kernel::WantedField> wanted = kernel::wantedFields(type);
        if (request) {
            std::erase_if(wanted, [&](const kernel::WantedField& field) {
                return type.kind != kernel::EventKind::Switch ||
                       (field.slot != kernel::slotOf(&kernel::Switch::prevTid) &&
                        field.slot != kernel::slotOf(&kernel::Switch::nextTid));
            });
            result.isWanted.push_back(request->filter.wantsName(event.name));
        }
        if (!memberNamed(metadata.streams.at(event.streamClass).packetContext, {"cpu_id"}))
            wanted.push_back({{kernel::Slot::Kind::Cpu}, {"perf_cpu", "cpu_id"}});
        std::vector<FieldRef>& fields = result.fields.emplace_back(locate(wanted, event.payload));
        const TypePtr& context = metadata.streams.at(event.streamClass).eventContext;
        const auto hasContext = [&](std::string_view name) { return memberNamed(context, {name}) != nullptr; };
        std::vector<kernel::WantedField> wantedOfContext;
        if (!request)
            wantedOfContext = kernel::wantedContexts(type, hasContext);
        else if (request->takesTidFromContext)
            wantedOfContext = {{kernel::slotOf(&kernel::Switch::prevTid), {"tid", "vtid"}}};
        result.contexts.push_back(context ? locate(wantedOfContext, context) : std::vector<FieldRef>());
        const std::size_t ownFields = fields.size();
        if (request && result.isWanted[i] && request->needsFields() && event.payload) {
            for (std::uint32_t member = 0; member < event.payload->members.size(); ++member)
                fields.push_back({{}, Form::Any, member});
        }
        std::vector<FieldRef*> kept;
        kept.reserve(fields.size());
        for (FieldRef& field : fields)
            kept.push_back(&field);
        for (TrackedRef& ref : result.tracked.emplace_back(trackedRefs(metadata, i, tracked))) {
            if (ref.place.scope == FieldPlace::Scope::Payload)
                kept.push_back(&ref.outermost);
        }
        if (payloads == Payloads::Condensed)
            event.payload = condenser.condense(event.payload, kept);
        result.members.emplace_back(fields.begin() + qsizetype(ownFields), fields.end());
        fields.resize(ownFields);
    }
    // Under a request, the contexts are written out as they are declared.
    if (payloads == Payloads::Condensed && !request)
        condenseContexts(result, condenser);
    return result;
}

} // namespace stallview::ctf
