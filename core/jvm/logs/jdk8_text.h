#pragma once

#include "core/jvm/logs/log_run.h"

/// The words of the GC logs that HotSpot wrote up to JDK 8, and GraalVM's native images after its example.
namespace stallview::jvm {

/// What a bracket such as "[GC (Allocation Failure) ...]" reports.
enum class Jdk8Role : std::uint8_t {
    Young,
    Incremental,
    Mixed,
    Full,
    InitialMark,
    Remark,
    /// Without PrintGCDetails, CMS before JDK 8 writes the same for both.
    InitialMarkOrRemark,
    Cleanup,
    /// One of Shenandoah's, known by its name.
    CyclePause,
    Concurrent,
};

/// Whose way of writing it has.
enum class Jdk8Dialect : std::uint8_t {
    Plain,      ///< "[GC", "[Full GC", "[Incremental GC": the heap's size always precedes the length
    Generation, ///< "[ParNew", which is a pause of its own only without PrintGCDetails, up to JDK 6
    G1,
    Cms,
    Shenandoah,
};

/// The first words in such a bracket.
struct Jdk8Title {
    Jdk8Role role = Jdk8Role::Young;
    Jdk8Dialect dialect = Jdk8Dialect::Plain;
    /// A collection's cause, or the name of a cycle's phase.
    std::string_view label;
};

/// Consumes the title from a bracket's text, unless the bracket is a detail or the application's. Unknown words
/// may follow "GC" only if the bracket is otherwise like a record.
std::optional<Jdk8Title> takeJdk8Title(std::string_view& text, bool isLikeRecord);
/// Whether the bracket is a part of a pause that ends with a length of its own, like "[ParNew".
bool isJdk8Phase(std::string_view text);
bool isOldGeneration(std::string_view text);

/// Reads "2016-04-14T22:37:25.036+0200: 436.981: #12: ", or any part of it, from the end of the text.
LogStamp jdk8StampBefore(std::string_view text);
/// Consumes the "1234 msec: " that a native image puts inside the bracket. It is the time of the pause's end.
PackedOptional<Duration> takeNativeImageStamp(std::string_view& text);

/// The length in a bracket that ends with ", 0.0055 secs" or ", 3.341 ms", or with CMS's ": 0.1/0.2 secs".
PackedOptional<Duration> jdk8LengthAtEnd(std::string_view text);
/// The change of size, such as " 25145K->16357K(98304K)", unless a colon marks it as one generation's.
std::optional<HeapChange> jdk8HeapIn(std::string_view text);
/// Reads "Times: user=0.03 sys=0.00, real=0.01 secs".
std::optional<GcCpuTimes> jdk8CpuTimesIn(std::string_view text);

} // namespace stallview::jvm
