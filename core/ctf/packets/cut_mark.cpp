#include "core/ctf/packets/cut_mark.h"

#include <QLocale>

namespace stallview::ctf {
namespace {

/// In cycles of the trace's clock: just after the recording's first event, and the range's two ends.
constexpr const char* cutRangeKey = "stallview_cut";
constexpr const char* cutClockKey = "stallview_cut_clock";

/// The numbers under cutClockKey. The first three tell which cut it is, and which of its hosts.
enum ClockWord : std::uint8_t {
    CutBeginWord,
    HostsWord,
    HostWord,
    MethodWord,
    OffsetWord,
    OriginWord,
    DriftWord,
    PeerWord,
    RootWord,
    PacketsWord,
    UncertaintyWord,
    UncertaintyAtEndsWord,
    ClockWordCount,
};

QString clockMark(const Source& source, Time cutBegin, const std::vector<HostClock>& clocks)
{
    const HostClock& clock = clocks[indexOf(source.host)];
    QStringList words(ClockWordCount);
    words[CutBeginWord].setNum(toNs(cutBegin));
    words[HostsWord].setNum(clocks.size());
    words[HostWord].setNum(indexOf(source.host));
    words[MethodWord].setNum(indexOf(clock.method));
    words[OffsetWord].setNum(clock.correction.offset.count());
    words[OriginWord].setNum(toNs(clock.correction.origin));
    words[DriftWord].setNum(clock.correction.drift, 'g', QLocale::FloatingPointShortest);
    words[PeerWord].setNum(indexOf(clock.peer));
    words[RootWord].setNum(indexOf(clock.root));
    words[PacketsWord].setNum(clock.packets);
    words[UncertaintyWord].setNum(clock.uncertainty.value_or(-1ns).count());
    words[UncertaintyAtEndsWord].setNum(clock.uncertaintyAtEnds.value_or(-1ns).count());
    return words.join(' ');
}

/// Nothing for numbers that no fit gives.
std::optional<HostClock> clockFromMark(const QStringList& words, const Source& leader, std::size_t hosts)
{
    const auto number = [&](ClockWord word) { return words[word].toLongLong(); };
    const auto isBelow = [&](ClockWord word, std::size_t limit) { return std::size_t(number(word)) < limit; };
    const auto length = [&](ClockWord word) {
        return number(word) < 0 ? std::nullopt : std::optional(Duration(number(word)));
    };
    const ClockCorrection correction{Duration(number(OffsetWord)), timeFromNs(number(OriginWord)),
                                     words[DriftWord].toDouble()};
    const bool isPlausible =
        isBelow(MethodWord, indexOf(HostClock::Method::None) + 1) && isBelow(PeerWord, hosts) &&
        isBelow(RootWord, hosts) && allTime.contains(correction.origin) && std::abs(correction.drift) < 0.5 &&
        correction.offset >= allTime.begin - leader.time.begin && correction.offset < allTime.end - leader.time.end;
    if (!isPlausible)
        return std::nullopt;
    return HostClock{static_cast<HostClock::Method>(number(MethodWord)),
                     correction,
                     static_cast<HostId>(number(PeerWord)),
                     static_cast<HostId>(number(RootWord)),
                     std::uint64_t(number(PacketsWord)),
                     length(UncertaintyWord),
                     length(UncertaintyAtEndsWord)};
}

} // namespace

std::map<QString, QString> cutMarkFor(const Source& source, const Excerpt& excerpt,
                                      const std::vector<HostClock>& clocks)
{
    QStringList cycles;
    for (const Time time : {excerpt.originEnd, excerpt.range.begin, excerpt.range.end})
        cycles << QString::number(source.metadata.clock.cyclesAt(time));
    return {{cutRangeKey, cycles.join(' ')}, {cutClockKey, clockMark(source, excerpt.range.begin, clocks)}};
}

QString cutMarkOf(const Metadata& metadata)
{
    return metadata.env(cutRangeKey);
}

Excerpt markedExcerpt(const Metadata& metadata)
{
    std::vector<Time> times;
    for (const QString& word : cutMarkOf(metadata).split(' ', Qt::SkipEmptyParts))
        times.push_back(metadata.clock.timeOf(word.toULongLong()).value_or(allTime.end));
    if (times.size() != 3 || times[2] < times[1])
        return {};
    return {.range = {times[1], times[2]}, .originEnd = times[0], .namesEnd = times[1], .statedumpEnd = allTime.end};
}

std::vector<HostClock> markedClocks(const Recording& recording)
{
    const std::size_t hosts = recording.hosts.size();
    const auto wordsOf = [&](std::size_t host) { return recording.sources[host].metadata.env(cutClockKey).split(' '); };
    std::vector<HostClock> clocks;
    for (std::size_t host = 0; host < hosts; ++host) {
        const QStringList words = wordsOf(host);
        const bool isInPlace = words.size() == ClockWordCount && words[CutBeginWord] == wordsOf(0)[CutBeginWord] &&
                               words[HostsWord].toULongLong() == hosts && words[HostWord].toULongLong() == host;
        const std::optional<HostClock> clock =
            isInPlace ? clockFromMark(words, recording.sources[host], hosts) : std::nullopt;
        if (!clock)
            return {};
        clocks.push_back(*clock);
    }
    return clocks;
}

} // namespace stallview::ctf
