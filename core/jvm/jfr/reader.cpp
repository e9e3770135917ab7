#include "core/jvm/jfr/reader.h"

#include "core/jvm/jfr/events.h"
#include "core/model/text.h"

#include <future>

namespace stallview::jvm {

namespace {

FetchedChunk fetchChunk(JfrFile& file, std::size_t offset, const JfrHeader& header, const JvmReadOptions& options,
                        std::shared_ptr<const JfrTypes> earlierTypes = nullptr)
{
    FetchedChunk fetched{std::make_unique<SiftedChunk>(file, offset, header, std::move(earlierTypes))};
    if (const std::shared_ptr<const JfrTypes>& types = fetched.sifted->chunk().types()) {
        fetched.records = fetched.sifted->scan(JfrEvents::wantedTypes(*types, options));
        fetched.code = std::make_unique<JfrCodeNames>(fetched.sifted->chunk(), fetched.records);
    }
    return fetched;
}

} // namespace

JvmReading readJfr(QIODevice& device, const JvmReadOptions& options)
{
    JfrFile file(device);
    JvmReading reading;
    std::unique_ptr<JfrEvents> run;
    std::shared_ptr<const JfrTypes> types;
    std::optional<std::size_t> firstDamage;
    std::size_t impossible = 0;
    // The chunk at the offset, where it was fetched while the one before was being read.
    FetchedChunk ahead;
    for (std::size_t offset = 0; offset < file.size() && !options.stop.stop_requested();) {
        const std::optional<JfrHeader> header = file.headerAt(offset);
        if (!header) {
            ahead = {};
            firstDamage = firstDamage.value_or(offset);
            offset = file.nextChunk(offset + 1);
            continue;
        }
        FetchedChunk fetched = ahead.sifted ? std::move(ahead) : fetchChunk(file, offset, *header, options);
        ahead = {};
        if (run && !run->continuesWith(*header)) {
            reading.recordings.push_back(run->finish(reading));
            run.reset();
            types.reset();
        }
        if (!reading.checkRoom())
            break;
        // Borrowed metadata costs its size again for each chunk, which a tiny chunk must not be able to ask for.
        if (!fetched.sifted->chunk().types() && types && fetched.sifted->size() > types->size())
            fetched = fetchChunk(file, offset, *header, options, types);
        JfrChunk& chunk = fetched.sifted->chunk();
        const std::size_t size = fetched.sifted->size();
        const bool isWhole = size == header->chunkSize;
        // Fetching a large chunk takes about as long as reading its events.
        constexpr std::size_t leastWorthAThread = 1 << 20;
        std::future<FetchedChunk> fetching;
        if (const std::optional<JfrHeader> next = file.headerAt(offset + size); next && size >= leastWorthAThread)
            fetching = std::async(std::launch::async,
                                  [&, at = offset + size, next] { return fetchChunk(file, at, *next, options); });
        if (chunk.types()) {
            types = chunk.types();
            if (!run)
                run = std::make_unique<JfrEvents>(*header, options);
            impossible += run->read(fetched, *header, offset);
        }
        if (fetching.valid())
            ahead = fetching.get();
        if (run)
            run->anticipate(std::int64_t(offset + size), std::int64_t(file.size()));
        if (run && (!isWhole || !chunk.types() || chunk.isDamaged()))
            run->markIncomplete();
        offset += size;
        if (!isWhole && offset == file.size()) {
            reading.warn(chunk.types()
                             ? "the flight recording is cut short, so its last events and names are missing"
                             : "the flight recording is cut off before the metadata that its last chunk needs");
        } else if (!isWhole || !chunk.types() || chunk.isDamaged()) {
            firstDamage = firstDamage.value_or(offset - size);
        } else if (!header->isFinished) {
            // What follows the stated size was never flushed, and lacks its constants.
            reading.warn("the JVM did not finish this flight recording, so about its last second is missing");
            offset = file.headerAt(offset) ? offset : file.nextChunk(offset);
        }
    }
    if (run)
        reading.recordings.push_back(run->finish(reading));
    if (firstDamage) {
        reading.warn(
            QString(
                "the flight recording is damaged, first in the chunk at byte %1; what could not be read is left out")
                .arg(formatCount(static_cast<std::int64_t>(*firstDamage))));
    } else if (impossible > 0) {
        reading.warn(QString("%1 events with impossible times are left out")
                         .arg(formatCount(static_cast<std::int64_t>(impossible))));
    }
    return reading;
}

} // namespace stallview::jvm
