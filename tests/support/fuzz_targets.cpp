#include "tests/support/fuzz_targets.h"

#include "core/ctf/metadata/tsdl_writer.h"
#include "core/ctf/packet_run_plan.h"
#include "core/ctf/packets/stream_assembly.h"
#include "core/ctf/packets/stream_gaps.h"
#include "core/ctf/worker/event_layout.h"
#include "core/files/file_descriptor.h"
#include "core/ftrace/dat_file.h"
#include "core/ftrace/dat_mending.h"
#include "core/ftrace/text_file.h"
#include "core/jvm/finish.h"
#include "core/jvm/jfr/reader.h"
#include "core/jvm/logs/log_input.h"
#include "core/jvm/merge.h"
#include "core/load/bookmark_format.h"
#include "core/load/cache_directory.h"
#include "core/load/jvm_file.h"
#include "core/model/memory_store.h"
#include "core/perf/perf_source.h"
#include "tests/support/dat_writer.h"
#include "tests/support/perf_writer.h"
#include "tests/support/test_data.h"

#include <QBuffer>
#include <QStringEncoder>

#include <sys/mman.h>
#include <unistd.h>

namespace stallview::test {
namespace {

void promise(bool isKept, const char* what)
{
    if (!isKept)
        qFatal("Broken promise: %s", what);
}

bool finishReading(jvm::JvmReading reading)
{
    std::vector<jvm::JvmRecording> recordings =
        jvm::mergeRecordings(std::move(reading.recordings), reading.diagnostics);
    for (jvm::JvmRecording& recording : recordings) {
        jvm::tidyRecording(recording);
        const Jvm jvm = jvm::finishJvm(std::move(recording));
        promise(jvm.extent.begin <= jvm.extent.end, "a JVM's span runs forward");
    }
    return !recordings.empty();
}

bool fuzzJfr(const QByteArray& bytes)
{
    QBuffer file;
    file.setData(bytes);
    return file.open(QIODevice::ReadOnly) && finishReading(jvm::readJfr(file));
}

bool fuzzGcLog(const QByteArray& bytes)
{
    QBuffer file;
    // Some inputs are put where one block of the file ends and the next begins.
    const qsizetype blank = bytes.size() % 128 == 0 ? jvm::LogInput::blockBytes - bytes.size() / 2 : 0;
    file.setData(QByteArray(std::max<qsizetype>(blank, 0), '\n') + bytes);
    file.open(QIODevice::ReadOnly);
    Result<jvm::JvmReading> reading = load::readJvmFile(file);
    return reading && finishReading(std::move(*reading));
}

bool fuzzMetadata(const QByteArray& bytes)
{
    const Result<ctf::Metadata> metadata = ctf::parseMetadata(bytes);
    if (!metadata)
        return false;
    ctf::PacketFormat(*metadata).read(bytes, bytes.size());
    for (const ctf::Payloads payloads : {ctf::Payloads::AsDeclared, ctf::Payloads::Condensed}) {
        const ctf::EventLayouts layouts = ctf::layOutEvents(*metadata, payloads);
        for (std::size_t i = 0; i < layouts.fields.size(); ++i) {
            for (const ctf::FieldRef& field : layouts.fields[i])
                promise(field.form == ctf::FieldRef::Form::Missing ||
                            field.member < layouts.metadata.events[i].payload->members.size(),
                        "a wanted field is in the payload");
        }
        promise(!ctf::writeTsdl(layouts.metadata).empty(), "metadata can be written");
    }
    return true;
}

QByteArray metadataOf(const QString& name)
{
    return readFile(recording(name) + (name == "perf-sched" ? "/ctf/metadata" : "/kernel/metadata"));
}

bool fuzzPacketIndex(const QByteArray& bytes)
{
    static const ctf::PacketFormat format(*ctf::parseMetadata(metadataOf("lossy")));
    std::vector<ctf::IndexedFile> files;
    // Two overlapping files, for the joining of streams.
    for (QByteArray content : {bytes, bytes.mid(bytes.size() / 3)}) {
        QBuffer file(&content);
        file.open(QIODevice::ReadOnly);
        ctf::PacketIndex index = ctf::indexPackets(file, format);
        qint64 reached = 0;
        for (const ctf::Packet& packet : index.packets) {
            promise(packet.offset >= reached && packet.size > 0 && packet.time.begin <= packet.time.end,
                    "packets lie in a row");
            reached = packet.offset + packet.size;
        }
        promise(reached <= content.size(), "packets lie in their file");
        if (!index.packets.empty())
            files.push_back({{"channel_1_" + QString::number(files.size()), content.size()}, std::move(index)});
    }
    ctf::Recording joined{.sources = {ctf::Source()}};
    joined.sources[0].streams = ctf::assembleStreams(std::move(files), joined.diagnostics);
    for (const ctf::Stream& stream : joined.sources[0].streams)
        ctf::gapsBetweenPackets(stream, 0);
    return !ctf::planPacketRuns(ctf::streamsIn(joined, ctf::allTime), 2).empty();
}

/// The chunks are not the fuzzer's to change, since only a checksum can vouch for them.
bool fuzzCache(const QByteArray& bytes)
{
    static const std::vector<TrackBlock> chunks(64);
    const std::optional<Trace> trace = load::readCacheDirectory(bytes, std::as_bytes(std::span(chunks)));
    if (!trace)
        return false;
    for (const Thread& thread : trace->threads) {
        thread.marks.latestAt(trace->extent.end);
        thread.states.parts().blockBegins.partitionPoint(0, thread.states.parts().blocks.size(),
                                                         [](Time at) { return at < Time::max(); });
    }
    for (const Cpu& cpu : trace->cpus)
        cpu.threadAt(trace->extent.end);
    return true;
}

QByteArray smallCacheDirectory()
{
    Trace trace = *load({recording("sched-only")});
    trace.threads.resize(2);
    trace.cpus.resize(1);
    return load::writeCacheDirectory(trace, [](const void*) { return 0; });
}

bool fuzzBookmarks(const QByteArray& bytes)
{
    const Result<load::StoredBookmarks> bookmarks = load::parseBookmarks(bytes);
    if (!bookmarks)
        return bool(load::parseFormat1Bookmarks(bytes));
    const Result<load::StoredBookmarks> again = load::parseBookmarks(load::serializeBookmarks(*bookmarks));
    promise(again && *again == *bookmarks, "bookmarks survive saving");
    return true;
}

/// Loads a trace of one file, and reads its events again.
bool fuzzTraceFile(const source::TraceFormat& format, const QByteArray& bytes)
{
    const files::FileDescriptor file(memfd_create("fuzz", MFD_CLOEXEC));
    file.writeAll({std::as_bytes(std::span(bytes.constData(), std::size_t(bytes.size())))});
    const QString path = QStringLiteral("/proc/%1/fd/%2").arg(getpid()).arg(file.get());
    const std::shared_ptr<const source::TraceSource> source = format.open({{{path, {path}}}});
    Result<source::SourceLoad> loaded = source->load(std::make_shared<MemoryStore>(), {}, {}, {});
    if (!loaded)
        return false;
    const auto trace = std::make_shared<const Trace>(std::move(loaded->trace));
    promise(trace->extent.begin <= trace->extent.end, "a trace's span runs forward");
    const auto events = source->openEvents(trace, {});
    std::uint64_t count = 0;
    const auto take = [&](const EventRecord&) { return ++count > 0; };
    promise(events && !(*events)->read({.range = (*events)->summary().range, .style = FieldStyle::Json}, {take}, {}),
            "a trace's events can be read again");
    promise(count == trace->events, "as many events are listed as were loaded");
    return true;
}

bool fuzzPerfData(const QByteArray& bytes)
{
    return fuzzTraceFile(perf::perfDataFormat, bytes);
}

bool fuzzFtraceText(const QByteArray& bytes)
{
    return fuzzTraceFile(ftrace::textTraceFormat, bytes);
}

/// Slow, since libtracecmd runs in a worker.
bool fuzzTraceDat(const QByteArray& bytes)
{
    return fuzzTraceFile(ftrace::datTraceFormat, bytes);
}

/// The part of that worker that is our own parser.
bool fuzzCutTraceDat(const QByteArray& bytes)
{
    QFile file;
    return file.open(memfd_create("fuzz", MFD_CLOEXEC), QIODevice::ReadWrite | QIODevice::Unbuffered,
                     QFile::AutoCloseHandle) &&
           file.write(bytes) > 0 && ftrace::mendDat(file);
}

QByteArrayList ftraceTextSeeds()
{
    const QByteArray tracefs = readFile(sourcePath("tests/data/ftrace/tracefs.txt"));
    return {
        tracefs, readFile(sourcePath("tests/data/ftrace/report.txt")), "TRACE:\n" + qCompress(tracefs).mid(4),
        QStringEncoder(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom).encode(QString(tracefs.left(900)))};
}

QByteArrayList traceDatSeeds()
{
    DatWriter writer = datOfTurns(20, {.kallsyms = "ffffffff81000000 T schedule\nffffffff81000100 T last\n"});
    writer.add(1'002'000'000, 0, 11, "ftrace:kernel_stack",
               {{"size", 1}, {"caller", std::vector<std::uint64_t>{0xffffffff81000010}}});
    writer.lose(1, 3);
    writer.add(1'002'000'000, 1, 21, "irq:irq_handler_entry", {{"irq", 4}, {"name", "ttyS0"}});
    writer.useBuffer(1);
    writer.add(1'000'040'000, 0, 10, "ftrace:print", {{"ip", 0}, {"buf", "B|10|work\n"}});
    QByteArrayList seeds{writer.finish(), datOfTurns(20, {.isBigEndian = true}).finish()};
    for (const char* compression : {"none", "zstd"})
        seeds << datAsVersion7(datOfTurns(20).finish(), compression);
    seeds.removeAll(QByteArray());
    return seeds;
}

QByteArrayList perfSeeds()
{
    PerfWriter sideband({.hasTracepoints = false, .pid = 10, .toTimeOfDay = 1'700'000'000'000'000'000});
    sideband.fork(1000, 10, 11);
    sideband.name(2000, 11, "tool", true);
    sideband.map(3000, 11, 0x5000, 0x1000, 0x2000, "//anon");
    sideband.contextSwitch(4000, 0, 10, true, 11);
    sideband.lose(5000, 0, 3);
    sideband.sample(6000, 0, 11, {}, {0x5020});
    PerfWriter calls({.hasSyscalls = true});
    calls.map(0, 11, 0xf7f0'0000, 0x2000, 0, "[vdso]");
    calls.switchTo(1000, 0, 0, 0, 10);
    calls.enterSyscall(2000, 0, 10, 202);
    return {calls.finish(),
            smallPerfData({}, 4),
            smallPerfData({.isBigEndian = true, .isBackward = true}, 4),
            smallPerfData({.isPipe = true}, 4),
            smallPerfData({.isCompressed = true}, 4),
            smallPerfData({.isUnfinished = true}, 4),
            sideband.finish()};
}

/// The first packets of a stream, each cut down to its header and a little more.
QByteArray smallStream()
{
    const QByteArray stream = readFile(recording("lossy") + "/kernel/channel0_1");
    QByteArray small;
    for (int packet = 0; packet < 6; ++packet) {
        QByteArray bytes = stream.mid(packet * 4096, 96);
        for (const int sizeAt : {48, 56})
            bytes.replace(sizeAt, 2, QByteArray("\x00\x03", 2));
        small += bytes;
    }
    return small;
}

} // namespace

const std::map<QString, FuzzTarget>& fuzzTargets()
{
    static const std::map<QString, FuzzTarget> targets{{"jfr", fuzzJfr},
                                                       {"gc-log", fuzzGcLog},
                                                       {"metadata", fuzzMetadata},
                                                       {"packet-index", fuzzPacketIndex},
                                                       {"cache", fuzzCache},
                                                       {"bookmarks", fuzzBookmarks},
                                                       {"perf-data", fuzzPerfData},
                                                       {"ftrace-text", fuzzFtraceText},
                                                       {"trace-dat", fuzzTraceDat},
                                                       {"trace-dat-cut", fuzzCutTraceDat}};
    return targets;
}

QByteArrayList fuzzSeeds(const QString& target)
{
    if (target == "jfr")
        return {readFile(recording("jvm-g1") + "/app.jfr")};
    if (target == "gc-log")
        return {readFile(recording("jvm-g1") + "/gc.log").left(8000),
                readFile(sourcePath("tests/data/jvm/jdk8-cms.log")),
                readFile(sourcePath("tests/data/jvm/openj9-global.xml")),
                readFile(sourcePath("tests/data/jvm/openj9-metronome.xml"))};
    if (target == "metadata")
        return {metadataOf("sched-only"), metadataOf("perf-sched").left(6000), metadataOf("chain-ctf2").left(9000)};
    if (target == "packet-index")
        return {smallStream()};
    if (target == "perf-data")
        return perfSeeds();
    if (target == "ftrace-text")
        return ftraceTextSeeds();
    if (target.startsWith("trace-dat"))
        return traceDatSeeds();
    if (target == "cache")
        return {smallCacheDirectory()};
    return {readFile(sourcePath("tests/data/bookmarks-v1.json")), readFile(sourcePath("tests/data/bookmarks-v2.json"))};
}

} // namespace stallview::test
