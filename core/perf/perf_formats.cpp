#include "core/perf/perf_formats.h"

#include "core/model/recordable.h"
#include "core/model/text.h"
#include "core/perf/scheduler_shapes.h"
#include "core/perf/tracing_data.h"

#include <bit>
#include <set>

namespace stallview::perf {
namespace {

using tracepoints::Format;
using tracepoints::FormatField;

Format formatOfWords(std::size_t id, std::string name, const std::vector<std::string>& words)
{
    Format format{
        .id = std::uint32_t(id), .name = std::move(name), .isBigEndian = std::endian::native == std::endian::big};
    for (const std::string& word : words) {
        const bool isAddress = word == "ip" || word == "addr";
        format.fields.push_back({.name = word,
                                 .offset = std::uint32_t(8 * format.fields.size()),
                                 .size = 8,
                                 .isSigned = !isAddress,
                                 .isHexadecimal = isAddress});
    }
    return format;
}

std::string nameOfAttr(const Attr& attr)
{
    if (!attr.name.empty())
        return attr.name;
    if (attr.isCpuProfile())
        return attr.type == PERF_TYPE_HARDWARE          ? "cycles"
               : attr.config == PERF_COUNT_SW_CPU_CLOCK ? "cpu-clock"
                                                        : "task-clock";
    return (attr.isTracepoint() ? "tracepoint " : "counter " + std::to_string(attr.type) + '/') +
           std::to_string(attr.config);
}

/// The first few, for a sentence.
QString listOfNames(const QStringList& names)
{
    constexpr qsizetype listed = 5;
    return printable(names.mid(0, listed).join(", ")) + (names.size() > listed ? " and others" : "");
}

} // namespace

PerfFormats::PerfFormats(const PerfFile& file)
{
    const PerfHeader& header = file.header;
    std::map<std::uint64_t, Format> known = formatsInTracingData(header.tracingData);
    const bool goesByShape = known.empty();
    if (goesByShape)
        known = schedulerFormatsByShape(file);

    std::set<std::uint64_t> seen;
    const Attr* profile = nullptr;
    QStringList withoutFormat;
    QStringList incomplete;
    QStringList withoutProfile;
    for (std::size_t i = 0; i < header.attrs.size(); ++i) {
        const Attr& attr = header.attrs[i];
        const auto noteIn = [&](QStringList& names) {
            if (file.samples[i].count > 0)
                names << QString::fromStdString(ofAttrs.back().name);
        };
        if (!attr.isTracepoint()) {
            ofAttrs.push_back(formatOfWords(i, nameOfAttr(attr), {"ip", "period", "addr"}));
            // Two clocks would count the same time twice. The cores of a hybrid CPU each have their own counter.
            if (!profile && attr.isCpuProfile() && file.samples[i].count > 0)
                profile = &attr;
            ofAttrs.back().isSample =
                profile && attr.isCpuProfile() &&
                (attr.type != profile->type || std::uint32_t(attr.config) == std::uint32_t(profile->config)) &&
                (attr.type == PERF_TYPE_SOFTWARE) == (profile->type == PERF_TYPE_SOFTWARE);
            if (!ofAttrs.back().isSample)
                noteIn(withoutProfile);
        } else if (const auto found = known.find(attr.config); found == known.end() || !attr.has(PERF_SAMPLE_RAW)) {
            // Under a name that the states do not know, since it has no fields for them.
            ofAttrs.push_back({.name = "unread:" + nameOfAttr(attr)});
            noteIn(withoutFormat);
        } else {
            Format& format = ofAttrs.emplace_back(found->second);
            format.name = format.system + ':' + format.name;
            if (attr.isSampled || !seen.insert(attr.config).second) {
                noteIn(incomplete);
                format.name.insert(0, attr.isSampled ? "sampled:" : "repeated:");
                format.system.clear();
            }
        }
        ofAttrs.back().id = std::uint32_t(i);
        ofAttrs.back().isSideband = attr.isDummy();
        ofAttrs.back().hasStacks = attr.has(PERF_SAMPLE_CALLCHAIN) || ofAttrs.back().isSample;
    }

    areSwitchesInOnly = std::ranges::count(ofAttrs, "sched:sched_switch", &Format::name) > 0;
    if (file.hasSwitchRecords && (!areSwitchesInOnly || header.followsSomeThreads))
        switches = formatOfWords(ofAttrs.size(), "switch-events:sched_switch", {"prev_pid", "next_pid", "prev_state"});
    newProcess = formatOfWords(ofAttrs.size() + 1, "perf:new_process", {"pid", "parent"});
    mapping = formatOfWords(ofAttrs.size() + 2, "perf:mapping", {"pid", "begin", "size", "offset", "inode"});
    mapping.fields.push_back(
        {.name = "build_id", .kind = FormatField::Kind::Text, .offset = 40, .size = 40, .width = 1});
    mapping.fields.push_back({.name = "path",
                              .kind = FormatField::Kind::Text,
                              .storage = FormatField::Storage::Rest,
                              .offset = 80,
                              .width = 1});
    newProcess.isSideband = mapping.isSideband = true;

    if (goesByShape && !known.empty())
        diagnostics.push_back({Diagnostic::Kind::Skipped, "lacks the formats of its tracepoints, so the scheduler's "
                                                          "were inferred from what their records look like."});
    if (!withoutFormat.isEmpty())
        diagnostics.push_back({Diagnostic::Kind::Skipped,
                               "has " + counted(withoutFormat.size(), "tracepoint") +
                                   " without a format or without data, of which only time, CPU and thread are known.",
                               "End perf record with Ctrl+C or SIGINT, and copy the whole file."});
    if (!incomplete.isEmpty())
        diagnostics.push_back(
            {Diagnostic::Kind::Skipped,
             "has only samples, or a second copy, of " + listOfNames(incomplete) +
                 ". Those are listed in Events, and tell nothing of the states.",
             "Name each tracepoint once, and give a frequency only to the samples: -e cpu-clock/freq=99/"});
    if (!withoutProfile.isEmpty())
        diagnostics.push_back(
            {Diagnostic::Kind::NotRecorded, "has samples of " + listOfNames(withoutProfile) +
                                                ", which are listed in Events and are in no flame graph."});
    if (std::ranges::any_of(header.attrs, [](const Attr& attr) { return attr.has(PERF_SAMPLE_STACK_USER); }))
        diagnostics.push_back(
            {Diagnostic::Kind::Skipped,
             "has copies of user stacks, from --call-graph dwarf. They are not unwound, so user code has no callers.",
             howToRecord(Tracer::Perf, {Recordable::UserCallers})});
}

std::vector<const Format*> PerfFormats::recorded() const
{
    std::vector<const Format*> formats{&mapping, &newProcess};
    for (const Format& format : ofAttrs) {
        if (!format.isSideband)
            formats.push_back(&format);
    }
    if (switches)
        formats.push_back(&*switches);
    return formats;
}

} // namespace stallview::perf
