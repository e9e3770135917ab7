#include "core/jvm/logs/readers.h"
#include "core/model/text.h"

namespace stallview {

JvmReading readHotspotLog(LogInput& log)
{
    const std::unique_ptr<UnifiedReader> unified = makeUnifiedReader();
    const std::unique_ptr<Jdk8Reader> jdk8 = makeJdk8Reader();
    JvmReading reading;
    std::int64_t number = 0;
    log.forEachLine([&](std::string_view text, bool isTerminated) {
        const UnifiedLine line = UnifiedLine::parse(text);
        const LineUse use = unified->read(line, ++number);
        if (use == LineUse::Foreign)
            jdk8->read(text, number);
        if (LogRun* run = use == LineUse::Foreign ? jdk8->currentRun() : unified->currentRun())
            run->anticipate(log);
        if (!isTerminated && use == LineUse::Noted)
            reading.warn("the log ends in the middle of a line");
    });
    for (HotspotReader* reader : std::initializer_list<HotspotReader*>{unified.get(), jdk8.get()}) {
        JvmReading part = reader->finish();
        if (reader->unread.count > 0)
            reading.warn(QString("%1 collections whose lines are cut or damaged are left out")
                             .arg(formatCount(reader->unread.count)));
        reading.diagnostics.insert(reading.diagnostics.end(), part.diagnostics.begin(), part.diagnostics.end());
        for (JvmRecording& recording : part.recordings) {
            recording.jvm.recorded.isIncomplete |= reader->unread.count > 0;
            reading.recordings.push_back(std::move(recording));
        }
    }
    return reading;
}

} // namespace stallview
