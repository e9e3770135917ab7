#include "core/jvm/logs/gc_message.h"

#include <algorithm>

namespace stallview::jvm {
namespace {

/// The end of the first word such as "7.822ms", or zero.
std::size_t endOfMillis(std::string_view text)
{
    for (std::size_t at = text.find("ms"); at != std::string_view::npos; at = text.find("ms", at + 2)) {
        std::size_t begin = at;
        while (begin > 0 && (isDigit(text[begin - 1]) || text[begin - 1] == '.' || text[begin - 1] == ','))
            --begin;
        if (at - begin > 2 && begin > 0 && text[begin - 1] == ' ')
            return at + 2;
    }
    return 0;
}

/// The end of ZGC's "32M(25%)->40M(31%)" and of the seconds that may follow it, or zero.
std::size_t endOfCycleSummary(std::string_view text)
{
    std::string_view rest = text;
    if (!takeThrough(rest, "%)->") || !takeThrough(rest, "%)"))
        return 0;
    if (std::string_view after = rest; takeText(after, " ") && takeLength(after, 1s) && takeText(after, "s"))
        rest = after;
    return text.size() - rest.size();
}

} // namespace

[[gnu::flatten]] GcMessage GcMessage::take(UnifiedLine& line)
{
    GcMessage message;
    std::string_view text = line.message;
    std::size_t end = 0;
    if (takeText(text, "GC(")) {
        message.id = takeInteger(text);
        takeText(text, ") ");
        if (text.size() > 3 && text[1] == ':' && text[2] == ' ')
            text.remove_prefix(3);
        if (text.size() > 6 && text.starts_with("Pause ") && text[6] >= 'A' && text[6] <= 'Z') {
            message.kind = Kind::Pause;
            const auto* after =
                std::find_if(text.begin() + 7, text.end(), [](char next) { return next < 'a' || next > 'z'; });
            message.pauseName = {text.begin() + 6, after};
        }
        if (text.size() > 5 && (text.substr(5).starts_with(" Collection (") || text.starts_with("Garbage Collection")))
            end = endOfCycleSummary(text);
        else
            end = endOfMillis(text);
    } else if (text.starts_with("Safepoint ") &&
               (text.substr(10).starts_with('"') || holdsText(text, ", Time since"))) {
        message.kind = Kind::Safepoint;
    } else if (text.starts_with(stoppedTimeLabel)) {
        message.kind = Kind::StoppedTime;
    } else if (text.starts_with("Allocation Stall") || text.starts_with("Relocation Stall")) {
        end = endOfMillis(text);
    } else if (takeText(text, "Using ")) {
        for (const auto& [name, collector] : unifiedCollectorNames) {
            if (text.starts_with(name) && (text.size() == name.size() || line.tags.substr(0, 3) != "gc,")) {
                message.kind = Kind::Start;
                end = name.size();
            }
        }
    }
    if (end > 0) {
        message.hasLength = message.kind != Kind::Start;
        message.tail = text.substr(end);
        line.message.remove_suffix(message.tail.size());
    }
    return message;
}

} // namespace stallview::jvm
