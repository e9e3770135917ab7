#include "core/tracepoints/normaliser.h"

#include "core/tracepoints/raw_syscalls.h"

#include <sched.h>

namespace stallview::tracepoints {
namespace {

using kernel::Event;
using kernel::EventField;
using kernel::EventValues;

std::string_view bareName(const Format& format)
{
    return std::string_view(format.name).substr(format.name.find(':') + 1);
}

kernel::EventType classify(const std::string& system, std::string_view name)
{
    return kernel::classifyKernelEvent(system + ':' + std::string(name), kernel::Tracepoints::Kernel);
}

EventField eventFieldOf(const FormatField& field)
{
    using enum EventField::Kind;
    const EventField::Kind kind = field.kind == FormatField::Kind::Text ? Text
                                  : field.kind == FormatField::Kind::Array
                                      ? field.isSigned ? SignedArray : UnsignedArray
                                  : field.isSigned ? Signed
                                                   : Unsigned;
    return {field.name, kind, false, field.isHexadecimal, field.labels};
}

/// Under the names of LTTng's contexts.
std::vector<EventField> contextFields(const Format& format)
{
    using enum EventField::Kind;
    std::vector<EventField> fields{{"tid", Signed, true}, {"pid", Signed, true}, {"procname", Text, true}};
    if (format.hasStacks)
        fields.insert(fields.end(), {{"callstack_kernel", UnsignedArray, true, true},
                                     {"callstack_user", UnsignedArray, true, true},
                                     {"callstack_functions", Text, true}});
    return fields;
}

void appendWord(std::string& out, std::uint64_t word)
{
    out.append(reinterpret_cast<const char*>(&word), sizeof word);
}

} // namespace

Normaliser::Normaliser(kernel::TraceBuilder& builder, kernel::EventOrigin origin, const Survey& survey)
    : m_builder(builder), m_host(origin.host), m_provider(builder.provider(m_host)), m_lastThreads(kernel::maxCpus + 1)
{
    for (const Format* format : survey.formats) {
        if (format->id < maxFormats)
            declare(*format, survey);
    }
    m_typesNumber = builder.addTypes(std::move(origin), m_types);
    for (std::size_t i = 0; i < m_types.size(); ++i) {
        Plan& plan = m_plans[i];
        for (const std::uint32_t position : m_types[i].trackedFields)
            plan.tracked.push_back(plan.sources[position]);
        plan.hasTexts |= !plan.tracked.empty();
    }
}

void Normaliser::declare(const Format& format, const Survey& survey)
{
    m_formats.resize(std::max<std::size_t>(m_formats.size(), format.id + 1));
    KnownFormat& known = m_formats[format.id];
    std::vector<Source> sources;
    for (const FormatField& field : format.fields)
        sources.push_back({field, sources.size()});
    kernel::EventType type = classify(format.system, bareName(format));
    const bool isEntry = isRawSyscallEntry(format);
    if (isRawSyscallExit(format))
        type.subject = "unknown";
    known.type = addType(type, format, sources);
    known.identifies = bareName(format) == "task_rename" || bareName(format) == "task_newtask";
    if (!isEntry && !isRawSyscallExit(format))
        return;

    known.number = format.field("id");
    known.numberPosition = std::size_t(known.number - format.fields.data());
    std::set<std::string_view> namedEvents;
    for (const Format* other : survey.formats)
        namedEvents.insert(bareName(*other));
    for (const std::string_view call : kernel::syscallNames(survey.architecture)) {
        const std::string name = (isEntry ? "sys_enter_" : "sys_exit_") + std::string(call);
        std::vector<Source> named = isEntry ? std::vector<Source>() : sources;
        for (FormatField& argument : namedArguments(format, call))
            named.push_back({std::move(argument), std::size_t(format.field("args") - format.fields.data())});
        // Where the call has events of its own too, it must not count twice.
        const kernel::EventType ofCall = namedEvents.contains(name) ? classify("", "") : classify("syscalls", name);
        known.typeByNumber.push_back(call.empty() ? known.type : addType(ofCall, format, std::move(named)));
    }
}

std::uint16_t Normaliser::addType(kernel::EventType type, const Format& format, std::vector<Source> sources)
{
    if (m_types.size() == noType)
        return noType;
    type.name = format.name;
    type.isSample = format.isSample;
    type.isSideband = format.isSideband;
    Plan plan{.hasCaller = type.kind == kernel::EventKind::SyscallEntry || type.kind == kernel::EventKind::SyscallExit,
              .isSideband = format.isSideband};
    for (const kernel::WantedField& field : kernel::wantedFields(type)) {
        const bool isText = field.slot.kind == kernel::Slot::Kind::Text;
        const auto found = std::ranges::find_if(sources, [&](const Source& source) {
            return source.field.kind == (isText ? FormatField::Kind::Text : FormatField::Kind::Integer) &&
                   std::ranges::count(field.names, source.field.name) > 0;
        });
        plan.hasTexts |= isText;
        if (found != sources.end() || isText)
            plan.wanted.emplace_back(field.slot, found != sources.end() ? *found : Source());
    }
    for (const Source& source : sources)
        type.fields.push_back(eventFieldOf(source.field));
    std::uint8_t context = 0;
    for (EventField& field : contextFields(format)) {
        type.fields.push_back(std::move(field));
        sources.push_back({.context = static_cast<Context>(++context)});
    }
    plan.sources = std::move(sources);
    m_plans.push_back(std::move(plan));
    m_types.push_back(std::move(type));
    return static_cast<std::uint16_t>(m_types.size() - 1);
}

[[gnu::flatten]] void Normaliser::add(const Record& record, Time time, NormalBlock& block)
{
    if (record.format->id >= m_formats.size())
        return;
    const KnownFormat& known = m_formats[record.format->id];
    std::uint16_t type = known.type;
    if (!record.lacks(known.numberPosition) && !record.isNarrow) {
        if (const std::uint64_t number = record.integer(*known.number).value_or(-1); number < known.typeByNumber.size())
            type = known.typeByNumber[number];
    }
    if (type == noType)
        return;
    const Plan& plan = m_plans[type];
    const int cpu = std::size_t(record.cpu) < kernel::maxCpus ? record.cpu : Event::absent;
    if (auto& [tid, pid] = m_lastThreads[cpu + 1]; tid != record.tid || pid != record.pid) {
        tid = record.tid;
        pid = record.pid;
        add({.tid = tid, .pid = pid, .name = record.comm, .isNameCurrent = false}, time, block);
    }
    if (known.identifies) [[unlikely]]
        identify(record, time, block);

    // Filled in place: copying a record just written in small pieces stalls the CPU.
    auto& [event, step] = block.items.emplace_back();
    step = plan.isSideband ? NormalBlock::Step::Sideband : NormalBlock::Step::Event;
    event.time = time;
    event.type = type;
    event.cpu = static_cast<std::int16_t>(cpu);
    event.text = plan.hasTexts ? static_cast<std::uint32_t>(block.texts.size()) : 0;
    if (!plan.tracked.empty())
        copyValues(record, plan.tracked, block.texts);
    for (const auto& [slot, source] : plan.wanted) {
        const bool isThere = !record.lacks(source.position);
        if (slot.kind == kernel::Slot::Kind::Text)
            block.texts.append(isThere ? record.text(source.field) : std::string_view()).push_back('\0');
        else if (const auto value = isThere ? record.integer(source.field) : std::nullopt)
            slot.store(event, static_cast<std::int64_t>(*value));
    }
    // In case it has no text after its values.
    if (!plan.tracked.empty())
        block.texts += '\0';
    if (plan.hasCaller)
        event.set(kernel::Caller{record.tid, record.pid});
}

void Normaliser::add(const kernel::ThreadIdentity& thread, Time time, NormalBlock& block)
{
    auto& [event, step] = block.items.emplace_back();
    step = thread.isNameCurrent ? NormalBlock::Step::Identity : NormalBlock::Step::LooseIdentity;
    event.time = time;
    event.set(NormalBlock::Numbers{thread.tid, thread.pid, thread.namespaceTid, thread.parent});
    if (!thread.name.empty()) {
        event.text = static_cast<std::uint32_t>(block.texts.size());
        block.texts.append(thread.name).push_back('\0');
    }
}

void Normaliser::passOther(const NormalBlock::Item& item, const char* texts)
{
    using enum NormalBlock::Step;
    const auto [tid, pid, namespaceTid, parent] = item.event.as<NormalBlock::Numbers>();
    if (item.step == Sideband)
        m_builder.addSideband(m_typesNumber, item.event, texts);
    else if (item.step == NewThread)
        m_provider.identify({.tid = tid, .pid = valueOf(m_provider.pidOf(parent))});
    else
        m_provider.identify({tid, pid, texts + item.event.text, namespaceTid, parent, item.step == Identity});
}

[[gnu::noinline]] void Normaliser::identify(const Record& record, Time time, NormalBlock& block)
{
    const auto integer = [&](std::string_view name) {
        const FormatField* field = record.format->field(name);
        return field && !record.lacks(field - record.format->fields.data()) ? record.integer(*field) : std::nullopt;
    };
    // Some kernels' task_rename has no pid, though a thread can rename another.
    const std::optional<std::uint64_t> tid = integer("pid");
    const FormatField* name = record.format->field("newcomm");
    const std::optional<std::uint64_t> flags = integer("clone_flags");
    if (!tid)
        return;
    kernel::ThreadIdentity facts{.tid = static_cast<int>(*tid)};
    if (name)
        facts.name = record.text(*name);
    else if (flags && (*flags & CLONE_THREAD) == 0)
        facts.pid = facts.tid;
    else if (flags && record.pid > 0)
        facts.pid = record.pid;
    else if (flags)
        facts.parent = record.tid;
    add(facts, time, block);
    if (facts.parent != Event::absent)
        block.items.back().step = NormalBlock::Step::NewThread;
}

[[gnu::noinline]] void Normaliser::copyValues(const Record& record, const std::vector<Source>& tracked,
                                              std::string& texts)
{
    kernel::EventValuesWriter writer(texts, tracked.size());
    const auto addText = [&](std::string_view text) {
        writer.addBytes([&](std::string& out) { out += text.substr(0, EventValues::longestText); });
    };
    const auto addStack = [&](std::span<const std::uint64_t> stack) {
        if (record.kernelStack.empty() && record.userStack.empty() && record.kernelFunctions.empty())
            return writer.skip();
        writer.addBytes([&](std::string& out) {
            for (const std::uint64_t address : stack.first(std::min(stack.size(), EventValues::longestArray)))
                appendWord(out, address);
        });
    };
    for (const auto& [field, position, context] : tracked) {
        const int id = context == Context::Tid ? record.tid : record.pid;
        const bool isThere = context == Context::None && !record.lacks(position);
        const std::optional<std::string_view> bytes = isThere ? record.bytes(field) : std::nullopt;
        if ((context == Context::Tid || context == Context::Pid) && id != Event::absent) {
            writer.addBits(id);
        } else if (context == Context::Name || context == Context::KernelFunctions) {
            addText(context == Context::Name ? record.comm : record.kernelFunctions);
        } else if (context == Context::KernelStack || context == Context::UserStack) {
            addStack(context == Context::KernelStack ? record.kernelStack : record.userStack);
        } else if (!bytes) {
            writer.skip();
        } else if (field.kind == FormatField::Kind::Integer) {
            writer.addBits(record.integer(field).value_or(0));
        } else if (field.kind == FormatField::Kind::Text) {
            addText(record.text(field));
        } else {
            writer.addBytes([&, &field = field](std::string& out) {
                for (std::size_t i = 0; i < std::min(bytes->size() / field.width, EventValues::longestArray); ++i)
                    appendWord(out, record.element(field, *bytes, i));
            });
        }
    }
    writer.finish();
}

void Normaliser::noteGap(int cpu, TimeRange range)
{
    m_builder.noteGap(m_typesNumber, 0, cpu, range);
    m_provider.openGap(cpu, range);
}

} // namespace stallview::tracepoints
