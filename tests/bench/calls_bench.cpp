#include "core/model/text.h"
#include "tests/bench/bench.h"
#include "tests/support/numbered_trace.h"
#include "tests/support/test_data.h"
#include "ui/timeline/scene.h"

#include <QFileInfo>

#include <random>

namespace stallview::bench {
namespace {

constexpr int tracedCpus = 4;
constexpr int callEventsPerPacket = 25'000;
constexpr int callPacketsPerCpu = 100;
constexpr std::uint64_t tracedFunctions = 2000;

/// As LTTng-UST 2.13 lays out lttng_ust_cyg_profile with the vpid, vtid and procname contexts.
constexpr auto callsMetadata = R"(/* CTF 1.8 */
typealias integer { size = 16; align = 8; } := u16;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 32; align = 8; signed = 1; } := i32;
typealias integer { size = 64; align = 8; } := u64;
typealias integer { size = 8; align = 8; signed = 1; encoding = UTF8; } := letter;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; u32 stream_id; }; };
env { hostname = "made-up"; domain = "ust"; tracer_name = "lttng-ust"; tracer_major = 2; tracer_minor = 13; };
clock { name = monotonic; freq = 1000000000; offset_s = 1700000000; };
typealias integer { size = 32; align = 8; map = clock.monotonic.value; } := stamp32;
typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := stamp;
stream {
    id = 0;
    packet.context := struct {
        stamp timestamp_begin; stamp timestamp_end; u64 content_size; u64 packet_size; u32 cpu_id;
    };
    event.header := struct {
        enum : u16 { compact = 0 ... 65534, extended = 65535 } id;
        variant <id> { struct { stamp32 timestamp; } compact; struct { u32 id; stamp timestamp; } extended; } v;
    } align(8);
    event.context := struct { i32 _vpid; i32 _vtid; letter _procname[17]; };
};
event { name = "lttng_ust_cyg_profile:func_entry"; id = 0; fields := struct { u64 _addr; u64 _call_site; }; };
event { name = "lttng_ust_cyg_profile:func_exit"; id = 1; fields := struct { u64 _addr; u64 _call_site; }; };
)";

struct [[gnu::packed]] CallEvent {
    std::uint16_t id = 0;
    std::uint32_t time = 0;
    std::int32_t pid = 0;
    std::int32_t tid = 0;
    std::array<char, 17> name{"worker"};
    std::uint64_t function = 0;
    std::uint64_t returnAddress = 0;
};

std::uint64_t addressOfFunction(std::uint64_t number)
{
    return 0x401000 + number * 256;
}

/// One thread that calls at random, up to 24 deep.
void writeCallStream(const QString& path, int cpu)
{
    std::mt19937_64 random(cpu);
    std::vector<CallEvent> open;
    std::uint64_t now = 1000;
    QByteArray stream;
    for (int packet = 0; packet < callPacketsPerCpu; ++packet) {
        const std::uint64_t begin = now;
        QByteArray events;
        for (int i = 0; i < callEventsPerPacket; ++i) {
            CallEvent event{.pid = 100, .tid = 100 + cpu};
            if (random() % 24 >= open.size()) {
                event.function = addressOfFunction(random() % tracedFunctions);
                event.returnAddress = (open.empty() ? addressOfFunction(0) : open.back().function) + 8 + random() % 8;
                open.push_back(event);
            } else {
                event = open.back();
                event.id = 1;
                open.pop_back();
            }
            now += 200 + random() % 2000;
            event.time = static_cast<std::uint32_t>(now);
            events.append(reinterpret_cast<const char*>(&event), sizeof event);
        }
        stream += test::plainPacket(cpu, begin, now, events);
    }
    test::writeFile(path, stream);
}

/// Ten million events, made on first use.
QString callsFolder()
{
    QString folder = QFileInfo(test::stallviewProgram()).path() + "/benchmark-calls";
    if (QFileInfo::exists(folder + "/ust/metadata"))
        return folder;
    for (int cpu = 0; cpu < tracedCpus; ++cpu)
        writeCallStream(folder + "/ust/channel0_" + QString::number(cpu), cpu);
    QString list;
    for (std::uint64_t i = 0; i < tracedFunctions; ++i)
        list += QStringLiteral("%1 T function_%2\n").arg(addressOfFunction(i), 16, 16, QChar('0')).arg(i);
    test::writeFile(folder + "/functions.nm", list.toLatin1());
    test::writeFile(folder + "/ust/metadata", callsMetadata);
    return folder;
}

const Registration callsGroup("calls", [] {
    const QString folder = callsFolder();
    const Duration yardstick = medianOf(3, [&] { timeOfProgram("babeltrace2", {"-o", "dummy", folder}); });
    const Duration load = percentile({timeOfColdLoad(folder), timeOfColdLoad(folder), timeOfColdLoad(folder)}, 0.5);
    report("10 M function events: cold load", formatDuration(load),
           "babeltrace2 -o dummy: " + formatDuration(yardstick));
    report("10 M function events: cold load / babeltrace2", ratioOf(load, yardstick), "target 0.60");
    report("10 M function events: private memory, workers included", formatBytes(peakMemoryOfColdLoad(folder)),
           "target 300 MB");
    ui::prepareLook();
    measureFrames("10 M function events", loaded(folder), 1);
});

} // namespace
} // namespace stallview::bench
