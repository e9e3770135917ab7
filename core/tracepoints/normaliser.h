#pragma once

#include "core/kernel/event_names.h"
#include "core/kernel/trace_builder.h"
#include "core/tracepoints/normal_block.h"
#include "core/tracepoints/tracepoint_file.h"

namespace stallview::tracepoints {

/// Turns records into the events that the state provider and the trackers read. Each numbered system call becomes
/// an event type of its own, with named arguments, as LTTng records it.
class Normaliser {
public:
    /// Declares the survey's formats to the builder, whose trackers must be made by now.
    Normaliser(kernel::TraceBuilder& builder, kernel::EventOrigin origin, const Survey& survey);

    // For the thread that reads the file. The time replaces the record's own.
    void add(const Record& record, Time time, NormalBlock& block);
    static void add(const kernel::ThreadIdentity& thread, Time time, NormalBlock& block);

    // For the thread that follows the states.
    void pass(const NormalBlock::Item& item, const char* texts)
    {
        if (item.step == NormalBlock::Step::Event) [[likely]]
            m_builder.add(m_typesNumber, item.event, texts);
        else
            passOther(item, texts);
    }
    void noteGap(int cpu, TimeRange range);

private:
    /// The order is that of contextFields().
    enum class Context : std::uint8_t { None, Tid, Pid, Name, KernelStack, UserStack, KernelFunctions };
    /// Where a value comes from.
    struct Source {
        FormatField field;
        /// Its position for Record::lacks().
        std::size_t position = maxFields;
        Context context = Context::None;
    };
    /// How to make the events of one type.
    struct Plan {
        std::vector<Source> sources;
        std::vector<std::pair<kernel::Slot, Source>> wanted;
        std::vector<Source> tracked;
        bool hasTexts = false;
        bool hasCaller = false;
        bool isSideband = false;
    };
    static constexpr std::uint16_t noType = 0xffff;
    struct KnownFormat {
        std::uint16_t type = noType;
        /// For a raw system call: the field with its number, its position, and the type for each number.
        const FormatField* number = nullptr;
        std::size_t numberPosition = maxFields;
        std::vector<std::uint16_t> typeByNumber;
        /// For task_rename and task_newtask.
        bool identifies = false;
    };

    void declare(const Format& format, const Survey& survey);
    std::uint16_t addType(kernel::EventType type, const Format& format, std::vector<Source> sources);
    static void identify(const Record& record, Time time, NormalBlock& block);
    static void copyValues(const Record& record, const std::vector<Source>& tracked, std::string& texts);
    void passOther(const NormalBlock::Item& item, const char* texts);

    kernel::TraceBuilder& m_builder;
    HostId m_host;
    kernel::StateProvider& m_provider;
    /// By id.
    std::vector<KnownFormat> m_formats;
    std::vector<kernel::EventType> m_types;
    std::vector<Plan> m_plans;
    std::size_t m_typesNumber = 0;
    /// By CPU, the tid and pid that the states were last told of.
    std::vector<std::pair<int, int>> m_lastThreads;
};

} // namespace stallview::tracepoints
