#include "core/jvm/jfr/reader.h"

#include "core/jvm/jfr/events.h"
#include "core/jvm/jfr/file.h"
#include "core/model/text.h"

namespace stallview::jvm {

JvmReading readJfr(QIODevice& device, const JvmReadOptions& options)
{
    JfrFile file(device);
    JvmReading reading;
    std::unique_ptr<JfrEvents> run;
    std::shared_ptr<const JfrTypes> types;
    std::optional<std::size_t> firstDamage;
    std::size_t impossible = 0;
    for (std::size_t offset = 0; offset < file.size() && !options.stop.stop_requested();) {
        const std::optional<JfrHeader> header = file.headerAt(offset);
        if (!header) {
            firstDamage = firstDamage.value_or(offset);
            offset = file.nextChunk(offset + 1);
            continue;
        }
        const FileBytes bytes = file.readChunk(offset, *header);
        const std::size_t size = bytes.size();
        const bool isWhole = size == header->chunkSize;
        if (run && !run->continuesWith(*header)) {
            reading.recordings.push_back(run->finish(reading));
            run.reset();
            types.reset();
        }
        if (!reading.checkRoom())
            break;
        // Borrowed metadata costs its size again for each chunk, which a tiny chunk must not be able to ask for.
        JfrChunk chunk(bytes, *header, types && size > types->size() ? types : nullptr);
        if (chunk.types()) {
            types = chunk.types();
            if (!run)
                run = std::make_unique<JfrEvents>(*header, options);
            impossible += run->read(chunk, *header, offset);
        }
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
