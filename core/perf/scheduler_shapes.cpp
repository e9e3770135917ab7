#include "core/perf/scheduler_shapes.h"

#include "core/tracepoints/tep_format.h"

namespace stallview::perf {
namespace {

using tracepoints::Format;
using tracepoints::FormatField;

constexpr std::uint32_t commonFieldBytes = 8;

/// The fields follow one another. A name that ends in "comm" is a thread's name, "prev_state" a long, any other an int.
Format schedulerFormat(const char* name, std::initializer_list<std::string_view> fields, bool isBigEndian)
{
    Format format{.name = name, .system = "sched", .isBigEndian = isBigEndian};
    std::uint32_t offset = commonFieldBytes;
    for (const std::string_view field : fields) {
        const bool isText = field.ends_with("comm");
        const std::uint8_t size = isText ? 16 : field == "prev_state" ? 8 : 4;
        format.fields.push_back({.name = std::string(field),
                                 .kind = isText ? FormatField::Kind::Text : FormatField::Kind::Integer,
                                 .offset = offset,
                                 .size = size,
                                 .width = isText ? std::uint8_t{1} : size,
                                 .isSigned = true});
        offset += size;
    }
    return format;
}

bool hasShape(const tracepoints::Record& record)
{
    // perf pads the data, with the four bytes of its size, to a multiple of eight.
    const FormatField& last = record.format->fields.back();
    if (record.payload.size() != (last.offset + last.size + 4 + 7) / 8 * 8 - 4)
        return false;
    return std::ranges::all_of(record.format->fields, [&](const FormatField& field) {
        if (const std::string_view text = record.text(field); field.kind == FormatField::Kind::Text)
            return !text.empty() && text.size() < field.size && std::uint8_t(text.front()) >= ' ';
        const auto value = std::int64_t(record.integer(field).value_or(-1));
        if (field.name == "prev_pid")
            return record.integer(field) == record.integer(tracepoints::commonPidField());
        return field.name.ends_with("prio")
                   ? value >= -1 && value < 140
                   : value >= 0 && value <= (field.name.ends_with("pid") ? 1 << 22 : kernel::maxCpus);
    });
}

/// How many of the tracepoint's first records there are, if they all have the shape and pass the test.
template <class Test>
std::optional<std::size_t> countWithShape(const PerfFile& file, std::uint64_t id, const Format& format, Test test)
{
    for (std::size_t i = 0; i < file.header.attrs.size(); ++i) {
        if (!file.header.attrs[i].isTracepoint() || file.header.attrs[i].config != id)
            continue;
        std::size_t passed = 0;
        for (const std::string& data : file.samples[i].examples) {
            const tracepoints::Record record{.format = &format, .payload = data};
            if (!hasShape(record))
                return std::nullopt;
            passed += test(record) ? 1 : 0;
        }
        return file.samples[i].examples.empty() && file.samples[i].count > 0 ? std::nullopt : std::optional(passed);
    }
    return std::nullopt;
}

} // namespace

std::map<std::uint64_t, Format> schedulerFormatsByShape(const PerfFile& file)
{
    constexpr std::size_t enoughRecords = 4;
    const bool isBigEndian = file.header.isBigEndian;
    const auto always = [](const tracepoints::Record&) { return true; };
    const Format switches = schedulerFormat(
        "sched_switch", {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"},
        isBigEndian);
    const auto found = std::ranges::find_if(file.header.attrs, [&](const Attr& attr) {
        return attr.isTracepoint() && countWithShape(file, attr.config, switches, always) >= enoughRecords;
    });
    if (found == file.header.attrs.end())
        return {};
    const std::uint64_t id = found->config;
    std::map<std::uint64_t, Format> formats{{id, switches}};

    // The three wake-ups look alike, but the kernel numbers its tracepoints in the order of its source. Where a build
    // reverses that, sched_process_exit is in the place of sched_waking, and tells of the thread that it happens in.
    const auto isOfAnother = [](const tracepoints::Record& record) {
        return record.integer(*record.format->field("pid")) != record.integer(tracepoints::commonPidField());
    };
    for (Format wakeup : {schedulerFormat("", {"comm", "pid", "prio", "target_cpu"}, isBigEndian),
                          schedulerFormat("", {"comm", "pid", "prio", "success", "target_cpu"}, isBigEndian)}) {
        if (countWithShape(file, id + 3, wakeup, isOfAnother) < enoughRecords)
            continue;
        for (const auto& [distance, name] :
             {std::pair(1, "sched_wakeup_new"), {2, "sched_wakeup"}, {3, "sched_waking"}}) {
            wakeup.name = name;
            if (countWithShape(file, id + distance, wakeup, always))
                formats[id + distance] = wakeup;
        }
        const Format migrations =
            schedulerFormat("sched_migrate_task", {"comm", "pid", "prio", "orig_cpu", "dest_cpu"}, isBigEndian);
        if (countWithShape(file, id - 1, migrations, always))
            formats[id - 1] = migrations;
    }
    return formats;
}

} // namespace stallview::perf
